package term

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTablesKeepTheirErrorBound(t *testing.T) {
	r, worst := rand.New(rand.NewPCG(1, 1)), 0.0
	check := func(x, got float32, p float64) {
		off := math.Abs(float64(got)/math.Pow(float64(x), p) - 1)
		if worst = max(worst, off); !(off <= TableError) {
			t.Fatalf("%v^%v = %v is off by %.1f roundings", x, p, got, off/Roundoff)
		}
	}
	for p := 0.011; p <= MaxTableP; p += 0.013 {
		gaps, roots := NewGapTable(p), NewRootTable(p/MaxTableP)
		for range 1000 {
			gap, x := float32(math.Exp2(WidestGapLog-35*r.Float64())), float32(math.Exp2(253*r.Float64()-126))
			check(gap, gaps.Raise(gap), p)
			check(x, roots.Root(x), p/MaxTableP)
		}
		if gaps.Raise(0) != 0 || roots.Root(0) != 0 {
			t.Fatalf("0^%v is not 0", p)
		}
	}
	t.Logf("the worst error is %.1f roundings", worst/Roundoff)
}
