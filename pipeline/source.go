package pipeline

import "embed"

// Source holds package task, so that the binary can hash the code of its stages.
//
//go:embed task
var Source embed.FS
