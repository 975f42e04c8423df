package reduce

import (
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Memory allows for the methods that hold every pair of rows or of columns.
func (s Spec) Memory(ctx *task.Context) (int64, error) {
	x, err := s.Features.Load(ctx)
	if err != nil {
		return 0, err
	}
	return s.Options.Memory(x.Rows, x.Cols, !s.Dissimilarities && (s.Distance == nil || *s.Distance == metric.Norm(2))), nil
}
