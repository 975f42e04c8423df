package slurm

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"whichnorm/internal/cache/store"
)

// folder is what a run's coordinator and workers share:
//
//	inputs/DIGEST        an encoded input
//	results/KEY          a shard's outputs, until the coordinator has stored them
//	arrays/NAME/N.json   the manifest of an array's task N, and its output in N.log
type folder string

func (f folder) inputs() string  { return filepath.Join(string(f), "inputs") }
func (f folder) results() string { return filepath.Join(string(f), "results") }
func (f folder) arrays() string  { return filepath.Join(string(f), "arrays") }

func (f folder) input(digest store.Digest) string {
	return filepath.Join(f.inputs(), strings.ReplaceAll(string(digest), ":", "-"))
}

func (f folder) result(key store.Digest) string { return filepath.Join(f.results(), string(key)) }

// file returns the path of a task's manifest or log.
func (f folder) file(t arrayTask, extension string) string {
	return filepath.Join(f.arrays(), t.array, fmt.Sprint(t.index, extension))
}

// arrayTask names a task by its array's folder, which exists before Slurm has given
// it a number. A coordinator that dies while it submits therefore loses no job.
type arrayTask struct {
	array string
	index int
}

// result is a shard's task.Result, with its outputs encoded.
type result struct {
	Outputs map[string][]byte
	Notes   []string
}

// writeSealed makes a file appear whole, with a checksum after its data. The name is
// no check: the digest of a derived input is not that of its bytes.
func writeSealed(path string, data []byte) error {
	temporary := path + "." + rand.Text()
	file, err := os.OpenFile(temporary, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	defer file.Close()
	seal := sha256.Sum256(data)
	for _, part := range [][]byte{data, seal[:]} {
		if _, err := file.Write(part); err != nil {
			return err
		}
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func readSealed(path string) ([]byte, error) {
	all, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data := all[:max(0, len(all)-sha256.Size)]
	if seal := sha256.Sum256(data); !bytes.Equal(seal[:], all[len(data):]) {
		return nil, fmt.Errorf("%s is damaged", path)
	}
	return data, nil
}
