package verdict

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/random"
)

// A choice is what picking among settings gives on batches that played no part in the pick.
type choice struct {
	batches []float64
	// optimism is how much better the picked settings look on all batches than on those.
	optimism float64
}

// crossValidate picks the best candidate on all parts but one, and reads its score on that part.
func crossValidate(candidates []Evidence, seed uint64) choice {
	const repeats = 5
	batches := len(candidates[0].Scores)
	parts, c := min(10, batches), choice{batches: make([]float64, batches)}
	guides := make([][]float64, len(candidates))
	for i, e := range candidates {
		guides[i] = merits(e)
	}
	inPart := make([]float64, parts)
	for repeat := range repeats {
		partOf := random.New(seed, "verdict", repeat).Perm(batches)
		for b := range partOf {
			partOf[b] %= parts
		}
		picks, leads := make([]int, parts), make([]float64, parts)
		for i, guide := range guides {
			clear(inPart)
			for b, part := range partOf {
				inPart[part] += guide[b]
			}
			total := floats.Sum(inPart)
			for part, own := range inPart {
				if others := rounded(total - own); i == 0 || others > leads[part] {
					picks[part], leads[part] = i, others
				}
			}
		}
		for b, part := range partOf {
			c.batches[b] += candidates[picks[part]].Scores[b] / repeats
		}
		for _, pick := range picks {
			c.optimism += floats.Sum(candidates[pick].Scores) / float64(repeats*parts)
		}
	}
	c.optimism = max(0, c.optimism-floats.Sum(c.batches))
	return c
}

// dependence is the factor by which variances exceed those of independent rows. Two rows
// that are each other's neighbours are right or wrong together, which at worst gives 2, and
// gives about 1.5 on random labels. It also lets luck pass from part to part, so the
// optimism is as many times what it seems.
const dependence = 1.5

// over tests whether the choice gains on a rival. It returns the one-sided 95% bound of the
// gain, and the p-value. The variance is taken about a gain of 0, so a few batches that
// happen to agree prove nothing.
func (c choice) over(rival []float64) (low, p float64) {
	gains := floats.SubTo(make([]float64, len(rival)), c.batches, rival)
	gain, sd := floats.Sum(gains)-(dependence-1)*c.optimism, math.Sqrt(dependence)*floats.Norm(gains, 2)
	if rounded(sd) == 0 {
		return 0, 1
	}
	return gain - math.Sqrt2*math.Erfcinv(2*Level)*sd, math.Erfc(gain/sd/math.Sqrt2) / 2
}
