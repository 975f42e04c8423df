// Package tablemodel saves a model together with the way its table was read, so that a
// file of new rows is all that a prediction needs besides.
package tablemodel

import (
	"io"
	"slices"

	"whichnorm/internal/analysis/compare"
	file "whichnorm/internal/analysis/compare/modelfile"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
)

const kind = "a table"

// Model holds the training rows, and the names of columns, categories and classes. It
// holds no cell of a column that is neither a feature nor the label.
type Model struct {
	Layout   table.Options
	Encoding intake.Encoding // It must be Summarised.
	compare.Model
}

func (m *Model) Write(w io.Writer) error { return file.Write(w, kind, m.visit) }

// Read refuses a model that is damaged, or whose format is later than this release.
func Read(data []byte) (*Model, error) {
	m := new(Model)
	if err := file.Read(data, kind, m.visit); err != nil {
		return nil, err
	}
	return m, nil
}

// Encode reads a file of new rows as the model's own table was read.
func (m *Model) Encode(data []byte) (*intake.Result, error) {
	layout := m.Layout
	layout.KeepEmptyRows = true
	t, err := table.Read(data, layout)
	if err != nil {
		return nil, err
	}
	return intake.PrepareLike(t, m.Encoding, nil)
}

func (m *Model) visit(c *file.Codec) {
	layout(c, &m.Layout)
	encoding(c, &m.Encoding)
	width := 0
	for _, each := range m.Encoding.Widths() {
		width += each
	}
	file.Model(c, &m.Model, width)
	c.Require(m.Encoding.Numeric == m.Label.Numeric() && (m.Encoding.Numeric || len(m.Encoding.Classes) == len(m.Label.Classes)), "classes")
}

func layout(c *file.Codec, o *table.Options) {
	file.Int(c, &o.Separator)
	file.Int(c, &o.Decimal)
	file.Int(c, &o.Header)
	file.Text(c, &o.Sheet)
	file.Text(c, &o.Encoding)
	file.List(c, &o.Missing, file.Text)
	file.Flag(c, &o.KeepSparse)
	c.Require(slices.Contains([]byte{0, '.', ','}, o.Decimal) && o.Header <= table.WithoutHeader, "layout")
}

func encoding(c *file.Codec, e *intake.Encoding) {
	file.Flag(c, &e.HasHeader)
	file.Text(c, &e.Case)
	file.Flag(c, &e.Numeric)
	feature(c, &e.Target)
	file.Flag(c, &e.Sparse)
	file.Flag(c, &e.ClassesFromNames)
	file.List(c, &e.Classes, level)
	var used []int
	labels, next := 0, 0
	file.List(c, &e.Columns, func(c *file.Codec, use *intake.ColumnUse) {
		file.Int(c, &use.Number)
		file.Text(c, &use.Name)
		file.Text(c, &use.Role)
		file.Flag(c, &use.Text)
		file.Flag(c, &use.Coded)
		file.Flag(c, &use.Verbatim)
		switch use.Role {
		case intake.Used:
			used = append(used, next)
		case intake.Label:
			labels++
		}
		next++
	})
	var sources []int
	file.List(c, &e.Features, func(c *file.Codec, f *intake.Feature) {
		feature(c, f)
		c.Require((f.Summary == nil) != (f.Levels == nil), "feature")
		sources = append(sources, f.Column)
	})
	c.Require(slices.Equal(sources, used) && labels <= 1, "columns")
}

func level(c *file.Codec, l *intake.Level) {
	file.Text(c, &l.Key)
	file.Text(c, &l.Name)
}

func feature(c *file.Codec, f *intake.Feature) {
	file.Int(c, &f.Column)
	file.List(c, &f.Levels, level)
	file.Flag(c, &f.FindsCodes)
	file.Floats(c, &f.Codes)
	file.Optional(c, &f.Summary, func(s *intake.Summary) {
		file.Float(c, &s.Median)
		file.Floats(c, &s.Extremes)
		file.Int(c, &s.Others)
	})
	c.Require(!f.FindsCodes || f.Summary != nil, "feature")
}
