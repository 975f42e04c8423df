package decimal

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func checkAgainstStrconv(t rapid.TB, text string) {
	want, err := strconv.ParseFloat(text, 64)
	wantOK := err == nil && plainNumber.MatchString(text)
	swapped := strings.NewReplacer(".", ",", ",", ".").Replace(text)
	for mark, cell := range map[byte]string{'.': text, ',': swapped} {
		got, ok := Parse([]byte(cell), mark)
		if ok != wantOK || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("Parse(%q, %q) = %v, %v; want %v, %v", cell, mark, got, ok, want, wantOK)
		}
	}
}

func TestParseEqualsStrconv(t *testing.T) {
	number := rapid.StringMatching(`[-+]?[0-9]{0,12}\.?[0-9]{0,12}([eE][-+]?[0-3]?[0-9])?`)
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(number, 100, 100).Draw(t, "numbers") {
			checkAgainstStrconv(t, text)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"", "-", ".", "-0", "1.", ".28", "1.0000000e+000", "-0.999000E+03", "9007199254740993", "18446744073709551617",
		"1e22", "1e23", "1e-400", "1e999", "0e999999999999", "1e", "0x10", "1_000", "inf", "NaN", "1,5", "1.2.3",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAgainstStrconv(t, text) })
}
