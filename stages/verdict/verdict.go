// Package verdict is the stage that picks a data set's best setting, and says
// whether it really beats the plain default.
package verdict

import (
	"slices"
	"sync"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/eval/verdict"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

var (
	// Chosen holds the best setting for the first label.
	Chosen = task.NewPort[verdict.Setting]("chosen")
	// Outcomes holds what that setting made of each row.
	Outcomes = task.NewPort[score.Outcomes]("outcomes")
)

// leaders is how many of the best settings get an interval of the ranked score.
const leaders = 5

// Spec judges the settings of one data set under one tie rule.
type Spec struct {
	Tried []Search
	// The default is scored here, so that it shows in no view unless it was asked for.
	DefaultMatrix task.Input[*matrix.Dense]
	DefaultLists  task.Input[*knn.Lists]
	Labels        task.Input[dataset.Labels]
	Groups        task.Input[dataset.Groups] // Optional.
	Units         task.Input[*bootstrap.Units]
	Measure       score.Measure
	Ties          knn.TieRule
	Seed          uint64
}

// Search is one scaling, reduction and distance, with the results of each k.
type Search struct {
	Scaling   scale.Method
	Reduction string
	Distance  metric.Distance
	Lists     task.Input[*knn.Lists]
	Results   task.Input[score.Results]
}

// Finding is the verdict on one label.
type Finding struct {
	verdict.Verdict
	Leaders []Standing // Best first.
	Default Standing
}

// Standing is a setting's score with its 95% interval.
type Standing struct {
	verdict.Setting
	Rank             int // From 1, or 0 for a default that is not among those tried.
	Score, Low, High float64
}

// An entrant is a setting with its outcomes.
type entrant struct {
	verdict.Setting
	result score.Result
	lists  func() (*knn.Lists, error) // Few settings need their lists.
}

func (Spec) Stage() string { return "verdict" }

func (s Spec) Run(ctx *task.Context) error {
	in := ctx.Reader()
	rows := s.DefaultMatrix.Read(in)
	lists := s.DefaultLists.Read(in)
	labels := s.Labels.Read(in)
	groups := s.Groups.Read(in)
	units := s.Units.Read(in)
	if in.Err != nil {
		return in.Err
	}
	plain := verdict.Default(rows.Rows)
	_, defaults, err := vote.LeaveOneOut(ctx, lists, knn.Problem{Rows: rows, Groups: groups}, []knn.TieRule{s.Ties}, []int{plain.K}, labels)
	if err != nil {
		return err
	}
	tried, err := s.entrants(ctx, len(labels))
	if err != nil {
		return err
	}
	resamples := bootstrap.Draw(ctx, units, s.Seed)
	for label, truth := range labels {
		usual := entrant{plain, defaults[label], func() (*knn.Lists, error) { return lists, nil }}
		found, err := s.judge(ctx, resamples, labels, tried[label], usual)
		if err != nil {
			return err
		}
		best := tried[label][found.Ranking[0]]
		s.insert(ctx, label, found, tried[label])
		insertConfusion(ctx, label, truth, best.result.Outcomes)
		if label == 0 {
			Chosen.Put(ctx, best.Setting)
			Outcomes.Put(ctx, best.result.Outcomes)
		}
	}
	return nil
}

// entrants returns each label's settings, the plainest first.
func (s Spec) entrants(ctx *task.Context, labels int) ([][]entrant, error) {
	tried := make([][]entrant, labels)
	for _, search := range s.Tried {
		results, err := search.Results.Load(ctx)
		if err != nil {
			return nil, err
		}
		lists := sync.OnceValues(func() (*knn.Lists, error) { return search.Lists.Load(ctx) })
		for _, result := range results {
			if result.Ties == string(s.Ties) {
				setting := verdict.Setting{Scaling: search.Scaling, Distance: search.Distance, K: result.K, Reduction: search.Reduction}
				tried[result.Label] = append(tried[result.Label], entrant{setting, result, lists})
			}
		}
	}
	for _, entrants := range tried {
		slices.SortFunc(entrants, func(a, b entrant) int { return verdict.Plainer(a.Setting, b.Setting) })
	}
	return tried, nil
}

func (s Spec) judge(ctx *task.Context, resamples *bootstrap.Resamples, labels dataset.Labels, tried []entrant, usual entrant) (f Finding, err error) {
	contest := verdict.Contest{Measure: s.Measure, Truth: labels[usual.result.Label], Default: usual.candidate()}
	for _, e := range tried {
		contest.Candidates = append(contest.Candidates, e.candidate())
	}
	if f.Verdict, err = contest.Judge(ctx, resamples); err != nil {
		return f, err
	}
	stand := func(e entrant) (Standing, error) {
		lists, err := e.lists()
		if err != nil {
			return Standing{}, err
		}
		estimates, err := resamples.Estimates(ctx, s.Measure, labels, score.Results{e.result}, lists.Voters)
		if err != nil {
			return Standing{}, err
		}
		rank := 1 + slices.IndexFunc(f.Ranking, func(i int) bool { return tried[i].Setting == e.Setting })
		return Standing{e.Setting, rank, estimates[0].Value, estimates[0].Low, estimates[0].High}, nil
	}
	f.Leaders = make([]Standing, min(leaders, len(tried)))
	for place := range f.Leaders {
		if f.Leaders[place], err = stand(tried[f.Ranking[place]]); err != nil {
			return f, err
		}
	}
	f.Default, err = stand(usual)
	return f, err
}

func (e entrant) candidate() verdict.Candidate {
	return verdict.Candidate{Outcomes: e.result.Outcomes, Voters: func() (bootstrap.Voters, error) {
		lists, err := e.lists()
		return func(dst []int32, row int) []int32 { return lists.Voters(dst, row, e.K) }, err
	}}
}
