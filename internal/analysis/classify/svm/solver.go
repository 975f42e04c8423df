package svm

import (
	"context"
	"slices"
	"sync"

	"whichnorm/internal/sys/parallel"
)

const (
	// tolerance is the largest violation of optimality that remains, as in LIBSVM.
	tolerance = 1e-3
	// shrinkEvery is the number of steps between attempts to set points aside.
	shrinkEvery = 500
)

// A solver finds one machine's weights by sequential minimal optimisation with
// second-order choice of the pair (Fan, Chen and Lin, 2005). It maximises
// Σ y w - wᵀKw/2 subject to Σ w = 0, with w from 0 to C where y = 1 and from -C to
// 0 where y = -1.
type solver struct {
	*kernel
	points     []point
	positives  int // The first points have y = 1.
	cost       float64
	cacheBytes int
	weights    []float64

	// The gradient of every point, and the weights at which it was last exact.
	fullGradient, exactAt []float64
	*active
}

// active holds the points that are still being optimised, in arrays padded to
// whole vectors.
type active struct {
	members            []int // Indices of the solver's points.
	gradient, diagonal []float64
	rise, fall         []float64 // 0 where the weight can move that way, and far where not.
	panels             []float32
	cache              cache
}

// A study fits thousands of small machines, which share their scratch space.
var actives = sync.Pool{New: func() any { return new(active) }}

func (a *active) curvature(i, j int, rowI []float32) float64 {
	return max(a.diagonal[j]+a.diagonal[i]-2*float64(rowI[j]), flattest)
}

// solve sets the weights, and returns the bias.
func (s *solver) solve(ctx context.Context) (float64, error) {
	n := len(s.points)
	s.active = actives.Get().(*active)
	defer actives.Put(s.active)
	s.weights, s.exactAt, s.fullGradient = make([]float64, n), make([]float64, n), make([]float64, n)
	everyone := make([]int, n)
	for i := range n {
		everyone[i], s.fullGradient[i] = i, -1
		if i < s.positives {
			s.fullGradient[i] = 1
		}
	}
	// An early look at the points set aside saves polishing the wrong problem.
	for goal, resumed := 10*tolerance, false; ; goal, resumed = tolerance, true {
		s.activate(everyone)
		if s.cache.reset(n, s.cacheBytes); n <= 2*len(s.points[0]) && s.cache.holds(n) {
			if err := s.fillCache(ctx); err != nil {
				return 0, err
			}
		}
		if err := s.optimise(ctx, goal, resumed); err != nil {
			return 0, err
		}
		if err := s.restoreGradient(ctx); err != nil {
			return 0, err
		}
		if bias, violation := s.bias(); violation < tolerance || len(s.members) == n {
			return bias, nil
		}
	}
}

func (s *solver) bounds(point int) (low, high float64) {
	if point < s.positives {
		return 0, s.cost
	}
	return -s.cost, 0
}

// barriers returns a point's entries of rise and fall.
func (s *solver) barriers(point int) (rise, fall float64) {
	low, high := s.bounds(point)
	if s.weights[point] >= high {
		rise = far
	}
	if s.weights[point] <= low {
		fall = far
	}
	return rise, fall
}

// activate makes the given points the active ones, with their gradient from fullGradient.
func (s *solver) activate(members []int) {
	s.members = members
	padded := roundUp(len(members), lanes)
	for _, array := range []*[]float64{&s.gradient, &s.diagonal, &s.rise, &s.fall} {
		*array = append((*array)[:0], make([]float64, padded)...)
	}
	points := make([]point, len(members))
	for i, member := range members {
		points[i] = s.points[member]
		s.gradient[i], s.diagonal[i] = s.fullGradient[member], s.self(points[i])
		s.rise[i], s.fall[i] = s.barriers(member)
	}
	for i := len(members); i < padded; i++ {
		s.rise[i], s.fall[i] = far, far
	}
	s.panels = pack(s.panels, points)
}

func (s *solver) cachedRow(ctx context.Context, i int) []float32 {
	row, filled := s.cache.row(i)
	if !filled {
		s.sharedRow(ctx, row, s.panels, s.points[s.members[i]])
	}
	return row
}

