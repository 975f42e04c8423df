// Package userfile reads the files that users name.
package userfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"whichnorm/internal/sys/memory"
	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Title returns what messages call the file.
func Title(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return path
}

// Read returns the bytes of a file, or of standard input.
func Read(path string) (data []byte, err error) {
	if path == Stdin {
		data, err = io.ReadAll(os.Stdin)
	} else {
		data, err = readFile(path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", Title(path), failure.Err)
	}
	return data, err
}

// readFile reads a large file on all cores. It does not map it: a file that changed
// after it was hashed would put a wrong result in the cache.
func readFile(path string) ([]byte, error) {
	const piece, large = 4 << 20, 512 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() < large {
		return os.ReadFile(path)
	}
	if err := memory.CheckFile(path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := packed.Make[byte](int(info.Size()))
	errs := make([]error, len(data)/piece+1)
	parallel.Ranges(context.Background(), len(data), piece, func(from, to int) {
		_, errs[from/piece] = file.ReadAt(data[from:to], int64(from))
	})
	return data, cmp.Or(errs...)
}
