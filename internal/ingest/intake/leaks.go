package intake

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/parallel"
)

// findLeaks leaves out the features that only recode the label, and names those that
// all but decide it alone.
func (r *reading) findLeaks() error {
	if r.Need != LabelRequired {
		return nil
	}
	find, what := r.leaksOfClasses, "class"
	if r.Encoding.Numeric {
		find, what = r.leaksOfTarget, "target"
	}
	recodes, decides := find()
	var named, recoding []int
	var features []Feature
	for i, f := range r.Encoding.Features {
		if use := &r.uses[f.Column]; recodes[i] && !r.asked[f.Column] {
			use.Role, use.Coded, recoding = Recoded, false, append(recoding, f.Column)
		} else if features = append(features, f); decides[i] {
			named = append(named, f.Column)
		}
	}
	if r.Encoding.Features = features; len(recoding) > 0 {
		r.notef("the %s fixes the value of %s; if that is known before the %[1]s is, use %[3]s",
			what, listUpTo(namesOf(r.uses, recoding), 8), option.Keep.With(r.uses[recoding[0]].argument()))
	}
	if len(named) > 0 {
		r.notef("%s alone all but decides the %s; if it is known only once the %[2]s is, leave it out with %s",
			strings.Join(namesOf(r.uses, named[:min(len(named), 4)]), " or "), what, option.Drop.With(r.uses[named[0]].argument()))
	}
	return nil
}

// leaksOfClasses says which features only recode the classes, and which all but decide them.
func (r *reading) leaksOfClasses() (recodes, decides []bool) {
	label, features := r.Labels[0], r.Encoding.Features
	columns := make([]func(row int) float64, len(features))
	for i, f := range features {
		columns[i] = r.cellsOf(f)
	}
	all, sample, counts := indices.Below[int](len(label.ClassOf)), screeningSample(label), label.Counts()
	var eighth []int // Empty unless it has plenty of each class to vote.
	if slices.Min(counts) >= 400 {
		eighth = slices.DeleteFunc(slices.Clone(all), func(row int) bool { return row%8 != 0 })
	}
	byClass, deciding := make([][]float64, len(features)), make([]bool, len(features))
	fewest := max(slices.Min(counts), len(all)/100) / 2 // A column that tells a class apart is filled in most of its rows.
	parallel.For(context.Background(), len(features), func(i int) {
		if features[i].Levels == nil && !r.filledIn(features[i].Column, fewest) {
			return
		}
		if byClass[i] = valueOfEachClass(columns[i], label); byClass[i] != nil && !beyondChance(byClass[i], counts, len(features)) {
			byClass[i] = nil
		}
		// Sorting every column of numbers would be slow, so two samples rule most out.
		likely := features[i].Levels != nil || errorsOn(sample, columns[i], label).halved() && (eighth == nil || errorsOn(eighth, columns[i], label).mayBeAllButGone())
		deciding[i] = likely && errorsOn(all, columns[i], label).allButGone()
	})
	dummies := hasAllDummies(byClass, len(label.Classes))
	recodes = make([]bool, len(features))
	for i, f := range features {
		// Two values for many classes may well be a trait, as milk is of mammals.
		different := countDifferent(byClass[i])
		recodes[i] = different > 1 && (different > 2 || len(label.Classes) == 2 || dummies || namesClass(r.uses[f.Column].Name, label))
		deciding[i] = deciding[i] || different > 1
	}
	return recodes, deciding
}

// cellsOf returns a feature's number, or its level's, in each row that stays. A missing cell is NaN.
func (r *reading) cellsOf(f Feature) func(row int) float64 {
	if f.Levels == nil {
		return func(row int) float64 { return r.Numbers.Lookup(r.tableRow(row), f.Column) }
	}
	levelOf := r.levelsOf(f.Column).of
	return func(row int) float64 {
		if levelOf[row] < 0 {
			return math.NaN()
		}
		return float64(levelOf[row])
	}
}

// valueOfEachClass returns nil unless the rows of each class have one value, and at most
// a tenth of all rows lack it.
func valueOfEachClass(cell func(int) float64, label dataset.Label) []float64 {
	values, missing := slices.Repeat([]float64{math.NaN()}, len(label.Classes)), 0
	for row, class := range label.ClassOf {
		switch v := cell(row); {
		case math.IsNaN(v):
			missing++
		case math.IsNaN(values[class]):
			values[class] = v
		case values[class] != v:
			return nil
		}
	}
	if 10*missing > len(label.ClassOf) || slices.ContainsFunc(values, math.IsNaN) {
		return nil
	}
	return values
}

