package table

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

// readSpeltNumbers turns into numbers the columns that hold only true and false,
// or only amounts in one unit, such as "12 kg", "5%" or "$3".
func (t *Table) readSpeltNumbers(mark byte) {
	var candidates []int
	for j, column := range t.Columns {
		if _, _, ok := speltNumber(column.Stray.Text, mark); ok && column.Kind == Text {
			candidates = append(candidates, j)
		}
	}
	if len(candidates) == 0 {
		return
	}
	for k, texts := range t.Texts(candidates...) {
		column := &t.Columns[candidates[k]]
		_, unit, _ := speltNumber(column.Stray.Text, mark)
		values, ok := speltColumn(texts, unit, mark)
		if !ok {
			continue
		}
		for i, value := range values {
			t.Numbers.Row(i)[candidates[k]] = value
		}
		if column.Kind, column.Stray = Numeric, (Cell{}); unit != "" {
			t.Notes = append(t.Notes, fmt.Sprintf("read column %.40q as numbers, without their %q", column.Name, unit))
		}
	}
}

func speltColumn(texts []string, unit string, mark byte) ([]float64, bool) {
	values := make([]float64, len(texts))
	for i, text := range texts {
		if values[i] = math.NaN(); text == "" {
			continue
		}
		value, itsUnit, ok := speltNumber(text, mark)
		if !ok || itsUnit != unit {
			return nil, false
		}
		values[i] = value
	}
	return values, true
}

// speltNumber reads a truth value, which has no unit, or an amount with its unit.
func speltNumber(text string, mark byte) (value float64, unit string, ok bool) {
	switch {
	case text == "":
		return 0, "", false
	case strings.EqualFold(text, "true"):
		return 1, "", true
	case strings.EqualFold(text, "false"):
		return 0, "", true
	}
	amount := strings.TrimRightFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	if unit = strings.TrimSpace(text[len(amount):]); unit == "" {
		if at := strings.IndexAny(text, "$€£¥"); at == 0 || at == 1 {
			unit = string([]rune(text[at:])[0])
			amount = text[:at] + strings.TrimSpace(text[at+len(unit):])
		}
	}
	value, ok = parseNumber([]byte(amount), mark)
	return value, unit, ok && !isRule([]byte(unit)) && isUnit([]byte(unit))
}
