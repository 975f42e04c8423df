// Package neighbors is the stage that finds each row's nearest rows under one distance.
package neighbors

import (
	"fmt"
	"slices"

	"whichnorm/internal/data/dataset"
	"whichnorm/internal/numeric/matrix"
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/metric"
	"whichnorm/pipeline/task"
)

// Lists is the stage's output.
var Lists = task.NewPort[*knn.Lists]("lists")

// DepthFor returns the depth of a search that serves k neighbours. All the usual
// values of k share one search.
func DepthFor(k int) int { return max(k, 11) }

// Inputs are the parts of a knn.Problem. Queries and Groups are optional.
type Inputs struct {
	Rows, Queries task.Input[*matrix.Dense]
	Groups        task.Input[dataset.Groups]
	Leading       int // If not 0, only so many of the first rows are queries.
}

func (in Inputs) load(ctx *task.Context) (knn.Problem, error) {
	r := ctx.Reader()
	problem := knn.Problem{Rows: in.Rows.Read(r), Queries: in.Queries.Read(r), Groups: in.Groups.Read(r)}
	return problem.Leading(in.Leading), r.Err
}

// Spec is the search for one distance. Those of one table and depth run as one.
type Spec struct {
	Inputs
	Distance metric.Distance
	Depth    int
	// Interim says that only other tasks read the lists, so an unchanged rerun needs none.
	Interim bool
	// Skipped may list the distance, which is then not searched. It is optional.
	Skipped task.Input[[]metric.Distance]
}

func (Spec) Stage() string { return "neighbors" }

// FuseKey lets searches of one depth run together.
func (s Spec) FuseKey() string { return fmt.Sprint(s.Depth, s.Leading) }

// Run searches for this distance alone.
func (s Spec) Run(ctx *task.Context) error { return s.RunFused([]task.Member{{Spec: s, Context: ctx}}) }

// RunFused searches for the distances of all members.
func (s Spec) RunFused(batch []task.Member) error {
	ctx := batch[0].Context
	problem, err := s.load(ctx)
	if err != nil {
		return err
	}
	skipped, err := s.Skipped.Load(ctx)
	if err != nil {
		return err
	}
	batch = slices.DeleteFunc(slices.Clone(batch), func(member task.Member) bool {
		Lists.Put(member.Context, new(knn.Lists))
		return slices.Contains(skipped, member.Spec.(Spec).Distance)
	})
	distances := make([]metric.Distance, len(batch))
	for i, member := range batch {
		if distances[i] = member.Spec.(Spec).Distance; distances[i].Angular() {
			noteZeroRows(member.Context, distances[i], problem.Rows, "rows")
			noteZeroRows(member.Context, distances[i], problem.Queries, "new rows")
		}
	}
	lists, err := knn.Search(ctx, problem, distances, s.Depth, knn.Options{
		Progress:    ctx.ProgressShare,
		ShardCycles: shardCycles(task.ShardingOf(ctx), problem, len(distances)),
		RunShards: func(shards []knn.Shard, merge func(int, *knn.Part) error) error {
			return s.runShards(ctx, shards, merge)
		},
	})
	for i, l := range lists {
		if batch[i].Spec.(Spec).Interim && l.Size() > smallLists && problem.Rows.Cols <= fewColumns {
			Lists.Derive(batch[i].Context, l, int64(l.Size()))
		} else {
			Lists.Put(batch[i].Context, l)
		}
	}
	return err
}

// A table of few columns is smaller than one distance's lists, and a tree searches it
// quickly. Its interim lists are stored only if they are small.
const (
	fewColumns = 5
	smallLists = 256 << 10
)

// Memory returns about how many bytes this distance adds to a search.
func (s Spec) Memory(ctx *task.Context) (int64, error) {
	problem, err := s.load(ctx)
	if err != nil {
		return 0, err
	}
	return problem.Memory(s.Distance, s.Depth), nil
}
