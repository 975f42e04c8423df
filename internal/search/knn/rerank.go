package knn

import (
	"cmp"
	"math"
	"slices"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
)

// neighbor is a known row with its key from some query.
type neighbor struct {
	key metric.Key
	row int32
}

func (a neighbor) before(b neighbor) bool { return a.key < b.key || a.key == b.key && a.row < b.row }

func sortNeighbors(list []neighbor) {
	slices.SortFunc(list, func(a, b neighbor) int {
		if a.key != b.key { // Keys are never negative or NaN, so they order as their bits do.
			return cmp.Compare(math.Float64bits(float64(a.key)), math.Float64bits(float64(b.key)))
		}
		return int(a.row - b.row)
	})
}

// sortNearlySorted is an insertion sort, for lists that estimates have ordered.
func sortNearlySorted(list []neighbor) {
	for i := 1; i < len(list); i++ {
		for j := i; j > 0 && list[j].before(list[j-1]); j-- {
			list[j], list[j-1] = list[j-1], list[j]
		}
	}
}

var noBound = metric.Key(math.Inf(1))

// A reranker computes exact keys for the candidates that the float32 pass kept.
type reranker struct {
	*estimator
	measure *metric.Measure
	rows    []int32
	keys    []metric.Key
}

func (s *estimator) newReranker() reranker {
	return reranker{estimator: s, measure: metric.NewMeasure(s.distance, s.path)}
}

func (x *index) queryIn(slot int) []float64 { return x.queries.data.Row(int(x.queries.rows[slot])) }

// appendMeasured appends the entries' rows with their keys from the query in a slot.
func (r *reranker) appendMeasured(list []neighbor, slot int, entries []tile.Entry) []neighbor {
	if r.exact {
		for _, entry := range entries {
			list = append(list, neighbor{r.exactKey(entry.Value()), entry.Row()})
		}
		return list
	}
	if len(entries) > len(r.rows) {
		r.rows, r.keys = make([]int32, 2*len(entries)), make([]metric.Key, 2*len(entries))
	}
	rows, keys := r.rows[:len(entries)], r.keys[:len(entries)]
	for i, entry := range entries {
		rows[i] = entry.Row()
	}
	r.measure.Keys(keys, r.queryIn(slot), r.known.data, rows)
	for i, key := range keys {
		list = append(list, neighbor{key, rows[i]})
	}
	return list
}

// keyOf returns the key between the query in a slot and a known row.
func (r *reranker) keyOf(slot int, row int32) metric.Key {
	var key [1]metric.Key
	r.measure.Keys(key[:], r.queryIn(slot), r.known.data, []int32{row})
	return key[0]
}

// A selector turns shortlists into answers.
type selector struct {
	reranker
	recorder
	candidates, expanded, own []neighbor
	measured                  int // How many entries the latest ranking took.
	// unproven holds the queries whose shortlists may lack a row.
	unproven []rangeQuery
}

func newSelector(s *estimator, l *Lists) *selector {
	r := s.newReranker()
	return &selector{reranker: r, recorder: newRecorder(l, r.measure)}
}

// selectBlock answers the queries of a block from one distance's shortlists.
func (s *selector) selectBlock(b blockLists, distance, block int) {
	lists := &b.lists[distance]
	// In a tree's order the next blocks hold the next queries, and most of their neighbours.
	tile.Prefetch(s.path, s.lists.nearest, s.lists.Depth, blockOf(s.queries.rows, min(block+1, s.queries.blocks-1)))
	tile.Prefetch(s.path, s.queries.data.Data, s.columns(), blockOf(s.queries.rows, min(block+3, s.queries.blocks-1)))
	for slot := block * tile.Side; slot < (block+1)*tile.Side && s.queries.rows[slot] >= 0; slot++ {
		i := slot - b.From*tile.Side
		if entries := lists.List(i); s.decides(slot, entries, lists.Limits[i], s.lists.Depth) {
			s.recordUntied(s.queries.rows[slot], entries)
		} else if ranked, bound, proven := s.rank(slot, entries, lists.Limits[i]); proven {
			s.answer(slot, ranked)
		} else {
			s.unproven = append(s.unproven, rangeQuery{slot, bound})
		}
	}
}

