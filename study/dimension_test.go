package study

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/jmoiron/sqlx"
	"pgregory.net/rapid"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/numeric/random"
	"whichnorm/internal/sys/sharedtest"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
	stage "whichnorm/stages/compare"
)

// runDimensions runs a graph in a fresh store under the name of the norms study.
func runDimensions(t testing.TB, graph *pipeline.Graph) *sqlx.DB {
	path := filepath.Join(t.TempDir(), "results.db")
	opened, err := store.Open(t.Context(), path, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if _, err := pipeline.Run(t.Context(), graph, pipeline.Options{Store: opened, Study: "norms", CodeHash: fixedCode, Memory: pipeline.DefaultMemory}); err != nil {
		t.Fatal(err)
	}
	db := sqlx.MustOpen("sqlite3", store.URI(path, ""))
	t.Cleanup(func() { db.Close() })
	return db
}

// mirroredDimensions is the [dimension] section on the norms study's mirrored sets.
func mirroredDimensions(t testing.TB) *pipeline.Graph {
	s, err := Load("norms")
	if err != nil {
		t.Fatal(err)
	}
	s.sections = slices.DeleteFunc(s.sections, func(section namedSection) bool { return section.key != "dimension" })
	graph, err := s.Build(Options{Mirror: sharedtest.Path(t, "mirror"), Skip: []string{"gisette", "miniboone"}})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

type estimate struct {
	Dataset, Estimator string
	Value              *float64
	Note               *string
}

// estimates returns the view's rows by data set and estimator.
func estimates(t *testing.T, db *sqlx.DB) map[[2]string]estimate {
	var rows []estimate
	if err := db.Select(&rows, `SELECT dataset, estimator, value, note FROM dimensions`); err != nil {
		t.Fatal(err)
	}
	found := make(map[[2]string]estimate)
	for _, row := range rows {
		found[[2]string{row.Dataset, row.Estimator}] = row
	}
	return found
}

// is wants a value within 1e-6 of another, or else no value and a reason.
func (e estimate) is(want *float64) bool {
	if want == nil || e.Value == nil {
		return want == nil && e.Value == nil && e.Note != nil
	}
	return math.Abs(*e.Value-*want) <= 1e-6**want
}

func (e estimate) String() string {
	if e.Value == nil {
		return "undefined"
	}
	return strconv.FormatFloat(*e.Value, 'g', -1, 64)
}

func TestDimensionsMatchTheReference(t *testing.T) {
	db := runDimensions(t, mirroredDimensions(t))
	file, err := os.Open(sharedtest.Path(t, "reference", "dimensions.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil || len(records) != 1+207 {
		t.Fatalf("%d lines, %v", len(records), err)
	}
	found := estimates(t, db)
	for _, r := range records[1:] {
		var want *float64
		if value, err := strconv.ParseFloat(r[2], 64); err == nil {
			want = &value
		}
		if got := found[[2]string(r[:2])]; !got.is(want) {
			t.Errorf("%s: %s is %v, want %q", r[0], r[1], got, r[2])
		}
	}
	for query, want := range map[string]int{
		`SELECT count(*) FROM dimension_sets JOIN dimension_copies USING (task_id)
		 JOIN dimension_published_copies USING (dataset, copies, pca_k, pca_bs)`: 13,
		`SELECT count(*) FROM dimensions JOIN dimension_published USING (dataset, estimator, value)
		 WHERE estimator = 'attributes' OR estimator LIKE 'pca-%'`: 4 * 23,
		`SELECT count(*) FROM dimensions JOIN (SELECT dataset, sum(share >= kaiser) AS value FROM spectra GROUP BY 1)
		 USING (dataset, value) WHERE estimator = 'pca-k'`: 23,
		`SELECT count(*) FROM dimensions JOIN (SELECT dataset, min(component) - 1 AS value FROM spectra WHERE share < broken_stick GROUP BY 1)
		 USING (dataset, value) WHERE estimator = 'pca-bs'`: 23,
	} {
		var got int
		if err := db.Get(&got, query); err != nil || got != want {
			t.Errorf("%s gives %d, %v; want %d", query, got, err, want)
		}
	}
}

func dimensionsOf(t *testing.T, tables map[string]*matrix.Dense) map[[2]string]estimate {
	b := NewBuilder(Options{})
	for name, table := range tables {
		b.Dimensions(&Set{Name: name, Table: stage.Table{Features: task.Literal(table)}})
	}
	return estimates(t, runDimensions(t, b.Graph))
}

// smallTable has few different values in most columns, so constant columns, copies
// and ties are common. It may be wide, or too short for some estimators.
var smallTable = rapid.Custom(func(t *rapid.T) *matrix.Dense {
	m := matrix.New(rapid.IntRange(1, 60).Draw(t, "rows"), rapid.IntRange(1, 25).Draw(t, "columns"))
	rng := random.New(rapid.Uint64().Draw(t, "seed"), "table")
	for j := range m.Cols {
		levels := rapid.SampledFrom([]int{1, 2, 3, 1 << 30}).Draw(t, "levels")
		for i := range m.Rows {
			m.Row(i)[j] = float64(rng.IntN(levels))
		}
	}
	return m
})

func TestOddTablesGetAValueOrAReasonWhateverTheirOrderAndUnits(t *testing.T) {
	tables := make(map[string]*matrix.Dense)
	const count = 150
	for i := range count {
		m, rng := smallTable.Example(i), random.New(uint64(i), "shuffle")
		changed := matrix.SelectColumns(matrix.SelectRows(m, rng.Perm(m.Rows)), rng.Perm(m.Cols))
		for at, x := range changed.Data {
			changed.Data[at] = (x + 7) * []float64{1e-200, 0.1, 1e200}[at%m.Cols%3]
		}
		tables[strconv.Itoa(i)], tables[strconv.Itoa(i)+" changed"] = m, changed
	}
	found := dimensionsOf(t, tables)
	if len(found) != 2*count*10 {
		t.Fatalf("there are %d estimates", len(found))
	}
	for key, got := range found {
		if got.Value == nil && got.Note == nil || got.Value != nil && key[1] != "pca-bs" && !(*got.Value > 1e-6 && *got.Value < 1e12) {
			t.Errorf("table %s: %s is %v", key[0], key[1], got)
		}
		if changed, ok := found[[2]string{key[0] + " changed", key[1]}]; ok && !changed.is(got.Value) {
			t.Errorf("table %s: %s goes from %v to %v", key[0], key[1], got, changed)
		}
	}
}

func TestConstantColumnsAndRepeatedRowsChangeNothingElse(t *testing.T) {
	const n, d = 80, 4
	plain, padded, rng := matrix.New(n, d), matrix.New(2*n, d+1), random.New(1, "table")
	for i := range plain.Data {
		plain.Data[i] = rng.NormFloat64()
	}
	for i := range padded.Rows {
		copy(padded.Row(i), append([]float64{0.1}, plain.Row(i%n)...))
	}
	found := dimensionsOf(t, map[string]*matrix.Dense{"plain": plain, "padded": padded})
	for _, name := range []string{"pca-k", "pca-bs", "pca-cn", "twonn", "mle", "corrint", "dme"} {
		if got, want := found[[2]string{"padded", name}], found[[2]string{"plain", name}]; want.Value == nil || !got.is(want.Value) {
			t.Errorf("%s goes from %v to %v", name, want, got)
		}
	}
	if got := found[[2]string{"padded", "attributes"}]; !got.is(new(d + 1.0)) {
		t.Errorf("attributes is %v", got)
	}
}

// BenchmarkDimensions is all ten estimators on the 23 mirrored sets, from their
// files to a cold store.
func BenchmarkDimensions(b *testing.B) {
	for b.Loop() {
		runDimensions(b, mirroredDimensions(b))
	}
}
