package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"whichnorm/internal/classify"
	"whichnorm/internal/holdout"
	"whichnorm/internal/intake"
	"whichnorm/internal/query"
	"whichnorm/internal/render"
	"whichnorm/internal/verdict"
	"whichnorm/pipeline"
	classifystage "whichnorm/stages/classify"
	"whichnorm/study"
)

func init() {
	register(newClassifyCommand)
	registerFigure("classify", "each classifier's accuracy", "lorentzian-scores")
}

func newClassifyCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "classify FILE",
		Short: "Score the Lorentzian classifier on a table, beside Bayes, kNN and SVMs",
		Long: `Trains on a third of each class and tests on the rest, over many random splits.

ldcmf is the Lorentzian classifier, a vote among the best pairs of columns, and
control is the same with the Euclidean distance. Naive Bayes, 3 nearest neighbours
and two SVMs run on the same pairs, and also on all columns (tuning "all").

Filling, scaling, the choice of pairs and the tuning see only the training rows, and
no group or set of copies is divided. --tuning published tunes on the test rows as
the Lorentzian paper did, which flatters every score.`,
		Example: `  whichnorm classify cells.csv --label kind
  whichnorm classify visits.csv --label outcome --group patient
  whichnorm classify cells.csv --tuning nested,published --format csv
  whichnorm classify large.csv --sample 4000 --splits 20`,
	}
	file := addFileFlags(command)
	var options study.Classification
	var subset holdout.Subset
	command.Flags().IntVar(&options.Splits, "splits", 0, "split the rows `N` times (default 100, and down to 10 for a large table)")
	command.Flags().IntVar(&subset.Sample, "sample", 0, "use about `N` rows, drawn from each class in proportion")
	addListFlag(command, &options.Tunings, "tuning", parseText, "nested (default), on the training rows, or published, on the test rows")
	completeWith(command, "tuning", string(classify.Nested), string(classify.Published))
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Rows = map[string]holdout.Subset{file.DatasetName(): subset}
		if err := options.Check(); err != nil {
			return usageError{err}
		}
		b := a.newBuilder()
		loaded, err := b.Load(*file, intake.LabelRequired)
		if err != nil {
			return err
		}
		loaded.Filling = intake.TrainingMean
		name, node := runName(command, file), b.Classify(loaded.Set, options).Keep()
		return a.execute(command.Context(), name, b.Graph, func(run *pipeline.Result) error {
			found, err := classifystage.Findings.Of(node).From(run)
			if err != nil {
				return err
			}
			reading, err := describe(run, []*study.Loaded{loaded})
			if err != nil {
				return err
			}
			summary := classifySummary{found}
			if a.format != render.Terminal {
				a.notef("%s\n%s", reading, summary.verdict())
				return a.printClassifierScores(command.Context(), name)
			}
			fmt.Fprint(a.stdout, reading, "\n\n")
			if err := a.print(summary.table()); err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.stdout, "\n%s\n\n%s\n", strings.Join(summary.context(), "\n"), summary.verdict())
			return err
		})
	}
	return replayable(command)
}

func (a *app) printClassifierScores(ctx context.Context, study string) error {
	table, err := a.query(ctx, `
		SELECT * FROM classifier_scores WHERE study = :study
		ORDER BY tuning = 'published', accuracy DESC, method, tuning`, query.Params{"study": study})
	if err != nil {
		return err
	}
	table.Context = []string{"study", "dataset", "splits"}
	return a.print(table)
}

// A classifySummary puts a finding into words.
type classifySummary struct{ classifystage.Finding }

// table lists the honest scores, best first, and then any tuned on the test rows.
func (s classifySummary) table() *render.Table {
	table := render.NewTable("method", "tuning", "accuracy", "sd", "")
	notes := map[classify.Tuning]string{classify.All: "all columns", classify.Nested: "pairs", classify.Published: "pairs, tuned on the test rows"}
	ranked := slices.SortedStableFunc(slices.Values(s.Scores), func(a, b classifystage.Score) int { return cmp.Compare(b.Accuracy, a.Accuracy) })
	for _, flattered := range []bool{false, true} {
		for _, score := range ranked {
			if (score.Tuning == classify.Published) == flattered {
				table.Add(render.Text(string(score.Method)), render.Text(string(score.Tuning)),
					render.Text(asPercent(score.Accuracy)), render.Text(asPercent(score.SD)), render.Text(notes[score.Tuning]))
			}
		}
	}
	return table
}

func (s classifySummary) context() []string {
	d := s.Design
	lines := []string{
		fmt.Sprintf("Means over %d splits into %.0f training and %.0f test rows.", d.Splits, d.Train, d.Test),
		fmt.Sprintf("Always guessing the majority class is right for %s of the rows.", asPercent(d.Majority)),
	}
	if d.Columns > 2 && len(s.Pairs) > 0 && s.Pairs[0].Second != nil {
		pair := s.Pairs[0]
		lines = append(lines, fmt.Sprintf("The best pair of columns is %s and %s, selected in %.0f%% of the splits.",
			intake.Shown(pair.First), intake.Shown(*pair.Second), 100*pair.Share))
	}
	return lines
}

// verdict holds LDCMF against its control and its strongest rival, under honest
// tuning if that was run.
func (s classifySummary) verdict() string {
	tuning, caveat := classify.Nested, ""
	if !slices.ContainsFunc(s.Tests, func(t classifystage.Test) bool { return t.Tuning == tuning }) {
		tuning, caveat = classify.Published, ", tuned on the test rows,"
	}
	var control classifystage.Test
	strongest, rivals := classifystage.Test{Gain: math.Inf(1)}, 0.0
	for _, test := range s.Tests {
		switch {
		case test.Tuning != tuning:
		case test.Rival == classify.Control:
			control = test
		default:
			if rivals++; test.Gain < strongest.Gain {
				strongest = test
			}
		}
	}
	if strongest.Gain < 0 { // It was picked for being ahead, so Bonferroni's correction applies.
		strongest.PValue = min(1, strongest.PValue*rivals)
	}
	rival := string(strongest.Rival) + " on the pairs"
	if strongest.RivalTuning == classify.All {
		rival = string(strongest.Rival) + " on all columns"
	}
	return fmt.Sprintf("Verdict: ldcmf%s %s.\nIt %s.", caveat, ldcmfStanding(control, "its Euclidean control"), ldcmfStanding(strongest, "the best standard method ("+rival+")"))
}

func ldcmfStanding(test classifystage.Test, rival string) string {
	if math.Abs(test.Gain) < 1e-12 {
		return "ties with " + rival
	}
	verb, luck := "leads", "which luck could explain"
	if test.Gain < 0 {
		verb = "trails"
	}
	if test.PValue <= verdict.Level {
		luck = "more than luck explains"
	}
	return fmt.Sprintf("%s %s by %s, %s (%s)", verb, rival, asPoints(math.Abs(test.Gain)), luck, asPValue(test.PValue))
}
