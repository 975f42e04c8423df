package verdict

import (
	"fmt"
	"math"
	"testing"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/bootstrap"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/eval/score/vote"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
	"whichnorm/pipeline/task/tasktest"
)

func TestEachLabelGetsItsOwnVerdict(t *testing.T) {
	// The first label is noise. The second follows a wide column, which z-scores drown among the rest.
	const rows = 200
	r, m := random.New(1, "test"), matrix.New(rows, 30)
	noise, sign := make([]string, rows), make([]string, rows)
	for row := range rows {
		for j := range m.Cols {
			m.Row(row)[j] = r.NormFloat64()
		}
		m.Row(row)[0] *= 100
		noise[row], sign[row] = fmt.Sprint(r.IntN(3)), fmt.Sprint(m.At(row, 0) > 0)
	}
	labels := dataset.Labels{dataset.NewLabel("noise", noise), dataset.NewLabel("sign", sign)}
	spec := Spec{Labels: task.Literal(labels), Units: task.Literal(bootstrap.Order(t.Context(), m, labels, nil)), Measure: score.Accuracy, Ties: knn.Shared}
	for _, scaling := range []scale.Method{scale.None, scale.ZScore} {
		p := knn.Problem{Rows: scale.Fit(t.Context(), scaling, m).Apply(t.Context(), m)}
		lists, err := knn.Search(t.Context(), p, []metric.Distance{metric.Norm(2)}, 11, knn.Options{})
		if err != nil {
			t.Fatal(err)
		}
		_, results, err := vote.LeaveOneOut(t.Context(), lists[0], p, []knn.TieRule{knn.Published, knn.Shared}, []int{2, 5}, labels)
		if err != nil {
			t.Fatal(err)
		}
		spec.Tried = append(spec.Tried, Search{scaling, "", metric.Norm(2), task.Literal(lists[0]), task.Literal(results)})
		spec.DefaultMatrix, spec.DefaultLists = task.Literal(p.Rows), task.Literal(lists[0])
	}
	done := tasktest.Run(t, spec)

	verdicts, ranks := tasktest.Rows[Row](done), tasktest.Rows[RankRow](done)
	if len(verdicts) != 2 || verdicts[0].Significant || !verdicts[1].Significant || len(ranks) != 8 || ranks[4].Scaling != "none" {
		t.Fatalf("got %+v and %+v, want a win for no scaling on the second label only", verdicts, ranks)
	}
	for _, rank := range ranks {
		if v := verdicts[rank.Task-1]; rank.Scaling == "zscore" && rank.K == 5 && (rank.Score != v.DefaultScore || *rank.Low != v.DefaultLow) {
			t.Errorf("the default is %+v among the settings, but %+v in the verdict", rank, v)
		}
	}
	var all, right [2]float64
	for _, cell := range tasktest.Rows[ConfusionRow](done) {
		if all[cell.Task-1] += cell.N; cell.Class == cell.Predicted {
			right[cell.Task-1] += cell.N
		}
	}
	for label := range labels {
		if math.Abs(all[label]-rows)+math.Abs(right[label]-rows*ranks[4*label].Score) > 1e-9 {
			t.Errorf("label %d: the confusion matrix has %v of %v rows right, but the score is %v", label, right[label], all[label], ranks[4*label].Score)
		}
	}
}
