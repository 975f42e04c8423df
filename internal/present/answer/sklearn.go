package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/analysis/compare"
	"whichnorm/internal/analysis/learn"
	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/eval/score"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/search/metric"
	"whichnorm/internal/sys/lists"
)

// scalings holds Python for a column x, given the known rows' column. Dividing by infinity
// makes a constant column 0.
var scalings = map[scale.Method]string{
	scale.None:   "x",
	scale.ZScore: "(x - known.mean()) / (known.std() if known.nunique() > 1 else np.inf)",
	scale.MinMax: "(x - known.min()) / (np.ptp(known) or np.inf)",
	scale.Mixed:  "(x - known.mean()) / known.std()" + twoValued,
	scale.Rank:   `3.46 * (sum(np.sort(known).searchsorted(x, side) for side in ("left", "right")) / len(known) - 1) / 2` + twoValued,
}

const twoValued = " if known.nunique() > 2 else 1.5 * (x - known.min()) / (np.ptp(known) or np.inf)"

// ScikitLearn returns Python that reads the source and fits the best setting as model, or
// else a comment that says why there is none.
func (c Compare) ScikitLearn(source Source, s compare.Setting) string {
	const instead = "# No scikit-learn code is given, since %s. Keep the best setting with --save-model FILE, for whichnorm predict.\n"
	shape := cmp.Or(c.Refit, new(Refit))
	arguments, exact := scikitMetric(s.Distance, cmp.Or(shape.Dims, c.Reading.D))
	switch {
	case s.Learner != learn.None:
		return fmt.Sprintf(instead, "it has no such learned distance")
	case s.Reduction.Method != "" && c.Refit == nil:
		return fmt.Sprintf("# No scikit-learn code is given, since %s cannot place new rows.\n", s.Reduction)
	case s.Reduction.Method != "" && shape.Method != reduce.PCA && len(c.Kept) == 0:
		return fmt.Sprintf(instead, "it has no step like "+s.Reduction.String())
	case scalings[s.Scaling] == "" || s.Votes == score.Triangular && (!exact || s.K >= c.Rows):
		return fmt.Sprintf(instead, "it has no such setting")
	}
	f := source.frame(c.Rows)
	if f == nil {
		return fmt.Sprintf(instead, "pandas.read_csv would not read this input as whichnorm does")
	}
	estimator, label := "KNeighborsClassifier", "rows["+f.names[f.label.Number-1]+"]"
	if c.Measure.Numeric() {
		estimator = "KNeighborsRegressor"
	}
	imports := []string{"neighbors import " + estimator, "pipeline import make_pipeline", "preprocessing import FunctionTransformer"}
	steps, code := []string{"FunctionTransformer(features)"}, f.features(s.Scaling, c.Kept)
	if shape.Method == reduce.PCA {
		imports, steps = slices.Insert(imports, 0, "decomposition import PCA"), append(steps, fmt.Sprintf(`PCA(%d, svd_solver="full")`, shape.Dims))
	}
	if s.Distance.String() == "hellinger" {
		steps = append(steps, "FunctionTransformer(lambda x: x.clip(0) ** 0.5)")
	}
	if s.Votes == score.Triangular { // The last neighbour only marks the edge.
		s.K, arguments = s.K+1, arguments+", weights=lambda d: 1.000001 - d / np.maximum(d[:, -1:], 1e-300)"
	}
	if s.Balance > 0 {
		code += fmt.Sprintf("class Balanced(%s):\n    def predict(self, X):\n        sizes = %s.value_counts()[self.classes_].to_numpy()\n"+
			"        return self.classes_[(self.predict_proba(X) / sizes ** %v).argmax(axis=1)]\n", estimator, label, s.Balance)
		estimator = "Balanced"
	}
	steps = append(steps, fmt.Sprintf("%s(n_neighbors=%d, %s)", estimator, s.K, arguments))
	return fmt.Sprintf("# The best setting in scikit-learn. For new rows, call model.predict(read(\"new.csv\")).\nimport numpy as np, pandas as pd\n"+
		"from sklearn.%s\n%smodel = make_pipeline(%s).fit(rows, %s)\n", strings.Join(imports, "\nfrom sklearn."), code, strings.Join(steps, ", "), label)
}

