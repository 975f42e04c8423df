package intake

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

// FileTitle returns what messages call the file.
func FileTitle(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return path
}

// ReadFile returns the bytes of a file, or of standard input.
func ReadFile(path string) (data []byte, err error) {
	if path == Stdin {
		data, err = io.ReadAll(os.Stdin)
	} else {
		data, err = readPieces(path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", FileTitle(path), failure.Err)
	}
	return data, err
}

// readPieces reads a large file on all cores. It does not map it: a file that changed
// after it was hashed would put a wrong result in the cache.
func readPieces(path string) ([]byte, error) {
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
