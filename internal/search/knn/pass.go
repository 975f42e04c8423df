package knn

import (
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/parallel"
)

// A pass fills and reranks the shortlists of the distances that share a kernel.
type pass struct {
	*index
	strategy Strategy
	plans    []*distancePlan
	cycles   float64 // An estimate for all queries.
}

func newPass(strategy Strategy, cyclesPerBlock float64, plans ...*distancePlan) *pass {
	x := plans[0].index
	return &pass{index: x, strategy: strategy, plans: plans, cycles: cyclesPerBlock * float64(x.queries.blocks)}
}

func (p *pass) run(work *workDone, o Options) error {
	all := Blocks{0, p.queries.blocks}
	shards := p.shards(o)
	switch {
	case len(shards) > 1:
		merged, err := p.merge(work, shards, o)
		if err != nil {
			return err
		}
		p.selectAll(work, merged)
	case p.strategy == tree:
		p.streamTree(work)
	default:
		lanes, _ := p.shortlist(work, p.cycles, all, Blocks{0, p.known.blocks})
		p.selectAll(work, lanes)
	}
	for _, m := range p.plans {
		for _, reader := range m.readers() {
			if err := reader.answer.finish(work.ctx, reader.estimator); err != nil {
				return err
			}
		}
	}
	return nil
}

// runBlocks is the most neighbouring blocks that a thread takes at a time.
const runBlocks = 32

// eachBlock visits blocks on all cores until the work is cancelled, and counts
// the given cycles for all of them.
func eachBlock(work *workDone, cycles float64, blocks Blocks, start func() func(block int)) {
	size := min(runBlocks, 1+blocks.count()/64)
	runs := blocks.pieces(size)
	parallel.Workers(work.ctx, runs, func() func(int) {
		visit := start()
		return func(i int) {
			run := blocks.piece(i, size)
			for block := run.From; block < run.To && work.ctx.Err() == nil; block++ {
				visit(block)
			}
			work.add(cycles / float64(runs))
		}
	})
}

// streamTree reranks each block as soon as it is walked, so that shortlists
// never leave the cache.
func (p *pass) streamTree(work *workDone) {
	m := p.plans[0]
	eachBlock(work, p.cycles, Blocks{0, p.queries.blocks}, func() func(int) {
		scanner, selectBlock := p.newTreeScanner(), p.newSelection()
		var b blockLists
		return func(block int) {
			b.reset(p.queries, Blocks{block, block + 1}, p.plans)
			scanner.scan(m.estimator, block, b)
			selectBlock(b, block)
		}
	})
}

// shortlist offers some known blocks to some blocks of queries. Where these are
// other blocks of one layout, a dense scan fills the known blocks' lists too.
func (p *pass) shortlist(work *workDone, cycles float64, queries, known Blocks) (lanes, rows blockLists) {
	lanes.reset(p.queries, queries, p.plans)
	rows.Blocks = known
	if p.strategy == tree {
		eachBlock(work, cycles, queries, func() func(int) {
			scanner := p.newTreeScanner()
			return func(block int) { scanner.scan(p.plans[0].estimator, block, lanes) }
		})
		return lanes, rows
	}
	var kernel *tile.Kernel
	if p.strategy == dense {
		kernel = tile.NewKernel(p.path, filtersOf(p.plans)...)
	}
	switch {
	case !p.leavesOneOut():
		p.scanDense(work, cycles, kernel, lanes, rows)
	case queries == known:
		p.scanDense(work, cycles, kernel, lanes, lanes)
	default:
		rows.reset(p.known, known, p.plans)
		p.scanDense(work, cycles, kernel, lanes, rows)
	}
	return lanes, rows
}

func (p *pass) selectAll(work *workDone, b blockLists) {
	eachBlock(work, 0, b.Blocks, func() func(int) {
		selectBlock := p.newSelection()
		return func(block int) { selectBlock(b, block) }
	})
}

// newSelection returns a function, for one goroutine, that answers a block under every distance.
func (p *pass) newSelection() func(b blockLists, block int) {
	selectors := make([][]*selector, len(p.plans))
	for i, m := range p.plans {
		for _, reader := range m.readers() {
			selectors[i] = append(selectors[i], reader.answer.newSelector(reader.estimator))
		}
	}
	return func(b blockLists, block int) {
		for i, readers := range selectors {
			for _, s := range readers {
				s.selectBlock(b, i, block)
			}
		}
	}
}
