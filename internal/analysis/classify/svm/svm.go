// Package svm trains support vector classifiers as LIBSVM, and so scikit-learn's
// SVC, defines them: one machine for each pair of classes, and a vote. Kernel values
// are float32, as in LIBSVM's cache. Results are the same to the last bit on every
// kernel path, for any number of threads and any size of cache.
package svm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

const (
	// cacheBytes bounds the kernel rows that one fit holds.
	cacheBytes = 200 << 20
	// machinesAtOnce bounds the sums that each thread holds for a block of new rows.
	machinesAtOnce = 4096
	// largest is the largest centred value whose products float32 can sum.
	largest = 1e15
)

// Options chooses a classifier.
type Options struct {
	Cost  float64 // C, the price of a margin violation; positive.
	Gamma float64 // The kernel is exp(-Gamma |x-y|²), or linear where Gamma is 0.
}

// A Model is a trained classifier.
type Model struct {
	kernel   *kernel
	mean     []float64
	classes  []int32 // Those that had rows, rising.
	machines []machine
	supports []support // A term's sum is a machine.
}

// A machine votes for classes[positive] where its sum plus bias is above 0.
type machine struct {
	positive, negative int
	bias               float64
}

// Fit trains on rows with the given classes. There is at least one row and one column.
func Fit(ctx context.Context, rows *matrix.Dense, classOf []int32, o Options) (*Model, error) {
	return fit(ctx, rows, classOf, o, cpu.Best, cacheBytes)
}

func fit(ctx context.Context, rows *matrix.Dense, classOf []int32, o Options, path cpu.Path, cacheBytes int) (*Model, error) {
	if rows.Rows > positionMask {
		return nil, fmt.Errorf("an SVM takes at most %d training rows", positionMask)
	}
	m := &Model{kernel: newKernel(&routinesOf[path], o.Gamma), mean: make([]float64, rows.Cols)}
	for i := range rows.Rows {
		floats.Add(m.mean, rows.Row(i))
	}
	for j := range m.mean {
		m.mean[j] /= float64(rows.Rows)
	}
	points, err := m.centre(rows)
	if err != nil {
		return nil, err
	}
	rowsOf := make([][]int, slices.Max(classOf)+1)
	for row, class := range classOf {
		rowsOf[class] = append(rowsOf[class], row)
	}
	for class, members := range rowsOf {
		if len(members) > 0 {
			for earlier := range m.classes {
				m.machines = append(m.machines, machine{positive: earlier, negative: len(m.classes)})
			}
			m.classes = append(m.classes, int32(class))
		}
	}

	type weightedRow struct {
		row    int
		weight float64
	}
	found, errs := make([][]weightedRow, len(m.machines)), make([]error, len(m.machines))
	parallel.For(ctx, len(m.machines), func(i int) {
		if errs[i] = ctx.Err(); errs[i] != nil {
			return
		}
		positives := rowsOf[m.classes[m.machines[i].positive]]
		members := slices.Concat(positives, rowsOf[m.classes[m.machines[i].negative]])
		s := solver{
			kernel: m.kernel, points: make([]point, len(members)), positives: len(positives), cost: o.Cost,
			cacheBytes: cacheBytes / min(len(m.machines), parallel.Threads(ctx)),
		}
		for at, row := range members {
			s.points[at] = points[row]
		}
		m.machines[i].bias, errs[i] = s.solve(ctx)
		for at, weight := range s.weights {
			if weight != 0 {
				found[i] = append(found[i], weightedRow{members[at], weight})
			}
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	m.supports = make([]support, len(points))
	for i, weighted := range found {
		for _, w := range weighted {
			m.supports[w.row] = support{points[w.row], append(m.supports[w.row].terms, term{i, w.weight})}
		}
	}
	m.supports = slices.DeleteFunc(m.supports, func(s support) bool { return s.point == nil })
	return m, nil
}

// normals returns one support for each linear machine that stands for all of its
// own: their weighted sum.
func (m *Model) normals() []support {
	sums := matrix.New(len(m.machines), len(m.mean))
	for _, s := range m.supports {
		for _, t := range s.terms {
			sum := sums.Row(t.sum)
			for j, x := range s.point {
				sum[j] += float64(t.weight * float64(x))
			}
		}
	}
	normals := make([]support, len(m.machines))
	for i := range normals {
		normals[i] = support{make(point, sums.Cols), []term{{i, 1}}}
		for j, x := range sums.Row(i) {
			normals[i].point[j] = float32(x)
		}
	}
	return normals
}

func (m *Model) centre(rows *matrix.Dense) ([]point, error) {
	if rows.Cols != len(m.mean) {
		panic("svm: the rows differ in length from those fitted")
	}
	cells, points := make([]float32, len(rows.Data)), make([]point, rows.Rows)
	for i := range points {
		points[i] = cells[i*rows.Cols:][:rows.Cols]
		for j, x := range rows.Row(i) {
			if x -= m.mean[j]; !(math.Abs(x) <= largest) {
				return nil, errors.New("an SVM needs finite values within 1e15 of their column's mean; scale the columns")
			}
			points[i][j] = float32(x)
		}
	}
	return points, nil
}

// Predict returns each row's class: the one that most machines vote for, and the
// lowest of several.
func (m *Model) Predict(ctx context.Context, rows *matrix.Dense) ([]int32, error) {
	points, err := m.centre(rows)
	if err != nil {
		return nil, err
	}
	predicted, supports := make([]int32, rows.Rows), m.supports
	if !m.kernel.radial && len(m.machines) < len(supports) {
		supports = m.normals()
	}
	votes := make([]int32, rows.Rows*len(m.classes))
	votesFor := func(class int) []int32 { return votes[class*rows.Rows:][:rows.Rows] }
	for first := 0; first < len(m.machines); first += machinesAtOnce {
		machines := m.machines[first:min(first+machinesAtOnce, len(m.machines))]
		err := m.kernel.expand(ctx, points, supports, first, len(machines), func(from, to int, sums [][]float64) {
			for s, machine := range machines {
				positive, negative := votesFor(machine.positive)[from:to], votesFor(machine.negative)[from:to]
				for i, sum := range sums[s][:to-from] {
					var won int32 // A number, since a branch would be mispredicted half the time.
					if sum+machine.bias > 0 {
						won = 1
					}
					positive[i] += won
					negative[i] += 1 - won
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for row := range predicted {
		best := 0
		for class := range m.classes {
			if votesFor(class)[row] > votesFor(best)[row] {
				best = class
			}
		}
		predicted[row] = m.classes[best]
	}
	return predicted, nil
}

// Memory returns about how many bytes it takes to fit a model and label some rows with it.
func Memory(trainRows, testRows, columns, classes int) int64 {
	n, machines := int64(trainRows), int64(classes)*int64(classes-1)/2
	// A row has a weight in up to one machine for each other class, held twice while fitting.
	return min(cacheBytes, 4*n*n) + 8*(n+int64(testRows))*int64(columns) + 96*machines + (40*n+4*int64(testRows))*int64(classes)
}
