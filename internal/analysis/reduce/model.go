package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"whichnorm/internal/analysis/reduce/mds"
	"whichnorm/internal/analysis/reduce/pca"
	"whichnorm/internal/analysis/reduce/subset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// A Model reduces any rows as it was fitted to. Each method sets its own fields.
type Model struct {
	Method Method
	// Columns holds the source of each output column, unless the method is PCA or Factors.
	Columns []int
	Powers  []int // Degree raises each of Columns to one of these.

	Components *pca.Model // PCA, Loadings and Factors.
	Groups     []Group
	Factors    []*pca.Model // The first component of each group's own columns.
	Dendrogram *Dendrogram
	Selection  *subset.Selection
	Rounds     []ParetoRound
	Degrees    []Estimate // One for each column of the table.
}

// Fit fits any method but MDS to rows that are already scaled. It gives fewer
// dimensions than were asked for if the rows have no more. It reads the response
// only if the method ReadsLabels.
func Fit(ctx context.Context, o Options, x *matrix.Dense, response Response) (m *Model, err error) {
	if x.Rows < 2 || x.Cols == 0 {
		return nil, errors.New("a reduction needs at least two rows and one column")
	}
	m = &Model{Method: o.Method}
	switch o.Method {
	case PCA:
		m.Components, err = pca.Fit(ctx, x, o.Dims)
	case Loadings, Factors:
		err = m.group(ctx, x, o.Dims)
	case Cluster, ClusterSpearman:
		err = m.cluster(ctx, x, o.Dims)
	case Forward, Backward, Exhaustive:
		err = m.search(ctx, x, response, o.Dims)
	case Pareto:
		err = m.prune(ctx, x, response, o)
	case Degree:
		err = m.fitDegrees(ctx, x, response)
	default:
		err = fmt.Errorf("%s cannot be applied to new rows", o.Method)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// dimsOrKaiser returns dims or, if it is 0, the pca-k count.
func dimsOrKaiser(ctx context.Context, x *matrix.Dense, dims int) (int, error) {
	if dims > 0 {
		return dims, nil
	}
	components, err := pca.Fit(ctx, scale.Fit(ctx, scale.ZScore, x).Apply(ctx, x), 0)
	if err != nil {
		return 0, err
	}
	return components.Axes.Rows, nil
}

func (m *Model) group(ctx context.Context, x *matrix.Dense, dims int) (err error) {
	if m.Components, err = pca.Fit(ctx, x, dims); err != nil {
		return err
	}
	if m.Groups = groupByLoadings(x, m.Components); m.Method == Loadings {
		m.keepRepresentatives()
		return nil
	}
	m.Factors = make([]*pca.Model, len(m.Groups))
	for i, group := range m.Groups {
		if m.Factors[i], err = pca.Fit(ctx, matrix.SelectColumns(x, group.Columns), 1); err != nil {
			return err
		}
	}
	return nil
}

func (m *Model) keepRepresentatives() {
	for _, group := range m.Groups {
		m.Columns = append(m.Columns, group.Representative)
	}
}

func (m *Model) cluster(ctx context.Context, x *matrix.Dense, dims int) (err error) {
	if m.Dendrogram, err = clusterColumns(ctx, x, m.Method == ClusterSpearman); err != nil {
		return err
	}
	if dims, err = dimsOrKaiser(ctx, x, dims); err != nil {
		return err
	}
	m.Groups = m.Dendrogram.Cut(dims)
	m.keepRepresentatives()
	return nil
}

// rowsPerColumn keeps a selection from a wide table, by default, from fitting noise perfectly.
const rowsPerColumn = 10

func (m *Model) search(ctx context.Context, x *matrix.Dense, response Response, dims int) error {
	targets, err := response.Targets()
	if err != nil {
		return err
	}
	if dims == 0 {
		if dims, err = dimsOrKaiser(ctx, x, 0); err != nil {
			return err
		}
		dims = min(dims, max(1, x.Rows/rowsPerColumn))
	}
	search := subset.Forward
	switch m.Method {
	case Backward:
		search = subset.Backward
	case Exhaustive:
		search = subset.Exhaustive
	}
	if m.Selection, err = search(ctx, x, targets, dims); err == nil {
		m.Columns = m.Selection.Columns
	}
	return err
}

func (m *Model) prune(ctx context.Context, x *matrix.Dense, response Response, o Options) (err error) {
	if m.Rounds, err = paretoPrune(ctx, x, response.Label, cmp.Or(o.Intervals, DefaultIntervals), cmp.Or(o.Rounds, 1)); err != nil {
		return err
	}
	last := m.Rounds[len(m.Rounds)-1].Columns
	m.Columns = last.First(cmp.Or(o.Dims, last.Kept))
	return nil
}

func (m *Model) fitDegrees(ctx context.Context, x *matrix.Dense, response Response) error {
	targets, err := response.Targets()
	if err != nil {
		return err
	}
	if targets.Cols > 1 {
		return fmt.Errorf("a polynomial predicts a number or one of two classes, and the label has %d; name a column of numbers as the target", targets.Cols)
	}
	// Z-scoring changes no degree, and keeps the powers in range.
	standard := func(column *matrix.Dense) []float64 {
		return scale.Fit(ctx, scale.ZScore, column).Apply(ctx, column).Data
	}
	m.Degrees = make([]Estimate, x.Cols)
	parallel.For(ctx, x.Cols, func(j int) {
		if ctx.Err() == nil {
			m.Degrees[j] = NewPolynomialBasis(standard(matrix.SelectColumns(x, []int{j}))).Fit(standard(targets))
		}
	})
	for j, estimate := range m.Degrees {
		for power := range estimate.Consistent {
			m.Columns, m.Powers = append(m.Columns, j), append(m.Powers, power+1)
		}
	}
	return ctx.Err()
}

// Apply reduces rows that are scaled as the fitted ones were.
func (m *Model) Apply(ctx context.Context, x *matrix.Dense) (*matrix.Dense, error) {
	switch m.Method {
	case PCA:
		return m.Components.Apply(ctx, x)
	case Factors:
		factors := matrix.New(x.Rows, len(m.Factors))
		for k, factor := range m.Factors {
			scores, err := factor.Apply(ctx, matrix.SelectColumns(x, m.Groups[k].Columns))
			if err != nil {
				return nil, err
			}
			for i, score := range scores.Data {
				factors.Row(i)[k] = score
			}
		}
		return factors, nil
	}
	kept := matrix.SelectColumns(x, m.Columns)
	for k, power := range m.Powers {
		for i := range kept.Rows {
			kept.Row(i)[k] = math.Pow(kept.At(i, k), float64(power))
		}
	}
	return kept, nil
}

// Names names the output columns, given the names of the table's.
func (m *Model) Names(columns []string) []string {
	switch m.Method {
	case PCA:
		return Numbered("pc", m.Components.Axes.Rows)
	case Factors:
		return Numbered("factor", len(m.Factors))
	}
	names := make([]string, len(m.Columns))
	for k, j := range m.Columns {
		if names[k] = columns[j]; m.Method == Degree && m.Powers[k] > 1 {
			names[k] += "^" + strconv.Itoa(m.Powers[k])
		}
	}
	return names
}

// Numbered returns stem1, stem2, ....
func Numbered(stem string, count int) []string {
	names := make([]string, count)
	for k := range names {
		names[k] = stem + strconv.Itoa(k+1)
	}
	return names
}

// Map returns the options of MDS with their defaults, if the method is one of its kinds.
func (o Options) Map() (options mds.Options, isMDS bool) {
	kind, isMDS := o.Method.Scaling()
	return mds.Options{Kind: kind, Dims: cmp.Or(o.Dims, DefaultMapDims), Steps: cmp.Or(o.Steps, DefaultSteps)}, isMDS
}

// Memory returns about how many bytes reducing a table takes, beside the table.
// euclidean says that a map is of the rows' l2 distances.
func (o Options) Memory(rows, columns int, euclidean bool) int64 {
	table := 8 * int64(rows) * int64(columns)
	if m, isMDS := o.Map(); isMDS && (m.Kind != mds.Classical || !euclidean) {
		return table + m.Memory(rows)
	}
	if o.Method == Cluster || o.Method == ClusterSpearman {
		return table + clusterMemory(rows, columns)
	}
	return table
}
