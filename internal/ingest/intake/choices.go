package intake

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// applyChoices gives the columns that the user named their roles.
func (r *reading) applyChoices() error {
	chosenBy := make(map[int]option.Name)
	r.asked = make(map[int]bool)
	target := Used
	if r.Encoding.Numeric = r.Need == LabelRequired && r.Target != ""; r.Encoding.Numeric {
		target = Label
	}
	for _, choice := range []struct {
		name    option.Name
		columns []string
		role    Role
	}{
		{option.Label, []string{r.Options.Label}, Label},
		{option.Group, []string{r.Group}, Group},
		{option.Time, []string{r.timeColumn()}, Time},
		{option.Drop, r.Drop, Dropped},
		{option.Target, []string{r.Target}, target},
		{option.Keep, r.Keep, Used},
		{option.Categorical, r.Categorical, Used},
	} {
		columns, err := FindColumns(r.Table, choice.name, choice.columns)
		for _, j := range columns {
			use := &r.uses[j]
			if (use.Role == Group || use.Role == Time) && choice.role == Dropped {
				continue // It is no feature anyway.
			}
			if use.Role == Label && choice.name == option.Categorical {
				use.Coded, use.Verbatim = true, true
				continue
			}
			if use.Role != "" && use.Role != choice.role {
				return fmt.Errorf("%w and %w both name %s; give it to one of them", chosenBy[j], choice.name, use.place())
			}
			use.Role, chosenBy[j], r.asked[j] = choice.role, choice.name, choice.role == Used
			if choice.name == option.Categorical {
				use.Coded, use.Verbatim = true, true
			}
		}
		if err != nil {
			return err
		}
	}
	// What the later steps read as text comes from one pass over the file.
	wanted := withRole(r.uses, Label, Group)
	for j, use := range r.uses {
		if use.Coded || (use.Role == "" || use.Role == Used) && r.Columns[j].Kind != table.Numeric ||
			use.Role == "" && r.HasHeader && (hintOf(use.Name) == plainID || labelTier(use.Name) >= 0) {
			wanted = append(wanted, j)
		}
	}
	r.fetchTexts(wanted...)
	return nil
}

// ErrNoColumn starts the message for a name or number that fits no column.
var ErrNoColumn = errors.New("there is no column")

// FindColumns finds the columns that an option names, up to the first that is absent. To
// drop or keep, the name v stands for v[0], v[1] and so on.
func FindColumns(t *table.Table, choice option.Name, names []string) (columns []int, err error) {
	for _, name := range names {
		if name == "" {
			continue
		}
		j, err := FindColumn(t, name)
		if err == nil {
			columns = append(columns, j)
			continue
		}
		list := lists.Where(t.Columns, func(c table.Column) bool { return strings.HasPrefix(c.Name, name+"[") })
		if len(list) < 2 || choice != option.Drop && choice != option.Keep {
			return columns, fmt.Errorf("%w: %w", choice, err)
		}
		columns = append(columns, list...)
	}
	return columns, nil
}

// FindColumn returns the index of the column with a name, in any letter case and
// spacing where only one fits, or else with a number from 1.
func FindColumn(t *table.Table, name string) (int, error) {
	for _, form := range []func(string) string{strings.TrimSpace, nameKey} {
		var found []string
		match, wanted := -1, form(name)
		for j, column := range t.Columns {
			if form(column.Name) == wanted {
				match, found = j, append(found, strconv.Itoa(t.SourceColumn(j)))
			}
		}
		if len(found) == 1 {
			return match, nil
		}
		if len(found) > 1 {
			return 0, fmt.Errorf("columns %s are all named %q; give the number of the one you mean", list(found), name)
		}
	}
	first, last := t.SourceColumn(0), t.SourceColumn(len(t.Columns)-1)
	if number, err := strconv.Atoi(strings.TrimSpace(name)); err == nil {
		for j := range t.Columns {
			if t.SourceColumn(j) == number {
				return j, nil
			}
		}
		return 0, fmt.Errorf("%w %d with data; the columns have the numbers %d to %d", ErrNoColumn, number, first, last)
	}
	if !t.HasHeader {
		return 0, fmt.Errorf("%w %q, as no header was found; give a number from %d to %d, or use %s", ErrNoColumn, name, first, last, option.Header.With("yes"))
	}
	return 0, fmt.Errorf("%w %q; choose from %s", ErrNoColumn, name, list(likestFirst(t, name)))
}

// nameKey is equal for names that differ only in letter case, spacing or Unicode form.
func nameKey(name string) string { return fold(strings.Join(strings.Fields(tidy(name)), " ")) }

// likestFirst returns the columns' names. Where a message cannot list them all, those
// that share the most letters with the given name come first.
func likestFirst(t *table.Table, name string) []string {
	names := lists.Map(t.ColumnNames(), Shown)
	if len(names) <= longestList {
		return names
	}
	unlike := make(map[string]int, len(names))
	for _, other := range names {
		surplus := make(map[rune]int)
		for _, letter := range nameKey(name) {
			surplus[letter]++
		}
		for _, letter := range nameKey(other) {
			surplus[letter]--
		}
		count := 0
		for _, n := range surplus {
			count += max(n, -n)
		}
		unlike[other] = count
	}
	slices.SortStableFunc(names, func(a, b string) int { return unlike[a] - unlike[b] })
	return names
}
