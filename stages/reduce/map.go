package reduce

import (
	"fmt"
	"strconv"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/mds"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/option"
)

// draw runs MDS.
func (j *job) draw() (*matrix.Dense, []string, error) {
	options, _ := j.Options.Map()
	m, err := j.solve(options)
	if err != nil {
		return nil, nil, err
	}
	s := &j.summary
	if m.Bend > 0 {
		s.Bend = &m.Bend
	}
	s.FitRows, s.MeanSquare = &m.Fit.Rows, &m.Fit.MeanSquare
	s.Stress1, s.Spearman, s.Kendall = &m.Fit.Stress1, &m.Fit.Spearman, &m.Fit.Kendall
	if m.Log10Unit != 0 {
		s.Log10Unit = &m.Log10Unit
		j.ctx.Notef("the distances are too large or small to square, so the map shows them divided by 10^%.6g", m.Log10Unit)
	}
	if len(m.Eigenvalues) < options.Dims {
		j.ctx.Notef("the dissimilarities fill only %d of the %d dimensions, so the other columns are 0", len(m.Eigenvalues), options.Dims)
	}
	j.insertScree(m.Eigenvalues[:min(len(m.Eigenvalues), max(options.Dims, mds.ScreeLength))], nil, nil)
	j.insertPoints(m.Points)
	return m.Points, reduce.Numbered("mds", options.Dims), nil
}

func (j *job) solve(options mds.Options) (*mds.Map, error) {
	if !j.Dissimilarities {
		distance := metric.Norm(2)
		if j.Distance != nil {
			distance = *j.Distance
		} else if hasZeroDiagonal(j.x) {
			return nil, fmt.Errorf("the table is square with zeros on its diagonal; if it is a dissimilarity matrix add %w, and if it holds features add %s",
				option.Dissimilarities, option.Distance.With("l2"))
		}
		j.summary.Distance = new(distance.String())
		return mds.OfRows(j.ctx, j.scaled(), distance, options)
	}
	j.summary.Distance = new("given")
	s, err := mds.PairsOfMatrix(j.x, func(i int) string {
		if i < len(j.names.Rows) {
			return fmt.Sprintf("%d (%s)", i+1, intake.Shown(j.names.Rows[i]))
		}
		return strconv.Itoa(i + 1)
	})
	if err != nil {
		return nil, err
	}
	return mds.OfPairs(j.ctx, s, options)
}

func hasZeroDiagonal(x *matrix.Dense) bool {
	if x.Rows != x.Cols {
		return false
	}
	for i := range x.Rows {
		if x.At(i, i) != 0 {
			return false
		}
	}
	return true
}
