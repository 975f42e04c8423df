package whichnorm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/compare/modelfile"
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
		rows, err := x.table(ctx, 1)
		if err != nil {
			return nil, err
		}
		if rows.Cols != m.columns {
			return nil, fmt.Errorf("the new rows have %d columns and the model's %d", rows.Cols, m.columns)
		}
		return m.model.Predict(ctx, rows)
	})
}

// MarshalBinary returns the model in a format that later releases read too.
func (m *Model[Y]) MarshalBinary() ([]byte, error) {
	return guard(context.Background(), func() ([]byte, error) {
		var data bytes.Buffer
		err := modelfile.Write(&data, m.kind(), m.visit)
		return data.Bytes(), err
	})
}

// UnmarshalBinary replaces m. It refuses bytes that are damaged, or that hold another type of label.
func (m *Model[Y]) UnmarshalBinary(data []byte) error {
	read := Model[Y]{model: new(compare.Model)}
	if err := modelfile.Read(data, m.kind(), read.visit); err != nil {
		return fmt.Errorf("whichnorm: %w", err)
	}
	*m = read
	return nil
}

func (*Model[Y]) kind() string { return fmt.Sprintf("%T labels", *new(Y)) }

func (m *Model[Y]) visit(c *modelfile.Codec) {
	modelfile.Int(c, &m.columns)
	modelfile.Model(c, m.model, m.columns)
	classes := len(m.model.Label.Classes)
	switch list := any(&m.classes).(type) {
	case *[]string:
		modelfile.List(c, list, modelfile.Text)
	case *[]int:
		modelfile.List(c, list, modelfile.Signed)
	default:
		classes = 0
	}
	c.Require(len(m.classes) == classes && m.model.Label.Numeric() == (classes == 0), "classes")
}
