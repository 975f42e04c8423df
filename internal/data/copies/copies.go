// Package copies finds a table's equal rows, and decides whether they may vote for
// each other. Copies made by accident or by oversampling inflate leave-one-out
// scores, while in coarse data equal rows are honest: new data would have them too.
package copies

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/parallel"
)

// Policy says what to do with equal rows.
type Policy string

// The policies.
const (
	Auto  Policy = "auto" // Group them if chance cannot explain them.
	Keep  Policy = "keep"
	Group Policy = "group"
)

// UnmarshalText reads a policy's name, in any letter case.
func (p *Policy) UnmarshalText(text []byte) error {
	if *p = Policy(strings.ToLower(string(text))); *p != Auto && *p != Keep && *p != Group {
		return fmt.Errorf("%q is no way to treat duplicates; use auto, keep or group", text)
	}
	return nil
}

// Summary says what was found and done.
type Summary struct {
	Policy  Policy
	Copies  int // Rows that equal an earlier row.
	Grouped bool
}

// String puts the summary into words, and is empty where there are no copies.
func (s Summary) String() string {
	found := fmt.Sprintf("duplicates: %d %s another; ", s.Copies, english.PluralWord(s.Copies, "row repeats", "rows repeat"))
	switch {
	case s.Copies == 0:
		return ""
	case s.Grouped:
		return found + "equal rows are not each other's neighbours (" + option.Duplicates.With("keep") + " allows it)"
	case s.Policy == Auto:
		return found + "chance explains that in such coarse data, so they count as neighbours (" + option.Duplicates.With("group") + " forbids it)"
	}
	return found + "they count as each other's neighbours, which can inflate scores"
}

// Resolve returns the groups that follow from the given ones, which may be empty,
// and the policy. widths has the number of columns of m that each column of the
// user's table became.
func Resolve(ctx context.Context, m *matrix.Dense, widths []int, groups dataset.Groups, policy Policy) (dataset.Groups, Summary) {
	numberOf, firstRows := matrix.Distinct(ctx, m, nil)
	summary := Summary{Policy: policy, Copies: m.Rows - len(firstRows)}
	summary.Grouped = summary.Copies > 0 && (policy == Group || policy == Auto && beyondChance(ctx, m, widths, firstRows))
	switch {
	case !summary.Grouped:
		return groups, summary
	case len(groups) == 0:
		return numberOf, summary
	}
	return join(groups, numberOf, firstRows), summary
}

// beyondChance reports whether independent columns would give fewer than 0.01 equal
// pairs of rows. Each column's chance of agreeing is taken from the different rows.
func beyondChance(ctx context.Context, m *matrix.Dense, widths []int, different []int32) bool {
	if len(widths) < 2 || isHandfulOfCodes(m, different) {
		return false
	}
	starts := make([]int, len(widths))
	for i := 1; i < len(widths); i++ {
		starts[i] = starts[i-1] + widths[i-1]
	}
	codesOf := codesIn(m, different)
	logShares := make([]float64, len(widths))
	parallel.For(ctx, len(widths), func(i int) {
		codes, agreeing := codesOf(starts[i], widths[i]), 0
		valueOf, values := matrix.Distinct(ctx, &matrix.Dense{Rows: len(codes), Cols: 1, Data: codes}, nil)
		seen := make([]int, len(values))
		for _, value := range valueOf {
			agreeing += seen[value]
			seen[value]++
		}
		agreeing += int(pairs(len(different) - len(codes)))
		logShares[i] = math.Log(float64(agreeing) / pairs(len(different)))
	})
	if len(widths)-countZeros(logShares) < 2 { // Constant columns do not make one column into several.
		return false
	}
	slices.Sort(logShares) // The sum must not follow the order of the columns.
	logExpected := math.Log(pairs(m.Rows))
	for _, share := range logShares {
		logExpected += share
	}
	return logExpected < math.Log(0.01)
}

// codesIn returns what gives some rows a number for one of the user's columns: the number
// itself, or the level that is set. For a sparse matrix it leaves out the zeros.
func codesIn(m *matrix.Dense, rows []int32) func(first, width int) []float64 {
	if m.Sparse != nil {
		columns := matrix.SelectRows(m, rows).Transposed()
		return func(first, width int) (codes []float64) {
			for level := range width {
				for _, v := range columns.Stored(first + level) {
					codes = append(codes, float64(level+1)*v)
				}
			}
			return codes
		}
	}
	return func(first, width int) []float64 {
		codes := make([]float64, len(rows))
		for at, row := range rows {
			for level, v := range m.Row(int(row))[first:][:width] {
				codes[at] += float64(level+1) * v
			}
		}
		return codes
	}
}

// isHandfulOfCodes knows a few rows that each come many times, as one category spelt
// in several columns gives. They are too few to show how often a column agrees by
// chance. Fractions in three rows or more are taken for measurements.
func isHandfulOfCodes(m *matrix.Dense, different []int32) bool {
	hasFraction := func(row int32) bool {
		return slices.ContainsFunc(m.Stored(int(row)), func(v float64) bool { return v != math.Trunc(v) })
	}
	n := len(different)
	return n < 10 && n*n < m.Rows && (n < 3 || !slices.ContainsFunc(different, hasFraction))
}

func countZeros(values []float64) (n int) {
	for _, v := range values {
		if v == 0 {
			n++
		}
	}
	return n
}

func pairs(n int) float64 { return float64(n) * float64(n-1) / 2 }

// join merges the groups that hold copies of one row, and numbers them from 0.
func join(groups dataset.Groups, numberOf, firstRows []int32) dataset.Groups {
	parent := indices.Below[int32](int(slices.Max(groups)) + 1)
	root := func(group int32) int32 {
		for parent[group] != group {
			parent[group] = parent[parent[group]]
			group = parent[group]
		}
		return group
	}
	for row, group := range groups {
		a, b := root(group), root(groups[firstRows[numberOf[row]]])
		parent[max(a, b)] = min(a, b)
	}
	renumbered, next := make([]int32, len(parent)), int32(0)
	for group := range parent {
		if parent[group] == int32(group) {
			renumbered[group], next = next, next+1
		}
	}
	joined := make(dataset.Groups, len(groups))
	for row, group := range groups {
		joined[row] = renumbered[root(group)]
	}
	return joined
}
