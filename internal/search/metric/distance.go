// Package metric defines the distances and computes them in float64. A Measure is
// the specification that every search must agree with.
package metric

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The range of finite exponents.
const (
	MinP = 0.01
	MaxP = 1000
)

// Distance is a way to measure how far apart two rows are. It is comparable,
// and its text form is canonical: l0.5, l2, linf, or one of Names.
type Distance struct {
	Family Family
	P      float64 // The exponent of FamilyLp, and 0 otherwise.
}

var (
	// Cosine is 1 - cos. A row of zeros is at distance 1 from every row.
	Cosine = Distance{Family: FamilyCosine}
	// MinMax is 1 - Σ min / Σ max, for rows without negative values.
	MinMax = Distance{Family: FamilyMinMax}
	// Correlation is 1 - Pearson's r. A constant row is at distance 1 from every row.
	Correlation = Distance{Family: FamilyCorrelation}
	// Jaccard is MinMax with every positive cell taken as 1.
	Jaccard = Distance{Family: FamilyJaccard}
	// BrayCurtis is Σ|a-b| / (Σa + Σb), for rows without negative values.
	BrayCurtis = Distance{Family: FamilyBrayCurtis}
	// Hellinger is the Euclidean distance between the roots of two rows' shares, over √2.
	Hellinger = Distance{Family: FamilyHellinger}
)

// Norm returns the l_p distance. p is in [MinP, MaxP] or +Inf.
func Norm(p float64) Distance { return Distance{P: p} }

// PaperNorms returns the eight norms of the norms paper.
func PaperNorms() []Distance {
	return []Distance{Norm(0.01), Norm(0.1), Norm(0.5), Norm(1), Norm(2), Norm(4), Norm(10), Norm(math.Inf(1))}
}

// ParseP reads an exponent such as 0.5 or inf.
func ParseP(text string) (Distance, error) {
	p, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(p >= MinP && p <= MaxP || math.IsInf(p, 1)) {
		return Distance{}, fmt.Errorf("p = %s gives no distance; use a number from %v to %v, or inf", text, MinP, MaxP)
	}
	return Norm(p), nil
}

// Parse reads a distance's name, in any letter case.
func Parse(name string) (Distance, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if at := slices.Index(Names(), lower); at >= 0 {
		return Distance{Family: FamilyLp + 1 + Family(at)}, nil
	}
	switch lower {
	case "manhattan":
		return Norm(1), nil
	case "euclidean":
		return Norm(2), nil
	case "chebyshev":
		return Norm(math.Inf(1)), nil
	default:
		if exponent, ok := strings.CutPrefix(lower, "l"); ok {
			return ParseP(exponent)
		}
		return Distance{}, fmt.Errorf("%q is not a distance; use %s, or l and an exponent, such as l0.5, l2 or linf", name, strings.Join(Names(), ", "))
	}
}

func (d Distance) String() string {
	switch {
	case d.Family != FamilyLp:
		return definitions[d.Family].name
	case math.IsInf(d.P, 1):
		return "linf"
	}
	return "l" + strconv.FormatFloat(d.P, 'f', -1, 64)
}

// Exponent returns p for a result row: nil outside the l_p family.
func (d Distance) Exponent() *float64 {
	if d.Family != FamilyLp {
		return nil
	}
	return &d.P
}

func (d Distance) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what Parse reads.
func (d *Distance) UnmarshalText(text []byte) (err error) {
	*d, err = Parse(string(text))
	return err
}
