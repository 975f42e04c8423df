package sweep

import (
	"math"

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

// A kernel works on tiles. The twins below are its specification, to within the
// error that slack allows for.
type kernel struct {
	lanes int
	raise func(terms []float32, a, b []float64, constants *raiseConstants)
	fold  func(terms []float32, program []uint32, cores, a, b []float32, pairs *pairing)
}

const twinLanes = 4

var kernels = [cpu.AVX512 + 1]kernel{cpu.Portable: {twinLanes, raiseGo, foldGo}}

// The constants of raise.
const (
	rootHalfBits = 0x3f3504f3
	centreBits   = 0x3f800000 - rootHalfBits
	mantissaBits = 1<<23 - 1
	exponentBias = 127
	// Only a zero gap has an exponent below -cliff, and steep sends it to the least power.
	cliff, steep = 126, 1 << 20
	widestPower  = 100      // Terms are clamped to 2^±100.
	rounder      = 0x1.8p23 // Adding it leaves the nearest integer in the low bits.
	// The series of log2((1+s)/(1-s)) / s in s², and of 2^r in r.
	log0, log1, log2, log3 = 2 / math.Ln2, log0 / 3, log0 / 5, log0 / 7
	exp1, exp2, exp3       = math.Ln2, exp1 * exp1 / 2, exp2 * exp1 / 3
	exp4, exp5, exp6       = exp3 * exp1 / 4, exp4 * exp1 / 5, exp5 * exp1 / 6
)

// raiseConstants holds each constant in every lane, in the generator's order.
type raiseConstants struct {
	rows [23][maxLanes]float32
	p    float32
}

func newRaiseConstants(p float64) *raiseConstants {
	c, bits := &raiseConstants{p: float32(p)}, math.Float32frombits
	for i, v := range [len(c.rows)]float32{
		bits(1<<31 - 1), bits(centreBits), bits(mantissaBits), bits(rootHalfBits), bits(exponentBias), steep, cliff,
		1, c.p, -widestPower, widestPower, rounder,
		log0, log1, log2, log3, 1, exp1, exp2, exp3, exp4, exp5, exp6,
	} {
		for lane := range maxLanes {
			c.rows[i][lane] = v
		}
	}
	return c
}

// raiseGo sets a tile's terms |a-b|^p, by column, turn and lane. Each column of a
// and b holds its block twice over, and b starts at the tile's first turn.
func raiseGo(terms []float32, a, b []float64, constants *raiseConstants) {
	for i := range terms {
		at := i/(turns*twinLanes)*2*twinLanes + i%twinLanes
		bits := math.Float32bits(float32(a[at]-b[at+i/twinLanes%turns]))&(1<<31-1) + centreBits
		mantissa := math.Float32frombits(bits&mantissaBits + rootHalfBits) // In [√½, √2).
		s, exponent := (mantissa-1)/(mantissa+1), float32(int32(bits>>23)-exponentBias)
		if exponent < -cliff {
			exponent = -steep
		}
		t := s * s
		y := min(max(constants.p*(exponent+s*(log0+t*(log1+t*(log2+t*log3)))), -widestPower), widestPower)
		rounded := y + rounder
		r := y - (rounded - rounder)
		fraction := 1 + r*(exp1+r*(exp2+r*(exp3+r*(exp4+r*(exp5+r*exp6)))))
		terms[i] = math.Float32frombits(math.Float32bits(fraction) + math.Float32bits(rounded)<<23)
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
