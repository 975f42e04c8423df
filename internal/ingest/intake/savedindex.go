package intake

import (
	"math"
	"slices"
	"strings"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
)

// isSavedIndex knows a row index that was saved without a name, and perhaps read and
// saved again. After sampling or filtering its values no longer count the rows, so
// the name that a program gave it must speak against it too.
func (r *reading) isSavedIndex(j int) bool {
	if !r.HasHeader || !r.isNumeric(j) || r.uses[j].Missing > 0 {
		return false
	}
	madeUp := r.hasMadeUpName(j)
	if !madeUp && !r.hasLonePlaceholder(j) {
		return false
	}
	values := r.Numbers.Column(j)
	if slices.Min(values) < 0 {
		return false
	}
	if slices.ContainsFunc(values, func(v float64) bool { return !isWhole(v) }) {
		return areResampledRowNames(values)
	}
	// pandas repeats an index in a sample with replacement, and in tables that it joins.
	column := newWholeNumbers(values)
	mayRepeat := 3*column.count() > column.rows || column.fromZeroOrOne() && column.density() > 0.5
	return column.nearlyUnique() || madeUp && column.count() >= fewestSerials && mayRepeat
}

// hasMadeUpName knows a blank name and what programs put in its place: pandas'
// "Unnamed: 1", "index", "level_1" and "__index_level_0__", and readr's "...1".
func (r *reading) hasMadeUpName(j int) bool {
	name := r.uses[j].Name
	if !r.uses[j].named() {
		return j == 0 && len(r.uses) > 1 && r.uses[1].named() // Beside a column named 2, the 1 is no blank.
	}
	stem := strings.TrimRight(name, "0123456789._")
	return stem == "Unnamed: " || stem == "Unnamed" || stem == "__index_level" || stem == "" && strings.HasPrefix(name, "...") ||
		slices.Contains([]string{"index", "level_0", "level_1", "level_2"}, name)
}

// placeholders are the names that R, data.table, Spark, Excel and others give to a first
// column without one. Each is a real name where its sequel is in the table too.
var placeholders = map[string]string{
	"X": "Y", "X.1": "Y.1", "X.2": "Y.2", "X1": "X2", "V1": "V2", "Var1": "Var2", "VAR1": "VAR2", "C1": "C2",
	"_c0": "_c1", "Column1": "Column2", "column0": "column1", "column_1": "column_2", "field1": "field2", "rn": "",
}

func (r *reading) hasLonePlaceholder(j int) bool {
	sequel, ok := placeholders[r.uses[j].Name]
	if !ok {
		return false
	}
	at := slices.IndexFunc(r.Columns, func(c table.Column) bool { return c.Name == sequel })
	return at < 0 || !r.isNumeric(at) || r.uses[at].Role == Label || slices.Contains(r.twoValued(), at)
}

// areResampledRowNames knows R's names for rows that were drawn several times: 330, then
// 330.1 and 330.2. A measurement has as many of each decimal as it has whole numbers.
// It overwrites values.
func areResampledRowNames(values []float64) bool {
	rows := len(values)
	whole := lists.Count(values, isWhole)
	firstCopies := lists.Count(values, func(v float64) bool { return math.Abs(v-math.Trunc(v)-0.1) < 1e-6 })
	slices.Sort(values)
	different := len(slices.Compact(values)) // As numbers, 330.1 and 330.10 are equal.
	return 10*different >= 8*rows && firstCopies > 0 && whole+firstCopies >= 4+2*rows/5
}
