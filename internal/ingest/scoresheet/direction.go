package scoresheet

import (
	"regexp"
	"slices"
	"strings"

	"whichnorm/internal/ingest/table"
)

// Words in the names of scores.
const (
	costWords = "error errors err misclassification loss losses logloss deviance perplexity nll brier crps regret cost " +
		"mse rmse nrmse msle rmsle mae medae mape smape mase wer cer eer time times runtime walltime cputime elapsed duration latency seconds secs sec ms"
	// scikit-learn's neg_log_loss is better when higher.
	turningWords = "neg negative negated reduction"
)

// costName returns the name that shows the scores to be errors, losses or times, or "".
// It is that of every column of scores, or else the one in a wide table's corner.
func (r *reading) costName() string {
	word := regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	isCost := func(j int) bool {
		words := word.FindAllString(r.Columns[j].Name, -1)
		hasAny := func(list string) bool {
			return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(strings.Fields(list), strings.ToLower(w)) })
		}
		isRate := hasAny("per") && hasAny("sec ms") && !hasAny("time")
		return hasAny(costWords) && !hasAny(turningWords) && !isRate
	}
	switch {
	case !slices.ContainsFunc(r.scores, func(j int) bool { return !isCost(j) }):
		return r.Columns[r.scores[0]].Name
	case r.method == nil && len(r.dataset) == 1 && r.Columns[r.dataset[0]].Kind == table.Text && isCost(r.dataset[0]):
		return r.Columns[r.dataset[0]].Name
	}
	return ""
}
