package reduce

import (
	"cmp"

	"whichnorm/internal/analysis/reduce/mds"
)

// Memory returns about how many bytes reducing a table takes, beside the table.
// euclidean says that a map is of the rows' l2 distances.
func (o Options) Memory(rows, columns int, euclidean bool) int64 {
	table := 8 * int64(rows) * int64(columns)
	if kind, isMDS := o.Method.Scaling(); isMDS && (kind != mds.Classical || !euclidean) {
		return table + mds.Options{Kind: kind, Dims: cmp.Or(o.Dims, DefaultMapDims), Steps: cmp.Or(o.Steps, DefaultSteps)}.Memory(rows)
	}
	if o.Method == Cluster || o.Method == ClusterSpearman {
		return table + clusterMemory(rows, columns)
	}
	return table
}
