package intake

import (
	"math"
	"slices"

	"whichnorm/internal/table"
)

// findIDs sets aside the columns that name or number the rows.
func (r *reading) findIDs() error {
	if r.Bare || r.Sparse || r.ClassInRowNames && len(r.Columns) > r.Table.Rows() {
		return nil
	}
	var counting []int // Those that only their values speak against.
	for j := range r.uses {
		if use := &r.uses[j]; use.Role == "" && j != r.Table.Label-1 && use.Missing < r.Table.Rows() {
			if use.Role = r.idRole(j); use.Role == RowNumber && hintOf(use.Name) == noHint {
				counting = append(counting, j)
			}
		}
	}
	if len(counting) > 2 { // No table numbers its rows three times.
		for _, j := range counting {
			r.uses[j].Role = ""
		}
		r.notef("took %s for ranks; if one numbers the rows, leave it out with --drop", listUpTo(namesOf(r.uses, counting), 8))
		return nil
	}
	for _, j := range counting {
		r.notef("%s counts like a row number; if it is a measurement, use --keep %s", r.uses[j].place(), r.uses[j].argument())
	}
	return nil
}

// fewestSerials is how many values it takes to tell serial numbers from chance.
const fewestSerials = 10

func (r *reading) idRole(j int) Role {
	hint := noHint
	if r.HasHeader {
		hint = hintOf(r.uses[j].Name)
	}
	if r.Columns[j].Kind != table.Numeric {
		if hint == noHint {
			return ""
		}
		l := r.levelsOf(j)
		numbered := len(l.all) > 2 && hint == personHint && isStudied(r.uses[j].Name) && hasDigit(l.all[0].Name)
		if !slices.ContainsFunc(l.all, level.isFraction) && (hint == plainID || hint == personHint && len(l.all) >= fewestSerials || numbered || l.mostlyUnique()) {
			r.recordRepeats(j, len(l.all), l.present)
			return ID
		}
		return ""
	}
	values := r.sortedWholeNumbers(j, hint)
	if len(values) == 0 {
		return ""
	}
	n := len(values)
	evenly := repeatsEvenly(values)
	values = slices.Compact(values)
	first, count := values[0], len(values)
	filled := float64(count) / (values[count-1] - first + 1) // The share of its range that it takes.
	unique := count >= fewestSerials && 10*count >= 9*n
	// In a table of word counts, "no" and "case" are measurements.
	named := hint != noHint && len(r.Columns) <= n
	switch {
	case hint == plainID, named && hint == personHint && (count >= fewestSerials || count > 2 && isStudied(r.uses[j].Name)),
		named && unique && (filled >= 0.25 || first >= 10000 || count == n && n >= 50):
		r.recordRepeats(j, count, n)
		return ID
	case filled == 1 && named && (count == n && (first <= 1 || n > 4) || first <= 1 && count >= fewestSerials && evenly):
		return RowNumber
	case hint == noHint && (r.HasHeader && measures(r.uses[j].Name) || first >= 1800 && first < 2000 && values[count-1] <= 2100):
		if count == n && filled == 1 && n >= 50 {
			r.notef("%s has a step for each row; if it only numbers them, leave it out with --drop %s", r.uses[j].place(), r.uses[j].argument())
		}
		return ""
	// Draws from a range rarely fill it without repeating.
	case unique && (first == 0 || first == 1) && (filled == 1 && count == n || filled >= 0.9 && n >= 50), unique && filled == 1 && n >= 50,
		count == n && n >= 50 && first <= 10 && filled > 0.6: // What a filter leaves of row numbers.
		return RowNumber
	case unique && !r.HasHeader && first >= 1000 && bunched(values):
		return ID
	case unique && !r.HasHeader && first >= 10000:
		r.notef("%s holds long whole numbers that nearly all differ; if it is an ID, leave it out with --drop %s", r.uses[j].place(), r.uses[j].argument())
	}
	return ""
}

// repeatsEvenly says whether each value comes as often as any other.
func repeatsEvenly(sorted []float64) bool {
	times := slices.IndexFunc(sorted, func(v float64) bool { return v != sorted[0] })
	if times < 0 || len(sorted)%times != 0 {
		return times < 0
	}
	for i := times; i < len(sorted); i++ {
		if (sorted[i] != sorted[i-1]) != (i%times == 0) {
			return false
		}
	}
	return true
}

// sortedWholeNumbers returns nil for a column that cannot be an ID. Most
// measurements show that in their first rows.
func (r *reading) sortedWholeNumbers(j int, hint idHint) []float64 {
	rows := r.Table.Rows()
	if hint == noHint && (r.uses[j].Missing > 0 || rows < fewestSerials) {
		return nil
	}
	var values []float64
	low, high := math.Inf(1), math.Inf(-1)
	for i := range rows {
		v := r.Numbers.At(i, j)
		if math.IsNaN(v) {
			continue
		}
		if v != math.Trunc(v) || v < 0 && hint != plainID {
			return nil
		}
		values, low, high = append(values, v), min(low, v), max(high, v)
		repeats := float64(len(values))-(high-low+1) > float64(rows)/10
		tooWide := high-low > 2*float64(rows) && (r.HasHeader || low < 1000)
		if hint == noHint && (repeats || tooWide) {
			return nil
		}
	}
	slices.Sort(values)
	return values
}

// bunched reports serial numbers of several lengths: tight runs that lie far apart.
// On a log scale a measurement takes about a third of its range at its typical
// spacing, and such numbers a hundredth.
func bunched(sorted []float64) bool {
	n := len(sorted)
	span := math.Log(sorted[n-1-n/20] / sorted[n/20])
	gaps := make([]float64, n-1)
	for i := range gaps {
		gaps[i] = math.Log(sorted[i+1] / sorted[i])
	}
	slices.Sort(gaps)
	return n >= 50 && span > math.Log(5) && gaps[n/2]*float64(n) < span/20
}

// recordRepeats remembers an ID that stands for several rows.
func (r *reading) recordRepeats(j, different, present int) {
	if different < present && (different >= fewestSerials || different > 2 && r.namesPerson(j)) {
		r.repeatingIDs = append(r.repeatingIDs, j)
	}
}
