package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/ingest/texts"
	"whichnorm/internal/present/render"
	"whichnorm/pipeline"
	"whichnorm/stages/attribute"
	corpusstage "whichnorm/stages/corpus"
	"whichnorm/study"
)

// checkTextTable also refuses a table that the next run would take for a text.
func (a *app) checkTextTable(flag, path string, l *texts.Library) error {
	if err := a.checkTable(flag, path, l.Paths...); err != nil {
		return err
	}
	if l.WouldRead(path) {
		return usageErrorf("%s %s would be read as a text next time; write it outside the folder of texts, or as .csv", flag, path)
	}
	return nil
}

// writeTextTables writes the frequencies of the leading words, and the distances,
// to those of the two files that are named.
func writeTextTables(result *pipeline.Result, tasks study.Attribution, frequencies, distances string, words int) error {
	if frequencies == "" && distances == "" {
		return nil
	}
	c, err := corpusstage.Corpus.Of(tasks.Corpus).From(result)
	if err == nil && frequencies != "" {
		wordByText := func(word, row int) float64 { return c.Known.Rows.At(row, word) }
		err = namedTable{c.Words[:min(words, len(c.Words))], texts.SliceNames(c.Known), wordByText}.write(frequencies)
	}
	if err != nil || distances == "" {
		return err
	}
	table, err := attribute.Table.Of(tasks.Distances).From(result)
	if err != nil {
		return err
	}
	names := texts.Names(slices.Concat(c.Known.Titles, c.Unknown.Titles))
	return namedTable{names, names, table.At}.write(distances)
}

type namedTable struct {
	rows, columns []string
	at            func(row, column int) float64
}

// write uses R's layout, unless the name asks for a format.
func (t namedTable) write(path string) error {
	return writeOutput(path, func(w io.Writer) error {
		if format, named := namedFormat(path); named {
			return render.Stream(w, format, append([]string{""}, t.columns...), t.cells)
		}
		return t.writeAsR(w)
	})
}

// writeAsR follows write.table: quoted names, spaces between cells, and a header one field short.
func (t namedTable) writeAsR(w io.Writer) error {
	out := bufio.NewWriter(w)
	escape := strings.NewReplacer(`"`, `\"`, "\n", " ", "\r", " ")
	for j, name := range t.columns {
		if j > 0 {
			out.WriteByte(' ')
		}
		fmt.Fprintf(out, `"%s"`, escape.Replace(name))
	}
	for i, name := range t.rows {
		fmt.Fprintf(out, "\n\"%s\"", escape.Replace(name))
		for j := range t.columns {
			out.Write(strconv.AppendFloat(append(out.AvailableBuffer(), ' '), t.at(i, j), 'g', -1, 64))
		}
	}
	out.WriteByte('\n')
	return out.Flush()
}

func (t namedTable) cells(yield func([]render.Cell) bool) {
	row := make([]render.Cell, 1+len(t.columns))
	for i, name := range t.rows {
		row[0] = render.Text(name)
		for j := range t.columns {
			row[1+j] = render.Real(t.at(i, j))
		}
		if !yield(row) {
			return
		}
	}
}
