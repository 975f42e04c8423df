package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"whichnorm/internal/present/render"
)

// Matrix is numbers with a name for each row and column, as stylo keeps them.
type Matrix struct {
	Rows, Columns []string
	At            func(row, column int) float64
}

// Save uses R's layout, unless the name asks for a format.
func (t Matrix) Save(ctx context.Context, path string) error {
	if format, named := NamedFormat(path); named {
		return Table{append([]string{""}, t.Columns...), t.cells}.Save(ctx, path, format)
	}
	return WriteFile(path, t.writeAsR)
}

// writeAsR follows write.table: quoted names, spaces between cells, and a header one field short.
func (t Matrix) writeAsR(w io.Writer) error {
	out := bufio.NewWriter(w)
	escape := strings.NewReplacer(`"`, `\"`, "\n", " ", "\r", " ")
	for j, name := range t.Columns {
		if j > 0 {
			out.WriteByte(' ')
		}
		fmt.Fprintf(out, `"%s"`, escape.Replace(name))
	}
	for i, name := range t.Rows {
		fmt.Fprintf(out, "\n\"%s\"", escape.Replace(name))
		for j := range t.Columns {
			out.Write(strconv.AppendFloat(append(out.AvailableBuffer(), ' '), t.At(i, j), 'g', -1, 64))
		}
	}
	out.WriteByte('\n')
	return out.Flush()
}

func (t Matrix) cells(yield func([]render.Cell) bool) {
	row := make([]render.Cell, 1+len(t.Columns))
	for i, name := range t.Rows {
		row[0] = render.Text(name)
		for j := range t.Columns {
			row[1+j] = render.Real(t.At(i, j))
		}
		if !yield(row) {
			return
		}
	}
}
