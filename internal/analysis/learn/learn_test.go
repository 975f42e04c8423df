package learn

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/cpu"
)

// thirdMatters returns a table whose label follows its third column alone.
func thirdMatters(rows, columns int, numeric bool) dataset.Table {
	r, t := random.New(1, "test"), dataset.Table{Features: matrix.New(rows, columns)}
	for i := range t.Features.Data {
		t.Features.Data[i] = r.NormFloat64()
	}
	values, names := t.Features.Column(2), make([]string, rows)
	for row, v := range values {
		names[row] = strconv.FormatBool(v > 0)
	}
	if t.Labels = (dataset.Labels{dataset.NewLabel("y", names)}); numeric {
		t.Labels[0] = dataset.NewTarget("y", values)
	}
	return t
}

func fit(t *testing.T, method Method, table dataset.Table, seen func(int32) bool) *Map {
	learner, err := New(t.Context(), method, table)
	if err != nil {
		t.Fatal(err)
	}
	m, err := learner.Fit(t.Context(), seen)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTheColumnThatMattersWeighsMost(t *testing.T) {
	for _, method := range Methods()[1:] {
		for _, columns := range []int{12, mostDirections + 10} {
			for _, numeric := range []bool{false, true} {
				shares := fit(t, method, thirdMatters(200, columns, numeric), func(int32) bool { return true }).Shares
				if floats.MaxIdx(shares) != 2 || shares[2] < 1.5/float64(columns) || math.Abs(floats.Sum(shares)-1) > 1e-9 {
					t.Errorf("%v, %d columns, numeric %t: the shares are %.2f", method, columns, numeric, shares)
				}
			}
		}
	}
}

func TestAFitReadsNoUnseenLabel(t *testing.T) {
	seen := func(row int32) bool { return row%5 != 0 }
	for _, method := range Methods()[1:] {
		for _, numeric := range []bool{false, true} {
			table := thirdMatters(100, 5, numeric)
			want := fit(t, method, table, seen)
			for row := 0; row < 100; row += 5 {
				if label := table.Labels[0]; numeric {
					label.Values[row] += 7
				} else {
					label.ClassOf[row] ^= 1
				}
			}
			if !reflect.DeepEqual(fit(t, method, table, seen), want) {
				t.Errorf("%v, numeric %t: other unseen labels give another map", method, numeric)
			}
		}
	}
}

func randomPoints(term term, rows, columns int) *points {
	r, p := random.New(2, "test"), newPoints(term, rows, columns)
	for i := range rows {
		for j := range columns {
			p.row(i)[j] = float32(r.NormFloat64())
		}
	}
	return p
}

func TestSlopesAreTheLossesDerivativesOnEveryPath(t *testing.T) {
	const rows, columns, step = 40, 11, 1.0 / 512
	for _, term := range []term{absolute, squared} {
		var slopes [][]float32
		for _, path := range []cpu.Path{cpu.Portable, cpu.Best} {
			v := softVote{newSample(thirdMatters(rows, 3, term == squared)), randomPoints(term, rows, columns), make([]int32, rows*candidates), make([]int, rows)}
			v.path = path
			if err := v.search(t.Context()); err != nil {
				t.Fatal(err)
			}
			v.loss(1, true)
			slopes = append(slopes, slices.Clone(v.slopes))
			for i := range rows {
				at := i*v.width + i%columns
				v.cells[at] += step
				above := v.loss(1, false)
				v.cells[at] -= 2 * step
				want := (above - v.loss(1, false)) / (2 * step)
				v.cells[at] += step
				if got := float64(slopes[0][at]); math.Abs(got-want) > 0.01+0.03*math.Abs(want) {
					t.Errorf("term %d, row %d: the slope is %v, and the loss changes at %v", term, i, got, want)
				}
			}
		}
		if !slices.Equal(slopes[0], slopes[1]) {
			t.Errorf("term %d: the vector kernels give other bits than the portable ones", term)
		}
	}
}
