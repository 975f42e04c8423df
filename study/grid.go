package study

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/option"
)

// Grid lists the settings to try. A section that embeds it takes these keys, and
// the flags of the same names fill one too. A nil list was not given.
type Grid struct {
	P        []Exponent        `toml:"p"`
	Named    []metric.Distance `toml:"distance"`
	K        []K               `toml:"k"`
	Scalings []scale.Method    `toml:"scaling"`
	Ties     []TieRule         `toml:"ties"`
}

// gridLists is a set of a grid's lists.
type gridLists uint8

const (
	distanceList gridLists = 1 << iota // P and Named.
	kList
	scalingList
	tiesList
)

// ErrUnusedList reports a list that would change nothing.
var ErrUnusedList = errors.New("no section of this study uses it; leave it out")

// checkUsed refuses a list that was given, and is not among those taken.
func (g Grid) checkUsed(taken gridLists) error {
	for _, given := range []struct {
		name  option.Name
		isSet bool
		list  gridLists
	}{
		{option.P, g.P != nil, distanceList},
		{option.Distance, g.Named != nil, distanceList},
		{option.K, g.K != nil, kList},
		{option.Scaling, g.Scalings != nil, scalingList},
		{option.Ties, g.Ties != nil, tiesList},
	} {
		if given.isSet && taken&given.list == 0 {
			return fmt.Errorf("%w: %w", given.name, ErrUnusedList)
		}
	}
	return nil
}

// Over returns g, with the lists that it lacks taken from base. P and Named count
// as one list, so that naming one distance runs only that one.
func (g Grid) Over(base Grid) Grid {
	if g.P == nil && g.Named == nil {
		g.P, g.Named = base.P, base.Named
	}
	g.K, g.Scalings, g.Ties = given(g.K, base.K), given(g.Scalings, base.Scalings), given(g.Ties, base.Ties)
	return g
}

// Fill returns the options with the lists that g has.
func (g Grid) Fill(o compare.Options) compare.Options {
	if g.P != nil || g.Named != nil {
		o.Distances = append([]metric.Distance{}, g.Distances()...)
	}
	if g.K != nil {
		o.Ks = append([]int{}, g.Ks()...)
	}
	if g.Ties != nil {
		o.Ties = append([]knn.TieRule{}, g.TieRules()...)
	}
	o.Scalings = g.Scalings
	return o
}

// Distances returns the norms of P and then the named distances, each once.
func (g Grid) Distances() []metric.Distance {
	var distances []metric.Distance
	for _, p := range g.P {
		distances = append(distances, p.Distance)
	}
	return distinct(append(distances, g.Named...))
}

// Ks returns each number of neighbours once, in rising order.
func (g Grid) Ks() []int {
	ks := make([]int, len(g.K))
	for i, k := range g.K {
		ks[i] = int(k)
	}
	return rising(ks)
}

// TieRules returns each rule once, sorted.
func (g Grid) TieRules() []knn.TieRule {
	rules := make([]knn.TieRule, len(g.Ties))
	for i, rule := range g.Ties {
		rules[i] = rule.TieRule
	}
	return rising(rules)
}

// Exponent is a norm that is written as its p alone: 0.5, 2 or inf.
type Exponent struct{ metric.Distance }

// UnmarshalText reads an exponent.
func (e *Exponent) UnmarshalText(text []byte) (err error) {
	e.Distance, err = metric.ParseP(string(text))
	return err
}

// K is a number of neighbours.
type K int

// UnmarshalText reads a whole number from 1.
func (k *K) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 32)
	if err != nil || n < 1 {
		return fmt.Errorf("k = %s is no number of neighbours; use a whole number from 1", text)
	}
	*k = K(n)
	return nil
}

// TieRule is a tie rule that is written as its name.
type TieRule struct{ knn.TieRule }

// UnmarshalText reads a rule's name.
func (r *TieRule) UnmarshalText(text []byte) (err error) {
	r.TieRule, err = knn.ParseTieRule(string(text))
	return err
}

func compareDistances(a, b metric.Distance) int {
	return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.P, b.P))
}
