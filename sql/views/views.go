// Package views embeds the views of a store, among them the ledger of the papers' claims.
// They hold no results, so they need no migration: the store builds them all again
// whenever one of these files changes.
package views

import "embed"

// Files hold nothing but CREATE VIEW statements, whose order does not matter.
//
//go:embed *.sql
var Files embed.FS
