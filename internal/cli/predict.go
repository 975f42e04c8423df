package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/ingest/tablemodel"
	"whichnorm/internal/present/answer"
	"whichnorm/internal/present/export"
	"whichnorm/internal/present/render"
	"whichnorm/internal/sys/lists"
	"whichnorm/study"
)

func newPredictCommand(a *app) *cobra.Command {
	var layout study.Layout
	var out string
	command := &cobra.Command{
		Use:   "predict MODEL FILE",
		Short: "Predict new rows with a model that compare saved",
		Long: `Predicts the rows of FILE with a model from compare --save-model, as compare --predict
would have, and scores those that have a label or target. It uses no database.

FILE is read as the model's own table was; the flags below are for one that is laid
out in another way.`,
		Example: `  whichnorm predict cells.model new.csv
  whichnorm predict cells.model new.csv --out labelled.csv`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("predict takes a MODEL and a FILE, but got %d", len(args))
			} else if args[0] == intake.Stdin && args[1] == intake.Stdin {
				return errors.New("standard input can hold the model or the table, not both")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if err := a.checkTable("--out", out, args...); err != nil {
				return err
			}
			model, err := parseFile(args[0], tablemodel.Read)
			if err != nil {
				return err
			}
			model.Layout = overridden(model.Layout, layout.Options())
			return a.predict(command.Context(), model, args[1], out)
		},
	}
	command.Flags().StringVar(&out, "out", "", "write the predictions to `FILE`")
	addLayoutFlags(command, &layout)
	return command
}

// parseFile names the file in any error.
func parseFile[T any](path string, parse func([]byte) (*T, error)) (*T, error) {
	data, err := intake.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", intake.FileTitle(path), err)
	}
	return parsed, nil
}

func overridden(saved, given table.Options) table.Options {
	saved.Separator, saved.Decimal, saved.Header = cmp.Or(given.Separator, saved.Separator), cmp.Or(given.Decimal, saved.Decimal), cmp.Or(given.Header, saved.Header)
	saved.Sheet, saved.Encoding = cmp.Or(given.Sheet, saved.Sheet), cmp.Or(given.Encoding, saved.Encoding)
	if len(given.Missing) > 0 {
		saved.Missing = given.Missing
	}
	return saved
}

func (a *app) predict(ctx context.Context, model *tablemodel.Model, path, out string) error {
	fresh, err := parseFile(path, model.Encode)
	if err != nil {
		return err
	}
	votes, err := model.Predict(ctx, fresh.Features)
	if err != nil {
		return fmt.Errorf("%s: %w", intake.FileTitle(path), err)
	}
	p := export.Predictions{Rows: fresh.Rows, Training: model.Label, Truth: fresh.Labels, Predictions: votes, New: true}
	var holdout *answer.Holdout
	for _, truth := range fresh.Labels {
		if s, scored := votes.Score(truth); scored && truth.Numeric() {
			holdout = &answer.Holdout{N: s.N, R2: &s.R2, MAE: &s.MAE}
		} else if scored {
			holdout = &answer.Holdout{N: s.N, Accuracy: &s.Accuracy, BalancedAccuracy: &s.BalancedAccuracy, MacroF1: &s.MacroF1}
		}
	}
	if out != "" {
		if err := p.Table(true).Save(ctx, out, a.rowsFormat(out)); err != nil {
			return err
		}
	}
	reading := strings.Join(lists.Map(study.Titled(path, fresh.Description.Lines()), render.Printable), "\n")
	if a.format == render.Terminal {
		fmt.Fprintln(a.stdout, a.spell(reading))
		return a.printPredictions(ctx, p, holdout, out)
	}
	if a.notef("%s", reading); holdout != nil {
		a.note(holdout.Sentence())
	}
	if out != "" {
		return nil
	}
	return p.Table(true).Write(ctx, a.stdout, a.format)
}

// printPredictions shows a terminal the first predictions, unless they went to the file out, and any scores.
func (a *app) printPredictions(ctx context.Context, p export.Predictions, holdout *answer.Holdout, out string) (err error) {
	if out != "" {
		_, err = fmt.Fprintf(a.stdout, "\nThe best setting's predictions for the new rows are in %s.\n", render.Printable(out))
	} else {
		const mostShown = 20
		more := max(0, len(p.Predictions)-mostShown)
		p.Predictions = p.Predictions[:len(p.Predictions)-more]
		fmt.Fprint(a.stdout, "\nThe best setting's predictions for the new rows:\n\n")
		if err = p.Table(false).Write(ctx, a.stdout, a.format); err == nil && more > 0 {
			fmt.Fprintf(a.stdout, "... and %d more; --out FILE or --format csv gives them all.\n", more)
		}
	}
	if err == nil && holdout != nil {
		_, err = fmt.Fprintf(a.stdout, "\n%s\n", holdout.Sentence())
	}
	return err
}
