package tile

import (
	"math"

	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

// cubic approximates m^p on [1, 2) by lead (((m + c2) m + c1) m + c0).
type cubic struct {
	lead       float64
	c0, c1, c2 float32
	excess     float64 // The greatest ratio to m^p, rounding included.
}

func fitCubic(p float64) cubic {
	var series [4]float64
	term.Interpolate(series[:], p, 0)
	lead := series[3]
	if math.Abs(lead) < 1e-6 { // Near p = 1 and 2 there is no cubic term to divide by.
		lead = 1e-6
		// Raising the lead by this multiple of Chebyshev's polynomial on [1, 2] moves the fit least.
		for i, c := range [...]float64{-3.09375, 6.5625, -4.5} {
			series[i] += (lead - series[3]) * c
		}
	}
	c := cubic{lead: lead, c0: float32(series[0] / lead), c1: float32(series[1] / lead), c2: float32(series[2] / lead)}
	// The error has four roots, so between 128 points it cannot grow by a tenth.
	var worst, rounding float64
	for m := 1.0; m <= 2; m += 1.0 / 128 {
		c0, c1, c2, scale := float64(c.c0), float64(c.c1), float64(c.c2), c.lead/math.Pow(m, p)
		worst = max(worst, math.Abs((((m+c2)*m+c1)*m+c0)*scale-1))
		rounding = max(rounding, (((m+math.Abs(c2))*m+math.Abs(c1))*m+math.Abs(c0))*math.Abs(scale))
	}
	c.excess = 1 + 1.1*worst + 4*term.Roundoff*rounding
	return c
}

type vector = term.Vector

// constants is what the kernels read, in the order that their generator expects.
type constants struct {
	abs, allowance, floor, ceiling, mantissa, one vector
	powers                                        [2]powerTables
	tangents                                      [2]tangentConstants
}

// powerTables gives 2^(p e) as high[e's upper bits] * low[e's lower bits].
type powerTables struct{ high, low, c0, c1, c2 vector }

// narrowWindow is the first of the 64 biased exponents that the tables of AVX2 and NEON
// cover. The other paths cover them all, but send the lowest sixteen to 0.
const narrowWindow = 80

func newConstants(path cpu.Path, filters []*Filter, weight float64, columns int) *constants {
	c := &constants{
		abs: term.Splat(math.Float32frombits(1<<31 - 1)), allowance: term.Splat(allowance), floor: term.Splat(0x1p-120),
		ceiling:  term.Splat(math.Float32frombits((narrowWindow+64)<<23 - 1)),
		mantissa: term.Splat(math.Float32frombits(1<<23 - 1)), one: term.Splat(1),
	}
	entries, window := 16, 0
	if path == cpu.AVX2 || path == cpu.NEON {
		entries, window, c.floor = 8, narrowWindow, term.Splat(leastGap)
	}
	tables, tangents := c.powers[:], c.tangents[:0]
	for _, f := range filters {
		if f.term == tangent {
			tangents = append(tangents, newTangentConstants(f.P, weight, columns))
		}
		if f.term < term.Power || f.term == tangent {
			continue
		}
		t, p := &tables[0], f.tabledPower()
		t.c0, t.c1, t.c2 = term.Splat(f.cubic.c0), term.Splat(f.cubic.c1), term.Splat(f.cubic.c2)
		for i := range entries {
			t.low[i] = float32(weight * f.cubic.lead * math.Exp2(p*float64(i-entries/2)))
		}
		// The entry of the floor stays 0. Entries that are too small lose only speed.
		for e := window + entries; e < window+entries*entries; e += entries {
			if high := math.Exp2(p * float64(e+entries/2-127)); high >= 0x1p-90 {
				t.high[e/entries%entries] = float32(min(high, 0x1p90))
			}
		}
		tables = tables[1:]
	}
	return c
}

// lookupShift drops all but eight bits of a gap's mantissa.
const lookupShift = 15

// powerLookup is the portable path's table of terms, by the top bits of g.
type powerLookup [1 << (31 - lookupShift)]float32

func newPowerLookup(f *Filter, weight float64) *powerLookup {
	var mantissas [1 << (23 - lookupShift)]float64
	for i := range mantissas {
		mantissas[i] = math.Pow(1+float64(i)/float64(len(mantissas)), f.P)
	}
	lookup := new(powerLookup)
	for e := 16; e < 255; e++ {
		scale := math.Exp2(f.P * float64(e-127))
		for i, m := range mantissas {
			power := scale * m
			if f.term == tangent {
				power = max(0, 1+math.Log(power))
			}
			lookup[e*len(mantissas)+i] = float32(min(weight*power, math.MaxFloat32))
		}
	}
	return lookup
}
