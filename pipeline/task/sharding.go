package task

import (
	"context"
	"time"
)

// Sharding is how the user wants long tasks cut up. It never changes a result, so it
// is no parameter. The zero value leaves the choice to each stage.
type Sharding struct {
	Time   time.Duration // About what one shard should take on one core.
	Spread bool          // Shards go to other machines, so short tasks are to be cut too.
}

type shardingKey struct{}

// WithSharding is for implementations of Runtime.
func WithSharding(ctx context.Context, sharding Sharding) context.Context {
	return context.WithValue(ctx, shardingKey{}, sharding)
}

// ShardingOf returns the run's wish.
func ShardingOf(ctx context.Context) Sharding {
	sharding, _ := ctx.Value(shardingKey{}).(Sharding)
	return sharding
}
