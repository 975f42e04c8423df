package table

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/parallel"
)

const parquetMagic = "PAR1"

func isParquet(data []byte) bool { // A CSV's first column may be named PAR1 too.
	return len(data) > 4 && string(data[:4]) == parquetMagic && (data[4] == 0x15 || bytes.HasSuffix(data, []byte("\x00"+parquetMagic)))
}

func damagedParquet(cause error) error {
	return fmt.Errorf("the Parquet file is cut short or damaged (%w); save it again", cause)
}

// recoverParquet turns the library's panics on damaged input into an error.
func recoverParquet(err *error) {
	if cause := recover(); cause != nil {
		*err = damagedParquet(fmt.Errorf("%v", cause))
	}
}

// readParquet reads a file of plain columns and lists, whose places become the columns
// name[0], name[1] and so on. The index that pandas saves among them gives the rows' names.
func readParquet(data []byte, fileSize int, options Options) (t *Table, err error) {
	defer recoverParquet(&err)
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)),
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(boundedCodecs()...))
	if err != nil {
		return nil, damagedParquet(err)
	}
	fields, rows := file.Root().Columns(), int(file.NumRows())
	if err := limits.CheckSparse(rows, len(fields), fileSize); err != nil {
		return nil, err
	}
	leaves := lists.Map(fields, parquetLeaf)
	if j := slices.Index(leaves, nil); j >= 0 {
		return nil, fmt.Errorf("column %d (%.40s) holds records, or lists of other things than numbers; save plain columns, or lists of numbers", j+1, fields[j].Name())
	}
	values, err := checkParquetPages(data, file.Metadata(), leaves)
	if err != nil {
		return nil, err
	} else if rows == 0 {
		return nil, errNoRows
	}
	width := 0
	for j, n := range values {
		width += (n + rows - 1) / rows
		if err := limits.CheckSparse(rows, width, fileSize); err != nil {
			return nil, fmt.Errorf("column %d (%.40s): %w", j+1, fields[j].Name(), err)
		}
	}
	parts, errs := make([][]typedColumn, len(fields)), make([]error, len(fields))
	parallel.For(context.Background(), len(fields), func(j int) {
		if leaves[j].MaxRepetitionLevel() == 0 {
			parts[j] = make([]typedColumn, 1)
			parts[j][0], errs[j] = parquetColumn(leaves[j], rows)
		} else if parts[j], errs[j] = parquetList(leaves[j], rows, values[j]); errs[j] != nil {
			errs[j] = fmt.Errorf("column %d (%.40s): %w", j+1, fields[j].Name(), errs[j])
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	var names []string
	for j, field := range fields {
		for at := range parts[j] {
			if names = append(names, field.Name()); len(parts[j]) > 1 {
				names[len(names)-1] += fmt.Sprintf("[%d]", at)
			}
		}
	}
	columns := slices.Concat(parts...)
	if t, err = typedTable(names, columns, rows, options); err != nil {
		return nil, err
	}
	levels := pandasIndex(file)
	for j, name := range names {
		t.Columns[j].Index = len(names) > 1 && (slices.Contains(levels, name) || strings.HasPrefix(name, unnamedIndex))
	}
	isIndex := func(c Column) bool { return c.Index }
	if j := slices.IndexFunc(t.Columns, isIndex); lists.Count(t.Columns, isIndex) == 1 {
		if rowNames := t.Texts(j)[0]; strings.HasPrefix(names[j], unnamedIndex) || areRowNames(t, j, rowNames) {
			if t.RowNames = rowNames; t.Columns[j].Time == NoTime {
				t.keepColumns(slices.Delete(indices.Below[int](len(names)), j, j+1))
			}
		}
	}
	return t, nil
}

const unnamedIndex = "__index_level_"

// pandasIndex returns the names of the columns that hold the index's levels.
func pandasIndex(file *parquet.File) []string {
	var metadata struct {
		Index []string `json:"index_columns"` // A plain range is an object, and no column.
	}
	if text, _ := file.Lookup("pandas"); json.Unmarshal([]byte(text), &metadata) != nil {
		return nil
	}
	return metadata.Index
}

func parquetColumn(field *parquet.Column, rows int) (column typedColumn, err error) {
	defer recoverParquet(&err)
	number, text := parquetReaders(field.Type())
	if number != nil {
		column.numbers = slices.Repeat([]float64{math.NaN()}, rows)
	} else {
		column.texts = make([]string, rows)
	}
	isLong := number != nil && text != nil
	var exact []string // Spellings of the integers that a float64 rounds.
	filled := 0
	err = eachParquetValue(field, func(v parquet.Value) {
		if filled++; v.IsNull() || filled > rows {
			return
		} else if number == nil {
			column.texts[filled-1] = text(v)
		} else if column.numbers[filled-1] = number(v); isLong && math.Abs(column.numbers[filled-1]) >= 1<<53 {
			if exact == nil {
				exact = make([]string, rows)
			}
			exact[filled-1] = text(v)
		}
	})
	if err == nil && filled != rows {
		err = fmt.Errorf("column %.40q has %d of %d rows", field.Name(), filled, rows)
	}
	if err != nil {
		return column, damagedParquet(err)
	}
	for i := range exact {
		exact[i], column.texts = cmp.Or(exact[i], FormatNumber(column.numbers[i])), exact
	}
	if field.Type().Kind() == parquet.Boolean {
		column.texts = truthTexts(column.numbers)
	}
	return column, nil
}

func eachParquetValue(field *parquet.Column, visit func(parquet.Value)) error {
	pages := field.Pages()
	defer pages.Close()
	buffer := make([]parquet.Value, 256)
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for values, n := page.Values(), 1; err == nil && n > 0; {
			n, err = values.ReadValues(buffer)
			for _, v := range buffer[:n] {
				visit(v)
			}
		}
		if parquet.Release(page); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
}

// parquetReaders returns what turns a type's values into numbers, or into texts.
// Long integers have both.
func parquetReaders(t parquet.Type) (number func(parquet.Value) float64, text func(parquet.Value) string) {
	if logical := t.LogicalType(); logical != nil {
		switch logical := logical.Value.(type) {
		case *format.DecimalType:
			return func(v parquet.Value) float64 { return parquetDecimal(v, logical.Scale) }, nil
		case *format.Float16Type:
			decode := npyDecoder("f2")
			return func(v parquet.Value) float64 { return decode(v.ByteArray()) }, nil
		case *format.DateType:
			return nil, func(v parquet.Value) string { return formatTime(time.Unix(int64(v.Int32())*secondsPerDay, 0)) }
		case *format.TimestampType:
			perSecond := int64(time.Second / logical.Unit.Value.Duration())
			return nil, func(v parquet.Value) string {
				return formatTime(time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)))
			}
		case *format.TimeType:
			unit := logical.Unit.Value.Duration()
			return nil, func(v parquet.Value) string { return formatClock(time.Duration(v.Int64()) * unit) }
		case *format.UUIDType:
			return nil, func(v parquet.Value) string { return fmt.Sprintf("%x", v.ByteArray()) }
		case *format.IntType:
			if !logical.IsSigned && t.Kind() == parquet.Int32 {
				return func(v parquet.Value) float64 { return float64(v.Uint32()) }, nil
			} else if !logical.IsSigned {
				return func(v parquet.Value) float64 { return float64(v.Uint64()) }, func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
			}
		}
	}
	switch t.Kind() {
	case parquet.Boolean, parquet.Int32:
		return func(v parquet.Value) float64 { return float64(v.Int32()) }, nil
	case parquet.Int64:
		return func(v parquet.Value) float64 { return float64(v.Int64()) }, parquet.Value.String
	case parquet.Float:
		return func(v parquet.Value) float64 { return float64(v.Float()) }, nil
	case parquet.Double:
		return parquet.Value.Double, nil
	case parquet.Int96: // Spark's timestamp: nanoseconds, then the Julian day.
		const unixEpoch = 2440588
		return nil, func(v parquet.Value) string {
			return formatTime(time.Unix((int64(v.Int96()[2])-unixEpoch)*secondsPerDay, v.Int96().Int64()))
		}
	}
	seen := make(map[string]string) // A dictionary's entry is copied once, however often it is used.
	return nil, func(v parquet.Value) string {
		text, ok := seen[string(v.ByteArray())]
		if !ok {
			text = string(v.ByteArray())
			seen[text] = text
		}
		return text
	}
}

// parquetDecimal goes through text, to get the number that a CSV would give.
func parquetDecimal(v parquet.Value, scale int32) float64 {
	var digits string
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		digits = v.String()
	} else if raw := v.ByteArray(); len(raw) > 0 && len(raw) <= 32 { // Big-endian two's complement.
		n := new(big.Int).SetBytes(raw)
		if raw[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
		digits = n.String()
	}
	if value, err := strconv.ParseFloat(digits+"e"+strconv.Itoa(-int(scale)), 64); err == nil {
		return value
	}
	return math.NaN()
}
