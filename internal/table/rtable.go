package table

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"whichnorm/internal/limits"
	"whichnorm/internal/table/rdata"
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
		return nil, fmt.Errorf("the R file holds several tables; give --sheet one of %q", names)
	}
	if isDataFrame(tables[chosen]) {
		return fromDataFrame(tables[chosen])
	}
	return fromRMatrix(tables[chosen])
}

func isDataFrame(v *rdata.Value) bool {
	return len(v.Items) > 0 && slices.Contains(v.Attribute("class").Strings, "data.frame")
}

func fromDataFrame(frame *rdata.Value) (*Table, error) {
	rows := frame.Items[0].Len()
	columns := make([]typedColumn, len(frame.Items))
	for j, v := range frame.Items {
		if v.Len() != rows || v.Items != nil {
			return nil, fmt.Errorf("column %d of the data frame is a list or a matrix; save plain columns", j+1)
		}
		columns[j] = typedColumn{numbers: v.Numbers, texts: v.Strings}
		if levels := v.Attribute("levels").Strings; levels != nil && v.Numbers != nil {
			columns[j] = typedColumn{texts: factorTexts(v.Numbers, levels)}
		} else if v.Logical {
			columns[j].texts = truthTexts(v.Numbers)
		} else if classes := v.Attribute("class").Strings; slices.Contains(classes, "Date") && v.Numbers != nil {
			columns[j] = typedColumn{texts: spell(v.Numbers, func(days float64) string { return formatTime(time.Unix(int64(days)*secondsPerDay, 0)) })}
		} else if slices.Contains(classes, "POSIXct") && v.Numbers != nil {
			columns[j] = typedColumn{texts: spell(v.Numbers, func(seconds float64) string { return formatTime(time.UnixMilli(int64(1000 * seconds))) })}
		}
	}
	t, err := typedTable(frame.Attribute("names").Strings, columns, rows)
	if rowNames := frame.Attribute("row.names").Strings; err == nil && len(rowNames) == rows {
		t.RowNames = rowNames
	}
	return t, err
}

func factorTexts(codes []float64, levels []string) []string {
	texts := make([]string, len(codes))
	for i, code := range codes {
		if code >= 1 && code <= float64(len(levels)) {
			texts[i] = levels[int(code)-1]
		}
	}
	return texts
}

func fromRMatrix(v *rdata.Value) (*Table, error) {
	dim := v.Attribute("dim").Numbers
	rows, width := int(dim[0]), int(dim[1])
	if err := limits.CheckShape(rows, width); err != nil {
		return nil, err
	}
	if rows*width != v.Len() || v.Len() == 0 {
		return nil, fmt.Errorf("the R matrix claims %d rows of %d columns, but holds %d cells", rows, width, v.Len())
	}
	columns := make([]typedColumn, width)
	for j := range columns {
		if v.Strings != nil {
			columns[j].texts = v.Strings[j*rows : (j+1)*rows]
		} else {
			columns[j].numbers = v.Numbers[j*rows : (j+1)*rows]
		}
		if v.Logical {
			columns[j].texts = truthTexts(columns[j].numbers)
		}
	}
	var rowNames, names []string
	if dimnames := v.Attribute("dimnames").Items; len(dimnames) == 2 {
		rowNames, names = dimnames[0].Strings, dimnames[1].Strings
	}
	t, err := typedTable(names, columns, rows)
	if err == nil && len(rowNames) == rows {
		t.RowNames = rowNames
	}
	return t, err
}
