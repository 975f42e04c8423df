// Package stages only embeds the packages below it, each of which is a kind of task.
package stages

import "embed"

// Source holds this folder, so that the binary can hash the code of its stages.
//
//go:embed *
var Source embed.FS
