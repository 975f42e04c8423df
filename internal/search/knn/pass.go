package knn

import (
	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/parallel"
)

// A pass fills and settles the shortlists of the distances that share a kernel.
type pass struct {
	*index
	strategy Strategy
	members  []*member
	cycles   float64 // An estimate for all queries.
}

func newPass(strategy Strategy, cyclesPerBlock float64, members ...*member) *pass {
	x := members[0].index
	return &pass{index: x, strategy: strategy, members: members, cycles: cyclesPerBlock * float64(x.queries.blocks)}
}

func (p *pass) run(work *meter, o Options) error {
	all := Blocks{0, p.queries.blocks}
	shards := p.shards(o)
	switch {
	case len(shards) > 1:
		merged, err := p.merge(work, shards, o)
		if err != nil {
			return err
		}
		p.settle(work, merged)
	case p.strategy == tree:
		p.streamTree(work)
	default:
		lanes, _ := p.shortlist(work, p.cycles, all, Blocks{0, p.known.blocks})
		p.settle(work, lanes)
	}
	for _, m := range p.members {
		if err := m.answer.finish(work.ctx, m.sieve); err != nil {
			return err
		}
	}
	return nil
}

// runBlocks is the most neighbouring blocks that a thread takes at a time.
const runBlocks = 32

// eachBlock visits blocks on all cores until the work is cancelled, and counts
// the given cycles for all of them.
func eachBlock(work *meter, cycles float64, blocks Blocks, start func() func(block int)) {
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

// streamTree settles each block as soon as it is walked, so that shortlists
// never leave the cache.
func (p *pass) streamTree(work *meter) {
	m := p.members[0]
	eachBlock(work, p.cycles, Blocks{0, p.queries.blocks}, func() func(int) {
		scanner, settler := p.newTreeScanner(), m.answer.newSettler(m.sieve)
		var b band
		return func(block int) {
			b.reset(p.queries, Blocks{block, block + 1}, p.members)
			scanner.scan(m.sieve, block, b)
			settler.settleBlock(b, 0, block)
		}
	})
}

// shortlist offers some known blocks to some blocks of queries. Where these are
// other blocks of one layout, a dense scan fills the known blocks' lists too.
func (p *pass) shortlist(work *meter, cycles float64, queries, known Blocks) (lanes, rows band) {
	lanes.reset(p.queries, queries, p.members)
	rows.Blocks = known
	if p.strategy == tree {
		eachBlock(work, cycles, queries, func() func(int) {
			scanner := p.newTreeScanner()
			return func(block int) { scanner.scan(p.members[0].sieve, block, lanes) }
		})
		return lanes, rows
	}
	var kernel *tile.Kernel
	if p.strategy == dense {
		kernel = tile.NewKernel(p.path, filtersOf(p.members)...)
	}
	switch {
	case !p.leavesOneOut():
		p.scanDense(work, cycles, kernel, lanes, rows)
	case queries == known:
		p.scanDense(work, cycles, kernel, lanes, lanes)
	default:
		rows.reset(p.known, known, p.members)
		p.scanDense(work, cycles, kernel, lanes, rows)
	}
	return lanes, rows
}

func (p *pass) settle(work *meter, b band) {
	eachBlock(work, 0, b.Blocks, func() func(int) {
		settlers := make([]*settler, len(p.members))
		for i, m := range p.members {
			settlers[i] = m.answer.newSettler(m.sieve)
		}
		return func(block int) {
			for i, s := range settlers {
				s.settleBlock(b, i, block)
			}
		}
	})
}