// features returns Python that reads the rows, and defines a function that encodes and
// scales any others like them. A missing or unseen category is 0 in each of its columns.
func (f *frame) features(scaling scale.Method, kept []KeptColumn) string {
	var numbers, words, categories []string
	isNumber, place := make(map[string]bool), 0
	for _, feature := range f.Encoding.Features {
		name := f.name(feature.Column)
		for i := range max(1, len(feature.Levels)) {
			switch place++; {
			case len(kept) > 0 && !slices.ContainsFunc(kept, func(k KeptColumn) bool { return k.Feature == place }):
			case feature.Levels == nil:
				numbers, isNumber[name] = append(numbers, name), true
			default:
				words, categories = append(words, name), append(categories, fmt.Sprintf("(%s, %q)", name, feature.Levels[i].Key))
			}
		}
	}
	code, columns := f.reader(words != nil), "scale(*(t[c].astype(float).fillna(rows[c].median()) for t in (new, rows))) for c in numbers"
	switch others := lists.Pick(f.names, lists.Where(f.names, func(name string) bool { return !isNumber[name] })); {
	case numbers == nil:
	case len(others) < len(numbers):
		code += "numbers = rows.columns.drop(" + pythonList(others) + ")\n"
	default:
		code += "numbers = " + pythonList(numbers) + "\n"
	}
	var parts []string
	if numbers != nil {
		parts = append(parts, "["+columns+"]")
	}
	if words != nil {
		lower, pairs := ".str.lower()", "[(c, v) for c in words for v in text(rows, c).dropna().unique()]"
		if f.Encoding.Case == intake.RespectCase {
			lower = ""
		}
		if len(kept) > 0 {
			pairs = pythonList(categories)
		}
		code = "words = " + pythonList(slices.Compact(words)) + "\n" + code + "def text(t, c):\n    return t[c].astype(\"string\").str.strip()" + lower + "\ncategories = " + pairs + "\n"
		if columns = "scale(*(text(t, c).isin([v]) * 1.0 for t in (new, rows)))"; scaling == scale.Mixed || scaling == scale.Rank {
			columns = "text(new, c).isin([v]) * (1.0 if text(rows, c).nunique() > 1 else 1.5)"
		}
		parts = append(parts, "["+columns+" for c, v in categories]")
	}
	return fmt.Sprintf("%sdef scale(x, known):\n    return %s\ndef features(new):\n    return np.column_stack(%s)\n", code, scalings[scaling], strings.Join(parts, "\n        + "))
}

// scikitMetric returns the arguments that order neighbours as a distance does, and whether
// they give its very values.
func scikitMetric(d metric.Distance, features int) (arguments string, exact bool) {
	switch {
	case d.ScikitName() != "":
		return fmt.Sprintf("metric=%q", d.ScikitName()), d.ScikitName() == d.String()
	case math.IsInf(d.P, 1):
		return `metric="chebyshev"`, true
	case d.P > 20: // scikit-learn's own powers would overflow or underflow.
		return fmt.Sprintf(`algorithm="brute", metric=lambda a, b: (m := abs(a - b).max()) and m * ((abs(a - b) / m) ** %v).sum() ** (1 / %[1]v)`, d.P), true
	case math.Log10(float64(features))/d.P > 290: // Its root would overflow.
		return fmt.Sprintf(`algorithm="brute", metric=lambda a, b: (abs(a - b) ** %v).sum()`, d.P), false
	case d.P < 1: // Its trees need the triangle inequality.
		return fmt.Sprintf(`p=%v, algorithm="brute"`, d.P), true
	}
	return fmt.Sprintf("p=%v", d.P), true
}
