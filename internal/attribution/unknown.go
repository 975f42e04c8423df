package attribution

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"whichnorm/internal/corpus"
	"whichnorm/internal/dataset"
	"whichnorm/internal/matrix"
	"whichnorm/internal/parallel"
	"whichnorm/internal/sweep"
)

// Draws is the number of times that half of the features are drawn.
const Draws = 100

// Candidate is one author's claim on an unknown text.
type Candidate struct {
	Author   string
	Distance float64 // To the author's nearest row, averaged over the text's slices.
	Share    float64 // Of the draws and slices in which that row is the nearest of all.
}

// Candidates returns every author's claim on each unknown text, nearest first.
func (s Setting) Candidates(ctx context.Context, c *corpus.Corpus, seed uint64) ([][]Candidate, error) {
	known, unknown := s.Rows(c)
	authors := c.Authors()
	wins := s.wins(ctx, known, unknown, authors, seed)
	known, unknown = s.prepared(known), s.prepared(unknown)
	all, everyRow := make([][]Candidate, len(c.Unknown.Titles)), indices(known.Rows)
	parallel.For(len(all), func(text int) {
		r, rows := s.newRuler(), c.Unknown.RowsOf(text)
		claims := make([]Candidate, len(authors.Classes))
		for _, row := range rows {
			if ctx.Err() != nil {
				return
			}
			nearest := slices.Repeat([]float64{math.Inf(1)}, len(claims))
			for other, distance := range r.distances(unknown.Row(int(row)), known, everyRow) {
				nearest[authors.ClassOf[other]] = min(nearest[authors.ClassOf[other]], distance)
			}
			for author := range claims {
				claims[author].Distance += nearest[author]
				claims[author].Share += float64(wins[int(row)*len(claims)+author]) / wholeWin
			}
		}
		for author, sums := range claims {
			claims[author] = Candidate{authors.Classes[author], sums.Distance / float64(len(rows)), sums.Share / float64(Draws*len(rows))}
		}
		slices.SortStableFunc(claims, func(a, b Candidate) int { return cmp.Compare(a.Distance, b.Distance) })
		all[text] = claims
	})
	return all, ctx.Err()
}

// wholeWin divides evenly among up to 22 tied authors. Whole numbers add up alike
// in any order, so the shares do not depend on the threads.
const wholeWin = 232792560

// wins returns, by unknown row and author, the draws won in units of wholeWin.
func (s Setting) wins(ctx context.Context, known, unknown *matrix.Dense, authors dataset.Label, seed uint64) []int64 {
	wins, everyRow := make([]int64, unknown.Rows*len(authors.Classes)), indices(known.Rows)
	var adding sync.Mutex
	parallel.For(Draws, func(number int) {
		if ctx.Err() != nil {
			return
		}
		columns, judge := sweep.NewDraw(seed, number, []int{known.Cols}, 0.5)[0], sweep.NewJudge(s.Distance, authors)
		rows, queries := s.prepared(matrix.SelectColumns(known, columns)), s.prepared(matrix.SelectColumns(unknown, columns))
		for query := 0; query < queries.Rows && ctx.Err() == nil; query++ {
			winners := judge.Winners(queries.Row(query), rows, everyRow)
			adding.Lock()
			for _, author := range winners {
				wins[query*len(authors.Classes)+int(author)] += wholeWin / int64(len(winners))
			}
			adding.Unlock()
		}
	})
	return wins
}

// Reach is how far known texts lie from their own authors.
type Reach struct {
	Texts    int     // That were measured. With none, the reach is unknown.
	Distance float64 // A text by a candidate lies within this about 19 times in 20.
}

const (
	reachCoverage = 0.95
	maxReachTexts = 199 // Each costs a pass over the table, and more would add little.
)

// Reach holds out each known text whose author has another, and measures it as an
// unknown text is measured. The word list and the z-scores are made anew without
// it, since a text lies nearer to others under z-scores that it helped to set.
func (s Setting) Reach(ctx context.Context, c *corpus.Corpus) (Reach, error) {
	textsBy := make(map[string]int)
	for _, title := range c.Known.Titles {
		textsBy[title.Author]++
	}
	texts := slices.DeleteFunc(indices(len(c.Known.Titles)), func(text int32) bool { return textsBy[c.Known.Titles[text].Author] == 1 })
	distances := make([]float64, min(len(texts), maxReachTexts))
	if len(distances) == 0 {
		return Reach{}, nil
	}
	parallel.For(len(distances), func(i int) {
		if ctx.Err() == nil {
			distances[i] = s.fromOwnAuthor(c, int(texts[i*len(texts)/len(distances)]))
		}
	})
	slices.Sort(distances)
	rank := min(len(distances), int(math.Ceil(reachCoverage*float64(len(distances)+1))))
	return Reach{len(distances), distances[rank-1]}, ctx.Err()
}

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
