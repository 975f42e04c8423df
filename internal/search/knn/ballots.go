package knn

import (
	"context"
	"fmt"
	"strings"

	"whichnorm/internal/data/dataset"
)

// TieRule decides who votes where rows are equally far from a query.
type TieRule string

const (
	// Shared divides the remaining votes among all rows that tie with the k-th.
	Shared TieRule = "shared"
	// Published takes equally far rows in the order of the table, and lets a query
	// vote in the place of an earlier copy of itself, as the norms paper does.
	Published TieRule = "published"
)

// ParseTieRule reads a rule's name, in any letter case.
func ParseTieRule(name string) (TieRule, error) {
	if rule := TieRule(strings.ToLower(strings.TrimSpace(name))); rule == Shared || rule == Published {
		return rule, nil
	}
	return "", fmt.Errorf("%q is not a tie rule; use %s or %s", name, Shared, Published)
}

// Vote is the total of the votes that one class gets.
type Vote struct {
	Class  int32
	Weight float64
}

// A Ballot holds the votes for one query, one k and one label column.
type Ballot struct {
	Query    int
	K, Label int    // Indices into the ks and the labels.
	Votes    []Vote // The classes with any vote, in no set order. Valid during the visit only.
	Tied     bool   // More rows sit at the edge than there are votes left.
}

// Ballots visits the ballot of every query, k and label once, in no set order and
// never two at a time. p is the problem that l answers: crowded edges are counted
// by scanning it again.
func (l *Lists) Ballots(ctx context.Context, p Problem, rule TieRule, ks []int, labels dataset.Labels, visit func(Ballot)) error {
	box := newBallotBox(labels)
	var voters []int32
	var crowded []int32
	for query := range l.Queries() {
		if query%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for ki, k := range ks {
			e, votes := l.edgeAt(query, k)
			tied, whole := votes > 0 && e.within() != votes, e.nearer()
			switch {
			case rule == Published:
				voters = l.appendPublished(voters[:0], query, k)
				whole = len(voters)
			case tied && e.crowded():
				if len(crowded) == 0 || crowded[len(crowded)-1] != int32(query) {
					crowded = append(crowded, int32(query))
				}
				continue
			default:
				voters = l.appendFirst(voters[:0], query, e.within())
			}
			for li, label := range labels {
				for i, row := range voters {
					box.add(label.ClassOf[row], i < whole, 1)
				}
				visit(Ballot{query, ki, li, box.count(votes-whole, len(voters)-whole), tied})
			}
		}
	}
	if len(crowded) == 0 {
		return nil
	}
	return l.crowdedBallots(ctx, p, crowded, ks, labels, visit)
}

// A ballotBox counts voters by class, in time that does not depend on the number of classes.
type ballotBox struct {
	tallies []struct{ whole, shared int32 }
	votes   []Vote
	classes []int32
}

func newBallotBox(labels dataset.Labels) *ballotBox {
	classes := 0
	for _, label := range labels {
		classes = max(classes, len(label.Classes))
	}
	return &ballotBox{tallies: make([]struct{ whole, shared int32 }, classes)}
}

// add counts voters of a class that have a whole vote each, or share in the rest.
func (b *ballotBox) add(class int32, whole bool, voters int32) {
	t := &b.tallies[class]
	if t.whole|t.shared == 0 {
		b.classes = append(b.classes, class)
	}
	if whole {
		t.whole += voters
	} else {
		t.shared += voters
	}
}

// count empties the box and returns its votes, with left votes divided among the sharers.
func (b *ballotBox) count(left, sharers int) []Vote {
	b.votes = b.votes[:0]
	for _, class := range b.classes {
		t := &b.tallies[class]
		weight := float64(int(t.whole) + int(t.shared))
		if sharers > left {
			// One division of whole numbers gives equal totals equal weights.
			weight = float64(int(t.whole)*sharers+int(t.shared)*left) / float64(sharers)
		}
		if weight > 0 {
			b.votes = append(b.votes, Vote{class, weight})
		}
		t.whole, t.shared = 0, 0
	}
	b.classes = b.classes[:0]
	return b.votes
}
