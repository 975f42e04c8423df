package whichnorm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"whichnorm/internal/analysis/compare"
)

// A Model is a comparison's best setting, fitted to all rows. It holds those rows, and
// is safe for concurrent use.
type Model[Y Label] struct {
	model   *compare.Model
	columns int
	classes []Y
}

// Fit returns the best setting's model.
func (c *Comparison[Y]) Fit(ctx context.Context) (*Model[Y], error) {
	return guard(ctx, func() (*Model[Y], error) {
		model, err := compare.Fit(ctx, c.contest.Table, c.best)
		if err != nil {
			return nil, err
		}
		return &Model[Y]{model, c.contest.Table.Features.Cols, c.classes}, nil
	})
}

// Classes returns the classes in the order of their probabilities, or nil for numbers.
func (m *Model[Y]) Classes() []Y { return slices.Clone(m.classes) }

// Predict returns each new row's class or number. Of classes with equal votes it takes the commonest.
func (m *Model[Y]) Predict(ctx context.Context, x Matrix) ([]Y, error) {
	predictions, err := m.vote(ctx, x)
	if err != nil {
		return nil, err
	}
	y, counts := make([]Y, len(predictions)), m.model.Label.Counts()
	numbers, _ := any(y).([]float64)
	for row, votes := range predictions {
		if numbers != nil {
			numbers[row] = votes[0].Weight
		} else {
			class, _ := predictions.Class(row, counts)
			y[row] = m.classes[class]
		}
	}
	return y, nil
}

// Probabilities returns, for each new row, each class's share of the votes.
func (m *Model[Y]) Probabilities(ctx context.Context, x Matrix) ([][]float64, error) {
	if m.classes == nil {
		return nil, errors.New("a model of numbers has no classes; use Predict")
	}
	predictions, err := m.vote(ctx, x)
	if err != nil {
		return nil, err
	}
	shares := make([][]float64, len(predictions))
	for row, votes := range predictions {
		shares[row] = make([]float64, len(m.classes))
		for _, vote := range votes {
			shares[row][vote.Class] = vote.Weight
		}
	}
	return shares, nil
}

func (m *Model[Y]) vote(ctx context.Context, x Matrix) (compare.Predictions, error) {
	return guard(ctx, func() (compare.Predictions, error) {
		rows, err := x.dense(ctx, 1)
		if err != nil {
			return nil, err
		}
		if rows.Cols != m.columns {
			return nil, fmt.Errorf("the new rows have %d columns and the model's %d", rows.Cols, m.columns)
		}
		return m.model.Predict(ctx, rows)
	})
}
