package knn

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/search/inverted"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/parallel"
)

// A sparseSearch is a prepared problem of sparse rows, with their inverted index.
type sparseSearch struct {
	Problem
	index *inverted.Index
}

func newSparseSearch(prepared Problem, d metric.Distance) sparseSearch {
	return sparseSearch{prepared, inverted.New(prepared.Rows, d)}
}

// ownGroup returns the group that may not vote for a query, or -1 for a new row.
func (s sparseSearch) ownGroup(query int) int32 {
	if s.Queries != nil && s.Subset == nil {
		return -1
	}
	return s.groupOf(int32(s.RowOf(query)))
}

// fill answers every query. It counts one cycle of work for each.
func (s sparseSearch) fill(work *workDone, l *Lists) error {
	var mutex sync.Mutex
	var recorders []*recorder
	parallel.Workers(work.ctx, s.Count(), func() func(int) {
		c := &sparseSelector{sparseScanner: s.newScanner(), depth: l.Depth}
		r := newRecorder(l, c.Measure)
		mutex.Lock()
		defer mutex.Unlock()
		recorders = append(recorders, &r)
		return func(query int) {
			if work.ctx.Err() == nil {
				r.record(int32(query), c.rank(query), s.Queries == nil && s.Groups == nil)
				work.add(1)
			}
		}
	})
	l.gatherTies(recorders)
	return work.ctx.Err()
}

// A sparseScanner bounds and measures the rows for one query at a time.
type sparseScanner struct {
	sparseSearch
	*inverted.Scanner
	query int
}

func (s sparseSearch) newScanner() sparseScanner {
	return sparseScanner{sparseSearch: s, Scanner: s.index.NewScanner()}
}

// scan is inverted.Scanner.Scan without the query's own group.
func (s *sparseScanner) scan(bound metric.Key, visit func(inverted.Match) metric.Key) {
	own := s.ownGroup(s.query)
	s.Scan(s.queries(), s.query, bound, func(m inverted.Match) metric.Key {
		if s.groupOf(m.Row) != own {
			bound = visit(m)
		}
		return bound
	})
}

// keyOf returns a match's exact key.
func (s *sparseScanner) keyOf(m inverted.Match) metric.Key {
	key := [1]metric.Key{m.Low}
	if m.Low != m.High {
		s.Measure.KeysFrom(key[:], s.queries(), s.query, s.Rows, []int32{m.Row})
	}
	return key[0]
}

// A sparseSelector keeps the matches that may belong in a list, and measures few others.
type sparseSelector struct {
	sparseScanner
	depth   int
	matches []inverted.Match
	ranked  []neighbor
}

// rank returns a query's rows in order, as far as its list needs them.
func (s *sparseSelector) rank(query int) []neighbor {
	s.query, s.matches = query, s.matches[:0]
	bound, room := noBound, 2*s.depth
	s.scan(bound, func(m inverted.Match) metric.Key {
		if s.matches = append(s.matches, m); len(s.matches) >= room {
			bound, room = min(bound, s.narrow()), len(s.matches)+s.depth
		}
		return bound
	})
	s.narrow()
	s.measureDoubtful()
	s.ranked = s.ranked[:0]
	for _, m := range s.matches {
		s.ranked = append(s.ranked, neighbor{m.Low, m.Row})
	}
	return s.ranked
}

// narrow drops the matches that cannot matter, and returns the greatest key with which a later row can.
func (s *sparseSelector) narrow() metric.Key {
	if len(s.matches) < s.depth {
		return noBound
	}
	s.sort()
	_, bound := s.Measure.TieRange(s.matches[s.depth-1].High)
	s.matches = slices.DeleteFunc(s.matches, func(m inverted.Match) bool { return m.Low > bound })
	keep := s.depth + spareTies + 1
	if len(s.matches) < keep {
		return bound
	}
	s.measureAll()
	s.matches = s.matches[:keep]
	// Equal keys go by row, so a later row must be nearer than the last.
	return min(bound, metric.Key(math.Nextafter(float64(s.matches[keep-1].High), -1)))
}

// measureDoubtful measures the matches whose bounds leave their order, a tie or a key of 0 open.
// For the others any key within the bounds gives the same list.
func (s *sparseSelector) measureDoubtful() {
	slices.SortFunc(s.matches, func(a, b inverted.Match) int { return cmp.Compare(a.Low, b.Low) })
	var reach metric.Key // The greatest key that may tie with an earlier match.
	for i, m := range s.matches {
		_, own := s.Measure.TieRange(m.High)
		_, own = s.Measure.TieRange(own) // Twice, since a range reaches a little farther down than up.
		key := m.High
		if m.Low <= reach || i+1 < len(s.matches) && s.matches[i+1].Low <= own || math.IsInf(float64(key), 1) {
			key = s.keyOf(m)
		}
		s.matches[i].Low, s.matches[i].High, reach = key, key, max(reach, own)
	}
	s.sort()
}

func (s *sparseSelector) measureAll() {
	for i, m := range s.matches {
		key := s.keyOf(m)
		s.matches[i].Low, s.matches[i].High = key, key
	}
	s.sort()
}

func (s *sparseSelector) sort() {
	slices.SortFunc(s.matches, func(a, b inverted.Match) int {
		if a.High != b.High {
			return cmp.Compare(a.High, b.High)
		}
		return int(a.Row - b.Row)
	})
}

// countCrowded is crowdedBallots for sparse rows.
func (s sparseSearch) countCrowded(ctx context.Context, c *tieCount, queries []int32) error {
	parallel.Workers(ctx, len(queries), func() func(int) {
		scanner, box := s.newScanner(), newBallotBox(c.labels)
		var bounds []metric.Key
		var matches []inverted.Match
		var counts [][]voters
		return func(i int) {
			if ctx.Err() != nil {
				return
			}
			scanner.query, matches = int(queries[i]), matches[:0]
			bounds = c.bounds(bounds[:0], scanner.Measure, scanner.query, func(row int32) metric.Key {
				return scanner.keyOf(inverted.Match{High: noBound, Row: row})
			})
			widest := slices.Max(bounds)
			scanner.scan(widest, func(m inverted.Match) metric.Key {
				matches = append(matches, m)
				return widest
			})
			for k, bound := range bounds {
				if bound == notCrowded {
					continue
				}
				if k == 0 || bound != bounds[k-1] {
					counts = scanner.countWithin(counts, c.labels, matches, bound)
				}
				c.mutex.Lock()
				c.cast(box, scanner.query, k, counts, false)
				c.mutex.Unlock()
			}
		}
	})
	return ctx.Err()
}

// countWithin counts, by label and class, the matches whose keys are at most bound.
func (s *sparseScanner) countWithin(counts [][]voters, labels dataset.Labels, matches []inverted.Match, bound metric.Key) [][]voters {
	counts = emptyCounts(counts, labels)
	for _, m := range matches {
		if m.High <= bound || m.Low <= bound && s.keyOf(m) <= bound {
			for li := range labels {
				counts[li][labels[li].ClassOf[m.Row]].add(1, labels[li].Amount(m.Row))
			}
		}
	}
	return counts
}
