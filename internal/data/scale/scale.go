// Package scale puts a table's columns on a common scale. No result depends on
// the order of rows or columns, to the last bit. Callers reject NaN and infinite input.
// Sparse rows stay sparse, and get the values that dense ones would.
package scale

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// Method is a scaling. Its text is its name in flags and results.
type Method string

// The scalings. A constant column becomes 0 under all but None.
const (
	None   Method = "none"
	ZScore Method = "zscore" // (x - mean) / sd, with the n-1 standard deviation.
	MinMax Method = "minmax" // (x - min) / (max - min).
	// Mixed is ZScore for measurements. It leaves a one-hot feature at 0 and 1, and puts any
	// other column of two values at 0 and 1.5: z-scored, a rare value would swamp every distance.
	Mixed Method = "mixed"
	// Rank is Mixed with each measurement replaced by its rank, spread to a deviation of 1.
	Rank Method = "rank"
)

// Names lists every scaling.
var Names = []string{string(None), string(ZScore), string(MinMax), string(Mixed), string(Rank)}

// Parse reads a scaling's name, in any letter case.
func Parse(name string) (Method, error) {
	if lower := strings.ToLower(strings.TrimSpace(name)); slices.Contains(Names, lower) {
		return Method(lower), nil
	}
	last := len(Names) - 1
	return "", fmt.Errorf("%q is not a scaling; use %s or %s", name, strings.Join(Names[:last], ", "), Names[last])
}

// UnmarshalText reads what Parse reads.
func (m *Method) UnmarshalText(text []byte) (err error) {
	*m, err = Parse(string(text))
	return err
}

// A Scaler scales rows as the rows that it was fitted to. It is empty for None.
type Scaler []Column

// Column maps x to (x*Unit - Origin) / Spread. Unit is a power of two that
// brings the column near 1, so that no sum or square overflows or underflows;
// it changes no rounding. It is 0 for a constant column.
type Column struct {
	Unit, Origin, Spread float64
	Ranks                *Ranks // If not nil, it maps x instead.
}

func (c *Column) linear(x float64) float64 {
	// Adding 0 turns -0 into 0, so that equal matrices have equal bytes.
	return (float64(x*c.Unit)-c.Origin)/c.Spread + 0
}

// Fit measures the columns of m. widths, if given, is that of its dataset.Table.
func Fit(ctx context.Context, method Method, m *matrix.Dense, widths ...int) Scaler {
	if method == None {
		return nil
	}
	scaler, magnitudes := make(Scaler, m.Cols), make([]float64, m.Cols)
	for j, span := range spans(ctx, m) {
		if !(span.low < span.high) {
			scaler[j] = Column{Spread: 1}
			continue
		}
		magnitude := max(-span.low, span.high)
		_, exponent := math.Frexp(magnitude)
		unit := math.Ldexp(1, -min(max(exponent, -1000), 1000))
		scaler[j] = Column{Unit: unit, Origin: span.low * unit, Spread: span.high*unit - span.low*unit}
		magnitudes[j] = magnitude * unit
	}
	switch method {
	case MinMax:
	case ZScore:
		standardize(ctx, scaler, magnitudes, m)
	case Mixed, Rank:
		mix(ctx, scaler, magnitudes, m, widths, method == Rank)
	default:
		panic("scale: unknown method " + method)
	}
	return scaler
}

// Apply returns the scaled rows: m itself for None, and otherwise a new matrix.
func (s Scaler) Apply(ctx context.Context, m *matrix.Dense) *matrix.Dense {
	if len(s) == 0 {
		return m
	}
	if len(s) != m.Cols {
		panic("scale: the rows differ in length from those fitted")
	}
	if m.Sparse != nil {
		return m.Mapped(s.cell)
	}
	scaled := matrix.New(m.Rows, m.Cols)
	parallel.Ranges(ctx, m.Rows, chunkRows(m), func(from, to int) {
		for i := from; i < to; i++ {
			row, out := m.Row(i)[:len(s)], scaled.Row(i)[:len(s)]
			for j := range s {
				out[j] = s[j].linear(row[j])
			}
		}
	})
	s.applyRanks(ctx, scaled, m)
	return scaled
}

// chunkRows is the number of rows in one thread's share of a pass: enough to
// outweigh starting the thread and merging its totals.
func chunkRows(m *matrix.Dense) int { return max(256, (1<<17)/(m.Cols+1)) }
