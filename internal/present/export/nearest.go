package export

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/klauspost/compress/zip"

	"whichnorm/internal/present/render"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/packed"
)

// Neighbors has a line for each of the k neighbours of the first queries, with rows and
// ranks counted from 1.
func Neighbors(ctx context.Context, lists *knn.Lists, p knn.Problem, k, queries int) (Table, error) {
	distances, err := lists.Distances(ctx, p, k)
	if err != nil {
		return Table{}, err
	}
	return Table{[]string{"row", "rank", "neighbor", "distance"}, func(yield func([]render.Cell) bool) {
		var rows []int32
		line, measure := make([]render.Cell, 4), metric.NewMeasure(lists.Distance, cpu.Best)
		for query := range queries {
			rows = lists.Nearest(rows[:0], query, k)
			for rank, row := range rows {
				distance := distances.At(query, rank)
				line[0], line[1], line[2], line[3] = render.Int(query+1), render.Int(rank+1), render.Int(row+1), render.Real(distance)
				if math.IsInf(distance, 1) {
					line[3] = render.Text(beyondRange(measure, p, query, row))
				}
				if !yield(line) {
					return
				}
			}
		}
	}}, nil
}

// beyondRange spells an l_p distance that no float64 holds, as at p = 0.01 on more
// than about 1,200 columns. Its logarithm gives some ten digits.
func beyondRange(measure *metric.Measure, p knn.Problem, query int, row int32) string {
	queries := p.Queries
	if queries == nil {
		queries = p.Rows
	}
	var key [1]metric.Key
	measure.KeysFrom(key[:], queries, query, p.Rows, []int32{row})
	exponent, fraction := math.Modf(key[0].Log2() / measure.Degree * math.Log10(2))
	return fmt.Sprintf("%.9fe+%.0f", math.Pow(10, fraction), exponent)
}

// Short returns the number of queries that have fewer than k neighbours.
func Short(lists *knn.Lists, k int) (queries int) {
	var rows []int32
	for query := range lists.Queries() {
		if rows = lists.Nearest(rows[:0], query, k); len(rows) < k {
			queries++
		}
	}
	return queries
}

// WriteNPY writes each query's k nearest rows as a NumPy array of 32-bit indices from
// 0. Where a query has fewer, -1 follows them.
func WriteNPY(w io.Writer, lists *knn.Lists, k int) error {
	if _, err := w.Write(npyHeader("<i4", lists.Queries(), k)); err != nil {
		return err
	}
	batch := make([]int32, 0, max(k, 1<<17)) // Small enough to stay in the processor's cache.
	for query := range lists.Queries() {
		end := len(batch) + k
		for batch = lists.Nearest(batch, query, k); len(batch) < end; {
			batch = append(batch, -1)
		}
		if end+k > cap(batch) || query == lists.Queries()-1 {
			if _, err := w.Write(packed.Bytes(batch)); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return nil
}

// WriteNPZ writes an archive of two NumPy arrays: indices, as WriteNPY does, and distances,
// which is infinite where an index is -1.
func WriteNPZ(ctx context.Context, w io.Writer, lists *knn.Lists, p knn.Problem, k int) error {
	distances, err := lists.Distances(ctx, p, k)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	var rows []int32
	for query := range lists.Queries() {
		rows = lists.Nearest(rows[:0], query, k)
		for rank := len(rows); rank < k; rank++ {
			distances.Row(query)[rank] = math.Inf(1)
		}
	}
	archive := zip.NewWriter(w)
	array, err := archive.CreateHeader(&zip.FileHeader{Name: "indices.npy"})
	if err == nil {
		err = WriteNPY(array, lists, k)
	}
	if err == nil {
		array, err = archive.CreateHeader(&zip.FileHeader{Name: "distances.npy"})
	}
	if err == nil {
		_, err = array.Write(npyHeader("<f8", lists.Queries(), k))
	}
	if err == nil {
		_, err = array.Write(packed.Bytes(distances.Data))
	}
	return cmp.Or(err, archive.Close())
}

// npyHeader follows version 1.0 of the format, which pads the header to 64 bytes.
func npyHeader(dtype string, rows, columns int) []byte {
	const magic = "\x93NUMPY\x01\x00"
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%d, %d), }", dtype, rows, columns)
	text += strings.Repeat(" ", 63-(len(magic)+2+len(text))%64) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}
