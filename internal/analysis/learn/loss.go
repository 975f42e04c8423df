package learn

import (
	"context"
	"math"

	"gonum.org/v1/gonum/optimize"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

const (
	// candidates is how many near rows predict each row. It is a multiple of lanes, and
	// makes a step cost rows x candidates x columns, where all pairs would cost rows² x columns.
	candidates = 24
	// rounds is how often the candidates are sought, and steps how far the optimiser
	// goes with each set of them. Longer fits score no better on new rows.
	rounds, steps = 2, 8
)

// A parametrisation places the points by some parameters, whose start is 0.
type parametrisation interface {
	// place sets the points' cells, each stretched by a factor.
	place(p *points, parameters []float64, stretch float64)
	// chain turns the points' slopes into the derivatives by the parameters last placed.
	chain(gradient []float64, p *points, stretch float64)
}

// optimise minimises loss / unit + |parameters|², where the unit is a row's mean loss at
// the start. It returns the best parameters, and the stretch that they go with.
func optimise(ctx context.Context, s sample, p *points, size int, f parametrisation) (parameters []float64, stretch float64, err error) {
	v := softVote{sample: s, points: p, others: make([]int32, len(s.classOf)*candidates), counts: make([]int, len(s.classOf))}
	parameters, stretch = make([]float64, size), 1
	gradient, unit := make([]float64, size), 0.0
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			f.place(p, x, stretch)
			loss := v.loss(1, true) / unit
			f.chain(gradient, p, stretch)
			for i, x := range x {
				loss, gradient[i] = loss+x*x, gradient[i]/unit+2*x
			}
			return loss
		},
		// A line search asks for the gradient only where it has just asked for the value.
		Grad:   func(dst, _ []float64) { copy(dst, gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	for round := range rounds {
		f.place(p, parameters, stretch)
		if err := v.search(ctx); err != nil {
			return nil, 0, err
		}
		if round == 0 {
			stretch, unit = v.bestStretch()
		}
		// A line search that fails at a kink has still found the best point so far.
		result, _ := optimize.Minimize(problem, parameters, &optimize.Settings{MajorIterations: steps + 1, FuncEvaluations: 2 * steps},
			&optimize.LBFGS{Store: steps, Linesearcher: new(optimize.Backtracking)})
		if result != nil && !math.IsInf(result.F, 0) {
			parameters = result.X
		}
	}
	f.place(p, parameters, stretch)
	return parameters, stretch, ctx.Err()
}

// A softVote predicts each row's Y by the mean F of its candidates', weighted by
// softmax(-distance). Its loss is Σ|F - Y|².
type softVote struct {
	sample
	*points
	others []int32 // Each row's candidates. Unused places name any row.
	counts []int
}

func (v *softVote) search(ctx context.Context) error {
	rows := matrix.New(len(v.counts), v.columns)
	for i := range v.counts {
		for j, cell := range v.row(i)[:v.columns] {
			rows.Row(i)[j] = float64(cell)
		}
	}
	lists, err := knn.Search(ctx, knn.Problem{Rows: rows, Groups: v.Groups}, []metric.Distance{metric.Norm(v.term.power())}, candidates, knn.Options{})
	if err != nil {
		return err
	}
	for i := range v.counts {
		v.counts[i] = len(lists[0].Nearest(v.others[i*candidates:][:0], i, candidates))
	}
	return nil
}

// bestStretch tries the sizes at which the eleventh neighbour lies 1, 2, 4, ..., 32 away.
// It returns the best, and a row's mean loss there.
func (v *softVote) bestStretch() (stretch, unit float64) {
	const leastUnit = 0.02 // Or an easy table would outweigh the pull toward the start.
	var distances [candidates]float32
	n, typical := float64(len(v.counts)), 1e-12
	for i, count := range v.counts {
		v.distances(distances[:], i, v.others[i*candidates:][:candidates])
		typical += float64(distances[min(10, max(count-1, 0))]) / n
	}
	best, least := 1.0, math.Inf(1)
	for size := 1.0; size <= 32; size *= 2 {
		if loss := v.loss(float32(size/typical), false); loss < least {
			best, least = size/typical, loss
		}
	}
	return math.Pow(best, 1/v.term.power()), max(least/n, leastUnit)
}

// loss returns the loss with all distances multiplied by a factor. It can also set the
// points' slopes, for a factor of 1.
func (v *softVote) loss(factor float32, withSlopes bool) (total float64) {
	clear(v.slopes)
	var weights, forces [candidates]float32
	var pulled [candidates]int32
	residual := make([]float32, v.classes) // F - Y, times the sum of the weights.
	for i, count := range v.counts {
		if count == 0 {
			continue
		}
		others := v.others[i*candidates:][:candidates]
		v.distances(weights[:], i, others)
		others = others[:count]
		sum := softmax(weights[:count], factor)
		for n, other := range others {
			residual[v.classOf[other]] += weights[n] * v.amounts[other]
		}
		own, share := v.classOf[i], 1/sum
		residual[own] -= sum * v.amounts[i]
		// forces holds the residual's product with each candidate's Y, and mean that with F.
		var mean float32
		for n, other := range others {
			forces[n] = residual[v.classOf[other]] * share * v.amounts[other]
			mean += weights[n] * forces[n]
		}
		mean *= share
		total += float64(mean - residual[own]*share*v.amounts[i])
		residual[own] = 0
		kept, scale := 0, 2*share*float32(v.term.power())
		for n, other := range others {
			residual[v.classOf[other]] = 0
			force := scale * weights[n] * (mean - forces[n])
			forces[kept], pulled[kept] = force, other
			// Most forces are too weak to matter. No branch could predict which.
			kept += int((math.Float32bits(1e-5) - math.Float32bits(force)&^(1<<31)) >> 31)
		}
		if withSlopes {
			v.pull(i, pulled[:kept], forces[:kept])
		}
	}
	return total
}

// softmax replaces each distance d by exp(-factor (d - least)), to five digits, and returns their sum.
func softmax(distances []float32, factor float32) (sum float32) {
	const (
		farthest = 40       // Beyond 2^-40 a weight stays there, and so is never subnormal.
		rounder  = 0x1.8p23 // Adding it leaves the nearest integer in the low bits.
	)
	// Floats from 0 order as their bits do, and integer minima need no branch.
	least := uint32(math.MaxUint32)
	for _, d := range distances {
		least = min(least, math.Float32bits(d))
	}
	factor *= math.Log2E
	for n, d := range distances {
		x := -math.Float32frombits(min(math.Float32bits((d-math.Float32frombits(least))*factor), math.Float32bits(farthest)))
		rounded := x + rounder
		r := x - (rounded - rounder)
		square := r * r
		fraction := (1 + math.Ln2*r) + square*((0.2402265+0.0555033*r)+square*(0.00967+0.00134*r))
		distances[n] = math.Float32frombits(math.Float32bits(fraction) + math.Float32bits(rounded)<<23)
		sum += distances[n]
	}
	return sum
}
