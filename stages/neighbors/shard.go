package neighbors

import (
	"whichnorm/internal/search/knn"
	"whichnorm/internal/search/tile"
	"whichnorm/pipeline/task"
)

var part = task.NewPort[*knn.Part]("part")

// ShardSpec is one piece of a long search. Its JSON and inputs are all that a
// worker on another machine needs.
type ShardSpec struct {
	Inputs
	Shard knn.Shard
}

func (ShardSpec) Stage() string { return "neighbors-shard" }

// Run fills the shard's shortlists.
func (s ShardSpec) Run(ctx *task.Context) error {
	problem, err := s.load(ctx)
	if err != nil {
		return err
	}
	result, err := s.Shard.Run(ctx, problem)
	if err == nil {
		part.Put(ctx, result)
	}
	return err
}

// Memory allows for the layout of every row, and for the shard's shortlists as they
// are filled, encoded and written.
func (s ShardSpec) Memory(ctx *task.Context) (int64, error) {
	rows, err := s.Rows.Load(ctx)
	if err != nil {
		return 0, err
	}
	lists := (s.Shard.Queries.To - s.Shard.Queries.From + s.Shard.Known.To - s.Shard.Known.From) * tile.Side
	bytes := 128 * rows.Rows
	for _, shape := range s.Shard.Shapes {
		bytes += 4 * 8 * lists * shape.Width
	}
	return int64(bytes), nil
}

const (
	cyclesPerSecond = 3e9
	// A worker reads and lays out the whole table, so a long search gets longer shards
	// rather than ever more of them.
	leastLongShard = 10 * cyclesPerSecond
	longPieces     = 100
	// A shard time that is too short for the table is raised to this fraction of a piece.
	finestCut = 1e-4
)

// shardCycles returns the size of a search's shards, or 0 for the engine's own.
func shardCycles(sharding task.Sharding, problem knn.Problem, distances int) float64 {
	// A scan of all pairs takes from 2 to some 50 of these pieces, by its distances.
	piece := float64(problem.Count()) * float64(problem.Rows.Cells()) * float64(distances) / (tile.Side * tile.Side)
	switch {
	case sharding.Time > 0:
		return max(sharding.Time.Seconds()*cyclesPerSecond, finestCut*piece)
	case sharding.Spread:
		// Starting a job takes longer than a small search, which gets only a few.
		return min(piece*max(1, float64(distances)/4), max(leastLongShard, piece/longPieces))
	}
	return 0
}

func (in Inputs) runShards(ctx *task.Context, shards []knn.Shard, merge func(int, *knn.Part) error) error {
	specs := make([]task.Spec, len(shards))
	for i, shard := range shards {
		specs[i] = ShardSpec{in, shard}
	}
	return ctx.Subtasks(specs, func(i int, done task.Producer) error {
		result, err := part.Of(done).Load(ctx)
		if err != nil {
			return err
		}
		return merge(i, result)
	})
}
