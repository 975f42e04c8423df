// Package unpack opens compressed files and archives in memory, within the
// expansion limit. It writes nothing to disk.
package unpack

import (
	"bytes"
	"compress/bzip2"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/ulikunitz/xz"

	"whichnorm/internal/sys/limits"
)

// Stream returns the content of a gzip, xz, bzip2 or Unix compress (.Z) file,
// which it knows by their first bytes. Other data is returned as it is.
func Stream(data []byte) ([]byte, error) {
	source := bytes.NewReader(data)
	var content io.Reader
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		content, err = gzip.NewReader(source)
	case bytes.HasPrefix(data, []byte("\xfd7zXZ\x00")):
		content, err = xz.NewReader(source)
	case len(data) > 10 && string(data[:3]) == "BZh" && string(data[4:10]) == "1AY&SY":
		content = bzip2.NewReader(source)
	case bytes.HasPrefix(data, []byte(compressMagic)):
		content, err = newCompressReader(source)
	default:
		return data, nil
	}
	if err == nil {
		data, err = io.ReadAll(&boundedReader{content: content, source: source})
	}
	switch err {
	case nil:
		return data, nil
	case limits.ErrExpansion:
		return nil, err
	}
	return nil, fmt.Errorf("the compressed data is cut short or damaged (%w)", err)
}

// A boundedReader holds its output to the limit for the input used so far, so a
// large bomb is refused as early as a small one.
type boundedReader struct {
	content  io.Reader
	source   *bytes.Reader
	produced int
}

func (r *boundedReader) Read(p []byte) (int, error) {
	n, err := r.content.Read(p[:min(len(p), 1<<20)])
	r.produced += n
	if r.produced > limits.Expanded(int(r.source.Size())-r.source.Len()) {
		return 0, limits.ErrExpansion
	}
	return n, err
}
