package table

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"whichnorm/internal/table/rdata"
	"whichnorm/internal/unpack"
)

// Options settle what a file leaves open. What is unset is detected.
type Options struct {
	Separator byte // Whitespace, or the one byte between cells.
	Decimal   byte // '.' or ','.
	Header    Header
	Sheet     string // A workbook's sheet or an R file's object, by name or by number from 1.

	AsWritten bool // Never turn the table, even if it looks like stylo's.
}

// Header says whether the first row names the columns.
type Header uint8

const (
	UnknownHeader Header = iota
	WithHeader
	WithoutHeader
)

var errNoRows = errors.New("the file has no rows of data")

// Read parses a file, which it knows by its content and may find compressed. The
// table refers to data, which must not change afterwards.
func Read(data []byte, options Options) (*Table, error) {
	t, err := readAnyFormat(data, options)
	if err != nil || options.AsWritten {
		return t, err
	}
	return withTextsAsRows(t), nil
}

func readAnyFormat(data []byte, options Options) (*Table, error) {
	data, err := unpack.Stream(data)
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data, options)
	case bytes.HasPrefix(data, []byte(npyMagic)):
		return readNPY(data)
	case rdata.Is(data):
		return readR(data, options)
	}
	text, err := plainText(data)
	switch {
	case err != nil:
		return nil, err
	case isARFF(text):
		return readARFF(text)
	case options.Separator == 0 && isLIBSVM(text):
		return readLIBSVM(text)
	}
	return readDelimited(text, options)
}

// plainText decodes what a byte order mark announces, and ends lines in LF or CRLF.
func plainText(data []byte) ([]byte, error) {
	text := bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if len(text) > 0 && text[0] >= 0xfe { // Spares UTF-8 a copy.
		var err error
		if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
			return nil, err
		}
	}
	if bytes.IndexByte(text[:min(len(text), 4096)], 0) >= 0 {
		return nil, errors.New("the file is neither text nor a known binary format; save it as CSV in UTF-8")
	}
	if returns := bytes.Count(text, []byte("\r")); returns > 0 && returns != bytes.Count(text, []byte("\r\n")) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, nil
}
