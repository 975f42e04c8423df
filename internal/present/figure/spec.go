// Package figure draws the rows of a report as SVG, PDF or PNG. A figure is defined
// in TOML, at the end of its report's header; docs/reference/reports.md lists the keys. Equal
// rows give equal bytes.
package figure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Spec says how to draw a report. Its texts are templates, in which {column} stands
// for a row's value.
type Spec struct {
	Layer
	Also    []Layer // Further layers, which take from the first whatever they leave out.
	Columns int     // Of panels.
	Equal   bool    // A unit is as long on x as on y.
	Legend  string  // What the series are.
	Note    string  // Stands under the figure, with the first row's values.
}

// A Layer turns rows into marks.
type Layer struct {
	Mark   string
	X, Y   Axis
	Series string // Rows with the same text share a colour and a line.
	Panel  string
	When   string // A column; rows in which it is NULL or 0 are left out.
}

// An Axis places the values of a column.
type Axis struct {
	Column    string
	Label     string
	Scale     string // linear, log or steps.
	Zero      bool   // The axis reaches 0.
	Low, High string // The columns of an interval,
	Spread    string // or that of half its width.
}

const (
	markLine       = "line"
	markPath       = "path"
	markPoint      = "point"
	markHistogram  = "histogram"
	markRanks      = "ranks"
	markDendrogram = "dendrogram"
)

var (
	marks  = []string{markLine, markPath, markPoint, markHistogram, markRanks, markDendrogram}
	scales = []string{"linear", "log", "steps"}
)

// Parse reads a figure's definition.
func Parse(definition string) (*Spec, error) {
	spec := new(Spec)
	err := toml.NewDecoder(strings.NewReader(definition)).DisallowUnknownFields().Decode(spec)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return nil, fmt.Errorf("a figure has no key %s", strings.Join(unknown.Errors[0].Key(), "."))
	} else if err != nil {
		return nil, err
	}
	for _, layer := range spec.layers() {
		if !slices.Contains(marks, layer.Mark) {
			return nil, fmt.Errorf("mark = %q: use one of %s", layer.Mark, strings.Join(marks, ", "))
		}
		if layer.Mark == markRanks || layer.Mark == markDendrogram {
			if len(spec.Also) > 0 {
				return nil, fmt.Errorf("mark = %q cannot share a figure; remove also", layer.Mark)
			}
			continue
		}
		for _, axis := range []Axis{layer.X, layer.Y} {
			if axis.Column == "" {
				return nil, errors.New(`x and y each need a column, as in x = { column = "p" }`)
			}
			if axis.Scale != "" && !slices.Contains(scales, axis.Scale) {
				return nil, fmt.Errorf("scale = %q: use one of %s", axis.Scale, strings.Join(scales, ", "))
			}
		}
	}
	return spec, nil
}

func (s *Spec) layers() []Layer {
	layers := []Layer{s.Layer}
	for _, l := range s.Also {
		layers = append(layers, Layer{
			Mark: cmp.Or(l.Mark, s.Mark), X: cmp.Or(l.X, s.X), Y: cmp.Or(l.Y, s.Y),
			Series: cmp.Or(l.Series, s.Series), Panel: cmp.Or(l.Panel, s.Panel), When: l.When,
		})
	}
	return layers
}
