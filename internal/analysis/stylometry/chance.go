package stylometry

import (
	"context"
	"sync/atomic"

	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/parallel"
)

const shuffles = 1999

// ChanceP tests whether the settings tell authors apart at all. It returns how
// often the best of them does as well when the authors are shuffled among the texts.
// That allows for the choice of the best, and holds however few the texts are.
func ChanceP(ctx context.Context, c *Corpus, settings []bootstrap.Voters, seed uint64) (float64, error) {
	// The votes that each text's rows get from each other text, under each setting.
	type link struct {
		from, to int32
		votes    float64
	}
	links, textOf := make([][]link, len(settings)), c.Known.TextOf
	var voters []int32
	for i, votersOf := range settings {
		indexOf := make(map[link]int)
		for row, text := range textOf {
			voters = votersOf(voters[:0], row)
			for _, voter := range voters {
				pair := link{from: textOf[voter], to: text}
				if _, seen := indexOf[pair]; !seen {
					indexOf[pair], links[i] = len(links[i]), append(links[i], pair)
				}
				links[i][indexOf[pair]].votes += 1 / float64(len(voters))
			}
		}
	}
	best := func(authorOf []int32) (most float64) {
		for _, setting := range links {
			var right float64
			for _, l := range setting {
				if authorOf[l.from] == authorOf[l.to] {
					right += l.votes
				}
			}
			most = max(most, right)
		}
		return most
	}
	authorOf := make([]int32, len(c.Known.Titles))
	for row, author := range c.Authors().ClassOf {
		authorOf[textOf[row]] = author
	}
	observed := best(authorOf) * (1 - 1e-12) // Equal sums may differ in their last bits.
	var asGood atomic.Int64
	parallel.For(ctx, shuffles, func(i int) {
		if ctx.Err() != nil {
			return
		}
		shuffled := make([]int32, len(authorOf))
		for text, other := range random.New(seed, "shuffled authors", i).Perm(len(authorOf)) {
			shuffled[text] = authorOf[other]
		}
		if best(shuffled) >= observed {
			asGood.Add(1)
		}
	})
	return float64(1+asGood.Load()) / (1 + shuffles), ctx.Err()
}
