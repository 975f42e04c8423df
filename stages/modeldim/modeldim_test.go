package modeldim

import (
	"math"
	"testing"

	"whichnorm/internal/analysis/synthetic"
	"whichnorm/pipeline/task/tasktest"
)

func TestOnlyTheLargestBendFindsTheDimension(t *testing.T) {
	for model := 1; model <= 2; model++ {
		for _, dimension := range []int{2, 3, 5} {
			cloud := synthetic.Cloud{Model: model, Points: 200, Dimension: dimension, Space: 10, Noise: 0.2}
			rows := tasktest.Rows[bendCount](tasktest.Run(t, Bend{cloud, 2, 7}))
			if len(rows) < 4 {
				t.Fatalf("got %+v", rows)
			}
			for _, row := range rows {
				want, fixed := map[string]int{"largest bend": dimension, "stress": 1, "stress from 2": 2}[row.Reading]
				if fixed && row.Estimate != want || !fixed && row.Estimate == dimension {
					t.Errorf("got %+v", row)
				}
			}
		}
	}
}

func TestDegreesFollowTheirLimits(t *testing.T) {
	for _, row := range tasktest.Rows[degreeCount](tasktest.Run(t, Degree{1000, 4000, 7})) {
		want := map[int]float64{2: 0.678, 3: 0.213, 4: 0.074, 5: 0.027, 6: 0.007}[row.Degree]
		if row.Estimator == "consistent" {
			want = map[int]float64{2: 0.99, 3: 0.01}[row.Degree]
		}
		// Three standard errors of the difference between two runs of 4,000 draws.
		if slack := 3 * math.Sqrt(2*max(want*(1-want), 0.005)/4000); math.Abs(row.Share-want) > slack || math.Abs(row.Limit-want) > 0.011 {
			t.Errorf("got %+v, want %v", row, want)
		}
	}
}
