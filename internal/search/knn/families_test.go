package knn

import (
	"reflect"
	"testing"

	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/metric"
)

func TestNeighboursDoNotDependOnTheOtherDistancesSearched(t *testing.T) {
	p := Problem{
		Rows:    matrix.FromRows([][]float64{{0, 1}, {4, 4}, {1, 9}, {0, 3}}),
		Queries: matrix.FromRows([][]float64{{-20, 4}, {3, -1}}),
	}
	distances := []metric.Distance{metric.Norm(1)}
	for _, name := range metric.Names() {
		d, err := metric.Parse(name)
		if err != nil || d.String() != name {
			t.Fatalf("%s is read as %v, %v", name, d, err)
		}
		distances = append(distances, d)
	}
	together, err := Search(t.Context(), p, distances, 3, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, d := range distances {
		alone, err := Search(t.Context(), p, distances[i:i+1], 3, Options{})
		if err != nil || !reflect.DeepEqual(alone[0], together[i]) {
			t.Errorf("%v alone gives %v, %v, and among others %v", d, alone, err, together[i])
		}
	}
}
