// Package whichnorm embeds the source that stages are built from, so that the
// binary can hash their code wherever it runs. Only the command imports it.
package whichnorm

import "embed"

// Source holds go.mod and every folder that a stage may import from.
//
//go:embed go.mod fetch internal pipeline/task stages
var Source embed.FS
