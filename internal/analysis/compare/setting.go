package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// A Space is how a table's rows are changed before they are measured: scaled, and then
// perhaps reduced or moved by a learner.
type Space struct {
	Scaling   scale.Method
	Reduction reduce.Options // Zero for none.
	Learner   learn.Method
}

// ReadsLabels reports whether the space must be fitted in folds.
func (s Space) ReadsLabels() bool { return s.Learner != learn.None || s.Reduction.Method.ReadsLabels() }

// A Search finds neighbours, which then serve every k and every way to vote.
type Search struct {
	Space
	Distance metric.Distance
}

// A Setting is one nearest-neighbour model.
type Setting struct {
	Search
	score.Rule
}

// PlainDefault is what people use without looking: z-scores, the Euclidean distance and
// the equal votes of five neighbours.
var PlainDefault = Setting{Search{Space{Scaling: scale.ZScore}, metric.Norm(2)}, score.Rule{K: 5, Ties: knn.Shared, Votes: score.Equal}}

// ParseBaseline reads a list such as distance=l1,scaling=none,k=3. The parts that it does
// not name are those of the plain default.
func ParseBaseline(text string) (s Setting, err error) {
	s = PlainDefault
	for part := range strings.SplitSeq(text, ",") {
		name, value, _ := strings.Cut(part, "=")
		switch strings.ToLower(strings.TrimSpace(name)) {
		case "distance":
			s.Distance, err = metric.Parse(value)
		case "p":
			s.Distance, err = metric.ParseP(value)
		case "scaling":
			s.Scaling, err = scale.Parse(value)
		case "votes":
			err = s.Votes.UnmarshalText([]byte(value))
		case "k":
			if s.K, err = strconv.Atoi(strings.TrimSpace(value)); err != nil || s.K < 1 {
				err = fmt.Errorf("k = %s is no number of neighbours; use a whole number from 1", value)
			}
		default:
			err = fmt.Errorf("%q is no part of a baseline; write it as distance=l2,scaling=none,k=5", part)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// plainer orders settings by how little they depart from the plain default: first by the
// learner and the number of other parts that differ, and then part by part.
func plainer(a, b Setting) int {
	x, y := a.departures(), b.departures()
	return cmp.Or(slices.Compare(x[:], y[:]), cmp.Compare(a.Distance.P, b.Distance.P), cmp.Compare(b.K, a.K), cmp.Compare(a.Reduction.String(), b.Reduction.String()))
}

func (s Setting) departures() [7]float64 {
	var exponent, votes float64
	if p := s.Distance.Exponent(); p != nil {
		exponent = max(*p/2, 2 / *p)
	}
	if s.Votes != score.Equal {
		votes = 1
	}
	scaling := float64(slices.Index([]scale.Method{scale.ZScore, scale.MinMax, scale.None, scale.Mixed, scale.Rank}, s.Scaling))
	k, changed := math.Abs(float64(s.K-PlainDefault.K)), votes
	for _, differs := range []bool{exponent != 1, scaling != 0, k != 0} {
		if differs {
			changed++
		}
	}
	return [...]float64{float64(slices.Index(learn.Methods(), s.Learner)), changed, float64(s.Distance.Family), exponent, scaling, k, votes}
}
