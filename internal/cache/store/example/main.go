// Example makes results.db.example from a scratch database. The copy keeps every
// result row, and opens in a folder that cannot be written.
//
// Usage: example SCRATCH COPY
package main

import (
	"database/sql"
	"fmt"
	"log"
	"os"

	"whichnorm/internal/cache/store"
)

const maxBytes = 5_000_000

// Without their outputs, tasks are computed again whenever a run needs one. A
// manifest only explains such a rerun, since tasks are found by key; those of the
// stages that run for every distance would be a third of the file. A run's call
// names folders of the machine that made it.
const strip = `
DELETE FROM blobs;
UPDATE outputs SET missing = 'omitted' WHERE NOT derived;
UPDATE runs SET call = '{}';
UPDATE tasks SET manifest = '{}' WHERE stage IN (SELECT stage FROM tasks GROUP BY stage HAVING count(*) > 100);
VACUUM INTO ?`

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: example SCRATCH COPY")
	}
	if err := writeExample(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func writeExample(scratch, example string) error {
	db, err := sql.Open("sqlite3", store.URI(scratch, "mode=rw&_journal_mode=DELETE"))
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(strip, example); err != nil {
		return err
	}
	info, err := os.Stat(example)
	if err == nil && info.Size() > maxBytes {
		return fmt.Errorf("the example has %d bytes, and may have %d", info.Size(), maxBytes)
	}
	return err
}
