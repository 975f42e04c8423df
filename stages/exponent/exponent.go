// Package exponent is the stage that fits the distribution-mapping exponent of a
// set of points, and measures how well the Erlang law then holds.
package exponent

import (
	"context"
	"errors"

	"whichnorm/internal/analysis/dimension"
	"whichnorm/internal/analysis/dimension/exponent"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/sys/parallel"
	"whichnorm/pipeline/task"
)

// Orders is the number of neighbours that the stage reads.
const Orders = dimension.DMEOrders

// The histograms run from 0 to 25, which holds nearly all of the tenth order's law.
const bins, binWidth = 50, 0.5

type Spec struct {
	Points task.Input[*matrix.Dense]
	// Lists holds the points' Euclidean neighbours. Without it the points lie on
	// the unit torus, and the stage searches for them.
	Lists task.Input[*knn.Lists]
}

// Row is a set's exponent.
type Row struct {
	N    int      `db:"n"`
	D    int      `db:"d"`
	Q    *float64 `db:"q"`
	Note *string  `db:"note"`
}

// OrderRow is how far one order is from the two laws.
type OrderRow struct {
	J      int      `db:"j"`
	Erlang float64  `db:"erlang"`
	Beta   *float64 `db:"beta"`
}

// DifferenceRow is one point of the paper's Figure 1.
type DifferenceRow struct {
	Q          float64 `db:"q"`
	J          int     `db:"j"`
	Difference float64 `db:"difference"`
}

// BinRow is one bin of the paper's Figure 2.
type BinRow struct {
	J     int     `db:"j"`
	Z     float64 `db:"z"`
	Width float64 `db:"width"`
	Count int     `db:"count"`
}

func (Row) Table() string { return "exponent_results" }

func (OrderRow) Table() string { return "exponent_orders" }

func (DifferenceRow) Table() string { return "exponent_differences" }

func (BinRow) Table() string { return "exponent_bins" }

func (Spec) Stage() string { return "exponent" }

// Memory returns about how many bytes the distances, their powers and a torus's search take.
func (s Spec) Memory(ctx *task.Context) (int64, error) {
	points, err := s.Points.Load(ctx)
	if err != nil {
		return 0, err
	}
	cells := 5 * int64(points.Rows) * Orders
	if s.Lists.IsZero() {
		cells += 3 * int64(exponent.Torus{N: points.Rows, D: points.Cols, K: Orders}.Cells())
	}
	return 8 * cells, nil
}

// Run fits the exponent and tests the laws.
func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	points := s.Points.Read(in)
	lists := s.Lists.Read(in)
	if in.Err != nil {
		return in.Err
	}
	var distances *matrix.Dense
	var err error
	if lists == nil {
		distances, err = exponent.TorusDistances(ctx, points, Orders)
	} else {
		distances, err = lists.Distances(ctx, knn.Problem{Rows: points}, Orders)
	}
	if err != nil {
		return err
	}
	q, err := dimension.DME(ctx, distances)
	if undefined, ok := errors.AsType[dimension.Undefined](err); ok {
		task.Insert(ctx, Row{N: points.Rows, D: points.Cols, Note: new(string(undefined))})
		return nil
	} else if err != nil {
		return err
	}
	task.Insert(ctx, Row{N: points.Rows, D: points.Cols, Q: &q})
	powers := exponent.Raise(distances, q)
	task.Insert(ctx, testLaws(ctx, powers)...)
	task.Insert(ctx, histograms(powers)...)
	task.Insert(ctx, differences(distances, 0.75*q, q, 1.25*q)...)
	return nil
}

func testLaws(ctx context.Context, powers exponent.Powers) []OrderRow {
	rows := make([]OrderRow, Orders)
	parallel.For(ctx, Orders, func(i int) {
		rows[i] = OrderRow{J: i + 1, Erlang: powers.FromErlang(i + 1)}
		if i+1 < Orders {
			rows[i].Beta = new(powers.FromBeta(i + 1))
		}
	})
	return rows
}

func histograms(powers exponent.Powers) (rows []BinRow) {
	for j := 1; j <= Orders; j++ {
		for bin, count := range powers.Histogram(j, bins, binWidth) {
			rows = append(rows, BinRow{j, (float64(bin) + 0.5) * binWidth, binWidth, count})
		}
	}
	return rows
}

func differences(distances *matrix.Dense, exponents ...float64) (rows []DifferenceRow) {
	for _, q := range exponents {
		powers := exponent.Raise(distances, q)
		for j := 1; j <= Orders; j++ {
			rows = append(rows, DifferenceRow{q, j, powers.Difference(j)})
		}
	}
	return rows
}
