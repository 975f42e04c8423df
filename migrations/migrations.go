// Package migrations embeds the store's schema, as numbered files of plain SQL.
// The store applies those that a database lacks, in order and in one transaction.
package migrations

import "embed"

// Files holds every NNNN_name.sql.
//
//go:embed *.sql
var Files embed.FS
