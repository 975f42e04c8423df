package intake

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/memory"
	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/parallel"
)

// Encoding is all that it takes to read another table as the first was read.
type Encoding struct {
	HasHeader        bool
	Columns          []ColumnUse
	Features         []Feature
	Classes          []Level
	ClassesFromNames bool
	Numeric          bool    // The label is a number.
	Target           Feature // How its missing codes are found.
	Sparse           bool    // The features were.
	Case             Case
}

// Feature is a column of the table that is used. A text column becomes one column
// of 0 and 1 for each level; a missing or unknown value has 0 in all of them.
type Feature struct {
	Column int
	Levels []Level // Empty for numbers.
	// FindsCodes says that far-off codes such as -9999 are missing. Codes has the first table's.
	FindsCodes bool
	Codes      []float64
	Summary    *Summary // Of numbers, once the encoding is Summarised.
}

func (f Feature) width() int { return max(1, len(f.Levels)) }

// Widths returns how many columns of the matrix each used column of the table has.
func (e Encoding) Widths() []int {
	return lists.Map(e.Features, Feature.width)
}

// encode sets Unfilled and the features' names, and fills Features with medians.
func (r *reading) encode(features []Feature) error {
	rows, asItIs := r.Table.Rows(), r.kept == nil && len(features) == len(r.Columns)
	if r.kept != nil {
		rows = len(r.kept)
	}
	codes := make([][]int32, len(features))
	for i, f := range features {
		use := &r.uses[f.Column]
		r.Names.Sources = append(r.Names.Sources, use.Name)
		use.Features = f.width()
		if f.Levels == nil {
			r.Names.Columns = append(r.Names.Columns, use.Name)
		} else {
			codes[i] = r.codesOf(f)
			use.Coded, use.Filled = true, rows-r.levelsOf(f.Column).present
		}
		for _, level := range f.Levels {
			r.Names.Columns = append(r.Names.Columns, use.Name+"="+level.Name)
		}
		asItIs = asItIs && f.Column == i && f.Levels == nil
	}
	if slices.Equal(r.Names.Sources, r.Names.Columns) {
		r.Names.Sources = nil
	}
	r.Names.Rows = keptOf(r, r.RowNames)
	switch {
	case asItIs:
		r.Unfilled = r.Numbers
	case r.Numbers.Sparse != nil:
		r.Unfilled = r.encodeSparse(rows, features, codes)
	default:
		if err := r.encodeDense(rows, features, codes); err != nil {
			return err
		}
	}
	r.fill(features)
	return nil
}

func (r *reading) encodeDense(rows int, features []Feature, codes [][]int32) error {
	// The encoded table is held beside its stored form.
	if err := memory.Check(2 * 8 * int64(rows) * int64(len(r.Names.Columns))); err != nil && len(r.Names.Columns) > len(features) {
		widest := r.uses[slices.MaxFunc(features, func(a, b Feature) int { return a.width() - b.width() }).Column]
		return fmt.Errorf("one-hot encoding would give %d rows of %d columns, which %w; %s alone has %d values, so leave it out with %s",
			rows, len(r.Names.Columns), err, widest.place(), widest.Features, option.Drop.With(widest.argument()))
	}
	if err := limits.CheckShape(rows, len(r.Names.Columns)); err != nil {
		return err
	}
	r.Unfilled = matrix.New(rows, len(r.Names.Columns))
	parallel.Ranges(context.Background(), rows, 1+(1<<15)/r.Unfilled.Cols, func(from, to int) {
		cells := make([]float64, r.Numbers.Cols)
		for i := from; i < to; i++ {
			r.Numbers.CopyRows(cells, r.tableRow(i))
			encodeRow(r.Unfilled.Row(i), cells, features, codes, i)
		}
	})
	return nil
}

func encodeRow(out, cells []float64, features []Feature, codes [][]int32, row int) {
	at := 0
	for i := range features {
		f := &features[i]
		if codes[i] == nil {
			out[at] = cells[f.Column]
		} else if code := codes[i][row]; code >= 0 {
			out[at+int(code)] = 1
		}
		at += f.width()
	}
}

// codesOf returns each row's index among a feature's levels, or -1.
func (r *reading) codesOf(f Feature) []int32 {
	codes, unseen := recode(r.levelsOf(f.Column), f.Levels)
	if len(unseen) > 0 {
		r.notef("%s has %s that the first table lacks, such as %q; they are treated as missing", r.uses[f.Column].place(), counted(len(unseen), "value"), unseen[0].Name)
		for row, code := range codes {
			if int(code) >= len(f.Levels) {
				codes[row] = -1
			}
		}
	}
	return codes
}

// recode numbers each row's value by the known levels, and then by the unseen ones.
func recode(l *levels, known []Level) (codes []int32, unseen []Level) {
	index, byNumber := make(map[string]int32, len(known)), make(map[float64]int32)
	for i, level := range known {
		index[level.Key] = int32(i)
		if number, err := strconv.ParseFloat(level.Key, 64); err == nil {
			byNumber[number] = int32(i)
		}
	}
	codeOf := make([]int32, len(l.all))
	for i, level := range l.all {
		code, ok := index[level.Key]
		if !ok && !level.isWord() { // Another program may spell a known number in another way.
			code, ok = byNumber[level.number]
		}
		// "true" and "2 door" are numbers in a file where the column has nothing else.
		for _, word := range []string{plain(level.Name), fold(plain(level.Name))} {
			if !ok && !level.isWord() {
				code, ok = index[word]
			}
		}
		if !ok {
			code, unseen = int32(len(known)+len(unseen)), append(unseen, level.Level)
		}
		codeOf[i] = code
	}
	codes = slices.Clone(l.of)
	for row, at := range codes {
		if at >= 0 {
			codes[row] = codeOf[at]
		}
	}
	return codes, unseen
}

// fill gives each missing number its column's median among the known rows, which
// are the table's own unless it is read like another.
func (r *reading) fill(features []Feature) {
	type hole struct {
		use *ColumnUse
		at  int
		Feature
	}
	var holes []hole
	at := 0
	for _, f := range features {
		if f.Levels == nil && r.uses[f.Column].Missing > 0 {
			holes = append(holes, hole{&r.uses[f.Column], at, f})
		}
		at += f.width()
	}
	if r.Features = r.Unfilled; len(holes) == 0 {
		return
	}
	known := r.known
	if known == nil {
		known = r.Unfilled
	}
	medians := make([]float64, len(holes))
	parallel.For(context.Background(), len(holes), func(i int) { medians[i] = holes[i].summary(known, holes[i].at).Median })
	if r.Unfilled.Sparse != nil {
		r.Features = filledSparse(r.Unfilled, func(column int32) float64 {
			h, _ := slices.BinarySearchFunc(holes, int(column), func(h hole, at int) int { return h.at - at })
			holes[h].use.Filled++
			return medians[h]
		})
		return
	}
	r.Features = &matrix.Dense{Rows: r.Unfilled.Rows, Cols: r.Unfilled.Cols, Data: slices.Clone(r.Unfilled.Data)}
	for i := range r.Features.Rows {
		row := r.Features.Row(i)
		for h, hole := range holes {
			if math.IsNaN(row[hole.at]) {
				row[hole.at] = medians[h]
				hole.use.Filled++
			}
		}
	}
}
