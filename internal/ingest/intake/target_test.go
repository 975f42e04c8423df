package intake

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"whichnorm/internal/ingest/table"
)

// priced reads a table of a noise column, a column x made from the price, and the price.
func priced(t *testing.T, rows int, options Options, x func(price, noise float64) any) *Result {
	t.Helper()
	random, text := rand.New(rand.NewPCG(1, 2)), "noise,x,price\n"
	for range rows {
		price := math.Round(1000 * math.Exp(random.NormFloat64()))
		text += fmt.Sprintf("%v,%v,%v\n", random.Float64(), x(price, random.NormFloat64()), price)
	}
	options.Target = "price"
	r, err := Prepare(read(t, text, table.WithHeader), options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestLeaksOfATarget(t *testing.T) {
	const dropped, named = "the target fixes the value of x", "x alone all but decides the target"
	for name, tt := range map[string]struct {
		x    func(price, noise float64) any
		want string
	}{
		"a copy":              {func(p, _ float64) any { return p }, dropped},
		"a rounded logarithm": {func(p, _ float64) any { return fmt.Sprintf("%.1f", math.Log(p)) }, dropped},
		"an inverse with gaps": {func(p, n float64) any {
			return map[bool]any{true: "", false: 1 / p}[n > 1.8]
		}, dropped},
		"before rounding": {func(p, n float64) any { return p + math.Tanh(n)/3 }, dropped},
		"a threshold":     {func(p, _ float64) any { return p > 3000 }, named},
		"bands":           {func(p, _ float64) any { return []string{"low", "mid", "high"}[min(2, int(p/700))] }, named},
		"a close guess":   {func(p, n float64) any { return p * math.Exp(n/20) }, named},
		"a good feature":  {func(p, n float64) any { return math.Log(p) + n/3 }, ""},
		"noise":           {func(_, n float64) any { return n }, ""},
		"a rare flag":     {func(_, n float64) any { return n > 2.3 }, ""},
		"a constant":      {func(_, _ float64) any { return 1.5 }, ""},
	} {
		r := priced(t, 300, Options{}, tt.x)
		notes := strings.Join(r.Description.Notes, "\n")
		if !strings.HasPrefix(notes, tt.want) || tt.want == "" && notes != "" || (len(r.Encoding.Features) == 1) != (tt.want == dropped) {
			t.Errorf("%s: %d features and the notes %q, want %q", name, len(r.Encoding.Features), notes, tt.want)
		}
	}
	same := func(p, _ float64) any { return p }
	if r := priced(t, 300, Options{Keep: []string{"x"}}, same); len(r.Encoding.Features) != 2 {
		t.Error("a copy that the user keeps is left out")
	}
	if r := priced(t, 5, Options{}, same); len(r.Encoding.Features) != 2 {
		t.Error("five rows may share an order by chance")
	}
}
