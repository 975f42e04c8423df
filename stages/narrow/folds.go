package narrow

import (
	"strconv"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/analysis/reduce/prereduce"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/split"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/pipeline/task"
)

// FoldOf holds each row's fold, from 0.
var FoldOf = task.NewPort[[]uint8]("folds")

// Fold returns the port that holds all rows, unscaled, in the columns picked for a fold.
func Fold(fold int) task.Port[*matrix.Dense] {
	return task.NewPort[*matrix.Dense]("fold" + strconv.Itoa(fold+1))
}

// Folds picks columns for each fold, by a method that reads the other folds' labels.
type Folds struct {
	Features task.Input[*matrix.Dense]
	Labels   task.Input[dataset.Labels]
	Groups   task.Input[dataset.Groups] // Optional.
	Options  reduce.Options
	Seed     uint64
}

func (Folds) Stage() string { return "folds" }

// Run deals the folds and fits the method for each.
func (s Folds) Run(ctx *task.Context) error {
	in := ctx.Reader()
	x := s.Features.Read(in)
	labels := s.Labels.Read(in)
	groups := s.Groups.Read(in)
	if in.Err != nil {
		return in.Err
	}
	label := prereduce.Joint(labels)
	foldOf := split.Deal(ctx, x, label, groups, s.Seed)
	picked, err := prereduce.InFolds(ctx, s.Options, x, label, foldOf)
	if err != nil {
		return err
	}
	fewest := x.Cols
	for fold, columns := range picked {
		Fold(fold).Put(ctx, matrix.SelectColumns(x, columns))
		fewest = min(fewest, len(columns))
	}
	noteShortfall(ctx, s.Options, fewest)
	FoldOf.Put(ctx, foldOf)
	return nil
}
