package sieve

import (
	"encoding/binary"
	"math"
	"unsafe"

	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../tools ./sieve -out ../internal/search/sieve/generated_amd64.s -stubs ../internal/search/sieve/generated_amd64.go -pkg sieve

// kernels holds the assembly for one path and norm. Where it is nil, the Go twins run,
// which give the same bits.
type kernels struct {
	sift  func(kept, candidates *int32, count int, lanes, records *byte, steps int, limits *int32) int
	round func(records *byte, cells *float64, rows, columns, steps int, axes, bounds *float64)
}

var byteKernels, wordKernels = map[cpu.Path]kernels{}, map[cpu.Path]kernels{}

func kernelsOf(path cpu.Path, euclidean bool) kernels {
	if euclidean {
		return wordKernels[path]
	}
	return byteKernels[path]
}

// Cycles returns about how long a block takes to sift one row, if nothing is dropped early.
func Cycles(path cpu.Path, columns int, euclidean bool) float64 {
	if kernelsOf(path, euclidean).sift == nil {
		return 2 * Lanes * float64(columns)
	}
	return 6 + 2*float64(columns)/float64(cellsPerStep(euclidean))
}

// round fills one chunk's records. cells has whole rows, and eight finite cells to spare.
func (g *Grid) round(records []byte, cells []float64, c chunk) {
	rows := len(records) / c.recordBytes()
	if g.kernels.round != nil {
		g.kernels.round(&records[0], &cells[c.first], rows, g.columns, c.steps, &g.axes[2*c.first], &g.bounds[0])
		return
	}
	for row := range rows {
		record, square := records[row*c.recordBytes():], int32(0)
		for i := range c.steps * cellsPerStep(g.euclidean) {
			j := c.first + i
			exact := (cells[row*g.columns+j] - g.axes[j/8*8+j]) * g.axes[j/8*8+j+8]
			whole := int32(math.RoundToEven(min(max(exact, g.bounds[0]), g.bounds[1])))
			if g.euclidean {
				binary.LittleEndian.PutUint16(record[2*i:], uint16(whole))
				square += whole * whole
			} else {
				record[i] = byte(whole)
			}
		}
		binary.LittleEndian.PutUint32(record[c.steps*stepBytes:], uint32(square/2))
	}
}

// siftChunk adds one chunk to the candidates' sums, and returns how many it kept.
func (g *Grid) siftChunk(kept, candidates []Candidate, lanes, records []byte, steps int, limits *Sums) (count int) {
	if g.kernels.sift != nil {
		return g.kernels.sift(&kept[0].Sums[0], &candidates[0].Sums[0], len(candidates), &lanes[0], &records[0], steps, &limits[0]) / int(unsafe.Sizeof(kept[0]))
	}
	for _, c := range candidates {
		c.Within = 0
		for lane, limit := range limits {
			if c.Sums[lane] += g.chunkSum(lanes, lane, records[int(c.Row)*(steps+1)*stepBytes:], steps); c.Sums[lane] <= limit {
				c.Within |= 1 << lane
			}
		}
		if kept[count] = c; c.Within != 0 {
			count++
		}
	}
	return count
}

func word(b []byte) int32 { return int32(int16(binary.LittleEndian.Uint16(b))) }

func (g *Grid) chunkSum(lanes []byte, lane int, record []byte, steps int) (sum int32) {
	for range steps {
		for i := range cellsPerStep(g.euclidean) {
			if g.euclidean {
				sum += word(lanes[wordLane(lane, i):]) * word(record[2*i:])
			} else {
				a, b := lanes[byteLane(lane)+i], record[i]
				sum += int32(max(a, b) - min(a, b))
			}
		}
		lanes, record = lanes[blockStepBytes:], record[stepBytes:]
	}
	if g.euclidean {
		sum += int32(binary.LittleEndian.Uint32(lanes[4*lane:]) + binary.LittleEndian.Uint32(record))
	}
	return sum
}
