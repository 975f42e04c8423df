package metric

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"whichnorm/internal/numeric/gridsum"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// TieTolerance is the relative difference within which two distances are equal. It is
// 1e-9 and a little, because decimal data lie on round limits: 1e9 and 1e9+1 differ by
// exactly 1e-9, and the order in which columns are added would decide whether they tie.
const TieTolerance = 1e-9 * (1 + math.Pi/10000)

// CheckCells names the first row that one of the distances refuses.
func CheckCells(m *matrix.Dense, distances ...Distance) error {
	i := slices.IndexFunc(distances, Distance.NonNegative)
	if i < 0 {
		return nil
	}
	if at := slices.IndexFunc(m.Data, func(v float64) bool { return v < 0 }); at >= 0 {
		row, _ := m.Place(at)
		return fmt.Errorf("the %v distance needs data without negative values, but after any scaling row %d has %.6g; use the scaling minmax, or none for counts, or choose another distance", distances[i], row+1, m.Data[at])
	}
	return nil
}

// Prepare returns the rows that a Measure of d takes, which are m itself unless d Transforms.
// m may be narrow, and stays so under an l_p distance.
func (d Distance) Prepare(ctx context.Context, m *matrix.Dense) (*matrix.Dense, error) {
	if derived := d.Derive(m); derived != nil {
		return derived.Wide(ctx), nil
	}
	if d.Family != FamilyLp {
		m = m.Wide(ctx)
	}
	if err := CheckCells(m, d); err != nil {
		return nil, err
	}
	transform := definitions[d.Family].transform
	if transform == nil {
		return m, nil
	}
	if m.Sparse != nil && slices.ContainsFunc(m.Sparse.ColumnFill, func(v float64) bool { return v != 0 }) { // See TakesSparse.
		return filledToUnit(m), nil
	}
	prepared, scratch := m.Blank(), gridsum.New(m.Cols, 1)
	var fills []float64
	if m.Sparse != nil && d == Correlation {
		fills = make([]float64, m.Rows)
		prepared.Sparse = &matrix.Sparse{Starts: m.Sparse.Starts, Columns: m.Sparse.Columns, RowFill: fills}
	}
	parallel.Ranges(ctx, m.Rows, 1+(1<<15)/(m.Cols+1), func(from, to int) {
		for i := from; i < to; i++ {
			row := m.Stored(i)
			if fill := transform(prepared.Stored(i), row, m.Cols-len(row), scratch); fills != nil {
				fills[i] = fill
			}
		}
	})
	return prepared, nil
}

// Derive is Prepare for rows that will be read about once, which it does not copy. It
// returns nil unless d transforms rows and refuses none, and m is dense.
func (d Distance) Derive(m *matrix.Dense) *matrix.Dense {
	if !d.Transforms() || d.NonNegative() || m.Sparse != nil || m.Cols == 0 {
		return nil
	}
	transform, scratch := definitions[d.Family].transform, gridsum.New(m.Cols, 1)
	change := func(row []float64) { transform(row, row, 0, scratch) }
	return m.Derive(change, func(row []float64) {
		if d != Cosine || !roughlyToUnit(row) {
			change(row)
		}
	})
}

// PrepareNew is Prepare for new rows, which may lie outside the range of the known ones
// and are never refused for it. Where d takes no negative value, one counts as 0.
func (d Distance) PrepareNew(ctx context.Context, m *matrix.Dense) (*matrix.Dense, error) {
	if m = m.Wide(ctx); !d.NonNegative() {
		return d.Prepare(ctx, m)
	}
	clipped := m.Blank()
	for i, v := range m.Data {
		clipped.Data[i] = max(v, 0)
	}
	return d.Prepare(ctx, clipped)
}

// A Measure computes the keys of one distance between prepared rows. Every path
// gives the same bits. It holds scratch space, so each goroutine needs its own.
type Measure struct {
	constants powerConstants
	partial   [32][partials]float64
	distance  Distance
	base      float64 // The exponent of the sum.
	term      term.Kind
	kernel    partialsKernel
	// Degree is the power of the distance that a key is proportional to.
	Degree          float64
	nearer, farther float64
	pair            pair
	widened         matrix.Dense // Some rows of a narrow matrix.
	owns            [2]float64
}

