package load

import (
	"strings"

	"whichnorm/internal/ingest/intake"
	"whichnorm/pipeline/task"
)

type tableRow struct {
	Rows         int    `db:"n"`
	Features     int    `db:"d"`
	Numeric      int    `db:"numeric_columns"`
	Text         int    `db:"text_columns"`
	Used         int    `db:"used_columns"`
	Missing      int    `db:"missing_cells"`
	Filled       int    `db:"filled_cells"`
	Unlabelled   int    `db:"unlabelled_rows"`
	Classes      int    `db:"classes"`
	Groups       int    `db:"groups"`
	Notes        string `db:"notes"`
	LabelGuessed bool   `db:"label_guessed"`
}

func (tableRow) Table() string { return "loaded" }

type columnRow struct {
	Number   int    `db:"number"`
	Name     string `db:"name"`
	Role     string `db:"role"`
	Features int    `db:"features"`
	Missing  int    `db:"missing"`
	Coded    bool   `db:"coded"`
	Filled   int    `db:"filled"`
}

func (columnRow) Table() string { return "loaded_columns" }

type classRow struct {
	Name string `db:"class"`
	Rows int    `db:"n"`
}

func (classRow) Table() string { return "loaded_classes" }

func insertDescription(ctx *task.Context, d intake.Description) {
	summary := tableRow{
		Rows: d.Rows, Features: d.Features, Filled: d.Filled(), Unlabelled: d.Unlabelled,
		Used: d.Omitted, Numeric: d.Omitted, Classes: len(d.Classes), Groups: d.Groups, Notes: strings.Join(d.Notes, "\n"), LabelGuessed: d.LabelGuessed,
	}
	var columns []columnRow
	for _, c := range d.Columns {
		summary.Missing += c.Missing
		if c.Role == intake.Used {
			summary.Used++
		}
		switch {
		case c.Role == intake.Label || c.Role == intake.Target:
		case c.Text:
			summary.Text++
		default:
			summary.Numeric++
		}
		// Thousands of plain columns would only say the same thing.
		if !c.Plain() {
			columns = append(columns, columnRow{c.Number, c.Name, string(c.Role), c.Features, c.Missing, c.Coded, c.Filled})
		}
	}
	classes := make([]classRow, len(d.Classes))
	for i, class := range d.Classes {
		classes[i] = classRow(class)
	}
	task.Insert(ctx, summary)
	task.Insert(ctx, columns...)
	task.Insert(ctx, classes...)
}
