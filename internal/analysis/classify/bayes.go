package classify

import (
	"math"

	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
)

// smoothing is added to every variance, so that a column that is constant within
// a class rules no row out. It is scikit-learn's, for columns of variance 1.
const smoothing = 1e-9

// naiveBayes returns the likeliest class of each row, and the lowest of several.
// The priors are the classes' shares, and variances have the divisor n.
func naiveBayes(train split.Rows, rows *matrix.Dense) []int32 {
	means, sizes := train.ClassMeans()
	variances := matrix.New(train.Classes, train.Cols)
	for i, class := range train.ClassOf {
		mean, squares := means.Row(int(class)), variances.Row(int(class))
		for j, x := range train.Row(i) {
			squares[j] += float64((x - mean[j]) * (x - mean[j]))
		}
	}
	predicted, least := make([]int32, rows.Rows), make([]float64, rows.Rows)
	first := true
	for class, size := range sizes {
		if size == 0 {
			continue
		}
		// A surprise is minus twice a log probability, less what all classes share.
		mean, variance, base := means.Row(class), variances.Row(class), -2*math.Log(float64(size))
		for j := range variance {
			variance[j] = variance[j]/float64(size) + smoothing
			base += math.Log(variance[j])
		}
		for i := range predicted {
			surprise := base
			for j, x := range rows.Row(i) {
				surprise += (x - mean[j]) * (x - mean[j]) / variance[j]
			}
			if first || surprise < least[i] {
				predicted[i], least[i] = int32(class), surprise
			}
		}
		first = false
	}
	return predicted
}
