// Package reduce names the methods of dimension reduction, and fits those that
// can be applied to new rows. Each method's mathematics is in a package below it.
package reduce

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/analysis/reduce/mds"
	"whichnorm/internal/search/metric"
)

// Method is a method of reduction. Its text is its name in flags and results.
type Method string

// The methods.
const (
	PCA             Method = "pca"
	Loadings        Method = "loadings" // A representative of each group by loadings.
	Factors         Method = "factors"  // The central factor of each such group.
	Cluster         Method = "cluster"  // A representative of each cluster by Pearson's r.
	ClusterSpearman Method = "cluster-spearman"
	MDS             Method = "mds" // Metric.
	MDSClassical    Method = "mds-classical"
	MDSNonMetric    Method = "mds-nonmetric"
	Forward         Method = "forward"
	Backward        Method = "backward"
	Exhaustive      Method = "exhaustive"
	Pareto          Method = "pareto"
	Degree          Method = "degree" // Each column's powers, up to its polynomial's degree.
)

func Names() (names []string) {
	for _, m := range []Method{PCA, Loadings, Factors, Cluster, ClusterSpearman, MDS, MDSClassical, MDSNonMetric, Forward, Backward, Exhaustive, Pareto, Degree} {
		names = append(names, string(m))
	}
	return names
}

// UnmarshalText reads a method's name, in any letter case.
func (m *Method) UnmarshalText(text []byte) error {
	if *m = Method(strings.ToLower(strings.TrimSpace(string(text)))); !slices.Contains(Names(), string(*m)) {
		return fmt.Errorf("%q is not a method of reduction; choose from %s", text, strings.Join(Names(), ", "))
	}
	return nil
}

// ReadsLabels reports whether the label shapes the result. Such a method must not
// be fitted to the rows on which its result is scored.
func (m Method) ReadsLabels() bool {
	return slices.Contains([]Method{Forward, Backward, Exhaustive, Pareto, Degree}, m)
}

// Scaling returns the kind of MDS that m is, if any. A map places only the rows
// that it was drawn from, so these methods have no Model.
func (m Method) Scaling() (kind mds.Kind, isMDS bool) {
	i := slices.Index([]Method{mds.Classical: MDSClassical, mds.Metric: MDS, mds.NonMetric: MDSNonMetric}, m)
	return mds.Kind(i), i >= 0
}

// Options says how to reduce. A zero stands for the default.
type Options struct {
	Method Method
	// Dims is by default 2 for MDS, the columns at or above the mean for Pareto, and
	// otherwise the pca-k count, which a selection caps at a tenth of the rows.
	// Degree has no use for it.
	Dims              int
	Steps             int // Of metric and non-metric MDS.
	Intervals, Rounds int // Of Pareto.
}

// The defaults.
const (
	DefaultMapDims   = 2
	DefaultSteps     = 300
	DefaultIntervals = 3
)

// UnmarshalText reads a method, or a method and its dimensions, such as pca:10.
func (o *Options) UnmarshalText(text []byte) error {
	name, dims, hasDims := strings.Cut(string(text), ":")
	*o = Options{}
	if err := o.Method.UnmarshalText([]byte(name)); err != nil || !hasDims {
		return err
	}
	var err error
	if o.Dims, err = strconv.Atoi(strings.TrimSpace(dims)); err != nil || o.Dims < 1 {
		return fmt.Errorf("%q: give a whole number of dimensions from 1 after the colon, such as pca:10", text)
	}
	if o.Method == Degree {
		return fmt.Errorf("%q: degree finds its own number of columns; leave the number out", text)
	}
	return nil
}

// String returns what UnmarshalText reads.
func (o Options) String() string {
	if o.Dims == 0 {
		return string(o.Method)
	}
	return string(o.Method) + ":" + strconv.Itoa(o.Dims)
}

// CheckBefore refuses a reduction that cannot come before a search under a distance.
func (o Options) CheckBefore(d metric.Distance) error {
	_, isMap := o.Method.Scaling()
	switch {
	case o.Method == Degree:
		return fmt.Errorf("%s adds powers of columns for a regression, and is no reduction for neighbours; use forward or pca", o)
	case (isMap || o.Method == PCA || o.Method == Factors) && d.NonNegative():
		return fmt.Errorf("%s gives negative values, which the %s distance does not take; leave that distance out, or use a method that keeps columns, such as forward", o, d)
	}
	return nil
}

// Shortfall says that a method found fewer dimensions than were asked for, or else is empty.
func (o Options) Shortfall(dims int) string {
	if dims >= o.Dims {
		return ""
	}
	return fmt.Sprintf("%s finds only %d of the %d dimensions asked for", o.Method, dims, o.Dims)
}
