// Package catalog lists the public data sets that studies can name. No stage
// imports it: an entry is a task's parameter, so editing one reruns only that one.
package catalog

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"whichnorm/fetch"
	"whichnorm/internal/sys/lists"
)

// EmbeddedPrefix marks a set that is part of the program, as in "embedded:wine".
// Its entry's name is the rest.
const EmbeddedPrefix = "embedded:"

//go:embed catalog.toml embedded.toml embedded/*.csv.gz
var files embed.FS

var (
	downloads = sync.OnceValue(func() []fetch.Entry { return parse("catalog.toml") })
	embedded  = sync.OnceValue(func() []fetch.Entry {
		entries := parse("embedded.toml")
		for i, e := range entries {
			entries[i].Embedded = read("embedded/" + e.Recipe.Files[0])
		}
		return entries
	})
)

// Downloads returns the sets that come from the network or a mirror.
func Downloads() []fetch.Entry { return slices.Clone(downloads()) }

// Embedded returns the sets that need no download.
func Embedded() []fetch.Entry { return slices.Clone(embedded()) }

// Find returns the entry of a name such as "sonar" or "embedded:sonar".
func Find(name string) (fetch.Entry, error) {
	entries := downloads
	bare, isEmbedded := strings.CutPrefix(name, EmbeddedPrefix)
	if isEmbedded {
		entries = embedded
	}
	for _, e := range entries() {
		if strings.EqualFold(e.Name, bare) {
			return e, nil
		}
	}
	return fetch.Entry{}, fmt.Errorf("the catalog has no data set %q; it has %s", name, strings.Join(Names(), ", "))
}

// Names returns every name that Find knows.
func Names() []string {
	return slices.Concat(
		lists.Map(downloads(), func(e fetch.Entry) string { return e.Name }),
		lists.Map(embedded(), func(e fetch.Entry) string { return EmbeddedPrefix + e.Name }),
	)
}

func parse(name string) []fetch.Entry {
	var file struct {
		Sets []fetch.Entry `toml:"set"`
	}
	if err := toml.NewDecoder(bytes.NewReader(read(name))).DisallowUnknownFields().Decode(&file); err != nil {
		panic(fmt.Sprintf("catalog: %s: %v", name, err))
	}
	return file.Sets
}

func read(name string) []byte {
	data, err := files.ReadFile(name)
	if err != nil {
		panic("catalog: " + err.Error())
	}
	return data
}
