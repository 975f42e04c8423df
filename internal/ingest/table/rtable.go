package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"whichnorm/internal/ingest/table/rdata"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/option"
)

// readR reads the one data frame or matrix of an R save file, or the chosen one.
func readR(data []byte, options Options) (*Table, error) {
	objects, err := rdata.Decode(data)
	if err != nil {
		return nil, err
	}
	var names []string
	var tables []*rdata.Value
	for _, object := range objects {
		if v := object.Value; isDataFrame(v) || len(v.Attribute("dim").Numbers) == 2 && v.Items == nil {
			names, tables = append(names, object.Name), append(tables, v)
		}
	}
	chosen := 0
	switch {
	case len(tables) == 0:
		return nil, errors.New("the R file holds no data frame or matrix")
	case options.Sheet != "":
		if chosen, err = choose(names, options.Sheet); err != nil {
			return nil, err
		}
	case len(tables) > 1:
		return nil, fmt.Errorf("the R file holds several tables; give %w one of %q", option.Sheet, names)
	}
	if isDataFrame(tables[chosen]) {
		return fromDataFrame(tables[chosen], options)
	}
	return fromRMatrix(tables[chosen], options)
}

func isDataFrame(v *rdata.Value) bool {
	return len(v.Items) > 0 && hasClass(v, "data.frame")
}

func fromDataFrame(frame *rdata.Value, options Options) (*Table, error) {
	rows := frame.Items[0].Len()
	columns := make([]typedColumn, len(frame.Items))
	for j, v := range frame.Items {
		if v.Len() != rows || v.Items != nil {
			return nil, fmt.Errorf("column %d of the data frame is a list or a matrix; save plain columns", j+1)
		}
		columns[j] = rColumn(v)
	}
	t, err := typedTable(frame.Attribute("names").Strings, columns, rows, options)
	if err != nil {
		return nil, err
	}
	if rowNames := frame.Attribute("row.names").Strings; len(rowNames) == rows {
		t.RowNames = rowNames
	}
	unitSeconds := map[string]float64{"secs": 1, "mins": 60, "hours": 3600, "days": secondsPerDay, "weeks": 7 * secondsPerDay}
	for j, v := range frame.Items {
		if units := v.Attribute("units").Strings; hasClass(v, "difftime") && len(units) == 1 {
			t.markDuration(j, unitSeconds[units[0]])
		}
	}
	return t, nil
}

func hasClass(v *rdata.Value, class string) bool {
	return slices.Contains(v.Attribute("class").Strings, class)
}

// rColumn reads a vector as its class says.
func rColumn(v *rdata.Value) typedColumn {
	spelt := func(format func(float64) string) typedColumn { return typedColumn{texts: spell(v.Numbers, format)} }
	switch levels := v.Attribute("levels").Strings; {
	case v.Numbers == nil:
		return typedColumn{texts: v.Strings}
	case levels != nil:
		return spelt(func(code float64) string { return factorLevel(levels, code) })
	case v.Logical:
		return typedColumn{numbers: v.Numbers, texts: truthTexts(v.Numbers)}
	case hasClass(v, "integer64"):
		return integer64Column(v.Numbers)
	case hasClass(v, "Date"):
		return spelt(func(days float64) string { return formatTime(time.Unix(int64(days)*secondsPerDay, 0)) })
	case hasClass(v, "POSIXct"):
		return spelt(func(seconds float64) string { return formatTime(time.UnixMilli(int64(1000 * seconds))) })
	case (hasClass(v, "hms") || hasClass(v, "ITime")) && !slices.ContainsFunc(v.Numbers, func(seconds float64) bool { return seconds < 0 || seconds >= secondsPerDay }):
		return spelt(func(seconds float64) string { return formatClock(time.Duration(seconds * 1e9)) })
	}
	return typedColumn{numbers: v.Numbers}
}

// integer64Column reads package bit64's integers, which lie in the bits of doubles.
// The least of them stands for NA.
func integer64Column(doubles []float64) typedColumn {
	column := typedColumn{numbers: make([]float64, len(doubles)), texts: make([]string, len(doubles))}
	for i, double := range doubles {
		if n := int64(math.Float64bits(double)); n == math.MinInt64 {
			column.numbers[i] = math.NaN()
		} else {
			column.numbers[i], column.texts[i] = float64(n), strconv.FormatInt(n, 10)
		}
	}
	return column
}

func factorLevel(levels []string, code float64) string {
	if code < 1 || code > float64(len(levels)) {
		return ""
	}
	return levels[int(code)-1]
}

func fromRMatrix(v *rdata.Value, options Options) (*Table, error) {
	dim := v.Attribute("dim").Numbers
	rows, width := int(dim[0]), int(dim[1])
	if err := limits.CheckShape(rows, width); err != nil {
		return nil, err
	}
	if rows*width != v.Len() || v.Len() == 0 {
		return nil, fmt.Errorf("the R matrix claims %d rows of %d columns, but holds %d cells", rows, width, v.Len())
	}
	columns := make([]typedColumn, width)
	all := rColumn(v)
	for j := range columns {
		if all.texts != nil {
			columns[j].texts = all.texts[j*rows : (j+1)*rows]
		}
		if all.numbers != nil {
			columns[j].numbers = all.numbers[j*rows : (j+1)*rows]
		}
	}
	var rowNames, names []string
	if dimnames := v.Attribute("dimnames").Items; len(dimnames) == 2 {
		rowNames, names = dimnames[0].Strings, dimnames[1].Strings
	}
	t, err := typedTable(names, columns, rows, options)
	if err == nil && len(rowNames) == rows {
		t.RowNames = rowNames
	}
	return t, err
}
