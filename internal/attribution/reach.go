package attribution

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/corpus"
	"whichnorm/internal/lp"
	"whichnorm/internal/matrix"
	"whichnorm/internal/parallel"
)

// Reach tells the unknown texts that no candidate is near enough to have written.
type Reach struct {
	Distance float64 // A text by a candidate lies within this of its author about 19 times in 20.
	Outside  []bool  // For each unknown text.
}

const (
	reachCoverage = 0.95
	maxReachTexts = 199 // Each costs a pass over the table, and more would add little.
)

// Reach returns nil where no author has two texts to measure it by.
func (s Setting) Reach(ctx context.Context, c *corpus.Corpus) (*Reach, error) {
	own := s.fromOwnAuthors(ctx, c)
	if len(own) == 0 {
		return nil, nil
	}
	rank := min(len(own), int(math.Ceil(reachCoverage*float64(len(own)+1))))
	reach := &Reach{Distance: own[rank-1], Outside: make([]bool, len(c.Unknown.Titles))}
	mark := func(distances *matrix.Dense, limit float64) {
		for text := range reach.Outside {
			reach.Outside[text] = reach.Outside[text] || slices.Min(distances.Row(text)) > limit
		}
	}
	mark(s.toAuthors(ctx, c), reach.Distance)
	if s.Distance == lp.Cosine {
		// An angle ignores length: however far off a text lies, it points towards someone.
		delta := Setting{Delta, s.Features}
		mark(delta.toAuthors(ctx, c), slices.Max(delta.fromOwnAuthors(ctx, c)))
	}
	return reach, ctx.Err()
}

// Foreign reports, for each unknown text, whether the commonest features make up far
// less of it than of any known text, as in another language. No distance would show
// that: among short texts, a row of zeros is nearer than most.
func Foreign(c *corpus.Corpus) []bool {
	const commonest, farLess = 100, 0.25
	covered := func(shelf corpus.Shelf) []float64 {
		shares := make([]float64, len(shelf.Titles))
		for text := range shares {
			rows := shelf.RowsOf(text)
			for _, row := range rows {
				shares[text] += floats.Sum(shelf.Rows.Row(int(row))[:min(commonest, len(c.Words))]) / float64(len(rows))
			}
		}
		return shares
	}
	least, foreign := slices.Min(covered(c.Known)), make([]bool, len(c.Unknown.Titles))
	for text, share := range covered(c.Unknown) {
		foreign[text] = share == 0 || share < farLess*least
	}
	return foreign
}

// fromOwnAuthors returns, rising, how far known texts lie from their authors' others.
func (s Setting) fromOwnAuthors(ctx context.Context, c *corpus.Corpus) []float64 {
	textsBy := make(map[string]int)
	for _, title := range c.Known.Titles {
		textsBy[title.Author]++
	}
	texts := slices.DeleteFunc(indices(len(c.Known.Titles)), func(text int32) bool { return textsBy[c.Known.Titles[text].Author] == 1 })
	distances := make([]float64, min(len(texts), maxReachTexts))
	parallel.For(len(distances), func(i int) {
		if ctx.Err() == nil {
			distances[i] = s.fromOwnAuthor(c, int(texts[i*len(texts)/len(distances)]))
		}
	})
	slices.Sort(distances)
	return distances
}

// fromOwnAuthor measures a known text as an unknown one is measured. The word list
// and the z-scores are made anew without it, since a text lies nearer to others
// under z-scores that it helped to set.
func (s Setting) fromOwnAuthor(c *corpus.Corpus, text int) float64 {
	var others, siblings []int32
	for row, of := range c.Known.TextOf {
		if int(of) != text {
			others = append(others, int32(row))
			if c.Known.Titles[of].Author == c.Known.Titles[text].Author {
				siblings = append(siblings, int32(row))
			}
		}
	}
	table := matrix.SelectColumns(c.Known.Rows, c.LeadingWithout(s.Features, text))
	transform := s.Transform.Fit(matrix.SelectRows(table, others))
	queries, own := s.prepared(transform(matrix.SelectRows(table, c.Known.RowsOf(text)))), s.prepared(transform(matrix.SelectRows(table, siblings)))
	r, total := s.newRuler(), 0.0
	for query := range queries.Rows {
		total += slices.Min(r.distances(queries.Row(query), own, indices(own.Rows)))
	}
	return total / float64(queries.Rows)
}
