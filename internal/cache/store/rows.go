package store

import (
	"database/sql"
	"fmt"
	"reflect"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Most of the cost of an insert is per statement, so each carries many rows.
const rowsPerInsert = 32

// insertRows inserts a slice of structs, whose `db` tags name the columns, and
// sets the column owner to ownerID in every row.
func insertRows(tx *sqlx.Tx, table, owner string, ownerID int64, slice any) error {
	rows := reflect.ValueOf(slice)
	var fields [][]int
	columns := owner
	for _, field := range reflect.VisibleFields(rows.Type().Elem()) {
		if name := field.Tag.Get("db"); name != "" && name != "-" {
			fields = append(fields, field.Index)
			columns += `, "` + name + `"`
		}
	}
	tuple := "(?" + strings.Repeat(",?", len(fields)) + ")"
	var statement *sql.Stmt // The transaction closes it.
	var args []any
	for from := 0; from < rows.Len(); from += rowsPerInsert {
		count := min(rowsPerInsert, rows.Len()-from)
		if statement == nil || count < rowsPerInsert {
			var err error
			statement, err = tx.Prepare(fmt.Sprintf(`INSERT INTO "%s" (%s) VALUES %s%s`, table, columns, tuple, strings.Repeat(","+tuple, count-1)))
			if err != nil {
				return err
			}
		}
		args = args[:0]
		for i := from; i < from+count; i++ {
			args = append(args, ownerID)
			for _, index := range fields {
				args = append(args, rows.Index(i).FieldByIndex(index).Interface())
			}
		}
		if _, err := statement.Exec(args...); err != nil {
			return err
		}
	}
	return nil
}
