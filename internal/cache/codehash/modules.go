package codehash

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// moduleImports says which modules import which others, as far as a stage reaches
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
}

// goMod holds the lines of a go.mod by their first word, which for a requirement or a
// replacement is its module.
type goMod map[string][]string

func readGoMod(source fs.FS) (goMod, error) {
	text, err := fs.ReadFile(source, "go.mod")
	if err != nil {
		return nil, err
	}
	lines := make(goMod)
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "//")
		words := strings.Fields(line)
		if len(words) > 0 && (words[0] == "require" || words[0] == "replace") {
			words = words[1:]
		}
		if len(words) >= 2 {
			lines[words[0]] = append(lines[words[0]], words[1:]...)
		}
	}
	return lines, nil
}

// versions describes the other modules that a package runs. The standard library has none.
func (m goMod) versions(importPath string) (text string) {
	for module := importPath; strings.Contains(module, "/"); module = module[:strings.LastIndex(module, "/")] {
		if m[module] != nil {
			for _, used := range slices.Concat([]string{module}, moduleImports[module]) {
				text += fmt.Sprintln(used, m[used])
			}
			break
		}
	}
	return text
}
