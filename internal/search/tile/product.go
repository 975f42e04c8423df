package tile

import (
	"math"
	"slices"

	"whichnorm/internal/search/term"
	"whichnorm/internal/sys/cpu"
)

// A Grid rounds rows to int16, so that squared Euclidean distances come from an
// integer matrix product: exact on the rounded rows, and twice as quick as
// float32. Rows longer than its radius are shortened, which brings no two rows
// farther apart.
type Grid struct {
	Radius  float64
	Columns int
	// Error is the farthest that rounding moved any row, in steps of the grid.
	Error float64
}

// longestRow keeps every squared distance below 2^31.
const longestRow = 23100

// ProductCost is Filter.Cost for a product.
const ProductCost = 4.2

func (g *Grid) steps() float64 {
	return max(1, longestRow-math.Sqrt(float64(g.Columns))) / g.Radius
}

// BlockSize returns the number of cells of a rounded block: each holds two
// columns of a row, and the last ones hold the rows' squared lengths.
func (g *Grid) BlockSize() int { return Side * ((g.Columns+1)/2 + 1) }

// Round fills rounded, which holds zeros, from a block whose rows have the given
// Euclidean lengths. It returns what Error must be at least.
func (g *Grid) Round(path cpu.Path, rounded []int32, block []float32, lengths *[Side]float32) float64 {
	if len(rounded) != g.BlockSize() || len(block) != Side*g.Columns {
		panic("tile: the blocks and the grid differ in size")
	}
	var factors, moved vector
	for lane, length := range lengths {
		factors[lane] = float32(g.steps() * min(1, g.Radius/float64(length)))
	}
	squares, done := (*[Side]int32)(rounded[len(rounded)-Side:]), 0
	if kernel := assemblies[path].round; kernel != nil && g.Columns > 1 {
		done = g.Columns / 2
		kernel(&rounded[0], &block[0], done, &factors[0], &squares[0], &moved[0])
	}
	roundGo(rounded[Side*done:], block[2*Side*done:], &factors, squares, &moved)
	worst := slices.Max(moved[:])
	// The margins cover the float32 arithmetic above.
	return math.Sqrt(float64(worst)*(1+2*term.Roundoff*float64(g.Columns+2))) + 8*term.Roundoff*longestRow
}

// MaxEstimate is Filter.MaxEstimate for the values of Product.
func (g *Grid) MaxEstimate(sum, length float64) Value {
	distance := (math.Sqrt(sum)+displacement(length, float64(g.Columns)))*g.steps() + 2*g.Error
	return RoundUp(distance * distance * (1 + 8*term.Roundoff))
}

// Product fills values with the squared distances between two rounded blocks.
func Product(path cpu.Path, values *Values, lanes, rows []int32) {
	if len(lanes) != len(rows) || len(lanes) < 2*Side {
		panic("tile: the arguments of Product differ in size")
	}
	if kernel := assemblies[path].product; kernel != nil {
		kernel((*int32)(&values[0]), &lanes[0], &rows[0], len(lanes)/Side-1)
	} else {
		productGo(values, lanes, rows)
	}
}
