package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"whichnorm/internal/sys/limits"
)

// checkParquetPages compares what the pages' headers claim with the file, since
// the library allocates whatever they ask for. It returns each leaf's number of values.
func checkParquetPages(data []byte, metadata *format.FileMetaData, leaves []*parquet.Column) ([]int, error) {
	room, rows, totals := int64(limits.Expanded(len(data))), int64(0), make([]int, len(leaves))
	for _, group := range metadata.RowGroups {
		rows += group.NumRows
		for j, chunk := range group.Columns {
			values, size, err := parquetChunkSize(data, &chunk.MetaData, room)
			if err != nil {
				return nil, err
			}
			if room -= size; values < group.NumRows || values > group.NumRows && leaves[j].MaxRepetitionLevel() == 0 {
				return nil, damagedParquet(fmt.Errorf("it claims %d rows where its pages hold %d", group.NumRows, values))
			}
			totals[j] += int(values)
		}
	}
	if rows != metadata.NumRows {
		return nil, damagedParquet(fmt.Errorf("it claims %d rows where its groups hold %d", metadata.NumRows, rows))
	}
	return totals, nil
}

func parquetChunkSize(data []byte, chunk *format.ColumnMetaData, room int64) (values, size int64, err error) {
	if chunk.NumValues == 0 {
		return 0, 0, nil
	}
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	errOutside := damagedParquet(errors.New("a page lies outside the file"))
	if start < 0 || start > int64(len(data)) || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > int64(len(data))-start {
		return 0, 0, errOutside
	}
	for pages := data[start:][:chunk.TotalCompressedSize]; len(pages) > 0; {
		var header format.PageHeader
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(pages)
		if err := thrift.NewDecoder(reader).Decode(&header); err != nil {
			return 0, 0, damagedParquet(err)
		}
		v1, v2, entries := header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues
		end := reader.BytesRead() + int(header.CompressedPageSize)
		if min(v1, v2, entries, header.CompressedPageSize, header.UncompressedPageSize) < 0 || end > len(pages) {
			return 0, 0, errOutside
		}
		if size += max(int64(header.UncompressedPageSize), 4*int64(entries)); size > room {
			return 0, 0, limits.ErrExpansion
		}
		values, pages = values+int64(v1)+int64(v2), pages[end:]
	}
	return values, size, nil
}

// A boundedCodec decodes no more than the page's header announced. The library's
// own codecs grow their output as far as the data goes.
type boundedCodec struct {
	compress.Codec
	decode func(page, compressed []byte) ([]byte, error)
}

func (c boundedCodec) Decode(page, compressed []byte) ([]byte, error) {
	return c.decode(page, compressed)
}

func boundedCodecs() []compress.Codec {
	fill := func(page []byte, r io.Reader) ([]byte, error) {
		decoded := bytes.NewBuffer(page[:0])
		_, err := decoded.ReadFrom(io.LimitReader(r, int64(len(page))+1))
		return decoded.Bytes(), err
	}
	zstdDecoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // The option is valid.
	return []compress.Codec{
		boundedCodec{&parquet.Snappy, func(page, compressed []byte) ([]byte, error) {
			if n, err := snappy.DecodedLen(compressed); err != nil || n > len(page) {
				return nil, snappy.ErrCorrupt
			}
			return snappy.Decode(page, compressed)
		}},
		boundedCodec{&parquet.Gzip, func(page, compressed []byte) ([]byte, error) {
			r, err := gzip.NewReader(bytes.NewReader(compressed))
			if err != nil {
				return nil, err
			}
			return fill(page, r)
		}},
		boundedCodec{&parquet.Brotli, func(page, compressed []byte) ([]byte, error) {
			return fill(page, brotli.NewReader(bytes.NewReader(compressed)))
		}},
		boundedCodec{&parquet.Zstd, func(page, compressed []byte) ([]byte, error) {
			return zstdDecoder.DecodeAll(compressed, page[:0])
		}},
		boundedCodec{&parquet.Lz4Raw, func(page, compressed []byte) ([]byte, error) {
			n, err := lz4.UncompressBlock(compressed, page)
			return page[:n], err
		}},
	}
}
