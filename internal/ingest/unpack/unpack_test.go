package unpack

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"whichnorm/internal/sys/limits"
)

// The line, and what bzip2 and compress make of it.
const (
	line           = "aaaaaaaaaa,b\n"
	bzippedLine    = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x95\xae\x23\xf2\x00\x00\x03\x51\x00\x01\x10\x00\x04\x30\x00\x20\x00\x30\xcd\x00\xc3\x41\xad\x66\xe2\xee\x48\xa7\x0a\x12\x12\xb5\xc4\x7e\x40"
	compressedLine = "\x1f\x9d\x90\x61\x02\x0a\x1c\xc8\x42\x8c\x02"
)

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write(data)
	w.Close()
	return out.Bytes()
}

func TestStreamKnowsEachFormat(t *testing.T) {
	var xzipped bytes.Buffer
	w, _ := xz.NewWriter(&xzipped)
	w.Write([]byte(line))
	w.Close()
	checked := [][]byte{gzipped([]byte(line)), xzipped.Bytes(), []byte(bzippedLine)}
	for _, data := range append(checked, []byte(compressedLine), []byte(line)) {
		if got, err := Stream(data); string(got) != line || err != nil {
			t.Errorf("Stream(%q) = %q, %v", data, got, err)
		}
	}
	for _, data := range checked {
		if _, err := Stream(data[:len(data)-9]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("a truncated %q gives the error %v", data[:2], err)
		}
	}
}

// testdata/sample.Z is this text through "compress -b 11". Its changes of style
// fill the code table and make compress clear it.
func sampleText() (text []byte) {
	for i, x := 0, 1; i < 9000; i++ {
		x = (x*1103515245 + 12345) % (1 << 31)
		if i < 6000 {
			text = fmt.Appendf(text, "%d,", x>>16%[]int{10, 1000}[i/1500%2])
		} else {
			text = append(text, bytes.Repeat([]byte{byte('a' + x>>16%26)}, 3)...)
		}
	}
	return text
}

func TestCompressWidensAndClears(t *testing.T) {
	data, err := os.ReadFile("testdata/sample.Z")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Stream(data); err != nil || !bytes.Equal(got, sampleText()) {
		t.Errorf("got %d bytes and %v, which is not the sample", len(got), err)
	}
}

func TestBombsAreRefused(t *testing.T) {
	if _, err := Stream(bytes.Repeat(gzipped(make([]byte, 1<<20)), 10_000)); !errors.Is(err, limits.ErrExpansion) {
		t.Errorf("10 GB of gzipped zeros give %v", err)
	}
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	w.CreateRaw(&zip.FileHeader{Name: "a.csv", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	w.Close()
	if _, err := Zip(bomb.Bytes(), []string{"a.csv"}); !errors.Is(err, limits.ErrExpansion) {
		t.Errorf("a zip member of 1 TB gives %v", err)
	}
}

func TestArchivesGiveWantedMembersByBaseName(t *testing.T) {
	var zipped, tarred bytes.Buffer
	zw, tw := zip.NewWriter(&zipped), tar.NewWriter(&tarred)
	for _, name := range []string{"set/a.csv", "../../b.csv", "unwanted.csv"} {
		w, _ := zw.Create(name)
		w.Write([]byte(name))
		tw.WriteHeader(&tar.Header{Name: name, Size: int64(len(name))})
		tw.Write([]byte(name))
	}
	zw.Close()
	tw.Close()
	for _, tt := range []struct {
		open func([]byte, []string) (map[string][]byte, error)
		data []byte
	}{{Zip, zipped.Bytes()}, {Tar, gzipped(tarred.Bytes())}} {
		got, err := tt.open(tt.data, []string{"a.csv", "b.csv", "absent.csv"})
		if err != nil || len(got) != 2 || string(got["a.csv"]) != "set/a.csv" || string(got["b.csv"]) != "../../b.csv" {
			t.Errorf("got %q, %v", got, err)
		}
		if _, err := tt.open(tt.data[:len(tt.data)/2], nil); err == nil {
			t.Error("half an archive gives no error")
		}
	}
}

func FuzzCompress(f *testing.F) {
	f.Add([]byte(compressedLine[2:]))
	f.Add([]byte("\x90\xff\xff\xff"))
	f.Add([]byte("\x09a\x00\x02\x00\x01"))
	f.Fuzz(func(t *testing.T, body []byte) {
		data := append([]byte(compressMagic), body...)
		whole, err := Stream(data)
		if err != nil || len(body) < 2 {
			return
		}
		if part, err := Stream(data[:len(data)-1]); err != nil || !bytes.HasPrefix(whole, part) {
			t.Errorf("less its last byte, the file gives %q and %v, which does not start %q", part, err, whole)
		}
	})
}
