package reports

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/present/query"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	"whichnorm/stages/stats"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type method struct {
	scaling  string
	distance metric.Distance
}

type scoredSet map[method]score.Summaries

// database is a real store, whose studies run the stats stage on given scores.
type database struct {
	t    *testing.T
	path string
}

func newDatabase(t *testing.T) database { return database{t, filepath.Join(t.TempDir(), "results.db")} }

func (d database) addStudy(name string, sets []scoredSet) {
	var spec stats.Spec
	for _, set := range sets {
		var scores stats.Set
		for m, summaries := range set {
			scores = append(scores, stats.Scores{Scaling: m.scaling, Distance: m.distance, Summaries: task.Literal(summaries)})
		}
		spec.Sets = append(spec.Sets, scores)
	}
	var graph pipeline.Graph
	graph.Add(spec, pipeline.Labels{})
	results, err := store.Open(d.t.Context(), d.path, func() {})
	check(d.t, err)
	defer results.Close()
	_, err = pipeline.Run(d.t.Context(), &graph, pipeline.Options{
		Store: results, Study: name, Memory: pipeline.DefaultMemory,
		CodeHash: func(string) (string, error) { return "code", nil },
	})
	check(d.t, err)
}

func (d database) report(name string, params query.Params) [][]string {
	d.t.Helper()
	report, _ := Find(name)
	db, err := query.Open(d.path)
	check(d.t, err)
	defer db.Close()
	table, err := db.Query(d.t.Context(), report.SQL, params)
	check(d.t, err)
	rows := make([][]string, len(table.Rows))
	for i, row := range table.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], cell.String())
		}
	}
	return rows
}

// ladder returns six sets on which each distance beats those before it.
func ladder(ties string, distances ...metric.Distance) []scoredSet {
	random := rand.New(rand.NewPCG(1, 2))
	sets := make([]scoredSet, 6)
	for i := range sets {
		sets[i] = make(scoredSet)
		for step, distance := range distances {
			for _, scaling := range []string{"none", "zscore"} {
				rate := (float64(step) + random.Float64()) / float64(len(distances))
				sets[i][method{scaling, distance}] = score.Summaries{{
					Rule: score.Rule{K: 11, Ties: knn.TieRule(ties)}, N: 90, ClassCounts: []int{30, 30, 30}, TNNSC: 990 * rate, Accuracy: rate,
				}}
			}
		}
	}
	return sets
}

func TestTheDefaultStudyIsNormsOrElseTheLatest(t *testing.T) {
	db := newDatabase(t)
	for _, step := range []struct{ study, ties, want string }{
		{"quick", "shared", "shared quick"}, {"mine", "published", "published mine"}, {"norms", "shared", "shared norms"}, {"later", "shared", "shared norms"},
	} {
		db.addStudy(step.study, ladder(step.ties, metric.PaperNorms()...))
		for _, name := range []string{"norms-table5", "norms-table6", "norms-table10", "norms-table11", "norms-pairs", "norms-published"} {
			for _, row := range db.report(name, nil) {
				if got := strings.Join(row[len(row)-2:], " "); got != step.want {
					t.Fatalf("after %s, %s shows %s", step.study, name, got)
				}
			}
			if rows := db.report(name, query.Params{"study": "quick"}); len(rows) == 0 || !slices.Contains(rows[0], "quick") {
				t.Errorf("after %s, %s does not show quick on request", step.study, name)
			}
		}
	}
}

func TestDistancesBeyondTheEightAppear(t *testing.T) {
	db := newDatabase(t)
	db.addStudy("norms", ladder("shared", metric.Norm(1), metric.Cosine, metric.Norm(20), metric.Norm(3)))
	for name, want := range map[string]string{
		"norms-table5": "tnnsc|none|best||||0|||||l3: 6, l20: 0, cosine: 0|6|11|shared|norms",
		"norms-table6": "|l3|4||||-|||||l3: X, l20: X, cosine: -|6|11|shared|norms",
		"norms-pairs":  "tnnsc|none|l1|none|l3|0|6|0.03125|6|11|shared|norms",
	} {
		if got := strings.Join(db.report(name, nil)[0], "|"); !strings.HasSuffix(got, want) {
			t.Errorf("%s starts with %s, want %s", name, got, want)
		}
	}
	var distances []string
	for _, row := range db.report("norms-table11", nil)[:4] {
		distances = append(distances, row[1])
	}
	if want := []string{"l1", "l3", "l20", "cosine"}; !slices.Equal(distances, want) {
		t.Errorf("norms-table11 has %v, want %v", distances, want)
	}
}

func TestEveryReportExplainsItselfAndItsParameters(t *testing.T) {
	for _, report := range All() {
		if !strings.HasPrefix(report.Help(), report.Name+": ") || !strings.Contains(report.Name, "-") && report.Name != "claims" {
			t.Errorf("%s must be named TOPIC-NAME, and start with a comment NAME: summary", report.Name)
		}
		for _, name := range query.Parameters(report.SQL) {
			if !strings.Contains(report.Help(), ":"+name) {
				t.Errorf("%s does not explain :%s", report.Name, name)
			}
		}
	}
}
