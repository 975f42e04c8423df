package intake

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/parallel"
)

// cleanNumbers removes what would swamp or counterfeit a column's spread: far-off codes
// for missing values, and differences that are only rounding. It leaves alone the
// columns that the user asked to keep, and sparse tables, where a count of 999 is a count.
func (r *reading) cleanNumbers() error {
	if r.Numbers.Sparse != nil {
		return nil
	}
	spans := spansOf(r.Numbers)
	var coded, rounded []int
	for i := range r.Encoding.Features {
		f := &r.Encoding.Features[i]
		j, span := f.Column, spans[f.Column]
		if f.Levels != nil || r.asked[j] {
			continue
		}
		if f.FindsCodes = !r.OnlyListedMissing; f.FindsCodes && span.endsInCode() {
			if f.Codes = farCodes(r.Numbers.Column(j), 0); r.blank(j, f.Codes) {
				coded = append(coded, j)
			}
		}
		if span.isNarrow() && differByRounding(r.presentNumbers(j)) {
			values := r.Numbers.Column(j)
			r.setNumbers(j, slices.Repeat([]float64{matrix.Median(values)}, len(values)))
			r.uses[j].Missing, rounded = 0, append(rounded, j)
		}
	}
	if len(coded) > 0 {
		r.notef("took %s in %s for missing, as far from all other values; %s makes it a measurement",
			r.blankedCodes(), listUpTo(namesOf(r.uses, coded), 8), option.Keep.With(r.uses[coded[0]].argument()))
	}
	if len(rounded) > 0 {
		r.notef("took %s for constant, as the values differ only by rounding; %s measures the differences",
			listUpTo(namesOf(r.uses, rounded), 8), option.Keep.With(r.uses[rounded[0]].argument()))
	}
	return nil
}

// blankCodesLike finds codes among new rows: the first table's, and any that lie far from
// its values.
func (r *reading) blankCodesLike(features []Feature) {
	if r.Numbers.Sparse != nil {
		return
	}
	spans, at := spansOf(r.Numbers), 0
	var coded []int
	for _, f := range features {
		if j := f.Column; f.FindsCodes && (f.Codes != nil || spans[j].endsInCode()) {
			if r.blank(j, f.codesAmong(r.Numbers.Column(j), f.summary(r.known, at))) {
				coded = append(coded, j)
			}
		}
		at += f.width()
	}
	if len(coded) > 0 {
		r.notef("took %s in %s for missing, as far from all other values", r.blankedCodes(), listUpTo(namesOf(r.uses, coded), 8))
	}
}

// blank makes the codes in column j missing, and says whether it held any.
func (r *reading) blank(j int, codes []float64) bool {
	values, before := r.Numbers.Column(j), r.uses[j].Missing
	for i, v := range values {
		if slices.Contains(codes, v) {
			values[i] = math.NaN()
			r.uses[j].Missing++
			if !slices.Contains(r.blanked, v) {
				r.blanked = append(r.blanked, v)
			}
		}
	}
	if r.uses[j].Missing == before {
		return false
	}
	r.setNumbers(j, values)
	return true
}

func (r *reading) blankedCodes() string {
	return list(lists.Map(slices.Sorted(slices.Values(r.blanked)), table.FormatNumber))
}

// setNumbers replaces column j, in a copy of the caller's table.
func (r *reading) setNumbers(j int, values []float64) {
	if !r.ownsNumbers {
		own := *r.Table
		own.Numbers = r.Numbers.Clone()
		r.Table, r.ownsNumbers = &own, true
	}
	for i, v := range values {
		r.Numbers.Row(i)[j] = v
	}
}

// A span is the least and greatest of some numbers. NaN changes neither.
type span struct{ low, high float64 }

var emptySpan = span{math.Inf(1), math.Inf(-1)}

func (s *span) add(v float64) {
	if v < s.low {
		s.low = v
	}
	if v > s.high {
		s.high = v
	}
}

func (s span) width() float64     { return s.high - s.low }
func (s span) magnitude() float64 { return max(-s.low, s.high) }
func (s span) endsInCode() bool   { return isCode(s.low) || isCode(s.high) }

