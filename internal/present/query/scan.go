package query

import (
	"context"
	"database/sql/driver"
	"encoding"
	"fmt"
	"reflect"
	"strings"
)

// Select runs a query, and returns each row as a struct. A column such as p_value fills
// the field PValue, and only a pointer takes NULL. A column without a field is an
// error, so that renaming either cannot leave a silent zero.
func Select[Row any](ctx context.Context, db *DB, sql string, params Params) ([]Row, error) {
	table, err := db.Query(ctx, sql, params)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(table.Rows))
	for j, column := range table.Columns {
		wanted := strings.ReplaceAll(column, "_", "")
		field, found := reflect.TypeFor[Row]().FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, wanted) })
		if !found {
			return nil, fmt.Errorf("%s has no field for the column %s", reflect.TypeFor[Row](), column)
		}
		for i, cells := range table.Rows {
			if err := assign(reflect.ValueOf(&rows[i]).Elem().FieldByIndex(field.Index), cells[j].Value()); err != nil {
				return nil, fmt.Errorf("column %s: %w", column, err)
			}
		}
	}
	return rows, nil
}

func assign(field reflect.Value, value driver.Value) error {
	if field.Kind() == reflect.Pointer {
		if value == nil {
			return nil
		}
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	integer, isInteger := value.(int64)
	real, isReal := value.(float64)
	text, isText := value.(string)
	parser, parses := field.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := field.Kind(); {
	case isText && kind == reflect.String:
		field.SetString(text)
	case isText && parses:
		return parser.UnmarshalText([]byte(text))
	case isInteger && kind == reflect.Int:
		field.SetInt(integer)
	case isInteger && kind == reflect.Bool:
		field.SetBool(integer != 0)
	case isReal && kind == reflect.Float64:
		field.SetFloat(real)
	default:
		return fmt.Errorf("%v is no %s", value, field.Type())
	}
	return nil
}
