package knn

import (
	"math"
	"strings"
	"testing"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

func TestCellsThatAreNotFiniteAreRefused(t *testing.T) {
	for _, cell := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		bad := matrix.New(50_000, 3)
		bad.Row(49_000)[1], bad.Row(49_999)[2] = cell, cell
		for want, p := range map[string]Problem{"row 49001, column 2": {Rows: bad}, "new row 49001, column 2": {Rows: matrix.New(5, 3), Queries: bad}} {
			if _, err := Search(t.Context(), p, []metric.Distance{metric.Cosine, metric.Norm(1)}, 3, Options{}); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%v: got the error %v, want one about %s", cell, err, want)
			}
		}
	}
}
