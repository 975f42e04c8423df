package sweep

import (
	"math"

	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../../tools ./sweep -out ../internal/analysis/stylometry/sweep/generated_amd64.s -stubs ../internal/analysis/stylometry/sweep/generated_amd64.go -pkg sweep

// Rows are cut into blocks of one vector's lanes. Rotation r of two blocks pairs lane
// l of the first with lane l+r of the second, wrapping around, so that each sum lies
// in a lane of both blocks. A tile is four rotations.
const (
	rotations = 4
	maxLanes  = 16
)

// A kernel works on tiles. The twins below are its specification.
type kernel struct {
	lanes      int
	raise      func(terms []float32, a, b []float64, p *power)
	accumulate func(terms []float32, program []uint32, runningSums, a, b []float32, pairs *pairing)
}

const twinLanes = 4

var kernels = [cpu.AVX512 + 1]kernel{cpu.Portable: {twinLanes, raiseGo, accumulateGo}, cpu.NEON: {twinLanes, raiseGo, accumulateGo}}

// Terms are clamped to about 2^±widestPower.
const widestPower = 100

// A power raises gaps to any exponent p. Its table raises them to p / 2^squarings, which
// is at most 1, and each squaring doubles both that exponent and the error.
type power struct {
	term.Table
	abs, least, greatest term.Vector // The assembly expects these after the table.
	squarings            int
}

func newPower(p float64) *power {
	n := max(0, int(math.Ceil(math.Log2(p))))
	greatest := math.Exp2(math.Ldexp(widestPower, -n))
	return &power{
		Table: term.NewRootTable(math.Ldexp(p, -n)), squarings: n, abs: term.Splat(math.Float32frombits(1<<31 - 1)),
		least: term.Splat(float32(1 / greatest)), greatest: term.Splat(float32(greatest)),
	}
}

// relativeError bounds that of a term, with the rounding of its gap and of each squaring.
func (p *power) relativeError() float64 {
	return math.Expm1(math.Ldexp(term.TableError+2*term.Roundoff, p.squarings))
}

// raiseGo sets a tile's terms |a-b|^p, by column, rotation and lane. Each column of a
// and b holds its block twice over, and b starts at the tile's first rotation.
func raiseGo(terms []float32, a, b []float64, p *power) {
	for i := range terms {
		at := i/(rotations*twinLanes)*2*twinLanes + i%twinLanes
		x := p.Root(float32(math.Abs(a[at] - b[at+i/twinLanes%rotations])))
		x = math.Float32frombits(min(max(math.Float32bits(x), math.Float32bits(p.least[0])), math.Float32bits(p.greatest[0])))
		for range p.squarings {
			x *= x
		}
		terms[i] = x
	}
}

// A pairing describes a tile's pairs, by rotation and lane.
type pairing struct {
	penalties                [rotations][maxLanes]uint32 // The bits of 0, or of +Inf where the rows may not meet.
	classesForA, classesForB [rotations][maxLanes]uint32 // The class of each row's partner.
	lanesForB                [rotations][maxLanes]uint32 // The lane of the partner of each row of the second block.
}

// The minima of a block are three vectors: each row's least sum, the least sum with a row
// of any other class, and the bits of the nearest row's class.
const (
	bestVector = iota
	runnerUpVector
	classVector
	minimaVectors
)

// accumulateGo sums a tile's terms for every draw of one feature count, and updates
// both blocks' minima. See newPrograms for the program and the running sums.
func accumulateGo(terms []float32, program []uint32, runningSums, a, b []float32, pairs *pairing) {
	const size = rotations * twinLanes
	for ; len(runningSums) > 0; runningSums, a, b = runningSums[size:], a[minimaVectors*twinLanes:], b[minimaVectors*twinLanes:] {
		staying := program[1:][:program[0]]
		program = program[1+len(staying):]
		leaving := program[1:][:program[0]]
		program = program[1+len(leaving):]
		for rotation := range rotations {
			running, sums := sumGo(terms[rotation*twinLanes:], staying), sumGo(terms[rotation*twinLanes:], leaving)
			for lane := range twinLanes {
				runningSums[rotation*twinLanes+lane] += running[lane]
				sums[lane] += runningSums[rotation*twinLanes+lane] + math.Float32frombits(pairs.penalties[rotation][lane])
			}
			for lane := range twinLanes {
				updateMinimaGo(a[lane:], sums[lane], pairs.classesForA[rotation][lane])
				updateMinimaGo(b[lane:], sums[pairs.lanesForB[rotation][lane]], pairs.classesForB[rotation][lane])
			}
		}
	}
}

func sumGo(terms []float32, offsets []uint32) [twinLanes]float32 {
	var s0, s1, s2, s3 float32
	for _, offset := range offsets {
		t := (*[twinLanes]float32)(terms[offset/4:])
		s0, s1, s2, s3 = s0+t[0], s1+t[1], s2+t[2], s3+t[3]
	}
	return [twinLanes]float32{s0, s1, s2, s3}
}

func updateMinimaGo(minima []float32, sum float32, class uint32) {
	best, runnerUp, bestClass := &minima[bestVector*twinLanes], &minima[runnerUpVector*twinLanes], &minima[classVector*twinLanes]
	if sum >= *runnerUp {
		return
	}
	if math.Float32bits(*bestClass) != class {
		*runnerUp = max(*best, sum)
	}
	if sum < *best {
		*best, *bestClass = sum, math.Float32frombits(class)
	}
}
