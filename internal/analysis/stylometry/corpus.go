package stylometry

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/analysis/stylometry/tokens"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/indices"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/sys/limits"
	"whichnorm/internal/sys/memory"
	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/parallel"
)

// Title names a text. An unknown text has no author.
type Title struct {
	Name, Author string
	File         string // Within its folder, so that moving the folder changes nothing. A table's text has none.
}

// source is what a message calls the text.
func (t Title) source() string { return cmp.Or(t.File, t.Name) }

// Text is a tokenised text, or else its rows of a ready table.
type Text struct {
	Title
	Tokens      *tokens.Text
	Frequencies [][]float64 // For each slice, one for each of Options.Words.
}

// Options says how texts become rows.
type Options struct {
	Features Features
	Most     int     // The largest number of features that will be used.
	Culling  float64 // The least percentage of known texts that a feature must occur in.
	Slice    int     // The words in a slice, or 0 for whole texts.
	// Words is a ready table's list, in its own order. Without one, the known texts make it.
	Words []string `json:"-"`
}

// Shelf holds texts as rows of frequencies in percent, one row for each slice.
type Shelf struct {
	Titles []Title
	Rows   *matrix.Dense
	TextOf []int32 // Each row's index into Titles. It never falls.
}

// RowsOf returns the rows of one text.
func (s Shelf) RowsOf(text int) []int32 {
	var rows []int32
	for row, _ := slices.BinarySearch(s.TextOf, int32(text)); row < len(s.TextOf) && int(s.TextOf[row]) == text; row++ {
		rows = append(rows, int32(row))
	}
	return rows
}

// Corpus is the table.
type Corpus struct {
	// Words holds up to twice Options.Most features, commonest first. The spare
	// ones move up when a text is held out.
	Words          []string
	Known, Unknown Shelf
	// Counts has each known text's count of each word. A ready table has none.
	Counts *matrix.Dense
}

// Authors returns the author of each known row.
func (c *Corpus) Authors() dataset.Label {
	authors := make([]string, len(c.Known.TextOf))
	for row, text := range c.Known.TextOf {
		authors[row] = c.Known.Titles[text].Author
	}
	return dataset.NewLabel("author", authors)
}

// Leading returns the columns of the n commonest words, or of all where there are fewer.
func (c *Corpus) Leading(n int) []int {
	return indices.Below[int](min(n, len(c.Words)))
}

// LeadingWithout is Leading as it would be without one known text.
func (c *Corpus) LeadingWithout(n, text int) []int {
	columns := c.Leading(len(c.Words))
	if c.Counts != nil {
		totals := make([]float64, len(columns))
		for other := range c.Counts.Rows {
			if other != text {
				floats.Add(totals, c.Counts.Row(other))
			}
		}
		slices.SortFunc(columns, func(a, b int) int { return commoner(totals[a], totals[b], c.Words[a], c.Words[b]) })
	}
	return columns[:min(n, len(columns))]
}

func commoner(countA, countB float64, a, b string) int {
	if countA != countB {
		return cmp.Compare(countB, countA)
	}
	return strings.Compare(a, b)
}

