package classify

import (
	"context"

	"whichnorm/internal/analysis/classify/lorentz"
	"whichnorm/internal/analysis/classify/svm"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// predict runs a standard classifier. columns counts those that are not padding.
func predict(ctx context.Context, method Method, train split.Rows, rows *matrix.Dense, columns int) ([]int32, error) {
	options := svm.Options{Cost: 1}
	switch method {
	case Bayes:
		return naiveBayes(train, rows), nil
	case KNN:
		return threeNearest(ctx, train, rows)
	case RadialSVM:
		options.Gamma = 1 / float64(max(columns, 1))
	}
	model, err := svm.Fit(ctx, train.Dense, train.ClassOf, options)
	if err != nil {
		return nil, err
	}
	return model.Predict(ctx, rows)
}

func threeNearest(ctx context.Context, train split.Rows, rows *matrix.Dense) ([]int32, error) {
	lists, err := knn.Search(ctx, knn.Problem{Rows: train.Dense, Queries: rows}, []metric.Distance{metric.Norm(2)}, 3, knn.Options{})
	if err != nil {
		return nil, err
	}
	predicted := make([]int32, rows.Rows)
	var near []int32
	for i := range predicted {
		near = lists[0].Nearest(near[:0], i, 3)
		if predicted[i] = train.ClassOf[near[0]]; len(near) == 3 {
			predicted[i] = lorentz.Majority(predicted[i], train.ClassOf[near[1]], train.ClassOf[near[2]])
		}
	}
	return predicted, nil
}
