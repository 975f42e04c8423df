package stylometry

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/parallel"
)

// judgeShort sets the fits of unknown texts that have far fewer slices than the known
// ones. Such a text is noisier than a known text's mean over its slices, so it is compared
// with single slices. To keep other noise down, each is measured against an author's
// mean slice, by the sum of two standardised distances whose errors differ.
func judgeShort(ctx context.Context, c *Corpus, held []int, fits []Fit) {
	var short []int
	usualSlices := float64(c.Known.Rows.Rows) / float64(len(c.Known.Titles))
	for text := range fits {
		if n := float64(len(c.Unknown.RowsOf(text))); 2*n-1 < usualSlices {
			short = append(short, text)
		}
	}
	if len(short) == 0 {
		return
	}
	own, unknown := Usual.standardDistances(ctx, c, held)
	ownAngles, unknownAngles := Setting{Wurzburg, 500}.standardDistances(ctx, c, held)
	if ctx.Err() != nil {
		return
	}
	floats.Add(own, ownAngles)
	floats.Add(unknown.Data, unknownAngles.Data)
	reach := predictionLimit(own, len(own), 1-reachCoverage)
	for _, text := range short {
		fits[text] = Far
		for author := range unknown.Rows {
			if meanOf(unknown.Row(author), c.Unknown.RowsOf(text)) <= reach {
				fits[text] = Near
			}
		}
	}
}

// standardDistances returns how far each slice of the held-out texts lies from its
// author's other texts and, in a row for each author, how far each unknown slice does.
// Both are z-scores among the former.
func (s Setting) standardDistances(ctx context.Context, c *Corpus, held []int) (own []float64, unknown *matrix.Dense) {
	authors := c.Authors().Classes
	ownBy, unknown := make([][]float64, len(authors)), matrix.New(len(authors), c.Unknown.Rows.Rows)
	parallel.For(ctx, len(authors), func(a int) {
		texts := slices.DeleteFunc(slices.Clone(held), func(text int) bool { return c.Known.Titles[text].Author != authors[a] })
		if len(texts) == 0 {
			texts = []int{noText}
		}
		for i := 0; i < len(texts) && ctx.Err() == nil; i++ {
			ownRows, unknownRows := s.holdOut(ctx, c, texts[i], authors[a], true)
			ownBy[a] = append(ownBy[a], ownRows...)
			floats.AddScaled(unknown.Row(a), 1/float64(len(texts)), unknownRows)
		}
	})
	own = slices.Concat(ownBy...)
	mean, deviation := stat.MeanStdDev(own, nil)
	for _, distances := range [][]float64{own, unknown.Data} {
		floats.AddConst(-mean, distances)
		floats.Scale(1/math.Max(deviation, 1e-9), distances) // Equal slices have no deviation.
	}
	return own, unknown
}
