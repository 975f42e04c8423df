// Package sweep is the stage of the feature bootstrap: leave-one-out scores of the
// nearest row's class, on random shares of a table's leading columns.
package sweep

import (
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/analysis/stylometry/sweep"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Spec is one table's whole grid. It is one task because every count, share and
// draw uses the same terms, and because a task for each distance would take more
// room in the store than its rows.
type Spec struct {
	Matrix    task.Input[*matrix.Dense]
	Labels    task.Input[dataset.Labels]
	Groups    task.Input[dataset.Groups] // Optional.
	Distances []metric.Distance
	Counts    []int     // Rising. One beyond the table means all its columns, and so does none.
	Shares    []float64 // Above 0 and up to 1, which takes one draw.
	Draws     int
	Seed      uint64
}

// Row sums up the draws of one setting.
type Row struct {
	Task     int      `db:"task"`
	Share    float64  `db:"share"`
	Features int      `db:"features"`
	Distance string   `db:"distance"`
	Draws    int      `db:"draws"`
	MacroF1  float64  `db:"macro_f1"`
	SD       *float64 `db:"sd"`
	Accuracy float64  `db:"accuracy"`
	GainSD   *float64 `db:"gain_sd"`
}

func (Row) Table() string { return "feature_bootstrap_results" }

func (Spec) Stage() string { return "feature_bootstrap" }

// Memory allows for two copies of the table, the draws, the scores, and each
// thread's three numbers for every row and sample.
func (s Spec) Memory(ctx *task.Context) (int64, error) {
	m, err := s.Matrix.Load(ctx)
	if err != nil {
		return 0, err
	}
	samples := max(1, len(s.Counts)) * len(s.Shares) * s.Draws
	return int64(16*len(m.Data) + samples*(4*m.Cols+16*len(s.Distances)+12*m.Rows*runtime.GOMAXPROCS(0))), nil
}

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	m := s.Matrix.Read(in)
	labels := s.Labels.Read(in)
	groups := s.Groups.Read(in)
	if in.Err != nil {
		return in.Err
	}
	within, _ := slices.BinarySearch(s.Counts, m.Cols+1)
	counts := s.Counts[:within:within]
	if within < len(s.Counts) {
		ctx.Notef("the table has %d features, so larger counts were cut to that", m.Cols)
	}
	if within < len(s.Counts) || within == 0 {
		counts = slices.Compact(append(counts, m.Cols))
	}
	problem := sweep.Problem{Rows: m, Groups: groups}
	for _, share := range s.Shares {
		for number := range s.drawsOf(share) {
			problem.Draws = append(problem.Draws, sweep.NewDraw(s.Seed, number, counts, share))
		}
	}
	for label := range labels {
		problem.Truth = labels[label]
		scores, err := sweep.Run(ctx, problem, s.Distances, func(done int) {
			ctx.Progress(int64(label*len(s.Distances)+done), int64(len(labels)*len(s.Distances)))
		})
		if err != nil {
			return err
		}
		task.Insert(ctx, s.summarize(label, counts, scores)...)
	}
	return nil
}

func (s Spec) drawsOf(share float64) int {
	if share == 1 {
		return 1
	}
	return s.Draws
}

func (s Spec) summarize(label int, counts []int, scores [][]sweep.Scores) (rows []Row) {
	baseline, to := slices.Index(s.Distances, metric.Norm(1)), 0
	for _, share := range s.Shares {
		from := to
		to += s.drawsOf(share)
		for c, count := range counts {
			for d, distance := range s.Distances {
				f1 := scores[d][c].MacroF1[from:to]
				row := Row{
					Task: label + 1, Share: share, Features: count, Distance: distance.String(), Draws: len(f1),
					MacroF1: stat.Mean(f1, nil), SD: deviation(f1), Accuracy: stat.Mean(scores[d][c].Accuracy[from:to], nil),
				}
				if baseline >= 0 {
					row.GainSD = deviation(floats.SubTo(make([]float64, len(f1)), f1, scores[baseline][c].MacroF1[from:to]))
				}
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func deviation(values []float64) *float64 {
	if len(values) < 2 {
		return nil
	}
	return new(stat.StdDev(values, nil))
}
