package compare

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/search/metric"
)

// wordCounts returns sparse texts of three classes, a few of them empty or repeated.
func wordCounts(rows, columns int) dataset.Table {
	r, m := random.New(1, "words"), matrix.NewSparse(columns, 0)
	var names []string
	for row := range rows {
		if row%25 == 24 {
			r = random.New(1, "words")
		}
		for range 15 * min(1, (row+3)%40) {
			m.Append(int32(math.Pow(float64(columns-2), r.Float64()))-1+int32(row%3), 1)
		}
		m.EndRow()
		names = append(names, strconv.Itoa(row%3))
	}
	return dataset.Table{Features: m, Labels: dataset.Labels{dataset.NewLabel("y", names)}}
}

func TestSparseRowsScoreAndPredictAsDenseOnesDo(t *testing.T) {
	ctx, sparse := t.Context(), wordCounts(100, 700)
	dense := sparse
	dense.Features = sparse.Features.WrittenOut()
	widths := make([]int, 700)
	for j := range widths {
		widths[j] = 1
	}
	for _, table := range []*dataset.Table{&sparse, &dense} {
		table.Groups, _ = copies.Resolve(ctx, table.Features, widths, nil, copies.Auto)
	}
	if sparse.Groups == nil || !reflect.DeepEqual(sparse.Groups, dense.Groups) {
		t.Fatalf("the copies are %v, not %v", sparse.Groups, dense.Groups)
	}
	for name, o := range map[string]Options{
		"scalings": {
			Scalings:  []scale.Method{scale.None, scale.ZScore, scale.MinMax, scale.Mixed, scale.Rank},
			Distances: []metric.Distance{metric.Norm(0.5), metric.Norm(2), metric.Norm(math.Inf(1)), metric.Cosine},
			Votes:     []score.Votes{score.Triangular},
		},
		"counts":    {Distances: []metric.Distance{metric.Jaccard, metric.BrayCurtis, metric.Hellinger, metric.Correlation}, Rows: 60},
		"learners":  {Distances: []metric.Distance{metric.Norm(math.Inf(1))}, Learners: []learn.Method{learn.Weights}},
		"reduction": {Distances: []metric.Distance{metric.Norm(2)}, Reductions: []reduce.Options{{Method: reduce.PCA, Dims: 3}}},
	} {
		o.Measure = score.Accuracy
		c, d := contestOf(t, sparse, o), contestOf(t, dense, o)
		got, want := must(c.Run(ctx)), must(d.Run(ctx))
		scores := map[Setting]float64{}
		for _, e := range want.Ranked {
			scores[e.Setting()] = e.Score
		}
		for _, e := range got.Ranked {
			if math.Abs(e.Score-scores[e.Setting()]) > 1e-12 {
				t.Errorf("%s: %+v scores %v, not %v", name, e.Setting(), e.Score, scores[e.Setting()])
			}
		}
		best, fresh := want.Ranked[0].Setting(), sparse.Features
		gotVotes, wantVotes := must(must(Fit(ctx, c.Table, best)).Predict(ctx, fresh)), must(must(Fit(ctx, d.Table, best)).Predict(ctx, fresh.WrittenOut()))
		for row := range gotVotes {
			if a, b := score.Winners(nil, gotVotes[row]), score.Winners(nil, wantVotes[row]); !reflect.DeepEqual(a, b) {
				t.Errorf("%s: row %d gets the classes %v, not %v", name, row, a, b)
			}
		}
	}
}

func TestAVeryWideTableIsComparedWithoutTheStepsThatNeedDenseRows(t *testing.T) {
	table := wordCounts(300, 150_000)
	for _, e := range must(contestOf(t, table, Options{Measure: score.Accuracy}).Run(t.Context())).Ranked {
		if e.Learner != learn.None {
			t.Fatalf("%+v was tried", e.Setting())
		}
	}
	_, err := contestOf(t, table, Options{Measure: score.Accuracy, Ks: []int{1}, Distances: []metric.Distance{metric.Cosine}, Learners: []learn.Method{learn.Matrix}}).Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "needs dense rows, but 300 sparse rows of 150000 columns would take 0.3 GiB") {
		t.Errorf("got %v", err)
	}
}
