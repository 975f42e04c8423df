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

// Vote is the total of the votes that one class gets. For a numeric label each is times its row's number.
type Vote struct {
	Class  int32
	Weight float64
}

// A Ballot holds the votes for one query, one k and one label column.
type Ballot struct {
	Query    int
	K, Label int     // Indices into the ks and the labels.
	Votes    []Vote  // The classes with any vote, in no set order. Valid during the visit only.
	Total    float64 // The number of votes: k, or as many as there are rows to cast them.
	Tied     bool    // More rows sit at the edge than there are votes left.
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
			for li := range labels {
				label := &labels[li]
				for i, row := range voters {
					box.add(label.ClassOf[row], i < whole, label.Amount(row))
				}
				visit(Ballot{query, ki, li, box.count(votes-whole, len(voters)-whole), float64(votes), tied})
			}
		}
	}
	if len(crowded) == 0 {
		return nil
	}
	return l.crowdedBallots(ctx, p, crowded, ks, labels, visit)
}

// A ballotBox sums votes by class, in time that does not depend on the number of classes.
type ballotBox struct {
	tallies []tally
	votes   []Vote
	classes []int32
}

type tally struct {
	whole, shared float64
	listed        bool
}

func newBallotBox(labels dataset.Labels) *ballotBox {
	classes := 0
	for _, label := range labels {
		classes = max(classes, len(label.Classes))
	}
	return &ballotBox{tallies: make([]tally, classes)}
}

// add takes the amount of some voters of a class, who have a whole vote each or share in the rest.
func (b *ballotBox) add(class int32, whole bool, amount float64) {
	t := &b.tallies[class]
	if !t.listed {
		b.classes, t.listed = append(b.classes, class), true
	}
	if whole {
		t.whole += amount
	} else {
		t.shared += amount
	}
}

// count empties the box and returns its votes, with left votes divided among the sharers.
func (b *ballotBox) count(left, sharers int) []Vote {
	b.votes = b.votes[:0]
	for _, class := range b.classes {
		t := &b.tallies[class]
		weight := t.whole + t.shared
		if sharers > left {
			// One division of whole numbers gives equal totals equal weights.
			weight = (float64(t.whole*float64(sharers)) + float64(t.shared*float64(left))) / float64(sharers)
		}
		b.votes, *t = append(b.votes, Vote{class, weight}), tally{}
	}
	b.classes = b.classes[:0]
	return b.votes
}
