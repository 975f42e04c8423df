package knn

import (
	"cmp"
	"context"
	"errors"
	"math"

	"whichnorm/internal/search/metric"
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/packed"
)

// defaultShardCycles is a few seconds of two cores.
const defaultShardCycles = 1 << 35

// A Shard is a piece of a long search that can run anywhere and be stored. A
// tree's shard is a range of queries. A dense one is a pair of ranges, so that no
// pair of rows is visited twice.
type Shard struct {
	Strategy       Strategy
	Distances      []metric.Distance
	Shapes         []tile.Shape
	Tangents       []bool // Which distances are estimated by their tangents.
	Queries, Known Blocks

	local *pass // Saves laying the rows out again in the process that made the shard.
}

// shards cuts a pass into pieces, by the estimate of its cost and never by the number of threads.
func (p *pass) shards(o Options) (shards []Shard) {
	if o.RunShards == nil {
		return nil
	}
	whole := Shard{Strategy: p.strategy, Queries: Blocks{0, p.queries.blocks}, Known: Blocks{0, p.known.blocks}, local: p}
	for _, m := range p.plans {
		whole.Distances, whole.Shapes = append(whole.Distances, m.distance), append(whole.Shapes, m.shape)
		whole.Tangents = append(whole.Tangents, m.sumsTangents())
	}
	wanted := p.cycles / cmp.Or(o.ShardCycles, defaultShardCycles)
	paired := p.strategy != tree && p.leavesOneOut()
	if paired {
		wanted = math.Sqrt(2 * wanted)
	}
	size := whole.Queries.pieces(max(1, int(wanted)))
	for i := range whole.Queries.pieces(size) {
		shard := whole
		shard.Queries = whole.Queries.piece(i, size)
		if !paired {
			shards = append(shards, shard)
		}
		for j := 0; paired && j <= i; j++ {
			shard.Known = whole.Known.piece(j, size)
			shards = append(shards, shard)
		}
	}
	return shards
}

// A Part holds a shard's shortlists: for its queries and then, where it serves
// both, its known rows, one set for each distance.
type Part struct {
	lists []tile.Shortlists
}

// Run computes the shard of the problem that it was cut from.
func (s Shard) Run(ctx context.Context, problem Problem) (*Part, error) {
	p := s.local
	if p == nil {
		prepared, err := problem.prepare(ctx, s.Distances[0])
		if err != nil {
			return nil, err
		}
		p = &pass{index: newIndex(ctx, prepared, cpu.Best), strategy: s.Strategy}
		for i, d := range s.Distances {
			m := &distancePlan{estimator: p.newEstimator(d).liftFaintColumns(ctx), shape: s.Shapes[i]}
			if s.Tangents[i] {
				m.estimator = m.onTangents(m.filter.Tangent())
			}
			p.plans = append(p.plans, m)
		}
		p.index = p.plans[0].index
		if s.Strategy == product {
			p.grid()
		}
	}
	lanes, rows := p.shortlist(&workDone{ctx: ctx}, 0, s.Queries, s.Known)
	return &Part{append(lanes.lists, rows.lists...)}, ctx.Err()
}

// merge has the shards run, and joins their lists.
func (p *pass) merge(work *workDone, shards []Shard, o Options) (merged blockLists, err error) {
	merged.reset(p.queries, Blocks{0, p.queries.blocks}, p.plans)
	var offers []tile.Offer
	err = o.RunShards(shards, func(shard int, part *Part) error {
		for i, from := range part.lists {
			into, blocks := &merged.lists[i%len(p.plans)], shards[shard].Queries
			if i >= len(p.plans) {
				blocks = shards[shard].Known
			}
			if len(from.Limits) != blocks.count()*tile.Side || len(from.Entries) != len(from.Limits)*into.Width {
				return errors.New("knn: a shard's result belongs to another search")
			}
			from.Shape = into.Shape
			for list, limit := range from.Limits {
				slot := blocks.From*tile.Side + list
				offers = offers[:0]
				for _, entry := range from.List(list) {
					if entry.Value() > into.Limits[slot] {
						break
					}
					offers = append(offers, tile.Offer{Entry: entry, List: slot})
				}
				into.Insert(p.path, offers)
				into.Limits[slot] = min(into.Limits[slot], limit)
			}
		}
		work.add(p.cycles / float64(len(shards)))
		return nil
	})
	return merged, err
}

func (p *Part) MarshalBinary() (data []byte, err error) {
	for _, lists := range p.lists {
		data = packed.Append(packed.Append(data, lists.Entries), lists.Limits)
	}
	return data, nil
}

func (p *Part) UnmarshalBinary(data []byte) error {
	r := packed.Reader{Data: data}
	for p.lists = nil; len(r.Data) > 0 && r.Err == nil; {
		p.lists = append(p.lists, tile.Shortlists{Entries: packed.Read[tile.Entry](&r), Limits: packed.Read[tile.Value](&r)})
	}
	return r.Err
}
