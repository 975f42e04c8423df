package answer

import (
	"strings"
	"testing"

	"whichnorm/internal/analysis/compare/advice"
)

func TestScikitLearnGetsAMetricThatItCanCompute(t *testing.T) {
	for _, tt := range []struct {
		distance string
		features int
		want     string
	}{
		{"l1", 9, `p=1`},
		{"l0.01", 9, `p=0.01, algorithm="brute"`},
		{"l0.01", 1500, `algorithm="brute", metric=lambda a, b: (abs(a - b) ** 0.01).sum()`},
		{"l1000", 9, `algorithm="brute", metric=lambda a, b: (m := abs(a - b).max()) and m * ((abs(a - b) / m) ** 1000).sum() ** (1 / 1000)`},
		{"linf", 9, `metric="chebyshev"`},
		{"cosine", 9, `metric="cosine"`},
	} {
		got := Compare{Verdict: advice.Verdict{Best: advice.Setting{Scaling: "none", Distance: tt.distance, Learn: "none", Votes: "equal", K: 3}}, Reading: &Reading{D: tt.features}}.ScikitLearn()
		if want := "import KNeighborsClassifier\nmodel = KNeighborsClassifier(n_neighbors=3, " + tt.want + ")\n"; !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s, want it to end with %s", tt.distance, got, want)
		}
	}
}
