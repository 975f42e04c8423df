package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/lists"
)

// labelsName is the name of a column of labels whose file gives it none.
const labelsName = "y"

// ReadLabels reads a file of one column as the table's label. Of the options, those
// hold that are no matter of one file's layout.
func (t *Table) ReadLabels(data []byte, options Options) error {
	options = Options{Encoding: options.Encoding, Missing: options.Missing, Decimal: options.Decimal, AsWritten: true, KeepEmptyRows: true}
	labels, err := Read(data, options)
	if (err != nil || len(labels.Columns) > 1) && !bytes.ContainsAny(data, ",;|\t") {
		options.Separator = '\t' // The spaces are within the classes' names.
		labels, err = Read(data, options)
	}
	if err == nil && labels.Rows() > t.Rows() && labels.Columns[0].Missing > 0 {
		options.KeepEmptyRows = false // The empty lines are spacing, and no missing labels.
		labels, err = Read(data, options)
	}
	if err == nil && !labels.HasHeader && labels.Rows() == t.Rows()+1 && labels.Texts(0)[0][0] == "0" {
		options.Header = WithHeader
		if labels, err = Read(data, options); err == nil && labels.HasHeader {
			labels.HasHeader = false
			t.Notes = append(t.Notes, "took the first 0 of the labels for a header, as pandas writes it")
		}
	}
	if err != nil {
		return err
	}
	name := labelsName
	if labels.HasHeader {
		name = labels.Columns[0].Name
	}
	return t.setLabels(labels, name)
}

// setLabels makes the one column of labels the table's last, and its Label. A column that
// was the Label goes, lest it be measured.
func (t *Table) setLabels(labels *Table, name string) error {
	switch {
	case len(labels.Columns) != 1:
		return fmt.Errorf("the labels have %d columns; save one, with a class or number for each row", len(labels.Columns))
	case labels.Rows() != t.Rows() && labels.HasHeader:
		return fmt.Errorf("there are %d labels below the header %.40q, but the table has %d rows; save a header, and one label for each row", labels.Rows(), name, t.Rows())
	case labels.Rows() != t.Rows():
		return fmt.Errorf("there are %d labels, but the table has %d rows; save one for each row, in the same order", labels.Rows(), t.Rows())
	case labels.RowNames != nil && t.RowNames != nil && !slices.Equal(labels.RowNames, t.RowNames) && slices.Equal(sorted(labels.RowNames), sorted(t.RowNames)):
		return errors.New("the labels name the table's rows in another order; sort both alike")
	}
	kept := slices.DeleteFunc(indices.Below[int](len(t.Columns)), func(j int) bool { return j == t.Label-1 })
	last, own := len(kept), *t
	t.Columns = append(lists.Pick(own.Columns, kept), labels.Columns[0])
	t.Columns[last].Name, t.Label = name, last+1
	t.sourceColumns = append(lists.Map(kept, func(j int) int { return own.SourceColumn(j) - 1 }), own.SourceColumn(len(own.Columns)-1))
	t.Numbers = withColumn(own.Numbers, kept, labels.Numbers.Column(0))
	t.texts = func(columns []int) [][]string {
		texts := own.Texts(lists.Pick(kept, slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return j == last }))...)
		for at, j := range columns {
			if j == last {
				texts = slices.Insert(texts, at, labels.Texts(0)[0])
			}
		}
		return texts
	}
	return nil
}

// withColumn returns some columns of m, and then one more.
func withColumn(m *matrix.Dense, kept []int, last []float64) *matrix.Dense {
	if m.Sparse != nil {
		columns := matrix.SelectRows(m.Transposed(), kept)
		for i, value := range last {
			columns.Append(int32(i), value)
		}
		columns.EndRow()
		return columns.Transposed()
	}
	wide, from := matrix.New(m.Rows, len(kept)+1), make([]float64, m.Cols)
	for i, value := range last {
		m.CopyRows(from, i)
		to := wide.Row(i)
		for at, j := range kept {
			to[at] = from[j]
		}
		to[len(kept)] = value
	}
	return wide
}

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }
