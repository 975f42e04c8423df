package intake

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/option"
)

// labelNames are the usual names of a label, the plainest first.
var labelNames = [][]string{
	{"label", "labels", "class", "classes", "target", "class label", "class name", "class id", "survived", "churn"},
	{"y", "kind", "species", "diagnosis", "outcome", "variety", "author", "klasse", "classe", "clase"},
}

// labelTier returns the index of the list that has a name, or -1.
func labelTier(name string) int {
	name = strings.Join(wordsOf(name), " ")
	return slices.IndexFunc(labelNames, func(names []string) bool { return slices.Contains(names, name) })
}

// findLabel picks the one obvious label column, unless the user named one.
func (r *reading) findLabel() error {
	if r.Options.Label != "" || r.Encoding.Numeric {
		return nil
	}
	candidates, named := r.labelCandidates()
	if len(candidates) == 1 && !named {
		candidates = r.withRivals(candidates[0])
	}
	switch {
	case len(candidates) == 1:
		r.uses[candidates[0]].Role, r.Description.LabelGuessed = Label, true
		return nil
	case r.Need == LabelOptional:
		return nil
	case len(candidates) == 0 && r.ClassInRowNames:
		r.Encoding.ClassesFromNames = true
		return nil
	case len(candidates) > 1:
		return fmt.Errorf("the label could be %s; choose one with %w",
			strings.Join(namesOf(r.uses, candidates[:min(len(candidates), longestList)]), " or "), option.Label)
	case !r.HasHeader:
		return fmt.Errorf("no column is clearly the label; give its number, from 1 to %d, with %w, or a file that holds it with %w", len(r.uses), option.Label, option.Labels)
	}
	return fmt.Errorf("no column is clearly the label; choose one with %w from %s", option.Label, list(likestFirst(r.Table, "label")))
}

func (r *reading) labelCandidates() (columns []int, named bool) {
	if marked := r.Table.Label - 1; marked >= 0 && r.uses[marked].Role == "" {
		return []int{marked}, true
	}
	if r.Bare {
		return nil, false
	}
	byName := make([][]int, len(labelNames))
	var texts []int
	hasX := slices.ContainsFunc(r.Columns, func(c table.Column) bool { return strings.EqualFold(c.Name, "x") })
	for j, use := range r.uses {
		if use.Role != "" && use.Role != ID && use.Role != RowIndex || !use.Text && !r.HasHeader {
			continue
		}
		tier := labelTier(use.Name)
		// Among word counts "kind" is a word, and beside x, y is a coordinate.
		if !use.Text && (r.ClassInRowNames && len(r.Columns) > r.Table.Rows() || strings.EqualFold(use.Name, "y") && hasX) {
			continue
		}
		if tier < 0 && (!use.Text || use.Role == ID) {
			continue
		}
		l := r.levelsOf(j)
		switch classes := len(l.all) > 1 && !l.mostlyUnique() && !slices.ContainsFunc(l.all, level.isFraction); {
		case tier == 0, tier > 0 && classes:
			byName[tier] = append(byName[tier], j)
		case classes:
			texts = append(texts, j)
		}
	}
	for _, found := range byName {
		if len(found) > 0 {
			return found, true
		}
	}
	return texts, false
}

// withRivals doubts a label whose only merit is to be text: beside "sex", a column of
// 0 and 1 is as likely the outcome. Custom speaks for the last column, though.
func (r *reading) withRivals(text int) []int {
	use := r.uses[text]
	if r.Need == LabelOptional {
		if r.twoValued() != nil {
			r.notef("%s may be no label; %s makes it count in the distances", use.place(), option.Keep.With(use.argument()))
		}
		return []int{text}
	}
	if text == len(r.uses)-1 {
		return []int{text}
	}
	return append([]int{text}, r.twoValued()...)
}

// twoValued returns the free columns that hold two different numbers.
func (r *reading) twoValued() (columns []int) {
	for j, use := range r.uses {
		var seen []float64
		for i := 0; use.Role == "" && !use.Text && r.filledIn(j, r.Table.Rows()/10) && i < r.Table.Rows() && len(seen) <= 2; i++ {
			if v := r.Numbers.Lookup(i, j); !math.IsNaN(v) && !slices.Contains(seen, v) {
				seen = append(seen, v)
			}
		}
		if len(seen) == 2 && seen[0] == math.Trunc(seen[0]) && seen[1] == math.Trunc(seen[1]) {
			columns = append(columns, j)
		}
	}
	return columns
}
