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

// A Sifted row has its sum for one query above its number, and orders as they do.
type Sifted uint64

// NewSifted takes a sum of either sign.
func NewSifted(sum, row int32) Sifted { return Sifted(uint32(sum)^1<<31)<<32 | Sifted(row) }

func (s Sifted) Sum() int32 { return int32(uint32(s>>32) ^ 1<<31) }
func (s Sifted) Row() int32 { return int32(s) }

// KeepWithin drops, in place, the rows beyond a limit. It has no branch to mispredict.
func KeepWithin(rows []Sifted, limit int32) []Sifted {
	kept := 0
	for _, row := range rows {
		rows[kept] = row
		kept += int(uint64(int64(row.Sum())-int64(limit)-1) >> 63)
	}
	return rows[:kept]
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
	all, kept []Candidate // all lists a range of rows, with sums of 0.
	listed    [2]int
	query     Panel
}

// spareCandidates is how far past the last candidate a kernel reads.
const spareCandidates = 7

// NewSifter returns a sifter for panels of up to so many rows.
func (g *Grid) NewSifter(rows int) *Sifter {
	s := &Sifter{Grid: g, cells: make([]float64, max(1, 2048/g.columns)*g.columns+8)}
	s.all, s.kept = make([]Candidate, rows+spareCandidates), make([]Candidate, rows+spareCandidates)
	return s
}

// NewBlock rounds some rows of a table, which are at most Lanes.
func (s *Sifter) NewBlock(table *matrix.Dense, rows []int32) Block {
	block := make(Block, Lanes*s.RowBytes())
	for lane, row := range rows {
		s.Round(&s.query, table, int(row), int(row)+1)
		record, rest := s.query.records, block
		for _, c := range s.chunks {
			for step := range c.steps {
				cells, place := binary.LittleEndian.Uint64(record[step*stepBytes:]), (*[blockStepBytes]byte)(rest[step*blockStepBytes:])
				if !s.euclidean {
					binary.LittleEndian.PutUint64(place[byteLane(lane):], cells)
					continue
				}
				// This negates each of the four cells. With their signs set aside, none borrows from the next.
				const signs = 0x8000_8000_8000_8000
				cells = (signs - cells&^signs) ^ (^cells & signs)
				binary.LittleEndian.PutUint32(place[wordLane(lane, 0):], uint32(cells))
				binary.LittleEndian.PutUint32(place[wordLane(lane, 2):], uint32(cells>>32))
			}
			copy(rest[c.steps*blockStepBytes+4*lane:][:4], record[c.steps*stepBytes:])
			record, rest = record[c.recordBytes():], rest[Lanes*c.recordBytes():]
		}
	}
	return block
}

// byteLane and wordLane say where a lane's cells are in a step of a block.
func byteLane(lane int) int       { return lane%2*blockStepBytes/2 + lane/2*stepBytes }
func wordLane(lane, cell int) int { return cell/2*blockStepBytes/2 + 4*lane + cell%2*2 }

// Sift returns those of a panel's rows from to to-1 that are within the limit of any query
// of a block. The result lasts until the next call.
func (s *Sifter) Sift(p *Panel, from, to int, block Block, limits *Sums) []Candidate {
	if s.listed != [2]int{from, to} {
		for i := range to - from {
			s.all[i].Row = int32(from + i)
		}
		s.listed = [2]int{from, to}
	}
	candidates, count, records := s.all, to-from, p.records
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
