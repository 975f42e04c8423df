package narrow

import "whichnorm/pipeline/task"

// Memory allows for the methods that hold every pair of rows or of columns.
func (s Spec) Memory(ctx *task.Context) (int64, error) {
	x, err := s.Matrix.Load(ctx)
	if err != nil {
		return 0, err
	}
	return s.Options.Memory(x.Rows, x.Cols, true), nil
}
