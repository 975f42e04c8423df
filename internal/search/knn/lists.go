package knn

import (
	"errors"
	"slices"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/packed"
)

// MaxDepth is the greatest number of neighbours that a search keeps for a query.
const MaxDepth = 10000

// spareTies is how many rows beyond its depth a list keeps because they tie with
// its last. An edge with more is crowded, and is counted when it is needed.
const spareTies = 36

// Lists holds each query's nearest rows and where they tie, but no distances.
type Lists struct {
	Distance metric.Distance
	Depth    int
	// nearest has Depth rows for each query, by key and then by row, and -1 after
	// the last where there are too few.
	nearest []int32
	// The ties of query q are ties[tieStart[q]:tieStart[q+1]]; most have none.
	// Otherwise these are the number of its copies with lower row numbers, an edge
	// for each k, and the rows that follow nearest. Both are empty if no query has ties.
	tieStart []uint32
	ties     []int32
	// keys, if not nil, takes the keys of nearest as they are recorded. Where a query's were
	// not needed, its first is negative.
	keys []float64
}

// An edge packs how many of a list's rows are nearer than its k-th, and how many
// are nearer or tie with it. The second is 0 where the edge is crowded.
type edge int32

func newEdge(nearer, within int) edge { return edge(nearer<<16 | within) }

func (e edge) nearer() int   { return int(e >> 16) }
func (e edge) within() int   { return int(e & 0xffff) }
func (e edge) crowded() bool { return e.within() == 0 }

func newLists(d metric.Distance, depth, queries int) *Lists {
	return &Lists{Distance: d, Depth: depth, nearest: packed.Make[int32](depth * queries)}
}

// clear leaves every query without neighbours.
func (l *Lists) clear() {
	for i := range l.nearest {
		l.nearest[i] = -1
	}
}

func (l *Lists) Queries() int { return len(l.nearest) / l.Depth }

// head returns up to k of a query's nearest rows, sharing the memory of l.
func (l *Lists) head(query, k int) []int32 {
	rows := l.nearest[query*l.Depth:][:l.Depth][:k]
	for len(rows) > 0 && rows[len(rows)-1] < 0 {
		rows = rows[:len(rows)-1]
	}
	return rows
}

// Nearest appends a query's k nearest rows to dst, nearest first and equally near
// ones by row. There are fewer where fewer rows may be its neighbours.
func (l *Lists) Nearest(dst []int32, query, k int) []int32 { return append(dst, l.head(query, k)...) }

func (l *Lists) tiesOf(query int) []int32 {
	if len(l.tieStart) == 0 {
		return nil
	}
	return l.ties[l.tieStart[query]:l.tieStart[query+1]]
}

// edgeAt returns a query's edge for k neighbours, and the number of votes: k, or
// as many as there are rows to cast them.
func (l *Lists) edgeAt(query, k int) (e edge, votes int) {
	votes = len(l.head(query, k))
	if ties := l.tiesOf(query); len(ties) > 0 && votes > 0 {
		return edge(ties[votes]), votes
	}
	return newEdge(max(votes-1, 0), votes), votes
}

// appendFirst appends the first n rows of a query's list, which may go beyond its depth.
func (l *Lists) appendFirst(dst []int32, query, n int) []int32 {
	dst = append(dst, l.head(query, min(n, l.Depth))...)
	if n > l.Depth {
		dst = append(dst, l.tiesOf(query)[1+l.Depth:1+n]...)
	}
	return dst
}

// Voters appends the rows that vote for a query under shared ties. Where the edge
// is crowded, only those with a whole vote are given. The set does not depend on
// the order of the rows.
func (l *Lists) Voters(dst []int32, query, k int) []int32 {
	e, _ := l.edgeAt(query, k)
	return l.appendFirst(dst, query, max(e.nearer(), e.within()))
}

// appendPublished appends the voters of the published rule: all rows, the query
// included, sorted by distance and row, less the first.
func (l *Lists) appendPublished(dst []int32, query, k int) []int32 {
	ties := l.tiesOf(query)
	if len(ties) == 0 || ties[0] == 0 {
		return l.Nearest(dst, query, k)
	}
	start := len(dst)
	if lowerCopies := int(ties[0]); lowerCopies > k {
		return slices.Delete(l.appendFirst(dst, query, k+1), start, start+1)
	}
	dst = l.Nearest(dst, query, k)
	dst[start] = int32(query)
	return dst
}

// Size returns the bytes that the lists take.
func (l *Lists) Size() int { return 4 * (len(l.nearest) + len(l.tieStart) + len(l.ties)) }

// MarshalBinary gives equal bytes for equal lists.
func (l *Lists) MarshalBinary() ([]byte, error) {
	data := packed.Make[byte](128 + l.Size())[:0]
	data = packed.Append(data, []float64{float64(l.Distance.Family), l.Distance.P, float64(l.Depth)})
	return packed.Append(packed.Append(packed.Append(data, l.nearest), l.tieStart), l.ties), nil
}

func (l *Lists) UnmarshalBinary(data []byte) error {
	r := packed.Reader{Data: data}
	head := packed.Read[float64](&r)
	l.nearest, l.tieStart, l.ties = packed.Read[int32](&r), packed.Read[uint32](&r), packed.Read[int32](&r)
	if r.Err != nil || len(head) != 3 {
		return errors.New("knn: the stored lists are damaged")
	}
	l.Distance, l.Depth = metric.Distance{Family: metric.Family(head[0]), P: head[1]}, int(head[2])
	return nil
}
