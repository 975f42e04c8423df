package knn

import (
	"context"
	"sync"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/packed"
)

// A recorder writes ranked rows into Lists. Each goroutine has its own, and
// keeps the ties aside until all are known.
type recorder struct {
	lists *Lists
	ties  *metric.Measure
	// apart is a ratio of keys that is surely no tie, whether or not they are folded.
	apart metric.Key
	// pending holds, for each query with ties, its number, their length and the ties.
	// It is set aside in full when it fills up, since growing it would copy it again and again.
	pending []int32
	full    [][]int32
	latest  int // Where the latest query's part of pending starts.
}

func newRecorder(l *Lists, m *metric.Measure) recorder {
	return recorder{lists: l, ties: m, apart: metric.Key(1 + 3*metric.TieTolerance*m.Degree)}
}

// recordUntied stores a query's list from a shortlist that is in its final order.
func (r *recorder) recordUntied(query int32, entries []tile.Entry) {
	nearest := r.lists.nearest[int(query)*r.lists.Depth:][:r.lists.Depth]
	for i, entry := range entries[:len(nearest)] {
		nearest[i] = entry.Row()
	}
	if r.lists.keys != nil {
		r.lists.keys[int(query)*r.lists.Depth] = -1
	}
}

// record stores a query's list. ranked has every row up to the end of the last
// edge, or enough to show that it is crowded. mayVote says that the published
// rule can make the query its own neighbour.
func (r *recorder) record(query int32, ranked []neighbor, mayVote bool) {
	depth := r.lists.Depth
	r.latest = len(r.pending)
	ranked = ranked[:min(len(ranked), depth+spareTies+1)]
	nearest := r.lists.nearest[int(query)*depth:][:depth]
	tied := false
	for i := range nearest {
		if i >= len(ranked) {
			nearest[i] = -1
			continue
		}
		if nearest[i] = ranked[i].row; r.lists.keys != nil {
			r.lists.keys[int(query)*depth+i] = float64(ranked[i].key)
		}
		if i+1 < len(ranked) && ranked[i+1].key <= ranked[i].key*r.apart {
			tied = true
		}
	}
	lowerCopies := 0
	for mayVote && lowerCopies < min(len(ranked), depth+1) && ranked[lowerCopies].key == 0 && ranked[lowerCopies].row < query {
		lowerCopies++
	}
	if tied || lowerCopies > 0 {
		r.recordTies(query, ranked, lowerCopies)
	}
}

// repeat gives a query the list of the one recorded last.
func (r *recorder) repeat(query, latest int32) {
	copy(r.lists.nearest[int(query)*r.lists.Depth:], r.lists.nearest[int(latest)*r.lists.Depth:][:r.lists.Depth])
	if keys := r.lists.keys; keys != nil {
		copy(keys[int(query)*r.lists.Depth:], keys[int(latest)*r.lists.Depth:][:r.lists.Depth])
	}
	if ties := r.pending[r.latest:]; len(ties) > 0 {
		r.makeRoom()
		r.pending = append(append(r.pending, query), ties[1:]...)
	}
}

// makeRoom starts the ties of a query.
func (r *recorder) makeRoom() {
	if most := r.lists.Depth + spareTies + 3; cap(r.pending)-len(r.pending) < most {
		r.full = append(r.full, r.pending)
		r.pending = make([]int32, 0, most+min(2*cap(r.pending), 1<<18))
	}
	r.latest = len(r.pending)
}

func (r *recorder) recordTies(query int32, ranked []neighbor, lowerCopies int) {
	r.makeRoom()
	start, depth := r.latest, r.lists.Depth
	r.pending = append(r.pending, query, 0, int32(lowerCopies))
	nearer, within, kept, tied := 0, 0, max(depth, lowerCopies), lowerCopies > 0
	for k := range depth {
		if k < len(ranked) {
			least, greatest := r.ties.TieRange(ranked[k].key)
			for ranked[nearer].key < least {
				nearer++
			}
			for within < len(ranked) && ranked[within].key <= greatest {
				within++
			}
			tied = tied || within-nearer > 1
		}
		if within > depth+spareTies {
			r.pending = append(r.pending, int32(newEdge(nearer, 0)))
		} else {
			r.pending, kept = append(r.pending, int32(newEdge(nearer, within))), max(kept, within)
		}
	}
	for i := depth; i < kept; i++ {
		r.pending = append(r.pending, ranked[i].row)
	}
	r.pending[start+1] = int32(len(r.pending) - start - 2)
	if !tied {
		r.pending = r.pending[:start]
	}
}

// An answer is Lists being filled by several selectors.
type answer struct {
	lists     *Lists
	mutex     sync.Mutex
	selectors []*selector
}

func (a *answer) newSelector(s *estimator) *selector {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.selectors = append(a.selectors, newSelector(s, a.lists))
	return a.selectors[len(a.selectors)-1]
}

// finish scans again for the unproven queries, and completes the lists.
func (a *answer) finish(ctx context.Context, s *estimator) error {
	var unproven []rangeQuery
	for _, selector := range a.selectors {
		unproven = append(unproven, selector.unproven...)
	}
	if err := s.scanRanges(ctx, unproven, func() rangeVisitor { return &rescanner{selector: a.newSelector(s)} }); err != nil {
		return err
	}
	recorders := make([]*recorder, len(a.selectors))
	for i, selector := range a.selectors {
		recorders[i] = &selector.recorder
	}
	a.lists.gatherTies(recorders)
	a.selectors = nil
	return nil
}

// gatherTies takes the ties that recorders have kept aside, and puts them in query order.
func (l *Lists) gatherTies(recorders []*recorder) {
	eachTied(recorders, func(query int32, ties []int32) {
		if l.tieStart == nil {
			l.tieStart = make([]uint32, l.Queries()+1)
		}
		l.tieStart[query+1] = uint32(len(ties))
	})
	total := uint32(0)
	for i, size := range l.tieStart {
		total += size
		l.tieStart[i] = total
	}
	l.ties = packed.Make[int32](int(total))
	eachTied(recorders, func(query int32, ties []int32) { copy(l.tiesOf(int(query)), ties) })
}

func eachTied(recorders []*recorder, visit func(query int32, ties []int32)) {
	for _, s := range recorders {
		for _, rest := range append(s.full, s.pending) {
			for ; len(rest) > 0; rest = rest[2+rest[1]:] {
				visit(rest[0], rest[2:2+rest[1]])
			}
		}
	}
}
