package vote

import (
	"slices"
	"strconv"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
)

func TestEachRowFaresAsInItsOwnFoldsTable(t *testing.T) {
	const rows = 200
	r, classes, foldOf := random.New(1, "test"), make([]string, rows), make([]uint8, rows)
	for row := range rows {
		classes[row], foldOf[row] = strconv.Itoa(r.IntN(3)), uint8(r.IntN(3))
	}
	labels, rules, ks := dataset.Labels{dataset.NewLabel("", classes)}, []knn.TieRule{knn.Published, knn.Shared}, []int{1, 4}
	var lists []*knn.Lists
	var problems []knn.Problem
	for _, levels := range []int{2, 8, 1 << 30} { // Crowded edges, ties, and neither.
		p := knn.Problem{Rows: matrix.New(rows, 2)}
		for i := range p.Rows.Data {
			p.Rows.Data[i] = float64(r.IntN(levels))
		}
		found, err := knn.Search(t.Context(), p, []metric.Distance{metric.Norm(1)}, 4, knn.Options{})
		if err != nil {
			t.Fatal(err)
		}
		lists, problems = append(lists, found[0]), append(problems, p)
	}
	_, results, err := InFolds(t.Context(), lists, problems, foldOf, rules, ks, labels)
	if err != nil {
		t.Fatal(err)
	}
	joined := knn.Join(lists, foldOf)
	for fold, p := range problems {
		_, alone, _ := LeaveOneOut(t.Context(), lists[fold], p, rules, ks, labels)
		for i, result := range results {
			got, want := result.Outcomes.Winners(labels[0]), alone[i].Outcomes.Winners(labels[0])
			for row := range rows {
				same := slices.Equal(got[row], want[row]) && slices.Equal(joined.Voters(nil, row, result.K), lists[fold].Voters(nil, row, result.K))
				if int(foldOf[row]) == fold && !same {
					t.Fatalf("%v: row %d has other winners or voters than in fold %d", result.Setting, row, fold)
				}
			}
		}
	}
}
