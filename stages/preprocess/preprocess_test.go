package preprocess

import (
	"slices"
	"testing"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

func TestTrainingRowsSetTheScale(t *testing.T) {
	spec := Spec{Features: task.Literal(matrix.FromRows([][]float64{{2}, {6}})), Scaling: scale.MinMax}
	if got := tasktest.Output(t, tasktest.Run(t, spec), Matrix).Data; !slices.Equal(got, []float64{0, 1}) {
		t.Errorf("on their own the rows become %v", got)
	}
	spec.Training = task.Literal(matrix.FromRows([][]float64{{0}, {4}}))
	if got := tasktest.Output(t, tasktest.Run(t, spec), Matrix).Data; !slices.Equal(got, []float64{0.5, 1.5}) {
		t.Errorf("scaled as the training rows they become %v", got)
	}
}
