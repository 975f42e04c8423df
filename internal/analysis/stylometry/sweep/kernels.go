package sweep

import (
	"math"

	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

//go:generate go run -C ../../../../tools ./sweep -out ../internal/analysis/stylometry/sweep/generated_amd64.s -stubs ../internal/analysis/stylometry/sweep/generated_amd64.go -pkg sweep

// Rows are cut into blocks of one vector's lanes. Turn r of two blocks pairs lane
// l of the first with lane l+r of the second, around the block, so that both
// blocks meet their sums lane by lane. A tile is four turns.
const (
	turns    = 4
	maxLanes = 16
)

// A kernel works on tiles. The twins below are its specification.
type kernel struct {
	lanes int
	raise func(terms []float32, a, b []float64, p *power)
	fold  func(terms []float32, program []uint32, cores, a, b []float32, pairs *pairing)
}

const twinLanes = 4

var kernels = [cpu.AVX512 + 1]kernel{cpu.Portable: {twinLanes, raiseGo, foldGo}}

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

// raiseGo sets a tile's terms |a-b|^p, by column, turn and lane. Each column of a
// and b holds its block twice over, and b starts at the tile's first turn.
func raiseGo(terms []float32, a, b []float64, p *power) {
	for i := range terms {
		at := i/(turns*twinLanes)*2*twinLanes + i%twinLanes
		x := p.Root(float32(math.Abs(a[at] - b[at+i/twinLanes%turns])))
		x = math.Float32frombits(min(max(math.Float32bits(x), math.Float32bits(p.least[0])), math.Float32bits(p.greatest[0])))
		for range p.squarings {
			x *= x
		}
		terms[i] = x
	}
}

// A pairing describes a tile's pairs, by turn and lane.
type pairing struct {
	floors                   [turns][maxLanes]uint32 // The bits of 0, or of +Inf where the rows may not meet.
	classesForA, classesForB [turns][maxLanes]uint32 // The class of each row's partner.
	lanesForB                [turns][maxLanes]uint32 // The lane of the partner of each row of the second block.
}

// A race is three vectors: each row's least sum, the least sum of any other class
// than that one's, and the bits of that one's class.
const (
	raceBest = iota
	raceRival
	raceClass
	raceVectors
)

// foldGo sums a tile's terms for every draw of one feature count, and enters the
// sums in both blocks' races. See newPrograms for the program and the cores.
func foldGo(terms []float32, program []uint32, cores, a, b []float32, pairs *pairing) {
	const size = turns * twinLanes
	for ; len(cores) > 0; cores, a, b = cores[size:], a[raceVectors*twinLanes:], b[raceVectors*twinLanes:] {
		lasting := program[1:][:program[0]]
		program = program[1+len(lasting):]
		passing := program[1:][:program[0]]
		program = program[1+len(passing):]
		for turn := range turns {
			core, sums := sumGo(terms[turn*twinLanes:], lasting), sumGo(terms[turn*twinLanes:], passing)
			for lane := range twinLanes {
				cores[turn*twinLanes+lane] += core[lane]
				sums[lane] += cores[turn*twinLanes+lane] + math.Float32frombits(pairs.floors[turn][lane])
			}
			for lane := range twinLanes {
				enterGo(a[lane:], sums[lane], pairs.classesForA[turn][lane])
				enterGo(b[lane:], sums[pairs.lanesForB[turn][lane]], pairs.classesForB[turn][lane])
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

func enterGo(race []float32, sum float32, class uint32) {
	best, rival, leader := &race[raceBest*twinLanes], &race[raceRival*twinLanes], &race[raceClass*twinLanes]
	if sum >= *rival {
		return
	}
	if math.Float32bits(*leader) != class {
		*rival = max(*best, sum)
	}
	if sum < *best {
		*best, *leader = sum, math.Float32frombits(class)
	}
}
