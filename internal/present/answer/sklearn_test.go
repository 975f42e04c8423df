package answer

import (
	"testing"

	"whichnorm/internal/search/metric"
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
		distance, _ := metric.Parse(tt.distance)
		if got, _ := scikitMetric(distance, tt.features); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.distance, got, tt.want)
		}
	}
}
