package stylometry

import (
	"cmp"
	"context"
	"math"
	"slices"

	"whichnorm/internal/analysis/stylometry/sweep"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/parallel"
)

// draws is the number of times that half of the features are drawn.
const draws = 100

// Candidate is one author's claim on an unknown text.
type Candidate struct {
	Author   string
	Distance float64 // To the author's nearest row, averaged over the text's slices.
	Share    float64 // Of the draws and slices in which the nearest row is the author's.
}

// Candidates returns every author's claim on each unknown text, nearest first.
func (s Setting) Candidates(ctx context.Context, c *Corpus, seed uint64) ([][]Candidate, error) {
	wins, err := s.wins(ctx, c, seed)
	if err != nil {
		return nil, err
	}
	distances, authors := s.toAuthors(ctx, c), c.Authors().Classes
	all := make([][]Candidate, len(c.Unknown.Titles))
	for text := range all {
		votes := float64(draws * len(c.Unknown.RowsOf(text)))
		for i, author := range authors {
			all[text] = append(all[text], Candidate{author, distances.At(text, i), wins.At(text, i) / votes})
		}
		slices.SortStableFunc(all[text], func(a, b Candidate) int { return cmp.Compare(a.Distance, b.Distance) })
	}
	return all, ctx.Err()
}

// toAuthors returns the distance from each unknown text to each author.
func (s Setting) toAuthors(ctx context.Context, c *Corpus) *matrix.Dense {
	known, unknown := s.Rows(ctx, c)
	known, unknown = s.prepared(ctx, known), s.prepared(ctx, unknown)
	authors, everyRow := c.Authors(), indices.Below[int32](known.Rows)
	distances := matrix.New(len(c.Unknown.Titles), len(authors.Classes))
	parallel.For(ctx, distances.Rows, func(text int) {
		r, rows := s.newRuler(), c.Unknown.RowsOf(text)
		for i := 0; i < len(rows) && ctx.Err() == nil; i++ {
			nearest := slices.Repeat([]float64{math.Inf(1)}, distances.Cols)
			for other, distance := range r.distances(unknown.Row(int(rows[i])), known, everyRow) {
				nearest[authors.ClassOf[other]] = min(nearest[authors.ClassOf[other]], distance)
			}
			for author, distance := range nearest {
				distances.Row(text)[author] += distance / float64(len(rows))
			}
		}
	})
	return distances
}

// wins returns, by unknown text and author, the draws and slices won. Authors that
// tie share one.
func (s Setting) wins(ctx context.Context, c *Corpus, seed uint64) (*matrix.Dense, error) {
	known, unknown := s.Rows(ctx, c)
	authors := c.Authors()
	wins, winners := matrix.New(len(c.Unknown.Titles), len(authors.Classes)), make([][]int32, unknown.Rows)
	for number := range draws {
		columns := sweep.NewDraw(seed, number, []int{known.Cols}, 0.5)[0]
		sample := knn.Problem{Rows: matrix.SelectColumns(known, columns), Queries: matrix.SelectColumns(unknown, columns)}
		lists, err := knn.Search(ctx, sample, []metric.Distance{s.Distance}, 1, knn.Options{})
		if err != nil {
			return nil, err
		}
		// Ballots come in no set order, and the shares are added in a fixed one.
		keep := func(b knn.Ballot) { winners[b.Query] = score.Winners(winners[b.Query], b.Votes) }
		if err := lists[0].Ballots(ctx, sample, knn.Shared, []int{1}, dataset.Labels{authors}, keep); err != nil {
			return nil, err
		}
		for row, text := range c.Unknown.TextOf {
			for _, author := range winners[row] {
				wins.Row(int(text))[author] += 1 / float64(len(winners[row]))
			}
		}
	}
	return wins, nil
}
