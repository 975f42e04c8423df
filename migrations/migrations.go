// Package migrations embeds the store's tables, as numbered files of plain SQL.
// The store applies those that a database lacks, in order and in one transaction.
package migrations

import "embed"

// Files holds every VERSION_PART_name.sql. The files of one format version run in
// order, and never change once it is released. `make generate` writes empty-CHECKSUM.db,
// which is the empty store that they and the views give.
//
//go:embed *.sql empty-*.db
var Files embed.FS
