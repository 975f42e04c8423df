package fetch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/packed"
)

// Digest is the SHA-256 of a set's shape and cells, its row and column names, and
// each task's classes. It is the same on every machine.
func Digest(set *dataset.Dataset) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %d\n", set.Features.Rows, set.Features.Cols)
	hash.Write(packed.Bytes(set.Features.Data))
	writeTexts := func(texts []string) {
		fmt.Fprintf(hash, "%d\n", len(texts))
		for _, text := range texts {
			fmt.Fprintf(hash, "%d %s\n", len(text), text)
		}
	}
	writeTexts(set.Names.Columns)
	writeTexts(set.Names.Rows)
	for _, label := range set.Labels {
		writeTexts(label.Classes)
		hash.Write(packed.Bytes(label.ClassOf))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func mismatch[T any](what string, got, want T) error {
	return fmt.Errorf("the data is cut short or changed: %s is %v, where the catalog has %v", what, got, want)
}

func (p Pin) checkFiles(files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(p.FileSHA256)) {
		if got := fmt.Sprintf("%x", sha256.Sum256(files[name])); got != p.FileSHA256[name] {
			return mismatch("the SHA-256 of "+name, got, p.FileSHA256[name])
		}
	}
	return nil
}

// Admits reports whether a set matches all of the pin that needs none of its files.
func (p Pin) Admits(set *dataset.Dataset) bool { return p.check(set, p.Sums) == nil }

// check tries the plainest facts first, since they make the clearest message.
func (p Pin) check(set *dataset.Dataset, sums []float64) error {
	m := set.Features
	if m.Rows != p.Rows {
		return mismatch("the number of rows", m.Rows, p.Rows)
	}
	if m.Cols != p.Columns {
		return mismatch("the number of columns", m.Cols, p.Columns)
	}
	if err := p.checkLabels(set.Labels); err != nil {
		return err
	}
	missing, constantRows := lists.Count(m.Data, math.IsNaN), 0
	for i := range m.Rows {
		if row := m.Row(i); slices.Equal(row[1:], row[:m.Cols-1]) {
			constantRows++
		}
	}
	switch first := m.Data[:len(p.FirstCells)]; {
	case missing != p.Missing:
		return mismatch("the number of missing cells", missing, p.Missing)
	case p.Sums != nil && !slices.Equal(sums, p.Sums):
		return mismatch("the sum of each file's cells", sums, p.Sums)
	case !slices.Equal(first, p.FirstCells):
		return mismatch("the start of row 1", first, p.FirstCells)
	case p.ConstantRows > 0 && constantRows != p.ConstantRows:
		return mismatch("the number of rows with one value throughout", constantRows, p.ConstantRows)
	case p.Digest == "":
		return nil
	}
	if digest := Digest(set); digest != p.Digest {
		return mismatch("the table's digest", digest, p.Digest)
	}
	return nil
}

func (p Pin) checkLabels(labels dataset.Labels) error {
	counts := make([]int, len(labels))
	for task, label := range labels {
		if len(label.Classes) != p.Classes {
			return mismatch("the number of classes", len(label.Classes), p.Classes)
		}
		if label.Positive >= 0 {
			counts[task] = label.Counts()[label.Positive]
		}
	}
	if p.Counts != nil && !slices.Equal(counts, p.Counts) {
		return mismatch("the size of the positive class", counts, p.Counts)
	}
	return nil
}
