package store

import (
	"database/sql/driver"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strconv"
	"sync"

	"github.com/mattn/go-sqlite3"

	"whichnorm/migrations"
	"whichnorm/sql/views"
)

//go:generate go test -run TestTheImage -generate

// viewFiles is a variable so that a test can change the views.
var viewFiles fs.FS = views.Files

func scriptsOf(files fs.FS) []string {
	names, _ := fs.Glob(files, "*.sql") // The pattern is well formed.
	return names
}

// formatOf returns the format version, PRAGMA user_version, that a migration gives.
func formatOf(migration string) int {
	format, err := strconv.Atoi(migration[:4])
	if err != nil {
		panic("store: migration " + migration + " is not named VERSION_PART_name.sql")
	}
	return format
}

func newestFormat() int {
	names := scriptsOf(migrations.Files)
	return formatOf(names[len(names)-1])
}

var schemaChecksum = sync.OnceValue(sumSchema)

func sumSchema() int64 {
	sum := crc32.NewIEEE()
	for _, files := range []fs.FS{migrations.Files, viewFiles} {
		for _, name := range scriptsOf(files) {
			script, _ := fs.ReadFile(files, name) // It is embedded.
			sum.Write(script)
		}
	}
	return int64(sum.Sum32())
}

func imageName() string { return fmt.Sprintf("empty-%08x.db", schemaChecksum()) }

// initialise gives an empty database the schema. Copying an image of it is several times
// as fast as running its scripts, but there is none from an edit until `make generate`.
func initialise(conn *sqlite3.SQLiteConn) error {
	image, err := migrations.Files.ReadFile(imageName())
	if err != nil {
		return upgrade(conn)
	}
	empty, err := dial(":memory:")
	if err != nil {
		return err
	}
	defer empty.Close()
	if err := empty.Deserialize(image, "main"); err != nil {
		return err
	}
	return copyDatabase(conn, empty)
}

// isOutdated reports whether a database is a store of an older format, or of this
// format with the views of another release.
func isOutdated(conn *sqlite3.SQLiteConn) (bool, error) {
	format, err := Scalar[int64](conn, `SELECT iif(application_id = ?, user_version, 0) FROM pragma_application_id, pragma_user_version`, int64(ApplicationID))
	if newest := int64(newestFormat()); err != nil || format != newest {
		return 0 < format && format < newest, err
	}
	current, err := Scalar[int64](conn, `SELECT count(*) FROM built_views WHERE checksum = ?`, schemaChecksum())
	return current == 0, err
}

// upgrade runs the migrations that a database lacks and builds its views anew, in one transaction.
func upgrade(conn *sqlite3.SQLiteConn) error {
	tx, err := conn.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	format, err := Scalar[int64](conn, `PRAGMA user_version`)
	if err != nil {
		return err
	}
	for _, name := range scriptsOf(migrations.Files) {
		if formatOf(name) > int(format) {
			if err := runScript(conn, migrations.Files, name); err != nil {
				return err
			}
		}
	}
	if err := rebuildViews(conn); err != nil {
		return err
	}
	if _, err := conn.Exec(fmt.Sprintf(`PRAGMA application_id = %d; PRAGMA user_version = %d`, ApplicationID, newestFormat()), nil); err != nil {
		return err
	}
	return tx.Commit()
}

// rebuildViews drops only the views that it built before, so a user's own survive.
func rebuildViews(conn *sqlite3.SQLiteConn) error {
	drops, err := Scalar[string](conn, `SELECT group_concat(format('DROP VIEW "%w";', name), '')
		FROM sqlite_schema JOIN built_views USING (name) WHERE type = 'view'`)
	if err != nil {
		return err
	}
	if _, err := conn.Exec(drops+`DELETE FROM built_views`, nil); err != nil {
		return err
	}
	last, err := Scalar[int64](conn, `SELECT max(rowid) FROM sqlite_schema`)
	if err != nil {
		return err
	}
	for _, name := range scriptsOf(viewFiles) {
		if err := runScript(conn, viewFiles, name); err != nil {
			return err
		}
	}
	_, err = conn.Exec(`INSERT INTO built_views SELECT name, ? FROM sqlite_schema WHERE rowid > ?`, []driver.Value{schemaChecksum(), last})
	return err
}

func runScript(conn *sqlite3.SQLiteConn, files fs.FS, name string) error {
	script, err := fs.ReadFile(files, name)
	if err == nil {
		_, err = conn.Exec(string(script), nil)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
