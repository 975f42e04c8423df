package compare

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/lists"
)

// A tableKind is what a table's cells look like. It reads no label, so searches that are
// chosen by it cost the verdict nothing.
type tableKind uint8

const (
	measurements tableKind = 1 << iota // Any table of none of the other kinds.
	presences                          // Only 0 and 1.
	counts                             // Amounts of parts: whole numbers, shares of a whole, or mostly zeros.
	embeddings                         // Many columns of like spread, with cells of both signs.

	anyTable = measurements | presences | counts | embeddings
)

const (
	fewestParts    = 5  // Fewer columns of whole numbers are hardly parts of one whole.
	fewestEmbedded = 50 // The shortest word vectors in common use.
	// likeSpreads is the largest ratio of two like columns' deviations. A tenth of the columns
	// at either end are left aside, since language models have a few far wider ones.
	likeSpreads = 4
)

func kindOf(ctx context.Context, t dataset.Table) tableKind {
	m := t.Features
	all := func(holds func(float64) bool) bool {
		return !slices.ContainsFunc(m.Data, func(v float64) bool { return !holds(v) })
	}
	switch signed := !all(func(v float64) bool { return v >= 0 }); {
	case m.Cols < fewestParts || slices.ContainsFunc(t.Widths, func(width int) bool { return width > 1 }):
	case all(func(v float64) bool { return v == 0 || v == 1 }):
		return presences
	case signed && m.Cols >= fewestEmbedded && m.Sparse == nil && haveLikeSpreads(scale.Fit(ctx, scale.ZScore, m)):
		return embeddings
	case signed:
	case all(func(v float64) bool { return v == math.Trunc(v) }), haveOneTotal(t),
		2*lists.Count(m.Data, func(v float64) bool { return v != 0 }) < m.Rows*m.Cols:
		return counts
	}
	return measurements
}

func haveLikeSpreads(columns scale.Scaler) bool {
	var spreads []float64
	for _, c := range columns {
		if c.Unit != 0 {
			spreads = append(spreads, c.Spread/c.Unit)
		}
	}
	slices.Sort(spreads)
	aside := len(spreads) / 10
	return len(spreads) >= fewestEmbedded && spreads[len(spreads)-1-aside] <= likeSpreads*spreads[aside]
}

// haveOneTotal knows shares and percentages, which may be rounded.
func haveOneTotal(t dataset.Table) bool {
	low, high := math.Inf(1), 0.0
	for i := range t.Features.Rows {
		total := 0.0
		for _, v := range t.Features.Stored(i) {
			total += v
		}
		low, high = min(low, total), max(high, total)
	}
	return high <= 1.05*low
}

// A suitedSearch is tried by default only on some kinds of table.
type suitedSearch struct {
	Search
	kinds tableKind
}

// plainSearches are those of the default search that learn nothing. The norms under one
// scaling also show the score against p.
var plainSearches = []suitedSearch{
	// An embedding's axes are arbitrary, and these depend on them most.
	{plain(scale.Mixed, metric.Norm(0.1)), anyTable &^ embeddings},
	{plain(scale.Mixed, metric.Norm(0.5)), anyTable},
	{plain(scale.Mixed, metric.Norm(1)), anyTable},
	{plain(scale.Mixed, metric.Norm(2)), anyTable},
	{plain(scale.Mixed, metric.Norm(4)), anyTable &^ embeddings},
	{plain(scale.Mixed, metric.Norm(math.Inf(1))), anyTable &^ embeddings},
	{plain(scale.Rank, metric.Norm(1)), anyTable},
	{plain(scale.None, metric.Norm(1)), anyTable &^ embeddings},
	{plain(scale.None, metric.Cosine), anyTable},
	{plain(scale.ZScore, metric.Cosine), embeddings},
	{plain(scale.None, metric.Correlation), embeddings},
	{plain(scale.None, metric.Jaccard), presences},
	{plain(scale.None, metric.Hellinger), counts},
	{plain(scale.None, metric.BrayCurtis), counts},
}

// unsuited returns the default searches that are not for the contest's kind of table.
func (c Contest) unsuited(ctx context.Context) (dropped Dropped) {
	kind := kindOf(ctx, c.Table)
	for _, s := range plainSearches {
		if s.kinds&kind == 0 && s.Search != c.Baseline.Search {
			dropped = append(dropped, Entry{Search: s.Search})
		}
	}
	for _, s := range c.Searches { // Learners need dense rows, and would have far more columns to weigh than rows to go by.
		if c.Table.Features.Sparse != nil && !c.NamedLearners && s.Learner != learn.None && s != c.Baseline.Search {
			dropped = append(dropped, Entry{Search: s})
		}
	}
	return dropped
}
