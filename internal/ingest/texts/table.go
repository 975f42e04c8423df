package texts

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/analysis/stylometry"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

func (l *Library) addTable(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	t, err := table.Read(data, table.Options{})
	if err == nil {
		err = checkFrequencies(t)
	}
	if err != nil {
		return fmt.Errorf("%s: %w; name a folder of texts, or a table such as stylo's table_with_frequencies.txt, whose texts are named Author_Title", path, err)
	}
	l.Paths, l.Table = append(l.Paths, path), t.Numbers
	l.Words = lists.Map(t.ColumnNames(), norm.NFC.String)
	names, sliced := withoutSliceNumbers(t.RowNames)
	if len(sliced) > 0 {
		l.Notes = append(l.Notes, "texts numbered _1, _2 and so on are taken for slices, which never vote for each other; if they are not, rename them: "+stylometry.Some(sliced))
	}
	for _, name := range names {
		l.Titles = append(l.Titles, l.named(norm.NFC.String(name)))
	}
	return nil
}

// checkFrequencies refuses a table whose rows are not known to be texts, since
// words taken for texts would give an answer that looks like any other.
func checkFrequencies(t *table.Table) error {
	for i, value := range t.Numbers.Data {
		if !(value >= 0) && t.RowNames != nil {
			return fmt.Errorf("the cell of %s and %s is not a frequency from 0 up", t.RowNames[i/t.Numbers.Cols], t.Columns[i%t.Numbers.Cols].Name)
		}
	}
	if !t.ClassInRowNames {
		return errors.New("this is no table of frequencies for the texts of several authors")
	}
	return nil
}

// SliceNames numbers the slices of a text that has several, as stylo does.
func SliceNames(shelf stylometry.Shelf) (names []string) {
	for text, title := range shelf.Titles {
		rows := shelf.RowsOf(text)
		for i := range rows {
			if names = append(names, title.Name); len(rows) > 1 {
				names[len(names)-1] += "_" + strconv.Itoa(i+1)
			}
		}
	}
	return names
}

// withoutSliceNumbers undoes SliceNames: a run of Author_Title_1, Author_Title_2
// and so on gets the one name Author_Title, which is also listed in sliced.
func withoutSliceNumbers(rows []string) (names, sliced []string) {
	names = slices.Clone(rows)
	for i, row := range rows {
		title, first := strings.CutSuffix(row, "_1")
		if !first || !strings.Contains(title, "_") {
			continue
		}
		n := 1
		for ; i+n < len(rows) && rows[i+n] == title+"_"+strconv.Itoa(n+1); n++ {
			names[i], names[i+n] = title, title
		}
		if n > 1 {
			sliced = append(sliced, title)
		}
	}
	return names, sliced
}

// holdOut makes the table's text of that name unknown, and reports whether there is one.
func (l *Library) holdOut(name string) (found bool) {
	for i := 0; l.Table != nil && i < l.Table.Rows; i++ {
		if l.Titles[i].Name == name {
			l.Titles[i].Author, found = "", true
		}
	}
	return found
}

// checkAgainstTable refuses an unknown file that cannot be counted as the table was.
func (l *Library) checkAgainstTable(file File) error {
	if t, err := table.Read(file.Bytes, table.Options{}); err == nil && t.ClassInRowNames {
		return fmt.Errorf("%s is a table, and not a text; put all texts in one table, and name the unknown ones", option.Unknown.With(file.Path))
	}
	var largest float64
	for row := range l.Table.Rows {
		largest = max(largest, floats.Sum(l.Table.Row(row)))
	}
	if largest < 1.01 || largest > 101 { // Fractions or counts, with room for rounding.
		return fmt.Errorf("%s is not in percent, so %s cannot be counted alike; add that text to the table, and name it with %w", l.Name, file.Path, option.Unknown)
	}
	return nil
}

// CheckSpelling refuses to count files by another program's character n-grams,
// whose spaces are lost when its table is read.
func (l *Library) CheckSpelling(features stylometry.Features) error {
	hasBlank := func(word string) bool { return strings.Contains(word, stylometry.Blank) }
	if l.Table != nil && len(l.Files) > 0 && features.Characters && !slices.ContainsFunc(l.Words, hasBlank) {
		return fmt.Errorf("%s does not spell %s as whichnorm does, so %s cannot be counted alike; add that text to the table, or name the folder of texts", l.Name, features, l.Files[0].Path)
	}
	return nil
}
