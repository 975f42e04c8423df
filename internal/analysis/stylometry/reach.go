package stylometry

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// Fit says whether any candidate is near enough to have written an unknown text.
type Fit int

// The fits, from best to worst.
const (
	Untested Fit = iota // Too few known texts share an author to tell.
	Near
	Marginal // Farther than any known text, but they are too few to rule it out.
	Far
	Foreign // It has few of the commonest features, as in another language.
)

// Outside reports whether no candidate is near enough.
func (f Fit) Outside() bool { return f >= Far }

const (
	reachCoverage = 0.95
	maxHeldOut    = 199 // Each costs a pass over the table, and more would add little.
)

// Reach returns each unknown text's fit, and the distance within which a candidate's
// text lies of its author about 19 times in 20. That is NaN where it cannot be measured.
func (s Setting) Reach(ctx context.Context, c *Corpus) (fits []Fit, reach float64, err error) {
	fits, reach = make([]Fit, len(c.Unknown.Titles)), math.NaN()
	if held, pairs := textsToHoldOut(c); pairs > 1 {
		reach = s.judge(ctx, c, held, pairs, fits)
		if s.Distance.Angular() {
			// An angle ignores length: however far off a text lies, it points towards someone.
			Setting{Delta, s.Features}.judge(ctx, c, held, pairs, fits)
		}
		judgeShort(ctx, c, held, fits)
	}
	// No distance shows another language: among short texts, a row of zeros is nearer than most.
	const farLess = 0.25
	least := slices.Min(commonShares(c.Known))
	for text, share := range commonShares(c.Unknown) {
		if share == 0 || share < farLess*least {
			fits[text] = Foreign
		}
	}
	return fits, reach, ctx.Err()
}

// commonShares returns how much of each text the commonest features make up.
func commonShares(shelf Shelf) []float64 {
	const commonest = 100
	shares := make([]float64, len(shelf.Titles))
	for text := range shares {
		rows := shelf.RowsOf(text)
		for _, row := range rows {
			shares[text] += floats.Sum(shelf.Rows.Row(int(row))[:min(commonest, shelf.Rows.Cols)]) / float64(len(rows))
		}
	}
	return shares
}

// textsToHoldOut returns known texts whose author has another, and the number of
// independent distances among them: two texts that are each other's nearest give
// one, so an author's n texts count as n-1.
func textsToHoldOut(c *Corpus) (held []int, pairs int) {
	textsBy := make(map[string]int)
	for _, title := range c.Known.Titles {
		if textsBy[title.Author]++; textsBy[title.Author] > 1 {
			pairs++
		}
	}
	texts := slices.DeleteFunc(indices.Below[int32](len(c.Known.Titles)), func(text int32) bool { return textsBy[c.Known.Titles[text].Author] == 1 })
	held = make([]int, min(len(texts), maxHeldOut))
	for i := range held {
		held[i] = int(texts[i*len(texts)/len(held)])
	}
	return held, min(pairs, len(held))
}

