package store

import (
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/sys/lists"
)

// ResultTable is a table of tasks' rows, as the schema describes it.
type ResultTable struct {
	Name    string
	columns []string // Without task_id, and the primary key first.
	keys    int
}

// ResultTables finds the tables that belong to tasks, so that a new stage's needs no code.
func (s *Store) ResultTables() (tables []ResultTable, err error) {
	var columns []struct {
		Owner, Name string
		Key         bool
	}
	err = s.db.Select(&columns, `SELECT t.name AS owner, c.name, c.pk > 0 AS key
		FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT IN ('outputs', 'run_tasks') AND c.name != 'task_id'
		  AND EXISTS (SELECT 1 FROM pragma_foreign_key_list(t.name) f WHERE f."table" = 'tasks' AND f."from" = 'task_id')
		ORDER BY t.name, c.pk = 0, c.pk, c.cid`)
	for _, column := range columns {
		if len(tables) == 0 || tables[len(tables)-1].Name != column.Owner {
			tables = append(tables, ResultTable{Name: column.Owner})
		}
		table := &tables[len(tables)-1]
		if table.columns = append(table.columns, column.Name); column.Key {
			table.keys++
		}
	}
	return tables, fault(err)
}

// Place says where a value is among a task's results.
type Place struct {
	Table  string
	Row    string // Its key, such as "ties=shared k=3".
	Column string
}

// Result is one stored value: nil, an int64, a float64 or a string.
type Result struct {
	Place
	Value any
}

// ResultsOf returns every value that a task put in the given tables.
func (s *Store) ResultsOf(task int64, tables []ResultTable) (results []Result, err error) {
	for _, table := range tables {
		if results, err = s.appendResults(results, task, table); err != nil {
			return nil, fault(err)
		}
	}
	return results, nil
}

func (s *Store) appendResults(results []Result, task int64, table ResultTable) ([]Result, error) {
	quoted := lists.Map(table.columns, quote)
	rows, err := s.db.Queryx(fmt.Sprintf(`SELECT %s FROM %s WHERE task_id = ?`, strings.Join(quoted, ", "), quote(table.Name)), task)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		values, err := rows.SliceScan()
		if err != nil {
			return nil, err
		}
		var key []string
		for i, column := range table.columns[:table.keys] {
			key = append(key, fmt.Sprint(column, "=", values[i]))
		}
		if table.keys == 0 && number > 1 {
			key = append(key, fmt.Sprint("#", number))
		}
		row := strings.Join(key, " ")
		// A row that is all key still has to be seen.
		for i := min(table.keys, len(values)-1); i < len(values); i++ {
			if data, ok := values[i].([]byte); ok {
				values[i] = fmt.Sprintf("%x", data)
			}
			results = append(results, Result{Place{table.Name, row, table.columns[i]}, values[i]})
		}
	}
	return results, rows.Err()
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Change is a value that differs between two tasks, or a row that only one has.
type Change struct {
	Place
	Kind          ChangeKind
	Before, After any
}

// ChangeKind tells a moved value from a whole row, which has no column or values.
type ChangeKind string

// The kinds of change.
const (
	Moved   ChangeKind = "moved"
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
)

// CompareResults compares exactly.
func CompareResults(before, after []Result) (changes []Change) {
	unmatched := make(map[Place]any, len(before))
	for _, result := range before {
		unmatched[result.Place] = result.Value
	}
	for _, result := range after {
		if was, ok := unmatched[result.Place]; !ok {
			changes = append(changes, Change{Place: Place{Table: result.Table, Row: result.Row}, Kind: Added})
		} else if was != result.Value {
			changes = append(changes, Change{result.Place, Moved, was, result.Value})
		}
		delete(unmatched, result.Place)
	}
	for _, result := range before {
		if _, ok := unmatched[result.Place]; ok {
			changes = append(changes, Change{Place: Place{Table: result.Table, Row: result.Row}, Kind: Removed})
		}
	}
	return slices.Compact(changes)
}
