package tile

import (
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/packed"
)

// LaneHits reports whether any value is within its lane's limit. If so, and hits
// is not nil, it marks them there.
func LaneHits(path cpu.Path, values *Values, limits *Limits, hits *Hits) bool {
	return findHits(assemblies[path].laneHits, 0, values, limits, hits)
}

// RowHits is LaneHits for the limits of the tile's rows.
func RowHits(path cpu.Path, values *Values, limits *Limits, hits *Hits) bool {
	return findHits(assemblies[path].rowHits, 4, values, limits, hits)
}

func findHits(kernel hitKernel, shift uint, values *Values, limits *Limits, hits *Hits) bool {
	if kernel == nil {
		return hitsGo(values, limits, shift, hits)
	}
	var words *uint64
	if hits != nil {
		words = &hits[0]
	}
	return kernel((*int32)(&values[0]), (*int32)(&limits[0]), words)
}

// An Entry is a candidate's value and row. Entries order by value, then row.
type Entry uint64

// Vacant fills the end of a list. It sorts after every candidate.
const Vacant Entry = 0x7fc00000_ffffffff

func NewEntry(v Value, row int32) Entry { return Entry(v)<<32 | Entry(row) }

func (e Entry) Value() Value { return Value(e >> 32) }

func (e Entry) Row() int32 { return int32(e) }

// An Offer proposes an entry for a list.
type Offer struct {
	Entry Entry
	List  int
}

// WidthStep divides the width of every shortlist.
const WidthStep = 8

// Shape says how much a shortlist keeps: at most Width entries, and none beyond
// Slack times the value of the entry at Rank, counted from 1.
type Shape struct {
	Width, Rank int
	Slack       float32
	// ShutsOutTies lowers a full list's limit below its last value, for values that
	// may tie so often that offering them all would take most of the time.
	ShutsOutTies bool
}

// Shortlists keeps the least entries offered to each of many lists. Every value
// below a list's limit that was offered is in the list.
type Shortlists struct {
	Shape
	Entries []Entry
	Limits  []Value
}

// Reset makes n empty lists of a shape, reusing the memory that s has.
func (s *Shortlists) Reset(shape Shape, n int) {
	if shape.Width%WidthStep != 0 || shape.Rank < 1 || shape.Rank > shape.Width {
		panic("tile: no shortlist has this shape")
	}
	s.Shape = shape
	s.Entries, s.Limits = filled(s.Entries, n*shape.Width, Vacant), filled(s.Limits, n, Infinite)
}

func filled[T Entry | Value](s []T, n int, v T) []T {
	if cap(s) < n {
		s = packed.Make[T](n)
	}
	s = s[:n]
	for i := range min(n, WidthStep) {
		s[i] = v
	}
	for done := WidthStep; done < n; done *= 2 {
		copy(s[done:], s[:done])
	}
	return s
}

// List returns a list's entries in order, the vacant ones included.
func (s *Shortlists) List(i int) []Entry { return s.Entries[i*s.Width:][:s.Width] }

// Insert takes offers and lowers the limits. Each offer must name one of the lists.
func (s *Shortlists) Insert(path cpu.Path, offers []Offer) {
	if len(offers) == 0 {
		return
	}
	if kernel := assemblies[path].insert; kernel == nil {
		s.insertGo(offers)
	} else {
		kernel((*uint64)(&offers[0].Entry), len(offers), (*uint64)(&s.Entries[0]), s.Width, (*int32)(&s.Limits[0]), s.Rank, s.Slack)
	}
	if s.ShutsOutTies { // One list at a time will do: the offers that go on coming are to the others.
		list := offers[len(offers)-1].List
		s.Limits[list] = min(s.Limits[list], s.List(list)[s.Width-1].Value()-1)
	}
}