// leastBatch is how many entries are worth measuring before the bound is worked out again.
const leastBatch = 12

// rank orders the rows of a shortlist that could matter. No row with a key above
// bound does. proven says that no such row is missing.
func (s *selector) rank(slot int, entries []tile.Entry, limit tile.Value) (ranked []neighbor, bound metric.Key, proven bool) {
	for len(entries) > 0 && entries[len(entries)-1] == tile.Vacant {
		entries = entries[:len(entries)-1]
	}
	s.candidates, s.measured = s.candidates[:0], 0
	var maxEstimate tile.Value
	// Each batch may lower the bound, and so spare some of the next.
	for end := min(len(entries), s.lists.Depth); ; {
		s.candidates, s.measured = s.appendMeasured(s.candidates, slot, entries[s.measured:end]), end
		sortNearlySorted(s.candidates)
		ranked, bound = s.expand(slot, s.candidates)
		maxEstimate = s.maxEstimate(bound, slot)
		for end < min(len(entries), s.measured+max(s.lists.Depth, leastBatch)) && entries[end].Value() <= maxEstimate {
			end++
		}
		if end == s.measured {
			break
		}
		s.candidates = slices.DeleteFunc(s.candidates, func(n neighbor) bool { return n.key > bound })
	}
	// Exact values put a shortlist in its final order, so a long enough one is
	// complete even where the ties go on beyond it, unless it shuts them out.
	return ranked, bound, maxEstimate < limit || s.exact && !s.byLargestGap() && s.measured > s.lists.Depth+spareTies
}

// expand returns the rows that sorted candidates stand for, as far as an answer
// needs them, and the greatest key that ties with the last place. Where the query
// has copies that may vote for it, these are included, and it is among them.
func (s *selector) expand(slot int, candidates []neighbor) (ranked []neighbor, bound metric.Key) {
	place := s.lists.Depth
	if ranked = candidates; s.numberOf != nil {
		query := s.queries.rows[slot]
		if !s.grouped && s.ownCopies(query) != nil {
			place++
			s.own = append(append(s.own[:0], neighbor{s.keyOf(slot, query), query}), candidates...)
			sortNearlySorted(s.own)
			candidates = s.own
		}
		ranked, bound = s.expanded[:0], noBound
		for _, candidate := range candidates {
			if candidate.key > bound {
				break
			}
			copies := s.copies(candidate.row)
			for _, row := range copies[:min(len(copies), place+spareTies+1)] {
				ranked = append(ranked, neighbor{candidate.key, row})
			}
			if bound == noBound && len(ranked) >= place {
				_, bound = s.measure.TieRange(candidate.key)
			}
		}
		sortNearlySorted(ranked)
		s.expanded = ranked
		return ranked, bound
	}
	if len(ranked) < place {
		return ranked, noBound
	}
	_, bound = s.measure.TieRange(ranked[place-1].key)
	return ranked, bound
}

// answer records the list of the query in a slot, and those of its copies.
func (s *selector) answer(slot int, ranked []neighbor) {
	query, mayVote := s.queries.rows[slot], s.leavesOneOut() && !s.grouped
	copies := s.ownCopies(query)
	if copies == nil {
		s.record(query, ranked, mayVote)
	}
	ranked = ranked[:min(len(ranked), s.lists.Depth+spareTies+2)]
	last := int32(-1)
	for _, n := range ranked {
		last = max(last, n.row)
	}
	for i, own := range copies {
		if i > 0 && copies[i-1] > last {
			// Neither copy is in the list or precedes a row of it, so their lists are equal.
			s.repeat(own, copies[i-1])
			continue
		}
		s.own = slices.DeleteFunc(append(s.own[:0], ranked...), func(n neighbor) bool { return n.row == own })
		s.record(own, s.own, mayVote)
	}
}
