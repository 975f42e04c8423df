package intake

// Rows says where each row of the features came from, for output that has one line
// for each. It holds cells that the analysis leaves out, so it must never be stored.
type Rows struct {
	Kept  []int32 // Indices among the table's rows; empty where all stay.
	Lines []int32 // Empty where they are FirstLine and those after it.

	FirstLine int
	Names     []string // Empty unless the file names its rows.
	// Aside holds the columns that tell about a row without being features: its
	// name, IDs, free text, group and label, in the file's order.
	Aside []TextColumn
}

// TextColumn is a column as the file spells it. A missing cell is "".
type TextColumn struct {
	Name  string
	Role  Role
	Texts []string
}

// Number returns the place of row i among the table's rows, from 1.
func (r Rows) Number(i int) int {
	if len(r.Kept) == 0 {
		return i + 1
	}
	return int(r.Kept[i]) + 1
}

// Line returns the number under which an editor shows row i.
func (r Rows) Line(i int) int {
	if len(r.Lines) == 0 {
		return r.FirstLine + i
	}
	return int(r.Lines[i])
}

func (r *reading) recordRows() {
	n := r.Features.Rows
	line := func(i int) int { return r.SourceRow(r.tableRow(i)) }
	rows := Rows{Kept: r.kept, FirstLine: line(0), Names: r.Names.Rows}
	if line(n-1)-line(0) != n-1 {
		rows.Lines = make([]int32, n)
		for i := range rows.Lines {
			rows.Lines[i] = int32(line(i))
		}
	}
	if len(r.Names.Rows) > 0 {
		rows.Aside = append(rows.Aside, TextColumn{"name", ID, r.Names.Rows})
	}
	aside := withRole(r.uses, ID, RowNumber, RowIndex, Time, FreeText, Group, Label)
	r.fetchTexts(aside...)
	for _, j := range aside {
		rows.Aside = append(rows.Aside, TextColumn{r.uses[j].Name, r.uses[j].Role, keptOf(r, r.texts[j])})
	}
	r.Result.Rows = rows
}
