// Package reduce is the stage that reduces all rows of a data set by one method.
package reduce

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// The kept or new columns, and their names.
var (
	Features = task.NewPort[*matrix.Dense]("features")
	Names    = task.NewPort[dataset.Names]("names")
)

type Spec struct {
	Features task.Input[*matrix.Dense]
	Names    task.Input[dataset.Names]
	Labels   task.Input[dataset.Labels] // The first, if any, is the response and colours the map.
	Target   Target                     // If it is given, it is the response.
	// FirstClass makes the response of R² the first class against the rest.
	FirstClass bool

	Options reduce.Options
	Scaling scale.Method
	// Distance is that of MDS. If it is nil, l2 is used, and a table that looks like
	// a dissimilarity matrix is refused.
	Distance *metric.Distance
	// Dissimilarities says that Features is a dissimilarity matrix.
	Dissimilarities bool
}

func (Spec) Stage() string { return "reduce" }

// A job is a spec with its inputs, on the way to its result.
type job struct {
	Spec
	ctx      *task.Context
	x        *matrix.Dense
	names    dataset.Names
	label    dataset.Label
	response reduce.Response
	summary  summaryRow
}

// Run scales the rows and reduces them.
func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	x := s.Features.Read(in)
	names := s.Names.Read(in)
	labels := s.Labels.Read(in)
	if in.Err != nil {
		return in.Err
	}
	j := &job{Spec: s, ctx: ctx, x: x, names: dataset.Names{Columns: columnNames(names.Columns, x.Cols), Rows: names.Rows}}
	if len(labels) > 0 {
		j.label = labels[0]
	}
	if err := j.chooseResponse(); err != nil {
		return err
	}
	run := j.fit
	if _, isMDS := s.Options.Method.Scaling(); isMDS {
		run = j.draw
	}
	reduced, columns, err := run()
	if err != nil {
		return err
	}
	j.summary.Method, j.summary.Rows, j.summary.Before = string(s.Options.Method), j.x.Rows, j.x.Cols
	j.summary.Dims, j.summary.Columns = reduced.Cols, strings.Join(columns, ", ")
	task.Insert(ctx, j.summary)
	Features.Put(ctx, reduced)
	Names.Put(ctx, dataset.Names{Columns: columns, Rows: names.Rows})
	return nil
}

func columnNames(given []string, count int) []string {
	names := reduce.Numbered("column", count)
	for j, name := range given {
		names[j] = spelled(name)
	}
	return names
}

// spelled puts a word before a name that is a number, which in a header would pass for data.
func spelled(name string) string {
	if _, err := strconv.ParseFloat(name, 64); err == nil {
		return "column" + name
	}
	return name
}

func (j *job) chooseResponse() error {
	if j.Target.Column != "" {
		return j.takeTarget()
	}
	j.response.Label = j.label
	if len(j.label.Classes) == 0 || !j.Options.Method.ReadsLabels() && j.Options.Method != reduce.PCA {
		return nil
	}
	name := spelled(cmp.Or(j.label.Name, "class"))
	if j.FirstClass && j.Options.Method != reduce.Pareto {
		name += " = " + j.label.Classes[0]
		j.response.Numbers = make([]float64, j.x.Rows)
		for i, class := range j.label.ClassOf {
			if class == 0 {
				j.response.Numbers[i] = 1
			}
		}
	}
	j.summary.Target = &name
	return nil
}

func (j *job) scaled() *matrix.Dense { return scale.Fit(j.ctx, j.Scaling, j.x).Apply(j.ctx, j.x) }

// fit runs any method but MDS.
func (j *job) fit() (*matrix.Dense, []string, error) {
	if j.Options.Dims > j.x.Cols {
		return nil, nil, fmt.Errorf("%d dimensions are more than the table's %d columns; ask for fewer", j.Options.Dims, j.x.Cols)
	}
	x := j.scaled()
	model, err := reduce.Fit(j.ctx, j.Options, x, j.response)
	if err != nil {
		return nil, nil, err
	}
	reduced, err := model.Apply(j.ctx, x)
	if err != nil {
		return nil, nil, err
	}
	j.noteShortfall(reduced.Cols)
	if j.Options.Method == reduce.PCA {
		err = j.insertComponents(model.Components, x, reduced)
	}
	j.insertGroups(model)
	j.insertSelection(model.Selection)
	j.insertValues(model.Rounds)
	j.insertDegrees(model.Degrees)
	return reduced, model.Names(j.names.Columns), err
}

func (j *job) noteShortfall(dims int) {
	cause := "the other columns are constant or linear combinations of these"
	switch j.Options.Method {
	case reduce.Loadings, reduce.Factors:
		cause = "no column loads most on the other components"
	case reduce.Cluster, reduce.ClusterSpearman, reduce.Pareto:
		cause = "the other columns are constant or were pruned in an earlier round"
	}
	if dims < j.Options.Dims {
		j.ctx.Notef("%s gives %d of the %d dimensions asked for: %s", j.Options.Method, dims, j.Options.Dims, cause)
	} else if dims == 0 {
		j.ctx.Notef("no column is kept: none predicts the target better than a constant does")
	}
}

// Memory allows for the methods that hold every pair of rows or of columns.
func (s Spec) Memory(ctx *task.Context) (int64, error) {
	x, err := s.Features.Load(ctx)
	if err != nil {
		return 0, err
	}
	return s.Options.Memory(x.Rows, x.Cols, !s.Dissimilarities && (s.Distance == nil || *s.Distance == metric.Norm(2))), nil
}
