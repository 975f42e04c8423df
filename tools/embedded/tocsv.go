//go:build ignore

// Tocsv copies a table from standard input to standard output, as CSV without a
// header. It spares rebuild.sh the need for R. It imports the main module, so
// build it by file name from the checkout's top folder.
package main

import (
	"encoding/csv"
	"io"
	"log"
	"os"

	"whichnorm/internal/ingest/table"
)

func main() {
	data, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	t, err := table.Read(data, table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rows := make([][]string, t.Rows())
	for j := range t.Columns {
		for i, text := range t.Texts(j)[0] {
			rows[i] = append(rows[i], text)
		}
	}
	if err := csv.NewWriter(os.Stdout).WriteAll(rows); err != nil {
		log.Fatal(err)
	}
}
