// Example makes results.db.example from a scratch database, whose blobs it drops.
// The copy keeps every result, and opens in a folder that cannot be written.
//
// Usage: example SCRATCH COPY
package main

import (
	"database/sql"
	"log"
	"os"

	"whichnorm/internal/store"
)

const maxBytes = 5_000_000

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: example SCRATCH COPY")
	}
	db, err := sql.Open("sqlite3", store.URI(os.Args[1], "mode=rw&_journal_mode=DELETE"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	// Without their outputs, the tasks are cache misses whenever a run needs one.
	if _, err := db.Exec(`DELETE FROM blobs; VACUUM INTO ?`, os.Args[2]); err != nil {
		log.Fatal(err)
	}
	info, err := os.Stat(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	if info.Size() > maxBytes {
		log.Fatalf("the example has %d bytes, and may have %d", info.Size(), maxBytes)
	}
}
