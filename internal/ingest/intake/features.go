package intake

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// mostLevels is the most columns of 0 and 1 that a text column becomes unasked.
const mostLevels = 1000

// chooseFeatures decides on the columns that have no other role.
func (r *reading) chooseFeatures() error {
	for j := range r.uses {
		use := &r.uses[j]
		if use.Role != "" && use.Role != Used {
			continue
		}
		feature, role, err := r.featureOf(j)
		if err != nil {
			return err
		}
		if use.Role = role; role == Used {
			r.Encoding.Features = append(r.Encoding.Features, feature)
		}
	}
	return nil
}

func (r *reading) featureOf(j int) (Feature, Role, error) {
	feature, use, column, asked := Feature{Column: j}, r.uses[j], r.Columns[j], r.asked[j]
	if !use.Coded && column.Kind == table.MostlyNumeric && !areCodes(r.levelsOf(j)) {
		return feature, "", r.strayError(j)
	}
	if !use.Coded && (r.isNumeric(j) || r.isCalendar(j)) {
		if column.Missing > 0 && len(r.presentNumbers(j)) == 0 {
			return feature, Empty, nil
		}
		return feature, Used, nil
	}
	l := r.levelsOf(j)
	switch {
	case len(l.all) == 0:
		return feature, Empty, nil
	case !use.Coded && column.Kind == table.Text && column.Stray.Text != "" && isMeasurement(l):
		return feature, "", r.strayError(j)
	case !asked && l.mostlyUnique():
		return feature, FreeText, nil
	case !asked && len(l.all) > mostLevels:
		return feature, TooManyValues, nil
	case !asked && len(l.all) == 1 && l.present == len(l.of):
		return feature, Constant, nil
	}
	feature.Levels = l.export()
	return feature, Used, r.checkCase(use.place(), l)
}

// areCodes knows columns whose words are no strays, though whole numbers outnumber them:
// tickets such as 17599 and "PC 17599", or a scale such as 0, 1, 2 and "3+".
func areCodes(l *levels) bool {
	if slices.ContainsFunc(l.all, level.isFraction) {
		return false
	}
	words := lists.Count(l.all, level.isWord)
	lettered := lists.Count(l.all, func(l level) bool { return l.isWord() && unicode.IsLetter([]rune(l.Name)[0]) && hasDigit(l.Name) })
	steps := lists.Count(l.all, func(l level) bool { return l.isWord() && l.rows >= 5 && hasDigit(l.Name) })
	return lettered > 10 && 2*lettered > words || words > 0 && steps == words && len(l.all) <= 10
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// isMeasurement finds a column of numbers in which a word or two, such as "-" or
// "inf", fill most of the cells.
func isMeasurement(l *levels) bool {
	words := lists.Count(l.all, level.isWord)
	numbers := len(l.all) - words
	return words > 0 && (words == lists.Count(l.all, func(l level) bool { return isInfinite(l.Name) }) ||
		words <= 2 && (numbers >= words && slices.ContainsFunc(l.all, level.isFraction) || numbers >= 10))
}

func isInfinite(text string) bool {
	value, _ := strconv.ParseFloat(text, 64) // A number out of range gives an infinity too.
	return math.IsInf(value, 0)
}

func (r *reading) strayError(j int) error {
	use, stray := r.uses[j], r.Columns[j].Stray
	fault, other := "is not a number", ", or read it as categories with "+option.Categorical.With(use.argument())
	if isInfinite(stray.Text) {
		fault, other = "is infinite, so no distance to it exists", ""
	} else if stray.Row == 0 && !r.HasHeader {
		other += "; if the row names the columns, give " + option.Header.With("yes")
	} else if stray.Text == use.Name {
		return fmt.Errorf("row %d repeats the header, as joined files do; delete the row", r.SourceRow(stray.Row))
	} else if hasDigit(stray.Text) {
		fault = "is not a number written like the others"
	}
	return fmt.Errorf("row %d, %s: %q %s; correct or empty the cell, or leave the column out with %s%s",
		r.SourceRow(stray.Row), use.place(), shortened(stray.Text), fault, option.Drop.With(use.argument()), other)
}

// presentNumbers returns column j's numbers among the rows that stay.
func (r *reading) presentNumbers(j int) []float64 {
	return slices.DeleteFunc(keptOf(r, r.Numbers.Column(j)), math.IsNaN)
}
