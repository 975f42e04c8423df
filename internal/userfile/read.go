// Package userfile reads the files that users name, and writes those they ask for.
package userfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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
		data, err = os.ReadFile(path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", Title(path), failure.Err)
	}
	return data, err
}
