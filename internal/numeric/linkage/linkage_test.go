package linkage

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestAverageMatchesMergingTheNearestPair(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 30; n++ {
		cells := make([]float64, n*n)
		for i := range cells {
			cells[i] = random.Float64()
		}
		distance := func(i, j int) float64 { return cells[max(i, j)*n+min(i, j)] }
		tree, _ := Average(t.Context(), n, distance)
		var clusters [][]int
		for i := range n {
			clusters = append(clusters, []int{i})
		}
		for _, merge := range tree {
			left, right, least := 0, 0, math.Inf(1)
			for b := range clusters {
				for a := range b {
					mean := 0.0
					for _, i := range clusters[a] {
						for _, j := range clusters[b] {
							mean += distance(i, j) / float64(len(clusters[a])*len(clusters[b]))
						}
					}
					if mean < least {
						left, right, least = a, b, mean
					}
				}
			}
			clusters[left] = slices.Sorted(slices.Values(append(clusters[left], clusters[right]...)))
			clusters = slices.Delete(clusters, right, right+1)
			if got := tree.Cut(len(clusters)); math.Abs(merge.Height-least) > 1e-12 || merge.Size != len(clusters[left]) || !reflect.DeepEqual(got, clusters) {
				t.Fatalf("n = %d: %+v leaves %v, want %v at %v", n, merge, got, clusters, least)
			}
		}
	}
}

func TestEqualDistancesGiveAWholeTree(t *testing.T) {
	tree, _ := Average(t.Context(), 4, func(i, j int) float64 { return 0.1 })
	if want := (Tree{{0, 1, 0.1, 2}, {2, 4, 0.1, 3}, {3, 5, 0.1, 4}}); !slices.Equal(tree, want) {
		t.Errorf("got %v, want %v", tree, want)
	}
}
