// Package internal only embeds the packages below it.
package internal

import "embed"

// Source holds this folder, so that the binary can hash the code of its stages.
//
//go:embed *
var Source embed.FS
