package knn

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
)

// oracle is brute force: it measures every pair and sorts.
type oracle struct {
	Problem
	measure *metric.Measure
}

func newOracle(p Problem, d metric.Distance) oracle {
	prepared, err := p.prepare(context.Background(), d)
	if err != nil {
		panic(err)
	}
	return oracle{prepared, metric.NewMeasure(d, cpu.Best)}
}

// ranked returns all rows that may vote for a query, and the query too if withSelf is set.
func (o oracle) ranked(query int, withSelf bool) (list []neighbor) {
	rows, keys := make([]int32, o.Rows.Rows), make([]metric.Key, o.Rows.Rows)
	for i := range rows {
		rows[i] = int32(i)
	}
	o.measure.Keys(keys, o.queries().Row(query), o.Rows, rows)
	for row, key := range keys {
		if o.Queries != nil || withSelf || row != query && (o.Groups == nil || o.Groups[row] != o.Groups[query]) {
			list = append(list, neighbor{key, int32(row)})
		}
	}
	slices.SortStableFunc(list, func(a, b neighbor) int { return cmp.Compare(a.key, b.key) })
	return list
}

func (o oracle) sharedVotes(ranked []neighbor, k int, classOf []int32) (votes [testClasses]float64, tied bool) {
	if k = min(k, len(ranked)); k == 0 {
		return votes, false
	}
	least, greatest := o.measure.TieRange(ranked[k-1].key)
	var edge []int32
	for _, n := range ranked {
		if n.key < least {
			votes[classOf[n.row]]++
			k--
		} else if n.key <= greatest {
			edge = append(edge, n.row)
		}
	}
	for _, row := range edge {
		votes[classOf[row]] += float64(k) / float64(len(edge))
	}
	return votes, len(edge) > k
}

const testClasses = 3

// cellMakers give the kinds of data on which searches go wrong.
var cellMakers = map[string]func(r *rand.Rand, row, column int) float64{
	"gaussian": func(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() },
	"binary":   func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(2)) },
	"integers": func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(5)) },
	"tenths":   func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(4))/10 + 0.3 },
	"heavy":    func(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() / r.NormFloat64() / r.NormFloat64() },
	"offset":   func(r *rand.Rand, _, _ int) float64 { return 1e10 + r.NormFloat64() },
	"clustered": func(r *rand.Rand, row, column int) float64 {
		return 10*math.Sin(float64(row%7*(column+1))) + r.NormFloat64()
	},
	"far clusters": func(r *rand.Rand, row, _ int) float64 { return 1e9*float64(row%3) + r.NormFloat64() },
	"sparse":       func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(8)/7) * r.Float64() },
	"constant":     func(r *rand.Rand, _, column int) float64 { return float64(column%2) * r.NormFloat64() },
	"straddling": func(r *rand.Rand, _, _ int) float64 {
		return float64(r.IntN(3)) * (1 + 0x1p-24 + r.NormFloat64()*0x1p-50)
	},
	"column scales": func(r *rand.Rand, _, column int) float64 { return r.NormFloat64() * math.Pow10(column*7%31-15) },
	"row scales":    func(r *rand.Rand, row, _ int) float64 { return r.NormFloat64() * math.Pow10(row%5*75-150) },
	"one-hot": func(_ *rand.Rand, row, column int) float64 {
		return float64(1 - min(1, (row+column)%61))
	},
}

func makeRows(r *rand.Rand, kind string, rows, columns int, magnitude, copyShare float64) *matrix.Dense {
	m := matrix.New(rows, columns)
	for i := range rows {
		for j := range columns {
			m.Row(i)[j] = cellMakers[kind](r, i, j) * magnitude
		}
		if r.Float64() < copyShare {
			copy(m.Row(i), m.Row(r.IntN(1+r.IntN(i+1))))
		}
	}
	return m
}
