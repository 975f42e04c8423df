package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/analysis/reduce"
	"whichnorm/internal/data/scale"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/search/metric"
)

// ScikitLearn returns Python whose last line sets up the best setting's model.
func (c Compare) ScikitLearn() string {
	setting, shape := c.Best, cmp.Or(c.Refit, new(Refit))
	distance, err := metric.Parse(setting.Distance)
	if err != nil || setting.Learn != "none" || setting.Votes != "equal" || c.Measure.Numeric() {
		return "# The best setting has no equivalent in scikit-learn.\n"
	}
	var kept []string
	for _, column := range c.Kept {
		kept = append(kept, strconv.Itoa(column.Feature-1))
	}
	if setting.Reduction != "" && shape.Method != reduce.PCA && kept == nil {
		return fmt.Sprintf("# The best setting has no equivalent in scikit-learn, whose pipelines have no step like %s.\n", setting.Reduction)
	}
	coded := slices.ContainsFunc(c.Reading.Columns, func(column intake.ColumnUse) bool { return column.Coded && column.Role == intake.Used })
	comment := "# The best setting in scikit-learn, for the columns used"
	var imports, steps []string
	add := func(module, class, arguments string) {
		imports = append(imports, fmt.Sprintf("from sklearn.%s import %s\n", module, class))
		steps = append(steps, class+"("+arguments+")")
	}
	if c.Reading.FilledCells > 0 {
		add("impute", "SimpleImputer", `strategy="median"`)
	}
	switch scale.Method(setting.Scaling) {
	case scale.ZScore:
		// Its divisor n stretches every column alike, which moves no neighbour.
		add("preprocessing", "StandardScaler", "")
	case scale.MinMax:
		add("preprocessing", "MinMaxScaler", "")
	case scale.None:
	default:
		return fmt.Sprintf("# The best setting has no equivalent in scikit-learn, which lacks the scaling %s.\n", setting.Scaling)
	}
	switch {
	case shape.Method == reduce.PCA:
		add("decomposition", "PCA", fmt.Sprintf(`n_components=%d, svd_solver="full"`, shape.Dims))
	case kept != nil && coded: // pandas would put the coded columns elsewhere.
		comment = "# The best setting in scikit-learn, for only the columns that " + setting.Reduction + " keeps"
	case kept != nil:
		add("compose", "make_column_transformer", fmt.Sprintf(`("passthrough", [%s])`, strings.Join(kept, ", ")))
	}
	if distance == metric.Hellinger {
		add("preprocessing", "FunctionTransformer", "lambda x: x.clip(0) ** 0.5")
	}
	add("neighbors", "KNeighborsClassifier", fmt.Sprintf("n_neighbors=%d, %s", setting.K, scikitMetric(distance, cmp.Or(shape.Dims, c.Reading.D))))
	model := steps[0]
	if len(steps) > 1 {
		add("pipeline", "make_pipeline", strings.Join(steps, ", "))
		model = steps[len(steps)-1]
	}
	slices.Sort(imports)
	if coded {
		comment += " (encode text with pandas.get_dummies)"
	}
	return comment + ":\n" + strings.Join(imports, "") + "model = " + model + "\n"
}

// scikitMetric returns the arguments that order neighbours as a distance does.
func scikitMetric(d metric.Distance, features int) string {
	switch {
	case d.ScikitName() != "":
		return fmt.Sprintf("metric=%q", d.ScikitName())
	case math.IsInf(d.P, 1):
		return `metric="chebyshev"`
	case d.P > 20: // scikit-learn's own powers would overflow or underflow.
		return fmt.Sprintf(`algorithm="brute", metric=lambda a, b: (m := abs(a - b).max()) and m * ((abs(a - b) / m) ** %v).sum() ** (1 / %[1]v)`, d.P)
	case math.Log10(float64(features))/d.P > 290: // Its root would overflow.
		return fmt.Sprintf(`algorithm="brute", metric=lambda a, b: (abs(a - b) ** %v).sum()`, d.P)
	case d.P < 1: // Its trees need the triangle inequality.
		return fmt.Sprintf(`p=%v, algorithm="brute"`, d.P)
	}
	return fmt.Sprintf("p=%v", d.P)
}
