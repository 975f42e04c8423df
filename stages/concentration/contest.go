package concentration

import (
	"slices"
	"sync"

	"whichnorm/internal/analysis/concentration"
	"whichnorm/internal/analysis/synthetic"
	"whichnorm/internal/sys/parallel"
	"whichnorm/pipeline/task"
)

// Contest counts the small random sets in which l1 has more contrast than l2
// (norms paper, Table 1).
type Contest struct {
	Points, Draws int
	Dimensions    []int // Rising.
	Seed          uint64
}

// ContestRow is one cell of the table.
type ContestRow struct {
	D      int `db:"d"`
	Points int `db:"points"`
	Draws  int `db:"draws"`
	L1Wins int `db:"l1_wins"`
}

func (ContestRow) Table() string { return "contest_results" }

func (Contest) Stage() string { return "contest" }

func (c Contest) Run(ctx *task.Context) error {
	rows := make([]ContestRow, len(c.Dimensions))
	for i, d := range c.Dimensions {
		rows[i] = ContestRow{D: d, Points: c.Points, Draws: c.Draws}
	}
	var counting sync.Mutex
	parallel.For(ctx, c.Draws, func(draw int) {
		if ctx.Err() != nil {
			return
		}
		wins := concentration.L1Wins(synthetic.Cube(c.Points, slices.Max(c.Dimensions), c.Seed, draw), c.Dimensions)
		counting.Lock()
		defer counting.Unlock()
		for i, won := range wins {
			if won {
				rows[i].L1Wins++
			}
		}
	})
	task.Insert(ctx, rows...)
	return ctx.Err()
}
