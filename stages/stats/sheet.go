package stats

import (
	"cmp"
	"maps"
	"slices"

	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// The indicators of quality.
const (
	tnnsc    = "tnnsc"
	accuracy = "accuracy"
	seSp     = "se_sp" // Sensitivity plus specificity, of tasks with two classes.
)

// Heading names a sheet, in every row that comes from it.
type Heading struct {
	Ties      string `db:"ties"`
	K         int    `db:"k"`
	Indicator string `db:"indicator"`
}

type method struct {
	scaling  string
	distance metric.Distance
}

// taskScores holds one task's value of an indicator under each method.
type taskScores struct {
	classSizes []int
	trials     int // Of the z-test: votes for TNNSC, rows for accuracy.
	by         map[method]float64
}

// A sheet is a table of scores, with tasks for rows and methods for columns.
type sheet struct {
	Heading
	methods []method // By scaling, then in rising p, then the other distances.
	tasks   map[taskID]taskScores
}

type taskID struct{ set, label int }

// sheets sorts the summaries into sheets, and returns those in a fixed order.
func (s Spec) sheets(ctx *task.Context) ([]*sheet, error) {
	book := make(book)
	for i, set := range s.Sets {
		for _, scores := range set {
			summaries, err := scores.Summaries.Load(ctx)
			if err != nil {
				return nil, err
			}
			for _, summary := range summaries {
				book.enter(i, method{scores.Scaling, scores.Distance}, summary)
			}
		}
	}
	for _, sheet := range book {
		slices.SortFunc(sheet.methods, func(a, b method) int {
			return cmp.Or(cmp.Compare(a.scaling, b.scaling), cmp.Compare(a.distance.Family, b.distance.Family), cmp.Compare(a.distance.P, b.distance.P))
		})
		sheet.methods = slices.Compact(sheet.methods)
	}
	return slices.SortedFunc(maps.Values(book), func(a, b *sheet) int {
		return cmp.Or(cmp.Compare(a.Ties, b.Ties), cmp.Compare(a.K, b.K), cmp.Compare(a.Indicator, b.Indicator))
	}), nil
}

type book map[Heading]*sheet

func (b book) enter(set int, m method, summary score.Summary) {
	put := func(indicator string, value float64, trials int) {
		heading, id := Heading{string(summary.Ties), summary.K, indicator}, taskID{set, summary.Label}
		if b[heading] == nil {
			b[heading] = &sheet{Heading: heading, tasks: make(map[taskID]taskScores)}
		}
		s := b[heading]
		if s.tasks[id].by == nil {
			s.tasks[id] = taskScores{summary.ClassCounts, trials, make(map[method]float64)}
		}
		s.tasks[id].by[m] = value
		s.methods = append(s.methods, m)
	}
	// TNNSC stays a count, as in the paper, so its Wilcoxon test favours large tasks.
	put(tnnsc, summary.TNNSC, summary.N*summary.K)
	put(accuracy, summary.Accuracy, summary.N)
	if summary.Sensitivity != nil && summary.Specificity != nil {
		put(seSp, *summary.Sensitivity+*summary.Specificity, 0)
	}
}

// complete returns the tasks that were scored under all the methods, and for each
// those scores. Their order is arbitrary, and no statistic depends on it.
func (s *sheet) complete(methods ...method) (tasks []taskScores, scores [][]float64) {
	for _, t := range s.tasks {
		row := make([]float64, 0, len(methods))
		for _, m := range methods {
			if value, ok := t.by[m]; ok {
				row = append(row, value)
			}
		}
		if len(row) == len(methods) {
			tasks, scores = append(tasks, t), append(scores, row)
		}
	}
	return tasks, scores
}
