package score

import (
	"reflect"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

// Rows 1 and 2 are copies with opposite classes, and row 3 is as near to both.
// Under published ties row 2 votes for itself, and row 1 alone votes for row 3.
func TestRowsOfBothTieRules(t *testing.T) {
	m := matrix.FromRows([][]float64{{0}, {0}, {2}, {9}})
	labels := dataset.Labels{dataset.NewLabel("kind", []string{"no", "yes", "yes", "yes"})}
	lists, err := knn.Search(t.Context(), knn.Problem{Rows: m}, []metric.Distance{metric.Norm(2)}, 3, knn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result := tasktest.Run(t, Spec{
		Searches: []Search{{task.Literal(lists[0]), task.Literal(m)}}, Labels: task.Literal(labels),
		Ks: []int{1}, Ties: []knn.TieRule{knn.Published, knn.Shared},
	})
	rows := tasktest.Rows[Row](result)
	type scores struct {
		ties                                      string
		tnnsc, accuracy, sensitivity, specificity float64
	}
	var got []scores
	for _, row := range rows {
		got = append(got, scores{row.Ties, row.TNNSC, row.Accuracy, *row.Sensitivity, *row.Specificity})
		if row.Task != 1 || row.K != 1 || row.Distance != "l2" || *row.P != 2 || row.N != 4 {
			t.Errorf("the row names the wrong setting: %+v", row)
		}
	}
	if want := []scores{{"published", 2, 0.5, 2.0 / 3, 0}, {"shared", 1.5, 0.375, 0.5, 0}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if stored := tasktest.Output(t, result, Summaries); stored[1].Ties != "shared" || *stored[1].Sensitivity != 0.5 {
		t.Errorf("the stored summary is %+v", stored[1])
	}
	winners := tasktest.Output(t, result, Results)[1].Outcomes.Winners(labels[0])
	if want := [][]int32{{1}, {0}, {0, 1}, {1}}; !reflect.DeepEqual(winners, want) {
		t.Errorf("the stored winners are %v, want %v", winners, want)
	}
}
