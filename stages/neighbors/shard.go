package neighbors

import (
	"whichnorm/internal/knn"
	"whichnorm/pipeline/task"
)

var part = task.NewPort[*knn.Part]("part")

// ShardSpec is one piece of a long search. Its JSON and inputs are all that a
// worker on another machine needs.
type ShardSpec struct {
	Inputs
	Shard knn.Shard
}

// Stage names the stage.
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
