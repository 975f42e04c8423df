package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestFloat32SavedAsTextGetsItsBitsBack(t *testing.T) {
	for _, c := range []struct {
		digits, bits int
		restored     bool
	}{{-1, 32, true}, {9, 32, true}, {6, 32, false}, {-1, 64, false}, {8, 64, false}, {9, 64, false}} {
		r := rand.New(rand.NewPCG(1, 1))
		var text strings.Builder
		var want []float64
		for range 100 {
			for range 40 {
				v := r.NormFloat64() * math.Pow10(r.IntN(12)-9)
				cell := strconv.FormatFloat(v, 'g', c.digits, c.bits)
				if v = float64(float32(v)); !c.restored {
					v, _ = strconv.ParseFloat(cell, 64)
				}
				text.WriteString(cell + ",")
				want = append(want, v)
			}
			// Long whole numbers and columns of float64 or of short numbers stay as they are.
			text.WriteString("123456789,0.1234567890123,0.1\n")
			want = append(want, 123456789, 0.1234567890123, 0.1)
		}
		table := mustRead(t, text.String(), Options{})
		table.RestoreSingles()
		for at, got := range table.Numbers.Data {
			if got != want[at] {
				t.Fatalf("%+v: cell %d is %v, want %v", c, at, got, want[at])
			}
		}
	}
}
