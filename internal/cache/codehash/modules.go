package codehash

import (
	"fmt"
	"slices"
	"strings"
)

// moduleImports says which modules, or single packages, import which other modules, as far as a stage reaches
// them. go.mod does not tell that; a test holds this to what the go command finds.
var moduleImports = map[string][]string{
	"github.com/fxamacker/cbor/v2":          {"github.com/x448/float16"},
	"github.com/hashicorp/go-retryablehttp": {"github.com/hashicorp/go-cleanhttp"},
	"github.com/parquet-go/parquet-go": {
		"github.com/andybalholm/brotli", "github.com/google/uuid", "github.com/klauspost/compress", "github.com/parquet-go/bitpack",
		"github.com/parquet-go/jsonlite", "github.com/pierrec/lz4/v4", "github.com/twpayne/go-geom", "golang.org/x/sys", "google.golang.org/protobuf",
	},
	"github.com/xuri/excelize/v2": {
		"github.com/richardlehane/mscfb", "github.com/richardlehane/msoleps", "github.com/tiendc/go-deepcopy", "github.com/xuri/efp",
		"github.com/xuri/nfp", "golang.org/x/crypto", "golang.org/x/net", "golang.org/x/text",
	},
	"gonum.org/v1/gonum/optimize": {"golang.org/x/tools"},
}

// moduleVersions holds the version of each module in a build, by its path.
type moduleVersions map[string][]string

// usedBy describes the other modules that a package runs. The standard library has none.
func (m moduleVersions) usedBy(importPath string) (text string) {
	for module := importPath; strings.Contains(module, "/"); module = module[:strings.LastIndex(module, "/")] {
		if m[module] != nil {
			for _, used := range slices.Concat([]string{module}, moduleImports[module], moduleImports[importPath]) {
				text += fmt.Sprintln(used, m[used])
			}
			break
		}
	}
	return text
}