// judge worsens the fits of the unknown texts that lie too far, and returns the limit.
// An unknown text is measured in the place of each held-out one, since one text more
// moves the word list, the z-scores and an author's nearest text.
func (s Setting) judge(ctx context.Context, c *Corpus, held []int, pairs int, fits []Fit) float64 {
	own, unknown := make([]float64, len(held)), make([][]float64, len(held))
	parallel.For(ctx, len(held), func(i int) {
		if ctx.Err() == nil {
			ownRows, unknownRows := s.holdOut(ctx, c, held[i], c.Known.Titles[held[i]].Author, false)
			own[i] = stat.Mean(ownRows, nil)
			for u := range fits {
				unknown[i] = append(unknown[i], meanOf(unknownRows, c.Unknown.RowsOf(u)))
			}
		}
	})
	authors, distances := c.Authors(), s.toAuthors(ctx, c) // Kept for authors with no text held out.
	if ctx.Err() != nil {
		return math.NaN()
	}
	times := make([]float64, distances.Cols)
	for i, text := range held {
		author := authors.ClassOf[c.Known.RowsOf(text)[0]]
		times[author]++
		for u, distance := range unknown[i] {
			mean := &distances.Row(u)[author]
			*mean += (distance - *mean) / times[author]
		}
	}
	slices.Sort(own)
	alarms := 1 - reachCoverage // For a limit set by few texts.
	if s.Distance.Angular() {
		alarms /= 2 // Delta, which is asked as well, raises false alarms of its own.
	}
	reach := limit(own, pairs, alarms)
	for u := range fits {
		fit := Near
		if nearest := slices.Min(distances.Row(u)); nearest > reach {
			fit = Far
		} else if nearest > own[len(own)-1] {
			fit = Marginal
		}
		if fit == Marginal && fits[u] == Marginal {
			fit = Far // Beyond every known text by two distances, which is rare even among few.
		}
		fits[u] = max(fits[u], fit)
	}
	return reach
}

// limit returns what one more of the rising distances exceeds about one time in 20.
// Their quantile assumes no shape, but of fewer than 39 it is the largest, which swings
// widely. Student's prediction limit, which leaves out a share of alarms, then steadies it.
func limit(rising []float64, independent int, alarms float64) float64 {
	if rank := int(math.Ceil(reachCoverage * float64(len(rising)+1))); rank < len(rising) {
		return rising[rank-1]
	}
	return max(rising[len(rising)-1], predictionLimit(rising, independent, alarms))
}

// predictionLimit is Student's: one more normal value exceeds it with the probability alarms.
func predictionLimit(values []float64, independent int, alarms float64) float64 {
	mean, deviation := stat.MeanStdDev(values, nil)
	freedom := float64(independent - 1)
	t := math.Sqrt(freedom * (1/mathext.InvRegIncBeta(freedom/2, 0.5, 2*alarms) - 1))
	return mean + t*deviation*math.Sqrt(1+1/float64(independent))
}

// noText stands for holding out no text.
const noText = -1

// holdOut makes the word list and the z-scores anew without one known text. It returns
// how far each row of that text, and each unknown row, then lies from an author's
// nearest row, or from the mean of the author's rows.
func (s Setting) holdOut(ctx context.Context, c *Corpus, text int, author string, toMean bool) (own, unknown []float64) {
	var others, byAuthor []int32
	for row, of := range c.Known.TextOf {
		if int(of) != text {
			others = append(others, int32(row))
			if c.Known.Titles[of].Author == author {
				byAuthor = append(byAuthor, int32(row))
			}
		}
	}
	columns := c.LeadingWithout(s.Features, text)
	known := matrix.SelectColumns(c.Known.Rows, columns)
	transform := s.Transform.Fit(ctx, matrix.SelectRows(known, others))
	targets := matrix.SelectRows(known, byAuthor)
	if toMean {
		mean := matrix.New(1, targets.Cols)
		for row := range targets.Rows {
			floats.AddScaled(mean.Data, 1/float64(targets.Rows), targets.Row(row))
		}
		targets = mean
	}
	r, targets, everyRow := s.newRuler(), s.prepared(ctx, transform(targets)), indices.Below[int32](targets.Rows)
	fromAuthor := func(rows *matrix.Dense) []float64 {
		queries, distances := s.prepared(ctx, transform(rows)), make([]float64, rows.Rows)
		for query := range distances {
			distances[query] = slices.Min(r.distances(queries.Row(query), targets, everyRow))
		}
		return distances
	}
	return fromAuthor(matrix.SelectRows(known, c.Known.RowsOf(text))), fromAuthor(matrix.SelectColumns(c.Unknown.Rows, columns))
}

func meanOf(values []float64, rows []int32) (mean float64) {
	for _, row := range rows {
		mean += values[row] / float64(len(rows))
	}
	return mean
}
