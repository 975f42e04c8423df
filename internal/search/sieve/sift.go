package sieve

import (
	"encoding/binary"
	"math"

	"whichnorm/internal/numeric/matrix"
)

// Lanes is the number of queries in a block.
const Lanes = 16

// Sums has a number for each lane: the Manhattan distance on the grid, or at most half
// of the squared Euclidean one.
type Sums = [Lanes]int32

// Closed is the limit that admits no row.
const Closed = math.MinInt32

// A Candidate is a row of a panel that some queries of a block may need.
type Candidate struct {
	Sums   Sums
	Row    int32
	Within uint32 // Has a bit for each sum within its lane's limit.
}

// A Block holds up to Lanes rounded queries. For each step, a Euclidean block has the
// first two cells of every lane and then the other two, negated; a Manhattan block has
// the even lanes and then the odd ones. Each chunk ends with the lanes' half squares.
type Block []byte

const blockStepBytes = Lanes * stepBytes

// A Sifter holds scratch space, so each goroutine needs its own.
type Sifter struct {
	*Grid
	cells     []float64
	all, kept []Candidate // all lists the rows of the latest panel, with sums of 0.
	listed    int
	queries   Panel
}

// spareCandidates is how far past the last candidate a kernel reads.
const spareCandidates = 7

// NewSifter returns a sifter for panels of up to so many rows.
func (g *Grid) NewSifter(rows int) *Sifter {
	s := &Sifter{Grid: g, cells: make([]float64, max(1, 2048/g.columns)*g.columns+8)}
	s.all, s.kept = make([]Candidate, rows+spareCandidates), make([]Candidate, rows+spareCandidates)
	return s
}

// NewBlock rounds rows from to to-1 of a table, which are at most Lanes.
func (s *Sifter) NewBlock(table *matrix.Dense, from, to int) Block {
	s.Round(&s.queries, table, from, to)
	block := make(Block, Lanes*s.RowBytes())
	records, rest := s.queries.records, block
	for _, c := range s.chunks {
		for lane := range to - from {
			for step := range c.steps {
				cells, place := binary.LittleEndian.Uint64(records[step*stepBytes:]), rest[step*blockStepBytes:]
				if !s.euclidean {
					binary.LittleEndian.PutUint64(place[byteLane(lane):], cells)
					continue
				}
				for i := range 4 {
					binary.LittleEndian.PutUint16(place[wordLane(lane, i):], -uint16(cells>>(16*i)))
				}
			}
			copy(rest[c.steps*blockStepBytes+4*lane:][:4], records[c.steps*stepBytes:])
			records = records[c.recordBytes():]
		}
		rest = rest[Lanes*c.recordBytes():]
	}
	return block
}

// byteLane and wordLane say where a lane's cells are in a step of a block.
func byteLane(lane int) int       { return lane%2*blockStepBytes/2 + lane/2*stepBytes }
func wordLane(lane, cell int) int { return cell/2*blockStepBytes/2 + 4*lane + cell%2*2 }

// Sift returns the rows of a panel that are within the limit of any query of a block.
// The result lasts until the next call.
func (s *Sifter) Sift(p *Panel, block Block, limits *Sums) []Candidate {
	for ; s.listed < p.rows; s.listed++ {
		s.all[s.listed].Row = int32(s.listed)
	}
	s.listed = p.rows
	return s.sift(s.all, p.rows, p, block, limits)
}

// SiftRows is Sift for some rows, which must be of the panel.
func (s *Sifter) SiftRows(rows []int32, p *Panel, block Block, limits *Sums) []Candidate {
	for i, row := range rows {
		s.kept[i] = Candidate{Row: row}
	}
	return s.sift(s.kept, len(rows), p, block, limits)
}

func (s *Sifter) sift(candidates []Candidate, count int, p *Panel, block Block, limits *Sums) []Candidate {
	records := p.records
	for _, c := range s.chunks {
		if count == 0 {
			break
		}
		// The kernels read the rows of the spare candidates too, and check no bounds.
		for i := range candidates[count:][:spareCandidates] {
			candidates[count+i].Row = 0
		}
		lanes, rows := block[:Lanes*c.recordBytes()], records[:p.rows*c.recordBytes()]
		count = s.siftChunk(s.kept, candidates[:count], lanes, rows, c.steps, limits)
		candidates, block, records = s.kept, block[len(lanes):], records[len(rows):]
	}
	return s.kept[:count]
}
