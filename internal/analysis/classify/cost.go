package classify

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"whichnorm/internal/analysis/classify/lorentz"
	"whichnorm/internal/analysis/classify/svm"
	"whichnorm/internal/sys/option"
)

// The numbers of splits, and the work that decides between them. Work is in rough
// seconds of one core, but follows from the shape alone, so that the number of
// splits is the same on every machine.
const (
	UsualSplits, fewestSplits = 100, 10
	comfortableWork           = 60
	mostWork                  = 1200
	// MaxSplits bounds the splits that can be asked for.
	MaxSplits = 10000
)

// A Shape is the size of a table.
type Shape struct{ Rows, Columns, Classes int }

// allPairs returns the number of pairs of columns.
func (s Shape) allPairs() int { return s.Columns * (s.Columns - 1) / 2 }

// work estimates one split.
func (s Shape) work(tunings []Tuning) float64 {
	train, columns := float64(s.Rows)/3, float64(s.Columns)
	pairs, machines := float64(min(max(s.allPairs(), 1), lorentz.MaxPairs)), float64(s.Classes)*float64(s.Classes-1)/2
	perRowPair := 20.0 // The SVMs, and the test rows under one compression.
	if slices.Contains(tunings, Nested) {
		perRowPair += 25
	}
	if slices.Contains(tunings, Published) {
		perRowPair += 40
	}
	nanoseconds := train*train*(pairs*perRowPair+columns) +
		float64(s.allPairs())*(4+(train+float64(s.Classes))/20) +
		2*(pairs+1)*machines*(4500+4*train)
	return nanoseconds / 1e9
}

// Memory returns about how many bytes the splits take that run side by side.
func (s Shape) Memory(splits int) int64 {
	table, train := 8*int64(s.Rows)*int64(s.Columns), s.Rows/3
	return table + int64(min(splits, runtime.GOMAXPROCS(0)))*(2*table+svm.Memory(train, s.Rows-train, s.Columns, s.Classes))
}

// Splits returns the number of splits to run: those asked for or, if that is 0,
// as many as are quick. It refuses work that would take too long.
func (s Shape) Splits(asked int, tunings []Tuning) (int, error) {
	work, splits := s.work(tunings), asked
	if asked == 0 {
		splits = int(min(max(comfortableWork/work, fewestSplits), UsualSplits))
	}
	if work*float64(splits) <= mostWork {
		return splits, nil
	}
	advice := fmt.Sprintf("leave out columns with %s or `whichnorm reduce %s`, or merge classes", option.Drop, option.Method.With("pca"))
	smaller := s
	for smaller.Rows = 16000; smaller.Rows >= max(250, 3*s.Classes); smaller.Rows /= 2 {
		if smaller.Rows < s.Rows && smaller.work(tunings)*float64(splits) <= mostWork/4 {
			advice = fmt.Sprintf("draw fewer rows with %s", option.Sample.With(strconv.Itoa(smaller.Rows)))
			break
		}
	}
	if fit := int(mostWork / work); fit >= 2 {
		advice += fmt.Sprintf(", or use %s", option.Splits.With(strconv.Itoa(fit)))
	}
	return 0, fmt.Errorf("%d splits of %d rows, %d columns and %d classes would take about %.0f minutes of processor time, and the limit is %d; %s",
		splits, s.Rows, s.Columns, s.Classes, max(work*float64(splits)/60, mostWork/60+1), mostWork/60, advice)
}