// fillCache computes all rows at once. In a wide table most are needed, and this
// takes half the work and reads each panel from memory once, not once a row.
func (s *solver) fillCache(ctx context.Context) error {
	rows := make([][]float32, len(s.points))
	for i := range rows {
		rows[i], _ = s.cache.row(i)
	}
	parallel.Ranges(ctx, len(rows), panelWidth, func(from, to int) {
		for i := from; i < len(rows) && ctx.Err() == nil; i++ {
			s.row(rows[i][from:][:panelWidth], s.panels[from*len(s.points[i]):], s.points[i])
			for j := from; j < to && i >= to; j++ {
				rows[j][i] = rows[i][j]
			}
		}
	})
	return ctx.Err()
}

// optimise steps until the active points' violation is below the tolerance or,
// if some are set aside, below the goal.
func (s *solver) optimise(ctx context.Context, goal float64, shrinkAtOnce bool) error {
	survey := func() (int, float64) {
		zeros := make([]float32, len(s.gradient))
		return s.takeStep(s.active, zeros, zeros, 0)
	}
	i, violation := survey()
	for steps := 0; violation >= goal || violation >= tolerance && len(s.members) == len(s.points); steps++ {
		if steps%shrinkEvery == 0 && (steps > 0 || shrinkAtOnce) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if s.shrink(s.gradient[i], s.gradient[i]-violation) {
				i, _ = survey()
			}
		}
		rowI := s.cachedRow(ctx, i)
		j := s.bestPartner(s.active, i, rowI)
		rowJ := s.cachedRow(ctx, j)
		rising, falling := s.members[i], s.members[j]
		_, high := s.bounds(rising)
		low, _ := s.bounds(falling)
		roomI, roomJ := high-s.weights[rising], s.weights[falling]-low
		length := min((s.gradient[i]-s.gradient[j])/s.curvature(i, j, rowI), roomI, roomJ)
		s.weights[rising] += length
		s.weights[falling] -= length
		// Rounding must not leave a weight a hair short of its bound.
		if length == roomI {
			s.weights[rising] = high
		}
		if length == roomJ {
			s.weights[falling] = low
		}
		s.rise[i], s.fall[i] = s.barriers(rising)
		s.rise[j], s.fall[j] = s.barriers(falling)
		i, violation = s.takeStep(s.active, rowI, rowJ, length)
	}
	return nil
}

// shrink sets aside the points at a bound that no step would choose now, if they
// are enough to repay moving the cache.
func (s *solver) shrink(highest, lowest float64) bool {
	kept := make([]int, 0, len(s.members))
	for i := range s.members {
		if g := s.gradient[i]; !(s.rise[i] == far && g > highest || s.fall[i] == far && g < lowest) {
			kept = append(kept, i)
		}
	}
	if 4*len(kept) > 3*len(s.members) {
		return false
	}
	s.cache.keep(kept)
	members, gradient := make([]int, len(kept)), slices.Clone(s.gradient)
	for i, old := range kept {
		members[i] = s.members[old]
	}
	s.activate(members)
	for i, old := range kept {
		s.gradient[i] = gradient[old]
	}
	return true
}

// restoreGradient makes fullGradient exact again. Only the weights that changed
// since it last was cost time.
func (s *solver) restoreGradient(ctx context.Context) error {
	for i, member := range s.members {
		s.fullGradient[member] = s.gradient[i]
	}
	defer copy(s.exactAt, s.weights)
	if len(s.members) == len(s.points) {
		return nil
	}
	var aside []int
	var targets []point
	var changes []support
	for i, p := range s.points {
		if _, isActive := slices.BinarySearch(s.members, i); !isActive {
			aside, targets = append(aside, i), append(targets, p)
		}
		if change := s.weights[i] - s.exactAt[i]; change != 0 {
			changes = append(changes, support{p, []term{{0, change}}})
		}
	}
	return s.expand(ctx, targets, changes, 0, 1, func(from, to int, sums [][]float64) {
		for i, point := range aside[from:to] {
			s.fullGradient[point] -= sums[0][i]
		}
	})
}

// bias returns the mean gradient of the free points or, without any, the middle
// of the range that the others allow. It also returns the violation.
func (s *solver) bias() (bias, violation float64) {
	highest, lowest, sum, free := -far, far, 0.0, 0.0
	for i, g := range s.fullGradient {
		rise, fall := s.barriers(i)
		highest, lowest = max(highest, g-rise), min(lowest, g+fall)
		if rise == 0 && fall == 0 {
			sum, free = sum+g, free+1
		}
	}
	if free == 0 {
		return (highest + lowest) / 2, highest - lowest
	}
	return sum / free, highest - lowest
}
