package fetch

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
)

// A builder stacks the rows of a recipe's files.
type builder struct {
	Recipe
	features   matrix.Dense
	names      dataset.Names
	labelNames []string
	classes    [][]string // For each task, each row's class.
	sums       []float64  // For each file.
}

// build follows the recipe and checks the pin. It empties files as it goes, so
// that a large text is freed once it is parsed.
func (e Entry) build(files map[string][]byte) (*dataset.Dataset, error) {
	for _, name := range slices.Concat(e.Recipe.Files, e.Recipe.LabelFiles) {
		if _, ok := files[name]; !ok {
			return nil, fmt.Errorf("it holds no file named %s", name)
		}
	}
	if err := e.Pin.checkFiles(files); err != nil {
		return nil, err
	}
	b := builder{Recipe: e.Recipe}
	b.features.Data = make([]float64, 0, e.Pin.Rows*e.Pin.Columns)
	for i, name := range b.Files {
		var labelFile []byte
		if b.LabelFiles != nil {
			labelFile = files[b.LabelFiles[i]]
		}
		if err := b.add(files[name], labelFile); err != nil {
			return nil, fmt.Errorf("%s is cut short or changed: %w", name, err)
		}
		delete(files, name)
	}
	set := &dataset.Dataset{Features: &b.features, Names: b.names, Labels: b.labels()}
	return set, e.Pin.check(set, b.sums)
}

func (b *builder) add(file, labelFile []byte) error {
	var firstLine []byte
	if b.CountedRuns != nil {
		end := max(0, bytes.IndexAny(file, "\r\n"))
		firstLine, file = file[:end], file[end:] // The line's end stays, and so do the rows' numbers.
	}
	t, err := b.read(file, b.Header)
	if err != nil {
		return err
	}
	var classes [][]string
	b.labelNames = []string{"class"}
	switch {
	case b.CountedRuns != nil:
		classes, err = b.classesFromRuns(firstLine, t.Rows())
	case b.LabelFiles != nil:
		classes, err = b.classesFromFile(labelFile)
	case b.NamePrefix:
		b.labelNames[0], classes = "author", [][]string{table.ClassesOfNames(t.RowNames)}
	default:
		classes, err = b.classesFromColumns(t)
	}
	if err != nil {
		return err
	}
	if len(classes[0]) != t.Rows() {
		return fmt.Errorf("it has %d rows but %d labels", t.Rows(), len(classes[0]))
	}
	return b.addRows(t, classes)
}

func (r Recipe) read(file []byte, header bool) (*table.Table, error) {
	options := table.Options{Separator: cmp.Or(r.Separator, ",")[0], Decimal: '.', Header: table.WithoutHeader}
	if header {
		options.Header = table.WithHeader
	}
	return table.Read(file, options)
}

func (b *builder) classesFromColumns(t *table.Table) ([][]string, error) {
	columns, err := parseColumns(b.Labels, t)
	if err != nil {
		return nil, err
	}
	if t.HasHeader || len(columns) > 1 {
		b.labelNames = columnNames(t, columns)
	}
	return classNames(t, columns), nil
}

func (b *builder) classesFromFile(file []byte) ([][]string, error) {
	t, err := b.read(file, false)
	if err != nil {
		return nil, fmt.Errorf("its labels: %w", err)
	}
	return classNames(t, []int{0}), nil
}

func (b *builder) classesFromRuns(line []byte, rows int) ([][]string, error) {
	counts := strings.Fields(string(line))
	var classes []string
	for i, count := range counts {
		n, err := strconv.Atoi(count)
		if err != nil || n < 0 || n > rows || len(counts) != len(b.CountedRuns) {
			return nil, fmt.Errorf("line 1 (%.40q) does not count its %d rows by class", line, rows)
		}
		classes = append(classes, slices.Repeat(b.CountedRuns[i:i+1], n)...)
	}
	return [][]string{classes}, nil
}

// classNames spells numeric classes in one way: "1.", "1.0" and "1e+000" are "1".
func classNames(t *table.Table, columns []int) [][]string {
	classes := t.Texts(columns...)
	for k, j := range columns {
		for i := range classes[k] {
			if value := t.Numbers.At(i, j); !math.IsNaN(value) {
				classes[k][i] = table.FormatNumber(value)
			}
		}
	}
	return classes
}

func (b *builder) addRows(t *table.Table, classes [][]string) error {
	columns, err := parseColumns(b.Features, t)
	if err != nil {
		return err
	}
	if err := b.replaceWords(t, columns); err != nil {
		return err
	}
	if b.classes == nil {
		b.features.Cols, b.names.Columns, b.classes = len(columns), columnNames(t, columns), make([][]string, len(classes))
	}
	row, sum := make([]float64, len(columns)), 0.0
	for i := range t.Rows() {
		cells := t.Numbers.Row(i)
		for k, j := range columns {
			row[k] = cells[j]
			sum += cells[j]
		}
		if b.DropIncomplete && slices.ContainsFunc(row, math.IsNaN) {
			continue
		}
		b.features.Rows, b.features.Data = b.features.Rows+1, append(b.features.Data, row...)
		for task := range classes {
			b.classes[task] = append(b.classes[task], cmp.Or(b.RenameClasses[classes[task][i]], classes[task][i]))
		}
		if b.NamePrefix {
			b.names.Rows = append(b.names.Rows, t.RowNames[i])
		}
	}
	b.sums = append(b.sums, sum)
	return nil
}

// replaceWords puts the recipe's codes in place of the words among the features.
func (r Recipe) replaceWords(t *table.Table, columns []int) error {
	columns = slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return t.Columns[j].Stray.Text == "" })
	for k, texts := range t.Texts(columns...) {
		for i, text := range texts {
			cell := &t.Numbers.Row(i)[columns[k]]
			if code, ok := r.Codes[text]; ok {
				*cell = code
			} else if text != "" && math.IsNaN(*cell) {
				return fmt.Errorf("row %d, column %d: %.40q is not a number", t.SourceRow(i), columns[k]+1, text)
			}
		}
	}
	return nil
}

// labels leaves Positive at -1 where the recipe's positive class is absent.
func (b *builder) labels() dataset.Labels {
	labels := make(dataset.Labels, len(b.classes))
	for task, classes := range b.classes {
		if labels[task] = dataset.NewLabel(b.labelNames[task], classes); b.Positive != "" {
			labels[task].Positive = int32(slices.Index(labels[task].Classes, b.Positive))
		}
	}
	return labels
}

func columnNames(t *table.Table, columns []int) []string {
	return lists.Map(columns, func(j int) string { return t.Columns[j].Name })
}

// parseColumns turns "1,3-5" into indices from 0, all of which t must have.
func parseColumns(list string, t *table.Table) ([]int, error) {
	var columns []int
	for span := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(span, "-")
		first, badFirst := strconv.Atoi(from)
		last, badLast := strconv.Atoi(cmp.Or(to, from))
		if errors.Join(badFirst, badLast) != nil || first < 1 || last < first || last > limits.Columns {
			return nil, fmt.Errorf("the recipe's columns %q are not a list of numbers and ranges", list)
		}
		if last > len(t.Columns) {
			return nil, fmt.Errorf("it has %d columns, and the recipe needs %d", len(t.Columns), last)
		}
		for j := first; j <= last; j++ {
			columns = append(columns, j-1)
		}
	}
	return columns, nil
}
