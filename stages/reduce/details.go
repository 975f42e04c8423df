package reduce

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/analysis/reduce/subset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// Past these sizes, storing a detail would take longer than the reduction.
const (
	maxPoints   = 5000
	maxLoadings = 100_000 // Whole components, and always the first.
	// In a table of up to maxRegressed cells, the target is regressed on every component.
	maxRegressed = 100_000
)

func (j *job) insertComponents(components *pca.Model, x, scores *matrix.Dense) error {
	dims := scores.Cols
	j.summary.Explained = new(min(1, floats.Sum(components.Shares[:dims])))
	j.insertPoints(scores)
	var loadings []loadingRow
	for k := range min(dims, max(1, maxLoadings/x.Cols)) {
		for column, name := range j.names.Columns {
			loadings = append(loadings, loadingRow{k + 1, column + 1, name, components.Axes.At(k, column), components.Loading(k, column)})
		}
	}
	task.Insert(j.ctx, loadings...)

	var r2 []float64
	if targets, unusable := j.response.Targets(); unusable == nil {
		if len(x.Data) <= maxRegressed {
			all, err := pca.Fit(j.ctx, x, x.Cols)
			if err != nil {
				return err
			}
			if scores, err = all.Apply(j.ctx, x); err != nil {
				return err
			}
		}
		r2 = pca.Regress(scores, targets)
		j.summary.R2 = new(min(1, floats.Sum(r2[:min(dims, len(r2))])))
	}
	j.insertScree(components.Variances, components.Shares, r2)
	return nil
}

func (j *job) insertScree(eigenvalues, shares, r2 []float64) {
	rows := make([]componentRow, len(eigenvalues))
	for k, eigenvalue := range eigenvalues {
		rows[k] = componentRow{k + 1, eigenvalue, optional(shares, k), optional(r2, k)}
	}
	task.Insert(j.ctx, rows...)
}

// optional returns nil for an index past the end.
func optional[T any](values []T, i int) *T {
	if i >= len(values) {
		return nil
	}
	return &values[i]
}

func (j *job) insertPoints(points *matrix.Dense) {
	rows := make([]pointRow, min(points.Rows, maxPoints))
	for at := range rows {
		i := at * points.Rows / len(rows)
		rows[at] = pointRow{Row: i + 1, Name: optional(j.names.Rows, i), X: points.At(i, 0), Y: optional(points.Row(i), 1)}
		if class := optional(j.label.ClassOf, i); class != nil {
			rows[at].Class = &j.label.Classes[*class]
		}
	}
	task.Insert(j.ctx, rows...)
}

func (j *job) insertGroups(model *reduce.Model) {
	var members []memberRow
	for g, group := range model.Groups {
		for at, column := range group.Columns {
			row := memberRow{g + 1, column + 1, j.names.Columns[column], column == group.Representative, group.Ties[at], nil}
			if model.Factors != nil {
				row.Variance = &model.Factors[g].Variances[0]
			}
			members = append(members, row)
		}
	}
	task.Insert(j.ctx, members...)
	if model.Dendrogram == nil {
		return
	}
	columns := model.Dendrogram.Columns
	part := func(cluster int) int {
		if cluster < len(columns) {
			return columns[cluster] + 1
		}
		return len(columns) - cluster - 1
	}
	var merges []mergeRow
	for step, merge := range model.Dendrogram.Tree {
		merges = append(merges, mergeRow{step + 1, part(merge.Left), part(merge.Right), merge.Height, merge.Size})
	}
	task.Insert(j.ctx, merges...)
}

func (j *job) insertSelection(selection *subset.Selection) {
	if selection == nil {
		return
	}
	j.summary.R2 = &selection.R2
	var rows []stepRow
	for at, step := range selection.Path {
		rows = append(rows, stepRow{at + 1, step.Column + 1, j.names.Columns[step.Column], step.Size, step.R2})
	}
	task.Insert(j.ctx, rows...)
	if j.x.Cols >= j.x.Rows-1 {
		j.ctx.Notef("%d columns can fit any labels of %d rows, so a high R² may be chance alone", j.x.Cols, j.x.Rows)
	}
}

func (j *job) insertValues(rounds []reduce.ParetoRound) {
	intervals := cmp.Or(j.Options.Intervals, reduce.DefaultIntervals)
	var rows []valueRow
	for at, round := range rounds {
		add := func(kind string, ranking reduce.ParetoRanking, name func(index int) string) {
			for rank, item := range ranking.Items {
				rows = append(rows, valueRow{at + 1, kind, rank + 1, name(item.Index), item.Value, rank < ranking.Kept})
			}
		}
		add("feature", round.Columns, func(column int) string { return j.names.Columns[column] })
		add("class", round.Classes, func(class int) string { return j.label.Classes[class] })
		add("interval", round.Intervals, func(i int) string {
			return fmt.Sprintf("%s, %d of %d", j.names.Columns[i/intervals], i%intervals+1, intervals)
		})
	}
	task.Insert(j.ctx, rows...)
}

func (j *job) insertDegrees(estimates []reduce.Estimate) {
	var rows []degreeRow
	for column, e := range estimates {
		rows = append(rows, degreeRow{column + 1, j.names.Columns[column], e.Classical, e.Consistent, 1 - e.RSS[e.Consistent]/e.RSS[0]})
	}
	task.Insert(j.ctx, rows...)
}
