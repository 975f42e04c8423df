package table

import (
	"bytes"
	"cmp"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"whichnorm/internal/ingest/table/rdata"
	"whichnorm/internal/ingest/unpack"
	"whichnorm/internal/sys/limits"
)

// Options settle what a file leaves open. What is unset is detected.
type Options struct {
	Separator byte // Whitespace, or the one byte between cells.
	Decimal   byte // '.' or ','.
	Header    Header
	Sheet     string // A workbook's sheet, an R file's object or an archive's file, by name or by number from 1.
	Encoding  string // A text's encoding, by its name in the WHATWG standard.

	Missing []string // The words for a missing value, in place of the usual ones.

	AsWritten     bool // Never turn the table, even if it looks like stylo's, and look for no dates.
	Scores        bool // A table of results: a number may have its deviation beside it, and the last rows may be ranks and wins.
	KeepNarrow    bool // The caller takes narrow Numbers, which an array of float32 or bytes then gives.
	KeepSparse    bool // The caller takes sparse Numbers, which a large sparse file then gives.
	KeepEmptyRows bool // A row of empty cells stays, unless it comes after the last other row.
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

func readAnyFormat(file []byte, options Options) (*Table, error) {
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		return readZip(file, options)
	}
	data, err := unpack.Stream(file)
	if err != nil {
		return nil, err
	}
	return readUnpacked(data, len(file), options)
}

// readUnpacked holds the table to what a file of the given size may expand to.
func readUnpacked(data []byte, fileSize int, options Options) (*Table, error) {
	switch {
	case bytes.HasPrefix(data, []byte(npyMagic)):
		return readNPY(data, fileSize, options)
	case isParquet(data):
		return readParquet(data, fileSize, options)
	case rdata.Is(data):
		return readR(data, options)
	case len(data) > fileSize && tableBytes(data) > limits.Tabulated(fileSize):
		return nil, limits.ErrTable
	}
	text, err := plainText(data, options.Encoding)
	switch {
	case err != nil:
		return nil, err
	case isMatrixMarket(text):
		return readMatrixMarket(text, fileSize, options)
	case isARFF(text):
		return readARFF(text, fileSize, options)
	case options.Separator == 0 && isLIBSVM(text):
		return readLIBSVM(text, fileSize, options)
	}
	return readDelimited(text, options)
}

// tableBytes is roughly the memory that reading a text takes, whatever its separator.
func tableBytes(text []byte) int {
	size := 128 * max(bytes.Count(text, []byte("\n")), bytes.Count(text, []byte("\r")))
	for _, separator := range []byte(",;|\t ") {
		size += 8 * bytes.Count(text, []byte{separator})
	}
	return size
}

// plainText returns UTF-8 whose lines end in LF or CRLF. Text that is not UTF-8
// already is, unless it says otherwise, in the encoding of Excel's plain CSV.
func plainText(data []byte, encodingName string) ([]byte, error) {
	text := bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if encodingName != "" || !utf8.Valid(text) {
		encoding, err := htmlindex.Get(cmp.Or(encodingName, "windows-1252"))
		if err != nil {
			return nil, err
		}
		if text, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data); err != nil {
			return nil, err
		}
	}
	if bytes.IndexByte(text[:min(len(text), 4096)], 0) >= 0 {
		return nil, errors.New("the file is neither text nor a known binary format; save it as xlsx, or as CSV in UTF-8")
	}
	if returns := bytes.Count(text, []byte("\r")); returns > 0 && returns != bytes.Count(text, []byte("\r\n")) {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, nil
}
