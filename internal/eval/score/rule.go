package score

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

// Votes says how much each neighbour's vote weighs. Its text is its name in flags and results.
type Votes string

const (
	// Equal gives each of the k neighbours one vote.
	Equal Votes = "equal"
	// Triangular weighs a neighbour by how much nearer it is than neighbour k+1.
	Triangular Votes = "triangular"
)

// UnmarshalText reads a weighting's name, in any letter case.
func (v *Votes) UnmarshalText(text []byte) error {
	if *v = Votes(strings.ToLower(strings.TrimSpace(string(text)))); *v != Equal && *v != Triangular {
		return fmt.Errorf("%q is no way to vote; use %s or %s", text, Equal, Triangular)
	}
	return nil
}

// A Rule turns a row's neighbours into a prediction.
type Rule struct {
	K     int
	Ties  knn.TieRule
	Votes Votes
	// Balance divides each class's votes by its number of known rows to this power.
	Balance float64
}

// Depth returns how many neighbours a search must find for some rules.
func Depth(rules ...Rule) (depth int) {
	for _, rule := range rules {
		if rule.Votes == Triangular {
			rule.K++
		}
		depth = max(depth, rule.K)
	}
	return depth
}

// Cast visits every query's ballot under every rule and label, in no set order. The lists
// answer p. However they are weighted, a ballot's votes for classes add up to its Total.
func Cast(ctx context.Context, lists *knn.Lists, p knn.Problem, rules []Rule, labels dataset.Labels, visit func(rule int, b knn.Ballot)) (err error) {
	w := newWeigher(lists, labels, rules)
	if slices.ContainsFunc(rules, func(r Rule) bool { return r.Votes == Triangular }) {
		if w.ratios, err = lists.Ratios(ctx, p, Depth(rules...)); err != nil {
			return err
		}
	}
	for _, ties := range []knn.TieRule{knn.Shared, knn.Published} {
		var ks []int
		var rulesOf [][]int // For each of ks.
		for i, rule := range rules {
			if rule.Ties != ties {
				continue
			}
			if !slices.Contains(ks, rule.K) {
				ks, rulesOf = append(ks, rule.K), append(rulesOf, nil)
			}
			at := slices.Index(ks, rule.K)
			rulesOf[at] = append(rulesOf[at], i)
		}
		if ks == nil {
			continue
		}
		err := lists.Ballots(ctx, p, ties, ks, labels, func(b knn.Ballot) {
			for _, i := range rulesOf[b.K] {
				visit(i, w.weigh(b, &rules[i]))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A weigher turns ballots of equal votes into those of other rules.
type weigher struct {
	lists  *knn.Lists
	labels dataset.Labels
	ratios *matrix.Dense // Each neighbour's distance over the last one's.
	// For each label and class: a ballot's votes while they are summed, and its weight under Balance.
	sums, balances [][]float64
	votes          []knn.Vote
	rows           []int32
}

// newWeigher takes rules that share their Balance, or have none.
func newWeigher(lists *knn.Lists, labels dataset.Labels, rules []Rule) *weigher {
	w := &weigher{lists: lists, labels: labels}
	balance := slices.MaxFunc(rules, func(a, b Rule) int { return cmp.Compare(a.Balance, b.Balance) }).Balance
	for _, label := range labels {
		w.sums, w.balances = append(w.sums, make([]float64, len(label.Classes))), append(w.balances, classWeights(label, balance))
	}
	return w
}

func classWeights(label dataset.Label, balance float64) []float64 {
	weights := make([]float64, len(label.Classes))
	for class, rows := range label.Counts() {
		weights[class] = math.Pow(float64(max(rows, 1)), -balance)
	}
	return weights
}

func (w *weigher) weigh(b knn.Ballot, rule *Rule) knn.Ballot {
	if rule.Votes == Equal && rule.Balance == 0 {
		return b
	}
	w.votes = append(w.votes[:0], b.Votes...)
	b.Votes = w.votes
	total := b.Total
	if rule.Votes == Triangular {
		total = w.slope(&b, rule.K)
	}
	if rule.Balance > 0 {
		total = 0
		for i, vote := range b.Votes {
			b.Votes[i].Weight *= w.balances[b.Label][vote.Class]
			total += b.Votes[i].Weight
		}
	}
	for i := range b.Votes {
		b.Votes[i].Weight *= b.Total / total
	}
	return b
}

// slope gives a ballot triangular weights, and returns their total. A trace of the equal
// votes stays, so that they decide where all neighbours are as far as neighbour k+1.
func (w *weigher) slope(b *knn.Ballot, k int) (total float64) {
	const trace = 1e-6
	label, sums, ratios := &w.labels[b.Label], w.sums[b.Label], w.ratios.Row(b.Query)
	w.rows = w.lists.Nearest(w.rows[:0], b.Query, k+1)
	edge := ratios[len(w.rows)-1]
	for j, row := range w.rows {
		weight := 1 - ratios[j]/edge
		if !(weight > 2*metric.TieTolerance) {
			break
		}
		sums[label.ClassOf[row]] += float64(weight * label.Amount(row))
		total += weight
	}
	// Each of those rows is among the equal voters, so its class is on the ballot.
	for i, vote := range b.Votes {
		b.Votes[i].Weight, sums[vote.Class] = sums[vote.Class]+float64(trace*vote.Weight), 0
	}
	return total + trace*b.Total
}

// rounding is the relative gap below which two classes' votes are equal. Equal votes
// are multiples of 1/e for an edge of e rows, so unequal ones differ by a relative
// 1/(ke) or more, and equal ones by a few units in the last place.
const rounding = 1e-13

// Winners returns the classes with most votes, rising. It reuses dst.
func Winners(dst []int32, votes []knn.Vote) []int32 {
	var most float64
	for _, vote := range votes {
		most = max(most, vote.Weight)
	}
	dst = dst[:0]
	for _, vote := range votes {
		if vote.Weight >= most*(1-rounding) {
			dst = append(dst, vote.Class)
		}
	}
	if len(dst) > 1 {
		slices.Sort(dst)
	}
	return dst
}