func NewCorpus(ctx context.Context, known, unknown []Text, o Options) (*Corpus, error) {
	all := slices.Concat(known, unknown)
	profiles := make([]Profile, len(all))
	parallel.For(ctx, len(all), func(i int) {
		if all[i].Tokens != nil && ctx.Err() == nil {
			profiles[i] = o.Features.Profile(all[i].Tokens, o.Slice)
		}
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	rows := 0
	for i, p := range profiles {
		if all[i].Tokens != nil && len(p.Features) == 0 {
			return nil, fmt.Errorf("%s is too short for %s; count shorter runs, or remove it", all[i].source(), o.Features)
		}
		if all[i].Tokens != nil && i < len(known) && !o.Features.Characters && lacksSpaces(all[i].Tokens.Words) {
			return nil, fmt.Errorf("%s has no spaces between its words, so they cannot be counted; use %s or chars:2", all[i].source(), option.Features.With("chars:1"))
		}
		rows += len(p.Slices) + len(all[i].Frequencies)
	}
	b := builder{Options: o}
	if o.Words == nil {
		b.words = o.rank(profiles[:len(known)])
	} else {
		b.cullTable(known)
	}
	if len(b.words) == 0 {
		return nil, fmt.Errorf("no feature occurs in enough of the texts; lower %w", option.Culling)
	}
	if err := limits.CheckShape(rows, len(b.words)); err != nil {
		return nil, err
	}
	// The table and its leading columns, with the copies that storing them makes.
	if err := memory.Check(6 * 8 * int64(rows) * int64(len(b.words))); err != nil {
		return nil, fmt.Errorf("a table of %d rows and %d features %w; use a longer %w or fewer features", rows, len(b.words), err, option.Slice)
	}
	c := &Corpus{Words: b.words}
	c.Known, c.Counts = b.shelve(ctx, known, profiles[:len(known)])
	c.Unknown, _ = b.shelve(ctx, unknown, profiles[len(known):])
	if o.Words != nil {
		c.Counts = nil
	}
	return c, nil
}

func (o Options) survives(texts, of int) bool {
	return texts > 0 && float64(100*texts) >= o.Culling*float64(of)
}

// rank lists the features that survive culling, by their count in all the profiles.
func (o Options) rank(profiles []Profile) []string {
	type tally struct {
		feature      string
		count, texts int
	}
	var tallies []tally
	indexOf := make(map[string]int32)
	for _, p := range profiles {
		counts := make([]int32, len(p.Features))
		for _, slice := range p.Slices {
			for _, id := range slice {
				counts[id]++
			}
		}
		for id, feature := range p.Features {
			i, seen := indexOf[feature]
			if !seen {
				i = int32(len(tallies))
				indexOf[feature], tallies = i, append(tallies, tally{feature: feature})
			}
			tallies[i].count += int(counts[id])
			tallies[i].texts += int(min(1, counts[id]))
		}
	}
	tallies = slices.DeleteFunc(tallies, func(t tally) bool { return !o.survives(t.texts, len(profiles)) })
	// Most features occur once. Sorting them all would cost more than all the rest.
	for least := 2; len(tallies) > 8*o.Most; least *= 2 {
		kept := slices.DeleteFunc(slices.Clone(tallies), func(t tally) bool { return t.count < least })
		if len(kept) < 2*o.Most {
			break
		}
		tallies = kept
	}
	slices.SortFunc(tallies, func(a, b tally) int { return commoner(float64(a.count), float64(b.count), a.feature, b.feature) })
	words := make([]string, min(len(tallies), 2*o.Most))
	for j := range words {
		words[j] = strings.Clone(tallies[j].feature)
	}
	return words
}

type builder struct {
	Options
	words        []string
	tableColumns []int // Where a ready table has each of words.
}

// cullTable keeps the leading words of a ready table that survive culling.
func (b *builder) cullTable(known []Text) {
	for j := 0; j < len(b.Words) && len(b.words) < b.Most; j++ {
		texts := 0
		for _, text := range known {
			if slices.ContainsFunc(text.Frequencies, func(row []float64) bool { return row[j] > 0 }) {
				texts++
			}
		}
		if b.survives(texts, len(known)) {
			b.words, b.tableColumns = append(b.words, b.Words[j]), append(b.tableColumns, j)
		}
	}
}

// shelve returns the texts' rows, and each text's counts.
func (b builder) shelve(ctx context.Context, texts []Text, profiles []Profile) (Shelf, *matrix.Dense) {
	var shelf Shelf
	firstRow := make([]int, len(texts))
	for i, text := range texts {
		firstRow[i], shelf.Titles = len(shelf.TextOf), append(shelf.Titles, text.Title)
		shelf.TextOf = append(shelf.TextOf, slices.Repeat([]int32{int32(i)}, len(profiles[i].Slices)+len(text.Frequencies))...)
	}
	placeOf := make(map[string]int32, len(b.words)) // From 1.
	for j, word := range b.words {
		placeOf[strings.ReplaceAll(word, "'", "^")] = int32(j + 1)
	}
	shelf.Rows = matrix.New(len(shelf.TextOf), len(b.words))
	counts := matrix.New(len(texts), len(b.words))
	parallel.For(ctx, len(texts), func(i int) {
		for s, row := range texts[i].Frequencies {
			for j, column := range b.tableColumns {
				shelf.Rows.Row(firstRow[i] + s)[j] = row[column]
			}
		}
		columnOf := make([]int32, len(profiles[i].Features))
		for id, feature := range profiles[i].Features {
			columnOf[id] = placeOf[feature] - 1
		}
		for s, slice := range profiles[i].Slices {
			row := shelf.Rows.Row(firstRow[i] + s)
			count(row, slice, columnOf)
			floats.Add(counts.Row(i), row)
			for j := range row {
				row[j] = 100 * row[j] / float64(max(1, len(slice)))
			}
		}
	})
	return shelf, counts
}
