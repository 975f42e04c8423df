package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"whichnorm/internal/intake"
	"whichnorm/internal/lp"
	"whichnorm/internal/scale"
	"whichnorm/internal/verdict"
)

// scikitLearn returns Python whose last line sets up a setting's model.
func scikitLearn(setting verdict.Setting, read intake.Description) string {
	var imports, steps []string
	add := func(module, class, arguments string) {
		imports = append(imports, fmt.Sprintf("from sklearn.%s import %s\n", module, class))
		steps = append(steps, class+"("+arguments+")")
	}
	if read.Filled() > 0 {
		add("impute", "SimpleImputer", `strategy="median"`)
	}
	switch setting.Scaling {
	case scale.ZScore:
		// Its divisor n stretches every column alike, which moves no neighbour.
		add("preprocessing", "StandardScaler", "")
	case scale.MinMax:
		add("preprocessing", "MinMaxScaler", "")
	}
	add("neighbors", "KNeighborsClassifier", fmt.Sprintf("n_neighbors=%d, %s", setting.K, scikitMetric(setting.Distance, read.Features)))
	model := steps[0]
	if len(steps) > 1 {
		add("pipeline", "make_pipeline", strings.Join(steps, ", "))
		model = steps[len(steps)-1]
	}
	slices.Sort(imports)
	comment := "# The best setting in scikit-learn, for the columns used"
	if slices.ContainsFunc(read.With(intake.Used), func(column intake.ColumnUse) bool { return column.Coded }) {
		comment += " (encode text with pandas.get_dummies)"
	}
	return comment + ":\n" + strings.Join(imports, "") + "model = " + model + "\n"
}

// scikitMetric returns the arguments that order neighbours as a distance does.
func scikitMetric(d lp.Distance, features int) string {
	switch {
	case d == lp.Cosine:
		return `metric="cosine"`
	case d == lp.MinMax:
		return `metric="braycurtis"` // Where that is b, the minmax distance is 2b/(1+b).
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
