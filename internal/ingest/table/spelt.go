package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// readSpeltNumbers turns into numbers the columns that hold only true and false,
// or only amounts in one unit, such as "12 kg", "5%" or "$3". The first rows say
// which columns are worth a look.
func (t *Table) readSpeltNumbers(sample [][][]byte, mark byte) {
	var candidates []int
	for j, column := range t.Columns {
		isSpelt := func(text string) bool {
			_, _, ok := speltNumber(text, mark)
			return ok
		}
		at := t.SourceColumn(j) - 1
		if column.Kind != Numeric && (isSpelt(column.Stray.Text) || slices.ContainsFunc(sample, func(row [][]byte) bool { return at < len(row) && isSpelt(string(row[at])) })) {
			candidates = append(candidates, j)
		}
	}
	for k, texts := range t.Texts(candidates...) {
		t.readSpeltColumn(candidates[k], texts, mark)
	}
}

func (t *Table) readSpeltColumn(j int, texts []string, mark byte) {
	column, unit := &t.Columns[j], usualUnit(texts, mark)
	values, amounts := make([]float64, len(texts)), make([]float64, 0, len(texts))
	var others tally
	for i, text := range texts {
		value, itsUnit, ok := speltNumber(text, mark)
		switch values[i] = value; {
		case text == "":
			values[i] = math.NaN()
		case ok && itsUnit == unit:
			amounts = append(amounts, value)
		case text != "0": // Nothing is the same in any unit.
			others.addWord(i, text)
		}
	}
	if others.words > 0 {
		// As categories, measurements with a stray cell would silently lose their order.
		if len(amounts) > others.words && countDistinct(amounts) > 10 {
			column.Kind, column.Stray = MostlyNumeric, others.stray
		}
		return
	}
	for i, value := range values {
		t.Numbers.Row(i)[j] = value
	}
	if column.Kind, column.Stray = Numeric, (Cell{}); unit != "" {
		t.Notes = append(t.Notes, fmt.Sprintf("read column %.40q as numbers, without their %q", column.Name, unit))
	}
}

// usualUnit returns the unit that most amounts have, if there is such a one.
func usualUnit(texts []string, mark byte) (usual string) {
	lead := 0 // Boyer and Moore's majority vote.
	for _, text := range texts {
		switch _, unit, ok := speltNumber(text, mark); {
		case !ok:
		case lead == 0 || unit == usual:
			usual, lead = unit, lead+1
		default:
			lead--
		}
	}
	return usual
}

// speltNumber reads a truth value, which has no unit, or an amount with its unit.
func speltNumber(text string, mark byte) (value float64, unit string, ok bool) {
	switch {
	case strings.EqualFold(text, "true"):
		return 1, "", true
	case strings.EqualFold(text, "false"):
		return 0, "", true
	}
	if amount, unit := cutUnit(text); unit != "" {
		if value, ok = parseNumber([]byte(amount), mark); ok {
			return value, unit, true
		}
	}
	return 0, "", false
}

// cutUnit parts "$3", "($3)", "5%" or "23 kmpl". A word that is no known unit must stand
// apart, since "1A" and "2nd" are names. Without a unit, the text comes back whole.
func cutUnit(text string) (amount, unit string) {
	if at := strings.IndexAny(text, "$€£¥₹"); at >= 0 {
		_, size := utf8.DecodeRuneInString(text[at:])
		return strings.TrimSpace(text[:at]) + strings.TrimSpace(text[at+size:]), text[at : at+size]
	}
	amount = strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	rest := text[len(amount):]
	unit = strings.TrimSpace(rest)
	isWordApart := unit != rest && strings.TrimFunc(unit, unicode.IsLetter) == ""
	if amount == "" || isRule([]byte(unit)) || !isWordApart && !isUnit([]byte(unit)) {
		return text, ""
	}
	return amount, unit
}
