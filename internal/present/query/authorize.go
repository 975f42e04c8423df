package query

import (
	"strings"

	"github.com/mattn/go-sqlite3"
)

// sqliteRecursive is SQLITE_RECURSIVE, which the driver does not export.
const sqliteRecursive = 33

// authorize lets through what only reads. A read-only connection is not enough:
// ATTACH and VACUUM INTO would still create files.
func (db *DB) authorize(action int, name, argument, _ string) int {
	switch action {
	case sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqliteRecursive:
		return sqlite3.SQLITE_OK
	case sqlite3.SQLITE_PRAGMA:
		if pragmaOnlyReads(name, argument) {
			return sqlite3.SQLITE_OK
		}
	}
	db.refused = true
	return sqlite3.SQLITE_DENY
}

func pragmaOnlyReads(name, argument string) bool {
	switch strings.ToLower(name) {
	case "table_list", "table_info", "table_xinfo", "index_list", "index_info", "index_xinfo", "function_list",
		"foreign_key_list", "foreign_key_check", "integrity_check", "quick_check", "page_count", "freelist_count":
		return true
	case "journal_mode", "page_size", "user_version", "application_id":
		return argument == ""
	}
	return false
}
