package scoresheet

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/option"
)

const (
	countNames   = "id no nr number index idx row n size rows samples nsamples instances ninstances features nfeatures attributes classes nclasses dim year"
	summaryNames = "mean average avg total sum best max min median"
)

// leaveOutNonScores sets aside what stands beside scores in a table of results.
func (r *reading) leaveOutNonScores() {
	r.leaveOut("text", r.holdsWords)
	largest := r.largestFraction()
	r.leaveOut("numbering or counts", func(j int) bool {
		if !r.isWhole(j) || len(r.free) == 1 {
			return false
		}
		namesRows := j == 0 && r.datasetNames == nil && r.method == nil
		return r.isNamed(j, countNames) || strings.HasPrefix(r.Columns[j].Name, "#") ||
			r.isNumbering(j) && (namesRows || r.Rows() > 4) || largest > 0 && r.standsApart(j, largest)
	})
	r.leaveOut("deviations", r.isDeviation)
	r.leaveOut("a summary of the other columns", func(j int) bool { return r.isNamed(j, summaryNames) && r.summarises(j) })
}

func (r *reading) leaveOut(what string, matches func(j int) bool) {
	if columns := r.take(-1, matches); columns != nil {
		r.notef("left out as %s%s; %s ranks a column all the same", what, listed(r.names(columns)), option.Keep)
	}
}

// values returns a column's numbers in rising order.
func (r *reading) values(j int) []float64 {
	return slices.Sorted(slices.Values(slices.DeleteFunc(r.Numbers.Column(j), math.IsNaN)))
}

func (r *reading) isWhole(j int) bool {
	values := r.values(j)
	return len(values) > 0 && !slices.ContainsFunc(values, func(value float64) bool { return value != math.Trunc(value) })
}

// isNumbering knows the numbers from 0 or 1 upwards, each once, in any order.
func (r *reading) isNumbering(j int) bool {
	values := slices.Compact(r.values(j))
	return len(values) == r.Rows() && (values[0] == 0 || values[0] == 1) && values[len(values)-1]-values[0] == float64(len(values)-1)
}

// largestFraction returns the largest size among the columns that hold fractions.
func (r *reading) largestFraction() (largest float64) {
	for _, j := range slices.DeleteFunc(slices.Clone(r.free), r.isWhole) {
		for _, value := range r.values(j) {
			largest = max(largest, math.Abs(value))
		}
	}
	return largest
}

// standsApart says whether whole numbers are mostly on another scale than the
// scores with fractions: above 1 beside rates, or ten times the largest.
func (r *reading) standsApart(j int, largest float64) bool {
	middle := matrix.Median(r.values(j))
	return largest <= 1 && middle > 1 || middle > 10*largest
}

// isDeviation knows "knn_sd" by its name, and by being small beside the scores:
// "knn_std" may also be a method on standardised data.
func (r *reading) isDeviation(j int) bool {
	words := strings.FieldsFunc(strings.ToLower(r.Columns[j].Name), func(c rune) bool { return strings.ContainsRune(" _.-()", c) })
	if !slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"sd", "std", "stdev", "se", "sem", "±"}, word)
	}) {
		return false
	}
	size := stat.Mean(r.values(j), nil)
	return slices.ContainsFunc(r.free, func(other int) bool { return math.Abs(stat.Mean(r.values(other), nil)) > 2*size })
}

// summarises says whether a column is, up to rounding, one statistic of the other
// scores in every row. "mean" and "median" are names of methods too.
func (r *reading) summarises(j int) bool {
	matches := []bool{true, true, true, true, true}
	for i := range r.Rows() {
		var row []float64
		for _, other := range r.free {
			if value := r.Numbers.At(i, other); !r.isNamed(other, summaryNames) && !math.IsNaN(value) {
				row = append(row, value)
			}
		}
		if len(row) < 2 {
			return false
		}
		_, decimals, _ := strings.Cut(strings.ReplaceAll(r.texts[j][i], ",", "."), ".")
		value, mean := r.Numbers.At(i, j), stat.Mean(row, nil)
		slack := max(math.Pow10(-max(1, len(decimals))), 1e-3*math.Abs(value))
		for k, statistic := range []float64{mean, mean * float64(len(row)), slices.Min(row), slices.Max(row), matrix.Median(row)} {
			matches[k] = matches[k] && !(math.Abs(value-statistic) > slack)
		}
	}
	return slices.Contains(matches, true)
}
