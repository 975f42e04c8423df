package fetch

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	tinyText = "1,2,a\n3,4,b\n5,6,b\n"
	zipURL   = "https://data.test/static/tiny+set.zip"
	looseURL = "https://data.test/old/tiny%20set.csv"
)

func TestMain(m *testing.M) {
	firstWait = time.Millisecond
	os.Exit(m.Run())
}

func tinyEntry(t *testing.T) Entry {
	e := Entry{
		Name: "tiny", Sources: [][]string{{zipURL}, {looseURL}},
		Recipe: Recipe{Files: []string{"tiny set.csv"}, Features: "1-2", Labels: "3", Positive: "a"},
		Pin:    Pin{Rows: 3, Columns: 2, Classes: 2, Counts: []int{1}},
	}
	set, err := e.build(map[string][]byte{"tiny set.csv": []byte(tinyText)})
	if err != nil {
		t.Fatal(err)
	}
	e.Pin.Digest = Digest(set)
	return e
}

func zipped(name, text string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	member, _ := w.Create(name)
	member.Write([]byte(text))
	w.Close()
	return archive.String()
}

// mirrors offers the two forms of the tiny set, where "absent" leaves one out, as
// a folder and on a loopback server.
func mirrors(t *testing.T, archive, loose string) []string {
	dir := t.TempDir()
	for name, content := range map[string]string{"data.test/static/tiny+set.zip": archive, "data.test/old/tiny set.csv": loose} {
		if path := filepath.Join(dir, name); content != "absent" {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return []string{dir, serve(t, http.FileServer(http.Dir(dir)).ServeHTTP) + "/"}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func wantTiny(t *testing.T, mirror string) {
	t.Helper()
	set, err := Client{Mirror: mirror}.Get(t.Context(), tinyEntry(t))
	if err != nil || !slices.Equal(set.Features.Data, []float64{1, 2, 3, 4, 5, 6}) || set.Labels[0].Positive != 0 {
		t.Errorf("got %+v, %v", set, err)
	}
}

func wantFailure(t *testing.T, mirror string, causes ...string) error {
	t.Helper()
	set, err := Client{Mirror: mirror}.Get(t.Context(), tinyEntry(t))
	if set != nil || err == nil {
		t.Fatalf("got %+v, %v", set, err)
	}
	for _, part := range append(causes, "data set tiny", zipURL, looseURL, "--mirror", "--skip tiny") {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q:\n%v", part, err)
		}
	}
	return err
}

func TestBadCopiesFallToTheNextSourceThenFail(t *testing.T) {
	good := zipped("folder/tiny set.csv", tinyText)
	const page, changed = "\n<!DOCTYPE html><title>Sign in</title>", "1,2,a\n3,4.5,b\n5,6,b\n"
	for _, tt := range []struct{ name, archive, loose, archiveCause, looseCause string }{
		{"missing", "absent", "absent", "", ""},
		{"empty", "", "", "is empty", "is empty"},
		{"cut within a row", good[:len(good)/2], tinyText[:15], "archive is cut short", "row 3"},
		{"cut after a row", zipped("tiny set.csv", tinyText[:12]), tinyText[:12], "rows is 2", "rows is 2"},
		{"web page", page, page, "HTML page", "HTML page"},
		{"changed cell", zipped("tiny set.csv", changed), changed, "digest", "digest"},
		{"moved label", zipped("other.csv", tinyText), "1,2,b\n3,4,a\n5,6,b\n", "no file named tiny set.csv", "digest"},
		{"word", zipped("tiny set.csv", "1\n2\n"), "1,2,a\n3,x,b\n5,6,b\n", "has 1 columns", `row 2, column 2: "x"`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			for _, mirror := range slices.Concat(mirrors(t, tt.archive, tinyText), mirrors(t, good, tt.loose)) {
				wantTiny(t, mirror)
			}
			for _, mirror := range mirrors(t, tt.archive, tt.loose) {
				wantFailure(t, mirror, tt.archiveCause, tt.looseCause)
			}
		})
	}
}

func TestDownloadRetriesAndFollowsRedirects(t *testing.T) {
	archive := zipped("tiny set.csv", tinyText)
	var requests atomic.Int32
	wantTiny(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch requests.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Content-Length", "1000")
			w.Write([]byte(archive[:10]))
		case 3:
			http.Redirect(w, r, "/moved", http.StatusFound)
		default:
			w.Write([]byte(archive))
		}
	}))
	if n := requests.Load(); n != 4 {
		t.Errorf("the download took %d requests, want 4", n)
	}
}

func TestServerFaultsAreNamed(t *testing.T) {
	for _, tt := range []struct {
		cause    string
		requests int32
		answer   http.HandlerFunc
	}{
		{"404 Not Found", 2, http.NotFound},
		{"502 Bad Gateway", 2 * (1 + retries), func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }},
		{"cut short after 0 bytes", 2 * (1 + retries), func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") }},
		{"past the limit", 2, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9000000000") }},
	} {
		var requests atomic.Int32
		mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			tt.answer(w, r)
		})
		err := wantFailure(t, strings.Replace(mirror, "//", "//user:secret@", 1), tt.cause)
		if requests.Load() != tt.requests || strings.Contains(err.Error(), "secret") {
			t.Errorf("after %d requests, of %d expected: %v", requests.Load(), tt.requests, err)
		}
	}
}

func TestStalledDownloadEnds(t *testing.T) {
	mirror := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Write([]byte("1,2"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := (Client{Mirror: mirror}).Get(ctx, tinyEntry(t)); err != context.DeadlineExceeded {
		t.Errorf("a cancelled download gives %v", err)
	}
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 20 * time.Millisecond
	wantFailure(t, mirror)
}
