package unpack

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/klauspost/compress/zip"

	"whichnorm/internal/sys/limits"
)

// OpenZip lists a zip archive, and refuses one whose members together pass the
// expansion limit. Reading a member fails past its declared size.
func OpenZip(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged(err)
	}
	room := uint64(limits.Expanded(len(data)))
	for _, file := range archive.File {
		if file.UncompressedSize64 > room || file.UncompressedSize64 > uint64(limits.Expanded(int(min(file.CompressedSize64, uint64(len(data)))))) {
			return nil, limits.ErrExpansion
		}
		room -= file.UncompressedSize64
	}
	return archive, nil
}

// Zip returns the members of a zip archive that have one of the given base
// names, by that name.
func Zip(data []byte, names []string) (map[string][]byte, error) {
	archive, err := OpenZip(data)
	if err != nil {
		return nil, err
	}
	members := make(map[string][]byte)
	for _, file := range archive.File {
		if name := path.Base(file.Name); slices.Contains(names, name) {
			if members[name], err = readZipped(file); err != nil {
				return nil, damaged(err)
			}
		}
	}
	return members, nil
}

func readZipped(file *zip.File) ([]byte, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	content := bytes.NewBuffer(make([]byte, 0, file.UncompressedSize64+bytes.MinRead))
	_, err = content.ReadFrom(r)
	return content.Bytes(), err
}

// Tar is Zip for a tar archive, compressed or not.
func Tar(data []byte, names []string) (map[string][]byte, error) {
	data, err := Stream(data)
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(bytes.NewReader(data))
	members := make(map[string][]byte)
	for room := int64(len(data)); ; {
		header, err := archive.Next()
		if err == io.EOF {
			return members, nil
		} else if err != nil {
			return nil, damaged(err)
		}
		if name := path.Base(header.Name); slices.Contains(names, name) {
			if room -= header.Size; room < 0 { // A sparse member can claim any size.
				return nil, damaged(io.ErrUnexpectedEOF)
			}
			if members[name], err = io.ReadAll(archive); err != nil {
				return nil, damaged(err)
			}
		}
	}
}

func damaged(err error) error {
	return fmt.Errorf("the archive is cut short or damaged (%w)", err)
}
