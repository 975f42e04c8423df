package export

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"codeberg.org/sbinet/npyio"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

func search(t *testing.T, p knn.Problem, d metric.Distance) *knn.Lists {
	t.Helper()
	lists, err := knn.Search(t.Context(), p, []metric.Distance{d}, 100, knn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return lists[0]
}

func TestNPYHoldsEveryList(t *testing.T) {
	const n, k = 1400, 100 // More than one batch.
	p := knn.Problem{Rows: matrix.New(n, 1), Groups: make(dataset.Groups, n)}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range p.Rows.Data {
		p.Rows.Data[i] = random.Float64()
	}
	copy(p.Groups, []int32{1, 1, 1}) // The other rows have three neighbours.
	lists := search(t, p, metric.Norm(2))
	var file bytes.Buffer
	if err := WriteNPY(&file, lists, k); err != nil {
		t.Fatal(err)
	}
	if header := file.Len() - 4*n*k; header%64 != 0 {
		t.Errorf("the header has %d bytes", header)
	}
	var got, want []int32
	reader, err := npyio.NewReader(&file)
	if err == nil {
		err = reader.Read(&got)
	}
	if err != nil {
		t.Fatal(err)
	}
	for row := range n {
		if want = lists.Nearest(want, row, k); row >= 3 {
			want = append(want, slices.Repeat([]int32{-1}, k-3)...)
		}
	}
	if !slices.Equal(reader.Header.Descr.Shape, []int{n, k}) || !slices.Equal(got, want) || Short(lists, k) != n-3 {
		t.Errorf("the array of shape %v differs from the lists, of which %d are short", reader.Header.Descr.Shape, Short(lists, k))
	}
}

func TestADistanceBeyondFloat64IsSpelt(t *testing.T) {
	p := knn.Problem{Rows: matrix.FromRows([][]float64{make([]float64, 10000), slices.Repeat([]float64{3}, 10000)})}
	table, err := Neighbors(t.Context(), search(t, p, metric.Norm(0.01)), p, 1, 1)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for row := range table.Rows {
		got = append(got, row[3].String())
	}
	if !slices.Equal(got, []string{"3.000000000e+400"}) {
		t.Errorf("got %v, want 3 times 10000^100", got)
	}
}
