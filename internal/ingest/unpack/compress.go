package unpack

import (
	"bytes"
	"errors"
	"io"
)

const (
	compressMagic = "\x1f\x9d"
	firstWidth    = 9
	widestCode    = 16
	clearCode     = 256
)

// A compressReader decodes the LZW dialect of Unix compress. It differs from
// compress/lzw's in having codes of up to 16 bits, no end code, and padding to a
// group of eight codes whenever the width changes. The format has no checksum or
// length, so a truncated file decodes to truncated content.
type compressReader struct {
	source    *bytes.Reader
	maxWidth  int
	clearable bool

	width      int
	group      [widestCode + 2]byte // Eight codes, and room to load three bytes at the last.
	bit, bits  int                  // The position in group, and its length.
	next, last int                  // The first free code, and the previous code or -1.
	first      byte                 // The first byte of the previous code's phrase.

	prefix  [1 << widestCode]uint16
	suffix  [1 << widestCode]byte
	phrase  [1 << widestCode]byte
	pending []byte
}

func newCompressReader(source *bytes.Reader) (*compressReader, error) {
	var header [3]byte
	if _, err := io.ReadFull(source, header[:]); err != nil {
		return nil, err
	}
	r := &compressReader{source: source, maxWidth: int(header[2] & 0x1f), clearable: header[2]&0x80 != 0}
	if r.maxWidth < firstWidth || r.maxWidth > widestCode {
		return nil, errors.New("the .Z header gives an impossible code width")
	}
	r.reset()
	return r, nil
}

func (r *compressReader) reset() {
	r.width, r.bits, r.next, r.last = firstWidth, 0, clearCode, -1
	if r.clearable {
		r.next++
	}
}

func (r *compressReader) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		if len(r.pending) == 0 {
			err = r.decode()
		}
		copied := copy(p[n:], r.pending)
		n, r.pending = n+copied, r.pending[copied:]
	}
	return n, err
}

func (r *compressReader) readCode() (int, error) {
	if r.next >= 1<<r.width && r.width < r.maxWidth {
		r.width, r.bits = r.width+1, 0
	}
	if r.bit+r.width > r.bits {
		n, _ := r.source.Read(r.group[:r.width])
		if r.bit, r.bits = 0, 8*n; r.bits < r.width {
			return 0, io.EOF
		}
	}
	at := r.group[r.bit/8:]
	code := (int(at[0]) | int(at[1])<<8 | int(at[2])<<16) >> (r.bit % 8) & (1<<r.width - 1)
	r.bit += r.width
	return code, nil
}

// decode puts the next code's phrase in pending.
func (r *compressReader) decode() error {
	code, err := r.readCode()
	switch {
	case err != nil:
		return err
	case code == clearCode && r.clearable:
		r.reset()
		return nil
	case code > r.next || code == r.next && r.last < 0:
		return errors.New("a .Z code is used before it is defined")
	}
	at, link := len(r.phrase)-1, code
	if code == r.next { // The phrase that this very code defines.
		r.phrase[at], link = r.first, r.last
		at--
	}
	for ; link > 0xff; at-- {
		r.phrase[at], link = r.suffix[link], int(r.prefix[link])
	}
	r.first, r.phrase[at] = byte(link), byte(link)
	if r.last >= 0 && r.next < 1<<r.maxWidth {
		r.prefix[r.next], r.suffix[r.next] = uint16(r.last), r.first
		r.next++
	}
	r.last, r.pending = code, r.phrase[at:]
	return nil
}
