// Package stylometry turns texts into a table of their commonest features, measures
// them against each other, and ranks the candidate authors of an unknown text.
// Unknown texts have no part in making the table.
package stylometry

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/data/scale"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

// Transform is what is done to the columns of frequencies before a distance is
// taken. Its text is its name in the scaling column of the results.
type Transform string

// The transforms.
const (
	Raw    Transform = "none"
	ZScore Transform = "zscore"
	Ranked Transform = "zscore-ranked" // Times (n-j+2)/n, for the word of rank j among n.
	Root   Transform = "sqrt"
)

// Fit returns the transform, with any z-scores set by the known rows alone.
func (t Transform) Fit(ctx context.Context, known *matrix.Dense) func(rows *matrix.Dense) *matrix.Dense {
	var scaler scale.Scaler
	if t == ZScore || t == Ranked {
		scaler = scale.Fit(ctx, scale.ZScore, known)
	}
	return func(rows *matrix.Dense) *matrix.Dense {
		if rows = scaler.Apply(ctx, rows); t == Raw || t == ZScore {
			return rows
		}
		changed, n := matrix.New(rows.Rows, rows.Cols), rows.Cols
		for i, x := range rows.Data {
			if t == Root {
				changed.Data[i] = math.Sqrt(x)
			} else {
				changed.Data[i] = x * float64(n-i%n+1) / float64(n)
			}
		}
		return changed
	}
}

// Method is a transform, and then a distance that the search has.
type Method struct {
	Name      string
	Transform Transform
	Distance  metric.Distance
	PerWord   bool // The distance is divided by the number of words.
}

// Burrows's Delta, and cosine Delta.
var (
	Delta    = Method{"delta", ZScore, metric.Norm(1), true}
	Wurzburg = Method{"wurzburg", ZScore, metric.Cosine, false}
)

// NamedMethods returns the seven named distances, in the order in which they win a tie.
func NamedMethods() []Method {
	return []Method{
		Wurzburg,
		Delta,
		{"eder", Ranked, metric.Norm(1), false},
		{"minmax", Raw, metric.MinMax, false},
		{"simple", Root, metric.Norm(1), false},
		{"argamon", ZScore, metric.Norm(2), true},
		{"cosine", Raw, metric.Cosine, false},
	}
}

// MethodNames returns the names of NamedMethods.
func MethodNames() (names []string) {
	for _, m := range NamedMethods() {
		names = append(names, m.Name)
	}
	return names
}

// OfNorm returns a norm of the z-scores.
func OfNorm(norm metric.Distance) Method { return Method{norm.String(), ZScore, norm, false} }

// ParseMethod reads a named distance, or a norm such as l0.5.
func ParseMethod(name string) (Method, error) {
	if i := slices.Index(MethodNames(), strings.ToLower(strings.TrimSpace(name))); i >= 0 {
		return NamedMethods()[i], nil
	}
	// Elsewhere manhattan and euclidean are l1 and l2, but stylo takes them without z-scores.
	if norm, err := metric.Parse(name); err == nil && strings.HasPrefix(strings.ToLower(name), "l") {
		return OfNorm(norm), nil
	}
	return Method{}, fmt.Errorf("%q is not a distance between texts; use %s, or a norm of the z-scores such as l0.5", name, strings.Join(MethodNames(), ", "))
}

// Setting is a method, on a number of the commonest features.
type Setting struct {
	Method
	Features int
}

// Usual is what stylo uses unless told otherwise.
var Usual = Setting{Delta, 100}

// Preferred orders settings for when a corpus cannot tell them apart: by method,
// with the norms last and those nearest to l1 first, and then by falling features.
func Preferred(a, b Setting) int {
	named := NamedMethods()
	place := func(s Setting) float64 {
		if i := slices.Index(named, s.Method); i >= 0 {
			return float64(i)
		}
		return float64(len(named)) + max(s.Distance.P, 1/s.Distance.P)
	}
	return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.Distance.P, b.Distance.P), cmp.Compare(b.Features, a.Features))
}
