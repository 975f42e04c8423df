package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/unpack"
)

// Client gets data sets. Its zero value downloads them from their own hosts.
type Client struct {
	// Mirror is a folder or a URL that holds each file as HOST/URL-PATH. With a
	// mirror, no other host is contacted.
	Mirror string

	// Progress, if set, hears how many bytes of the current download have come.
	Progress func(done, total int64)
}

// Get returns the entry's data set from the first source that matches its pin.
func (c Client) Get(ctx context.Context, e Entry) (*dataset.Dataset, error) {
	if e.Embedded != nil {
		set, err := e.build(map[string][]byte{e.Recipe.Files[0]: e.Embedded})
		if err != nil {
			return nil, fmt.Errorf("the embedded copy of %s: %w; build the program again from a clean checkout", e.Name, err)
		}
		return set, nil
	}
	var failures strings.Builder
	for _, urls := range e.Sources {
		set, err := c.getFrom(ctx, e, urls)
		if err == nil {
			return set, nil
		} else if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		fmt.Fprintf(&failures, "\n  %v", err)
	}
	wayOut := "check the network and try again, give --mirror a folder or URL that holds a good copy as HOST/URL-PATH"
	if c.Mirror != "" {
		wayOut = "put a good copy in the mirror, drop --mirror to download it"
	}
	return nil, fmt.Errorf("no source gave the data set %s:%s\n  %s, or leave the set out with --skip %s", e.Name, &failures, wayOut, e.Name)
}

func (c Client) getFrom(ctx context.Context, e Entry, urls []string) (*dataset.Dataset, error) {
	wanted := slices.Concat(e.Recipe.Files, e.Recipe.LabelFiles)
	files := make(map[string][]byte)
	var places []string
	for _, address := range urls {
		u, err := url.Parse(address)
		if err != nil {
			return nil, err
		}
		place := address
		if c.Mirror != "" {
			place = fmt.Sprintf("%s (at %s)", address, c.shownLocation(u))
		}
		places = append(places, place)
		data, err := c.read(ctx, u)
		if err == nil {
			err = addFiles(files, path.Base(u.Path), data, wanted)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place, err)
		}
	}
	set, err := e.build(files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(places, " and "), err)
	}
	return set, nil
}

// addFiles adds a download to files or, if it is an archive, its wanted members.
func addFiles(files map[string][]byte, name string, data []byte, wanted []string) (err error) {
	members := map[string][]byte{name: data}
	switch {
	case len(data) == 0:
		return errors.New("the file is empty")
	case isWebPage(data):
		return errors.New("it is an HTML page, not data; a proxy or a login may be in the way")
	case strings.HasSuffix(name, ".zip"):
		members, err = unpack.Zip(data, wanted)
	case strings.HasSuffix(name, ".tar.gz"):
		members, err = unpack.Tar(data, wanted)
	}
	maps.Copy(files, members)
	return err
}

func isWebPage(data []byte) bool {
	kind := http.DetectContentType(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
	return strings.HasPrefix(kind, "text/html") || strings.HasPrefix(kind, "text/xml")
}
