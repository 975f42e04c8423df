package modeldim

import (
	"math"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/synthetic"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/parallel"
	"whichnorm/pipeline/task"
)

// Degree draws a noisy parabola many times, and estimates its degree.
type Degree struct {
	Points, Draws int
	Seed          uint64
}

func (Degree) Stage() string { return "degree" }

const trueDegree = 2

func (d Degree) Run(ctx *task.Context) error {
	parabola, estimates := synthetic.NewParabola(d.Points), make([]reduce.Estimate, d.Draws)
	parallel.For(ctx, d.Draws, func(draw int) {
		if ctx.Err() == nil {
			estimates[draw] = parabola.Draw(random.New(d.Seed, "degree", d.Points, draw))
		}
	})
	var classical, consistent [reduce.MaxDegree + 1]int
	for _, estimate := range estimates {
		classical[estimate.Classical]++
		consistent[estimate.Consistent]++
	}
	for m := range reduce.MaxDegree + 1 {
		add := func(estimator string, count int, limit float64) {
			task.Insert(ctx, degreeCount{d.Points, estimator, m, count, float64(count) / float64(d.Draws), limit})
		}
		add("classical", classical[m], geometric(m, math.Erfc(1/math.Sqrt2)))
		add("consistent", consistent[m], geometric(m, 0))
	}
	return ctx.Err()
}

// geometric is the chance of ending at degree m, for an estimate that reaches the
// true degree and then passes each with the given probability.
func geometric(m int, pass float64) float64 {
	switch reach := math.Pow(pass, float64(m-trueDegree)); {
	case m < trueDegree:
		return 0
	case m == reduce.MaxDegree:
		return reach
	default:
		return reach * (1 - pass)
	}
}

type degreeCount struct {
	Points    int     `db:"n"`
	Estimator string  `db:"estimator"`
	Degree    int     `db:"degree"`
	Draws     int     `db:"draws"`
	Share     float64 `db:"share"`
	Limit     float64 `db:"limit_share"`
}

func (degreeCount) Table() string { return "degree_counts" }
