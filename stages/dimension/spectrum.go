package dimension

import (
	"whichnorm/internal/analysis/dimension"
	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/sys/option"
	"whichnorm/pipeline/task"
)

// copyCounts are the numbers of copies of every column in Table 4 of the norms paper.
var copyCounts = [...]int{0, 1, 2, 3, 4, 5, 10, 50, 100, 500, 1000, 5000, 10000}

// Spectrum computes the eigenvalues of the standardised table, and from them
// pca-k, pca-bs, pca-cn and sepd.
type Spectrum struct {
	Table
	Names task.Input[dataset.Names] // Optional. With them, it advises on the scaling.
}

func (Spectrum) Stage() string { return "spectrum" }

// Memory covers the standardised table, its Gram matrix, and the eigenvectors and
// scores that sepd needs if it keeps every component.
func (s Spectrum) Memory(ctx *task.Context) (int64, error) {
	features, err := s.Features.Load(ctx)
	if err != nil {
		return 0, err
	}
	n, side := int64(features.Rows), int64(min(features.Rows, features.Cols))
	return 8 * (int64(len(features.Data)) + side*side + 4*n*side), nil
}

// Run inserts the estimates, the eigenvalues and the counts under copying.
func (s Spectrum) Run(ctx *task.Context) error {
	features, err := s.Features.Load(ctx)
	if err != nil {
		return err
	}
	standard, far, err := s.standardize(ctx)
	if err != nil {
		return err
	}
	if len(far) > 0 {
		ctx.Notef("left out %d of the rows, each so far away that it would outweigh all the others; the first is row %d", len(far), far[0]+1)
	}
	if !s.Names.IsZero() && s.Scaling != scale.None {
		names, err := s.Names.Load(ctx)
		if err != nil {
			return err
		}
		if dimension.LooksLikeComponents(features, names.Columns) {
			ctx.Notef("the columns look like principal components; scaling them makes noise as strong as the first, so use %s", option.Scaling.With("none"))
		}
	}
	estimates, squares, err := dimension.Global(ctx, standard, features.Cols)
	if err != nil {
		return err
	}
	d := standard.Cols
	shape := shapeRow{Rows: standard.Rows, Varying: d}
	if d > 0 {
		eigenvalues := eigenvalueRows(squares, standard.Rows)
		shape.NextStick = pca.StickShare(len(eigenvalues)+1, d)
		task.Insert(ctx, eigenvalues...)
		task.Insert(ctx, copiesRows(squares, d)...)
	}
	task.Insert(ctx, shape)
	insertEstimates(ctx, estimates)
	return nil
}

func eigenvalueRows(squares []float64, n int) (rows []eigenvalueRow) {
	for i, square := range squares {
		if square > 0 {
			rows = append(rows, eigenvalueRow{i + 1, square / float64(n-1)})
		}
	}
	return rows
}

// copiesRows needs no copies: they multiply every eigenvalue alike, so only the thresholds change.
func copiesRows(squares []float64, d int) (rows []copiesRow) {
	for _, copies := range copyCounts {
		columns := (copies + 1) * d
		rows = append(rows, copiesRow{copies, pca.Kaiser(squares, columns), pca.BrokenStick(squares, columns)})
	}
	return rows
}
