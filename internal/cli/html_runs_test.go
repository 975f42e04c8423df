package cli

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"

	"whichnorm/internal/present/query"
)

func TestPagesNeedNoBlob(t *testing.T) {
	d := desk{t, t.TempDir()}
	writeCells(t, filepath.Join(d.dir, "t.csv"), labelledTable(40, 3))
	d.write("scores.csv", "set,a,b\nw,1,2\ny,1,4\nz,2,5\n")
	for i, name := range []string{"Ann_One", "Ann_Two", "Bob_One", "Bob_Two"} {
		d.write("texts/"+name+".txt", strings.Repeat("the cat ", i+1)+"saw a dog of a king")
	}
	d.write("letter.txt", "the king saw the cat and a dog of a cat")
	pages := make(map[string]string)
	for _, call := range []string{
		"compare t.csv --label kind --p 1,2 --k 3 --reduce forward:1 --predict t.csv", "dim t.csv --label kind", "classify t.csv --label kind --splits 2",
		"reduce t.csv --label kind", "rank scores.csv", "attribute texts --distance delta --unknown letter.txt",
	} {
		args := strings.Fields(call)
		d.run(args...)
		study := args[0] + " " + args[1]
		pages[study] = d.run("html", study)
	}
	db := sqlx.MustConnect("sqlite3", filepath.Join(d.dir, "results.db"))
	db.MustExec(`DELETE FROM blobs`)
	must(t, db.Close())
	for study, want := range pages {
		if d.run("html", study) != want {
			t.Errorf("without blobs, the page of %q differs", study)
		}
	}
}

func TestAPagesSQLGivesItsOwnRowsOrNone(t *testing.T) {
	for _, file := range []string{"t.csv", "private/t.csv"} {
		d := desk{t, t.TempDir()}
		database := filepath.Join(d.dir, "results.db")
		compare := func(rows int) {
			d.write(file, csvText(labelledTable(rows, 3)))
			d.run("compare", file, "--label", "kind", "--p", "1,2", "--k", "3")
		}
		compare(30)
		page := d.run("html")
		checkShownSQL(t, database, page)
		checkNoRows := func(when string) {
			db, err := query.Open(database)
			must(t, err)
			defer db.Close()
			for _, match := range regexp.MustCompile(`(?s)<pre[^>]*>(.*?)</pre>`).FindAllStringSubmatch(page, -1) {
				if table, err := db.Query(t.Context(), html.UnescapeString(match[1]), nil); err != nil || len(table.Rows) > 0 {
					t.Errorf("%s, this gives rows or fails (%v):\n%s", when, err, match[1])
				}
			}
		}

		writeCells(t, filepath.Join(d.dir, "other.csv"), labelledTable(20, 2))
		d.run("compare", "other.csv", "--label", "kind", "--p", "2", "--k", "3")
		checkShownSQL(t, database, page)
		compare(40)
		checkNoRows("once the file has changed")
		d.run("gc", "--forget", "compare "+file, "--forget", "compare other.csv")
		compare(50)
		checkNoRows("after gc")
		if ids := d.run("sql", "SELECT id FROM runs", "--format", "csv"); ids != "id\n4\n" {
			t.Errorf("after gc has dropped three runs, the next has the number %q", ids)
		}
		must(t, os.Remove(database))
		compare(60)
		checkNoRows("in a new database")
	}
}
