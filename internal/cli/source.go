package cli

import (
	"runtime/debug"

	"whichnorm/fetch"
	"whichnorm/internal"
	"whichnorm/internal/cache/codehash"
	"whichnorm/pipeline"
	"whichnorm/stages"
)

// newHasher hashes the embedded source of every folder that a stage may import from.
func newHasher() *codehash.Hasher {
	build, _ := debug.ReadBuildInfo() // Every build of a module has one.
	source := codehash.Folders{"fetch": fetch.Source, "internal": internal.Source, "pipeline": pipeline.Source, "stages": stages.Source}
	return codehash.OfBuild("whichnorm", source, build)
}
