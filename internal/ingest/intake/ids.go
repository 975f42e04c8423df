package intake

import (
	"math"
	"slices"

	"whichnorm/internal/sys/option"
)

// findIDs sets aside the columns that name or number the rows.
func (r *reading) findIDs() error {
	if r.Bare || r.Sparse || r.ClassInRowNames && len(r.Columns) > r.Table.Rows() {
		return nil
	}
	var counting []int // Those that only their values speak against.
	for j := range r.uses {
		use := &r.uses[j]
		if use.Role != "" || j == r.Table.Label-1 || use.Missing == r.Table.Rows() || !r.filledIn(j, r.Table.Rows()/2) {
			continue
		}
		switch use.Role = r.idRole(j); {
		case use.Role == "" && r.Columns[j].Index:
			use.Role = RowIndex
		case use.Role == "" && r.isSavedIndex(j):
			use.Role = RowIndex
			r.notef("%s looks like a saved row index; if it is a measurement, use %s", use.place(), option.Keep.With(use.argument()))
		case use.Role == RowNumber && hintOf(use.Name) == noHint && !r.Columns[j].Index && !r.isSavedIndex(j):
			counting = append(counting, j)
		}
	}
	if len(counting) > 2 { // No table numbers its rows three times.
		for _, j := range counting {
			r.uses[j].Role = ""
		}
		r.notef("took %s for ranks; if one numbers the rows, leave it out with %s", listUpTo(namesOf(r.uses, counting), 8), option.Drop)
		return nil
	}
	for _, j := range counting {
		r.notef("%s counts like a row number; if it is a measurement, use %s", r.uses[j].place(), option.Keep.With(r.uses[j].argument()))
	}
	return nil
}

// idRole returns ID, RowNumber, or "" for a column that may be a feature.
func (r *reading) idRole(j int) Role {
	use, hint := r.uses[j], noHint
	if r.HasHeader {
		hint = hintOf(use.Name)
	}
	if !r.isNumeric(j) {
		return r.textIDRole(j, hint)
	}
	column := r.wholeNumbersOf(j, hint)
	if column.rows == 0 {
		return ""
	}
	// In a table of word counts, "no" and "case" are measurements.
	named := hint != noHint && len(r.Columns) <= column.rows
	switch {
	case hint == plainID,
		named && hint == personHint && enoughPeople(use.Name, column.count()),
		named && column.nearlyUnique() && column.looksSerial():
		r.recordRepeats(j, column.count(), column.rows)
		return ID
	case named && (column.countsOnce() || column.countsAgainAndAgain()):
		return RowNumber
	case hint == noHint && (r.HasHeader && measures(use.Name) || column.looksLikeYears()):
		if column.unique() && column.gapless() && column.rows >= manyRows {
			r.notef("%s has a step for each row; if it only numbers them, leave it out with %s", use.place(), option.Drop.With(use.argument()))
		}
	case column.tooOrderlyForChance(), column.looksFiltered():
		return RowNumber
	case !r.HasHeader && column.nearlyUnique() && column.bunched():
		return ID
	case !r.HasHeader && column.nearlyUnique() && column.long():
		r.notef("%s holds long whole numbers that nearly all differ; if it is an ID, leave it out with %s", use.place(), option.Drop.With(use.argument()))
	}
	return ""
}

// textIDRole is idRole for a column of words, which only its name can make an ID.
func (r *reading) textIDRole(j int, hint idHint) Role {
	if hint == noHint {
		return ""
	}
	l := r.levelsOf(j)
	// A few plain words under "subject" are more likely art, law and music.
	people := hint == personHint && enoughPeople(r.uses[j].Name, len(l.all)) && (len(l.all) >= fewestSerials || hasDigit(l.all[0].Name))
	if slices.ContainsFunc(l.all, level.isFraction) || hint != plainID && !people && !l.mostlyUnique() {
		return ""
	}
	r.recordRepeats(j, len(l.all), l.present)
	return ID
}

// enoughPeople says whether a column with a person's name has enough different values
// to tell people apart, rather than to count them.
func enoughPeople(name string, different int) bool {
	return different >= fewestSerials || different > 2 && isStudied(name)
}

// wholeNumbersOf returns no rows for a column that cannot be an ID. Most
// measurements show that in their first rows.
func (r *reading) wholeNumbersOf(j int, hint idHint) wholeNumbers {
	rows := r.Table.Rows()
	if hint == noHint && (r.uses[j].Missing > 0 || rows < fewestSerials) {
		return wholeNumbers{}
	}
	var values []float64
	low, high := math.Inf(1), math.Inf(-1)
	for i := range rows {
		v := r.Numbers.Lookup(i, j)
		if math.IsNaN(v) {
			continue
		}
		if !isWhole(v) || v < 0 && hint != plainID {
			return wholeNumbers{}
		}
		values, low, high = append(values, v), min(low, v), max(high, v)
		repeats := float64(len(values))-(high-low+1) > float64(rows)/10
		tooWide := high-low > 2*float64(rows) && (r.HasHeader || low < leastBunched)
		if hint == noHint && (repeats || tooWide) {
			return wholeNumbers{}
		}
	}
	return newWholeNumbers(values)
}

// recordRepeats remembers an ID that stands for several rows.
func (r *reading) recordRepeats(j, different, present int) {
	if different < present && (different >= fewestSerials || different > 2 && r.namesPerson(j)) {
		r.repeatingIDs = append(r.repeatingIDs, j)
	}
}