// spansOf returns each column's span, from one pass over the rows.
func spansOf(m *matrix.Dense) []span {
	spans := slices.Repeat([]span{emptySpan}, m.Cols)
	var merging sync.Mutex
	parallel.Ranges(context.Background(), m.Rows, max(256, (1<<20)/(m.Cols+1)), func(from, to int) {
		low, high := m.Bounds(from, to)
		merging.Lock()
		defer merging.Unlock()
		for j := range spans {
			spans[j] = span{min(spans[j].low, low[j]), max(spans[j].high, high[j])}
		}
	})
	return spans
}

// isCode knows the numbers that customarily stand for no data: 99, -999.9 and other runs
// of nines, -999.25 in well logs, the ends of the integer types, and the fill values
// of netCDF and of rasters.
func isCode(v float64) bool {
	size := math.Abs(v)
	switch {
	case !(size >= 99):
		return false
	case v == -999.25, size == 32767, v == -32768, v == 65535, size == math.MaxInt32, v == math.MinInt32,
		math.Abs(v/9.96921e36-1) < 1e-5, math.Abs(size/math.MaxFloat32-1) < 1e-3:
		return true
	case !strings.HasPrefix(strconv.FormatFloat(size, 'f', 0, 64), "99") && math.Mod(math.Ceil(size), 100) != 0:
		return false
	}
	// In float32, 999.9 is 999.9000244140625.
	nines := func(bits int) bool { return strings.Trim(strconv.FormatFloat(size, 'f', -1, bits), "9.") == "" }
	return nines(64) || float64(float32(v)) == v && nines(32)
}

// farCodes returns the codes among a column's values that cannot be measurements: those
// that lie five times the other values' range beyond them, and -999 or less where no
// other value is negative. Counts do reach 99 now and then, so that must come in three
// rows, and in one of a hundred. It overwrites values, which may omit some that
// are neither codes nor the ends of the rest.
func farCodes(values []float64, omitted int) (far []float64) {
	slices.Sort(values)
	values = values[lists.Count(values, math.IsNaN):]
	// The codes that matter are at the two ends.
	from := slices.IndexFunc(values, func(v float64) bool { return !isCode(v) })
	if from < 0 {
		return nil
	}
	to := len(values)
	for isCode(values[to-1]) {
		to--
	}
	others := span{values[from], values[to-1]}
	if others.width() == 0 || to-from+omitted < fewestSerials {
		return nil
	}
	for _, code := range slices.Compact(slices.Concat(values[:from], values[to:])) {
		rows := lists.Count(values, func(v float64) bool { return v == code })
		farOff := max(others.low-code, code-others.high) > 5*others.width()
		stray := code > 0 && code < 100 && (rows < 3 || 100*rows < len(values)+omitted)
		if farOff && !stray || code <= -999 && others.low >= 0 {
			far = append(far, code)
		}
	}
	return far
}

const (
	rounding64 = 0x1p-45 // Relative. It covers long sums, and numbers saved with 15 digits.
	rounding32 = 0x1p-21 // Relative: four steps of a float32.
	nearlyZero = 1e-12   // What rounding leaves of a difference that should be 0.
)

// isNarrow is true of every column that varies only by rounding, and of few others.
func (s span) isNarrow() bool {
	return s.width() > 0 && (s.width() <= rounding32*s.magnitude() || s.magnitude() < nearlyZero)
}

// differByRounding tells rounding errors from small differences on a large offset, and
// from measurements in a large unit.
func differByRounding(values []float64) bool {
	all := func(holds func(float64) bool) bool { return lists.Count(values, holds) == len(values) }
	if all(isWhole) {
		return false
	}
	s := span{slices.Min(values), slices.Max(values)}
	return s.width() <= rounding64*s.magnitude() ||
		s.width() <= rounding32*s.magnitude() && s.magnitude() < 1000 && all(isFloat32) ||
		s.magnitude() < nearlyZero && all(isResidue)
}

// isFloat32 knows a float32, also where a text file gave its shortest spelling.
func isFloat32(v float64) bool {
	return float64(float32(v)) == v || strconv.FormatFloat(v, 'g', -1, 32) == strconv.FormatFloat(v, 'g', -1, 64)
}

// isResidue knows what is left when nearly equal numbers cancel: a multiple of their last
// bit. A tiny measurement has bits far below that.
func isResidue(v float64) bool {
	steps := v * 0x1p64
	return math.Abs(steps-math.Round(steps)) <= rounding64*math.Abs(steps)
}
