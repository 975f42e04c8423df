package query

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"whichnorm/internal/search/metric"
)

func TestSelectFillsFieldsByNameOrFails(t *testing.T) {
	type row struct {
		PValue   float64
		Tied     bool
		Distance metric.Distance
		Wins     *int
		Note     *string
	}
	db := emptyDB(t)
	got, err := Select[row](t.Context(), db, `SELECT 0.25 AS p_value, 1 AS tied, 'l0.5' AS distance, 3 AS wins, NULL AS note`, nil)
	if want := []row{{0.25, true, metric.Norm(0.5), new(3), nil}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for sql, want := range map[string]string{
		`SELECT 0.25 AS p`:          "no field for the column p",
		`SELECT NULL AS p_value`:    "column p_value",
		`SELECT 'high' AS p_value`:  "column p_value",
		`SELECT 'near' AS distance`: "column distance",
	} {
		if _, err := Select[row](t.Context(), db, sql, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", sql, err, want)
		}
	}
}

func emptyDB(t *testing.T) *DB {
	path := filepath.Join(t.TempDir(), "empty.db")
	if err := os.WriteFile(path, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	db, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}