// beyondChance says whether so many columns, unrelated to the label, would give each class
// one value less than once in a thousand tables.
func beyondChance(values []float64, counts []int, columns int) bool {
	rowsWith, rows := make(map[float64]int), 0
	for class, v := range values {
		rowsWith[v] += counts[class]
		rows += counts[class]
	}
	logChance := math.Log(float64(columns))
	for class, v := range values {
		logChance += float64(counts[class]-1) * math.Log(float64(rowsWith[v])/float64(rows))
	}
	return logChance < math.Log(0.001)
}

func countDifferent(values []float64) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values))))
}

// hasAllDummies knows a one-hot encoded label: each class, or each but one, has a column
// that marks it alone.
func hasAllDummies(byClass [][]float64, classes int) bool {
	marked := make(map[int]bool)
	for _, values := range byClass {
		if lists.Count(values, func(v float64) bool { return v == 0 }) == classes-1 {
			marked[slices.IndexFunc(values, func(v float64) bool { return v != 0 })] = true
		}
	}
	return len(marked) >= classes-1
}

// namesClass knows names such as species_binary and is_setosa.
func namesClass(name string, label dataset.Label) bool {
	phrase := func(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }
	isPart := func(part string) bool { return strings.Contains(phrase(name), phrase(part)) }
	return isPart(label.Name) || slices.ContainsFunc(label.Classes, isPart)
}

// screeningSample returns rows that are evenly spread over each class, and as many of
// each as the classes allow.
func screeningSample(label dataset.Label) (rows []int) {
	counts, seen := label.Counts(), make([]int, len(label.Classes))
	each := max(8, 64/len(counts))
	for row, class := range label.ClassOf {
		if seen[class]++; seen[class]*each/counts[class] > (seen[class]-1)*each/counts[class] {
			rows = append(rows, row)
		}
	}
	return rows
}

// errorCounts compares classifying some rows by one column with guessing their largest class.
type errorCounts struct{ rows, byColumn, byGuessing float64 }

func (e errorCounts) halved() bool { return 2*e.byColumn <= e.byGuessing }

// mayBeAllButGone allows a sample twice the errors, and a few more.
func (e errorCounts) mayBeAllButGone() bool { return e.byColumn <= e.byGuessing/5+10 }

// allButGone asks for 95% of 20 rows or more, and for nine in ten of the errors to be avoided.
func (e errorCounts) allButGone() bool {
	return e.rows >= 20 && 20*e.byColumn <= e.rows && 10*e.byColumn <= e.byGuessing
}

func errorsOn(rows []int, cell func(int) float64, label dataset.Label) errorCounts {
	cells, counts := make([]classedCell, len(rows)), make([]int, len(label.Classes))
	for i, row := range rows {
		cells[i] = classedCell{cell(row), label.ClassOf[row]}
		counts[cells[i].class]++
	}
	return errorCounts{float64(len(rows)), errorsOfOneColumn(cells, len(counts)), float64(len(rows) - slices.Max(counts))}
}

type classedCell struct {
	value float64
	class int32
}

// errorsOfOneColumn classifies each row by the others with its value, joined by those
// with the next values until four or more vote. Missing is a value too, and a tied vote is
// half an error. It sorts cells.
func errorsOfOneColumn(cells []classedCell, classes int) float64 {
	slices.SortFunc(cells, func(a, b classedCell) int { return cmp.Compare(a.value, b.value) })
	starts := []int{0} // Of each run of equal values, and then the end.
	for i := 1; i <= len(cells); i++ {
		if i == len(cells) || cmp.Compare(cells[i].value, cells[i-1].value) != 0 {
			starts = append(starts, i)
		}
	}
	errors, votes := float64(len(cells)), make([]int, classes)
	for run := range len(starts) - 1 {
		from, to := run, run+1
		for starts[to]-starts[from] < min(5, len(cells)) {
			from, to = max(from-1, 0), min(to+1, len(starts)-1)
		}
		voters := cells[starts[from]:starts[to]]
		winner, runnerUp := voters[0].class, 0
		for _, voter := range voters {
			if votes[voter.class]++; votes[voter.class] > votes[winner] {
				winner = voter.class
			}
		}
		for _, voter := range voters {
			if voter.class != winner {
				runnerUp = max(runnerUp, votes[voter.class])
			}
		}
		credit := float64(1+cmp.Compare(votes[winner]-1, runnerUp)) / 2 // Less the row's own vote.
		errors -= credit * float64(lists.Count(cells[starts[run]:starts[run+1]], func(c classedCell) bool { return c.class == winner }))
		for _, voter := range voters {
			votes[voter.class] = 0
		}
	}
	return errors
}
