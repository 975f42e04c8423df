package fetch

import "embed"

// Source holds this package, so that the binary can hash the code of its stages.
//
//go:embed *.go
var Source embed.FS
