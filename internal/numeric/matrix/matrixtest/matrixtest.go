// Package matrixtest makes matrices for tests.
package matrixtest

import (
	"math/rand/v2"

	"whichnorm/internal/numeric/matrix"
)

// Normal returns a matrix of standard normal cells, drawn row by row.
func Normal(random *rand.Rand, rows, cols int) *matrix.Dense {
	m := matrix.New(rows, cols)
	for i := range m.Data {
		m.Data[i] = random.NormFloat64()
	}
	return m
}
