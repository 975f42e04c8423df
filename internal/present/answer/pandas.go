package answer

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
)

// Source is a user's file, and how it was read.
type Source struct {
	Path     string
	Layout   table.Options
	Encoding intake.Encoding
}

// A frame is a way for pandas.read_csv to read a Source.
type frame struct {
	Source
	separator, decimal rune
	padded             bool     // A space follows each separator.
	missing            []string // The cells that are.
	names              []string // Of the file's columns, as Python literals.
	label              intake.ColumnUse
}

// checkedBytes is how much of a file is checked. In a later cell that is no number,
// the code fails with pandas's own error.
const checkedBytes = 256 << 10

// frame returns nil unless pandas finds the same cells in the start of the file. It does
// not skip titles or footers, for one, nor read units.
func (s Source) frame(rows int) *frame {
	head := s.head()
	labels := intake.Description{Columns: s.Encoding.Columns}.With(intake.Label)
	if len(head) >= checkedBytes {
		head, rows = head[:bytes.LastIndexByte(head, '\n')+1], -1
	}
	if len(labels) == 0 || s.Layout.Encoding != "" || !utf8.Valid(head) || !utf8.ValidString(s.Path) {
		return nil
	}
	f := &frame{Source: s, label: labels[0], missing: []string{"", "?", "NA", "N/A", "NaN", "nan", "NULL"}}
	if s.Layout.Missing != nil {
		f.missing = append([]string{""}, s.Layout.Missing...)
	}
	head = bytes.TrimPrefix(head, []byte("\ufeff"))
	for _, marks := range []string{",.", "\t.", ";,", ";."} {
		f.separator, f.decimal = rune(marks[0]), rune(cmp.Or(s.Layout.Decimal, marks[1]))
		first, _, _ := bytes.Cut(head, []byte("\n"))
		reader := csv.NewReader(bytes.NewReader(head))
		f.padded = f.separator != '\t' && bytes.Contains(first, []byte{marks[0], ' '})
		reader.Comma, reader.TrimLeadingSpace = f.separator, f.padded
		if records, err := reader.ReadAll(); err == nil && len(records) > 1 && f.reads(records, rows) {
			return f
		}
	}
	return nil
}

// head returns the start of the file's text, or nothing where it cannot be read a second time.
func (s Source) head() []byte {
	if info, err := os.Stat(s.Path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(s.Path, ".gz") { // As pandas decides.
		if text, err = gzip.NewReader(file); err != nil {
			return nil
		}
	}
	head, _ := io.ReadAll(io.LimitReader(text, checkedBytes))
	return head
}

// reads sets the names, and says whether the records hold the table. If they are the whole
// file, rows is how many must have a label.
func (f *frame) reads(records [][]string, rows int) bool {
	e, header := f.Encoding, records[0]
	f.names = make([]string, len(header))
	for j, name := range header {
		if f.names[j] = strconv.Itoa(j); e.HasHeader {
			f.names[j] = strconv.Quote(cmp.Or(name, fmt.Sprint("Unnamed: ", j)))
		}
	}
	misplaced := func(c intake.ColumnUse) bool {
		return c.Number > len(header) || e.HasHeader && header[c.Number-1] != "" && strings.TrimSpace(header[c.Number-1]) != c.Name
	}
	if slices.ContainsFunc(e.Columns, misplaced) || len(slices.Compact(slices.Sorted(slices.Values(f.names)))) < len(header) {
		return false
	}
	if e.HasHeader {
		records = records[1:]
	}
	records = slices.DeleteFunc(records, func(cells []string) bool { return slices.Contains(f.missing, cells[f.label.Number-1]) })
	present := func(use intake.ColumnUse) []string {
		cells := lists.Map(records, func(cells []string) string { return cells[use.Number-1] })
		return slices.DeleteFunc(cells, func(cell string) bool { return slices.Contains(f.missing, cell) })
	}
	if labels := present(f.label); e.Numeric && !f.areNumbers(labels) || !e.Numeric && !among(labels, lists.Map(e.Classes, func(l intake.Level) string { return l.Name })) {
		return false
	}
	for _, feature := range e.Features {
		cells, keys := present(e.Columns[feature.Column]), lists.Map(feature.Levels, func(l intake.Level) string { return l.Key })
		if len(keys) == 0 && !f.areNumbers(cells) || len(keys) > 0 && !among(lists.Map(cells, f.key), keys) {
			return false
		}
	}
	// A code for a missing target leaves out further rows.
	return rows < 0 || len(records) == rows || len(records) > rows && e.Target.Codes != nil
}

func among(cells, allowed []string) bool {
	slices.Sort(allowed)
	return !slices.ContainsFunc(cells, func(cell string) bool {
		_, found := slices.BinarySearch(allowed, cell)
		return !found
	})
}

// key does what the printed code does to a category.
func (f *frame) key(cell string) string {
	if f.Encoding.Case != intake.RespectCase {
		cell = strings.ToLower(cell)
	}
	return strings.TrimSpace(cell)
}

// areNumbers also refuses numbers whose differences may be rounding errors, which whichnorm removes.
func (f *frame) areNumbers(cells []string) bool {
	low, high := math.Inf(1), math.Inf(-1)
	for _, cell := range cells {
		v, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(cell), string(f.decimal), ".", 1), 64)
		if err != nil || math.IsNaN(v) || f.decimal != '.' && strings.Contains(cell, ".") {
			return false
		}
		low, high = min(low, v), max(high, v)
	}
	return !(low < high && high-low < max(1e-6*max(-low, high), 1e-11))
}

func (f *frame) name(column int) string { return f.names[f.Encoding.Columns[column].Number-1] }

// reader returns Python that defines read, and sets rows to the labelled rows of the file.
// The columns that the list words names are read as text.
func (f *frame) reader(hasWords bool) string {
	label := f.names[f.label.Number-1]
	arguments := []string{"path", "na_values=" + pythonList(lists.Map(f.missing, strconv.Quote)), "keep_default_na=False"}
	add := func(needed bool, argument string) {
		if needed {
			arguments = append(arguments, argument)
		}
	}
	add(f.separator != ',', fmt.Sprintf("sep=%q", string(f.separator)))
	add(f.decimal != '.', `decimal=","`)
	add(f.padded, "skipinitialspace=True")
	add(!f.Encoding.HasHeader, "header=None")
	add(hasWords && f.Encoding.Numeric, "dtype=dict.fromkeys(words, str)")
	add(hasWords && !f.Encoding.Numeric, "dtype=dict.fromkeys([*words, "+label+"], str)")
	add(!hasWords && !f.Encoding.Numeric, "dtype={"+label+": str}")
	var coded []string
	addCodes := func(name string, codes []float64) {
		if codes != nil {
			coded = append(coded, name+": "+pythonList(lists.Map(codes, table.FormatNumber)))
		}
	}
	for _, feature := range f.Encoding.Features {
		addCodes(f.name(feature.Column), feature.Codes)
	}
	addCodes(label, f.Encoding.Target.Codes)
	call := "pd.read_csv(" + strings.Join(arguments, ", ") + ")"
	if coded != nil {
		call += ".replace({" + strings.Join(coded, ", ") + "}, np.nan)"
	}
	return fmt.Sprintf("def read(path):\n    return %s\nrows = read(%q).dropna(subset=[%s])\n", call, f.Path, label)
}

func pythonList(literals []string) string { return "[" + strings.Join(literals, ", ") + "]" }