// NewMeasure returns a measure of d that runs on the given path.
func NewMeasure(d Distance, path cpu.Path) *Measure {
	m := &Measure{distance: d, base: d.Base().P, term: termOf(d.Base().P), Degree: cmp.Or(definitions[d.Family].degree, d.P)}
	if m.term == term.Max {
		m.Degree = 1
	}
	m.kernel = partialsKernels[path][m.term]
	m.constants.set(m.base)
	m.nearer, m.farther = power(1-TieTolerance, m.Degree), power(1+TieTolerance, m.Degree)
	return m
}

// TieRange returns the least and greatest key whose distance ties with k's.
func (m *Measure) TieRange(k Key) (least, greatest Key) {
	return k.Times(m.nearer), k.Times(m.farther)
}

// Distance returns the distance that a key stands for. At small p the root can
// overflow to +Inf.
func (m *Measure) Distance(k Key) float64 {
	if !k.Plain() {
		return math.Exp2(k.Log2() / m.Degree)
	}
	raised := definitions[m.distance.Family].unit * float64(k)
	if m.Degree == 2 { // Pow gives the same, but later.
		return math.Sqrt(raised)
	}
	return math.Pow(raised, 1/m.Degree)
}

// tailMasks[8-n:] starts with n set masks, for the columns after the last full eight.
var tailMasks = [2 * partials]int64{-1, -1, -1, -1, -1, -1, -1, -1}

var firstRows = indices.Below[int32](32)

// Keys sets keys[i] to the key between the query and row rows[i] of data, which may be narrow.
func (m *Measure) Keys(keys []Key, query []float64, data *matrix.Dense, rows []int32) {
	if len(query) != data.Cols || len(keys) != len(rows) {
		panic("metric: the arguments of Keys differ in length")
	}
	if data.Narrow() {
		const cellsAtOnce = 1024
		for batch := range slices.Chunk(rows, min(1+cellsAtOnce/data.Cols, len(firstRows))) {
			size := len(batch) * data.Cols
			m.widened.Rows, m.widened.Cols, m.widened.Data = len(batch), data.Cols, slices.Grow(m.widened.Data[:0], size)[:size]
			for i, row := range batch {
				data.CopyRows(m.widened.Row(i), int(row))
			}
			m.Keys(keys[:len(batch)], query, &m.widened, firstRows[:len(batch)])
			keys = keys[len(batch):]
		}
		return
	}
	for len(rows) > 0 {
		batch := rows[:min(len(rows), len(m.partial))]
		m.fillPartials(query, data, batch)
		for i, row := range batch {
			sum := join(m.term, &m.partial[i])
			if m.distance.Family == FamilyLp && sum >= foldLow && sum <= foldHigh {
				keys[i] = Key(sum)
			} else {
				keys[i] = m.unusualKey(sum, query, data.Row(int(row)))
			}
		}
		keys, rows = keys[len(batch):], rows[len(batch):]
	}
}

func (m *Measure) fillPartials(query []float64, data *matrix.Dense, rows []int32) {
	if m.kernel == nil || data.Cols == 0 {
		for i, row := range rows {
			m.partial[i] = partialsGo(m.term, m.base, query, data.Row(int(row)))
		}
		return
	}
	for _, row := range rows { // The assembly checks no bounds.
		if uint(row) >= uint(data.Rows) {
			panic("metric: no such row")
		}
	}
	m.kernel(&m.partial[0][0], &query[0], &data.Data[0], &rows[0], len(rows), data.Cols, &tailMasks[partials-data.Cols%partials], &m.constants[0][0])
}

// unusualKey turns a sum into a key where the two differ.
func (m *Measure) unusualKey(sum float64, a, b []float64) Key {
	if key := definitions[m.distance.Family].key; key != nil {
		return key(sum, a, b)
	}
	return keyOfLog(logSum(m.distance.P, a, b))
}
