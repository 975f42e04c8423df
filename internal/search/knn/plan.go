package knn

import (
	"context"
	"math"
	"slices"

	"whichnorm/internal/search/tile"
	"whichnorm/internal/sys/cpu"
	"whichnorm/internal/sys/parallel"
)

// Strategy is a way to fill the shortlists.
type Strategy string

const (
	// tree walks a k-d tree for each block of queries. It wins in few dimensions.
	tree Strategy = "tree"
	// dense visits each tile once for both its blocks, with several norms fused.
	dense Strategy = "dense"
	// product is dense on the int16 grid, for the Euclidean and cosine distances.
	product Strategy = "product"
	// byInvertedIndex visits the cells that sparse rows share, and has no shortlists.
	byInvertedIndex Strategy = "inverted"
)

// A distancePlan says how one distance of a search is to be shortlisted.
type distancePlan struct {
	*estimator
	answer *answer
	shape  tile.Shape
	// The estimated cycles for one block of queries, by tree and dense.
	treeCycles, denseCycles float64
	summed                  float64 // How many columns of tiles the cheaper of the two sums.
	// These are for tangents: the cycles that their coarseness adds, and who shares the shortlists.
	coarseCycles float64
	followers    []*distancePlan
}

// Rough costs in cycles, beside those of the columns.
const (
	tileOverhead  = 50
	stripOverhead = 8
	fusedShare    = 0.7 // What a norm costs in a fused kernel, against its own.
)

// plan tries each distance on a few blocks, and from that chooses its strategy
// and the width of its shortlists. A poor choice costs time, never correctness.
func plan(ctx context.Context, x *index, plans []*distancePlan, o Options) (passes []*pass) {
	parallel.For(ctx, len(plans), func(i int) {
		plans[i].estimator = plans[i].liftFaintColumns(ctx)
		if !plans[i].tryTangent(ctx, o) {
			plans[i].tryTree(ctx)
		}
	})
	plans = attachFollowers(ctx, plans, o)
	for _, set := range fuse(plans) {
		for _, m := range set {
			if len(set) > 1 {
				m.denseCycles *= fusedShare
			}
		}
	}
	var densePlans []*distancePlan
	for _, m := range plans {
		byTree := o.strategy == tree || o.strategy == "" && m.treeCycles < m.denseCycles
		switch {
		case !byTree:
			densePlans = append(densePlans, m)
		case m.tryProduct(ctx, m.treeCycles, o):
			passes = append(passes, newPass(product, m.denseCycles, m))
		default:
			passes = append(passes, newPass(tree, m.treeCycles, m))
		}
	}
	for _, set := range fuse(densePlans) {
		strategy, cycles := dense, 0.0
		if len(set) == 1 && set[0].tryProduct(ctx, set[0].denseCycles, o) {
			strategy = product
		}
		for _, m := range set {
			cycles += m.denseCycles
		}
		passes = append(passes, newPass(strategy, cycles, set...))
	}
	for _, m := range plans {
		if o.width > 0 {
			m.shape.Width = wholeWidth(max(o.width, m.shape.Rank+1))
		}
	}
	return passes
}

func fuse(plans []*distancePlan) (sets [][]*distancePlan) {
	for _, indices := range tile.Fuse(filtersOf(plans)) {
		set := make([]*distancePlan, len(indices))
		for i, index := range indices {
			set[i] = plans[index]
		}
		sets = append(sets, set)
	}
	return sets
}

func filtersOf(plans []*distancePlan) []*tile.Filter {
	filters := make([]*tile.Filter, len(plans))
	for i, m := range plans {
		filters[i] = m.filter
	}
	return filters
}

func wholeWidth(entries int) int {
	return (entries + tile.WidthStep - 1) / tile.WidthStep * tile.WidthStep
}

// sharedTiles returns the part of the known blocks that a dense scan visits for one block of queries.
func (x *index) sharedTiles() float64 {
	if x.leavesOneOut() {
		return 0.5
	}
	return 1
}

// tryTree sets the plan's shape and cycles. It returns the share of queries that the trial left unproven.
func (m *distancePlan) tryTree(ctx context.Context) (unproven float64) {
	var scanners [maxTrials]*treeScanner
	trials, unproven := m.try(ctx, func(trial, block int, b blockLists) {
		scanners[trial] = m.newTreeScanner()
		scanners[trial].scan(m.estimator, block, b)
	})
	var tiles, columns float64
	for _, t := range scanners[:trials] {
		m.treeCycles += t.cycles / float64(trials)
		tiles += float64(t.tilesSummed) / float64(trials)
		columns += float64(t.columnsSummed) / float64(trials)
	}
	cost, width, blocks := m.filter.Cost(), float64(m.columns()), float64(m.known.blocks)
	// A tile that the tree skips is likely to be abandoned at the first or second chance.
	m.summed = m.sharedTiles() * (columns + (blocks-tiles)*min(width, 1.5*tile.ChunkColumns))
	if m.denseCycles = cost*m.summed + m.sharedTiles()*tileOverhead*blocks; m.treeCycles < m.denseCycles {
		m.summed = m.treeCycles / (cost + 2*tileOverhead/width)
	}
	return unproven
}

// tryProduct moves a Euclidean plan to the grid if that takes fewer cycles than
// it would otherwise, and the grid is fine enough to tell its neighbours apart.
func (m *distancePlan) tryProduct(ctx context.Context, otherwise float64, o Options) bool {
	cycles := m.sharedTiles() * float64(m.known.blocks) * (tile.ProductCost*float64(m.columns()) + tileOverhead)
	// Rounding the rows costs about as much as this many tiles for each block.
	const roundingTiles = 24
	pays := o.strategy == "" && m.path != cpu.Portable && cycles*(1+roundingTiles/float64(m.known.blocks)) < otherwise
	if m.filter.P != 2 || !pays && o.strategy != product {
		return false
	}
	rounded := &distancePlan{estimator: m.onGrid(), answer: m.answer, denseCycles: cycles}
	_, unproven := rounded.try(ctx, func(_, block int, b blockLists) {
		m.newDenseScanner(nil, b, blockLists{}).scan(b.Blocks, Blocks{0, m.known.blocks})
	})
	if o.strategy != product && cycles+unproven*4*m.treeCycles > otherwise {
		return false
	}
	*m = *rounded
	return true
}

const maxTrials = 8

// try fills wide shortlists for a few blocks by scan, and narrows the plan's
// shape to what they needed. It returns the number of blocks and the share of
// their queries that even the wide lists left unproven.
func (m *distancePlan) try(ctx context.Context, scan func(trial, block int, b blockLists)) (trials int, unproven float64) {
	depth := m.answer.lists.Depth
	m.shape = m.widestShape()
	trials = min(max(m.queries.blocks/128, 1), maxTrials)
	needs, failures := make([]int, trials*tile.Side), make([]int, trials*tile.Side)
	slacks := make([]float32, trials*tile.Side)
	parallel.For(ctx, trials, func(trial int) {
		block := (2*trial + 1) * (m.queries.blocks - 1) / (2 * trials)
		var b blockLists
		b.reset(m.queries, Blocks{block, block + 1}, []*distancePlan{m})
		scan(trial, block, b)
		s := newSelector(m.estimator, m.answer.lists)
		for lane, row := range blockOf(m.queries.rows, block) {
			if row < 0 {
				break
			}
			i, slot, entries := trial*tile.Side+lane, block*tile.Side+lane, b.lists[0].List(lane)
			_, bound, proven := s.rank(slot, entries, b.lists[0].Limits[lane])
			if needs[i] = s.measured; !proven {
				failures[i] = 1
			}
			if slack := m.maxEstimate(bound, slot).Float() / entries[m.shape.Rank-1].Value().Float(); slack > 0 {
				slacks[i] = slack
			}
		}
	})
	for _, failed := range failures {
		unproven += float64(failed) / float64(len(failures))
	}
	// A second scan costs far more than a wider list, so allow for queries unlike the sample.
	slices.Sort(needs)
	need := max(needs[len(needs)-1-trials/2], depth)
	spare := (need - depth) / 2
	if m.sumsTangents() { // Its lists are long, so each place costs more.
		spare /= 4
	}
	m.shape.Width = min(m.shape.Width, wholeWidth(need+spare+3))
	m.shape.Slack = min(m.shape.Slack, max(m.leastSlack(), 3*slices.Max(slacks)-2))
	return trials, unproven
}

// leastSlack admits rows up to 1% farther than the last place, which covers the error of a
// filter that sums the key's own terms. For others a trial shows how far to look.
func (m *distancePlan) leastSlack() float32 { return float32(math.Pow(1.01, m.degree())) }

func (m *distancePlan) widestShape() tile.Shape {
	depth := m.answer.lists.Depth
	shape := tile.Shape{Width: wholeWidth(depth + depth/2 + spareTies + 1), Rank: depth, Slack: math.MaxFloat32, ShutsOutTies: m.byLargestGap()}
	if m.sumsTangents() {
		shape.Width = wholeWidth(3*depth + 128)
	}
	if m.sumsBase && m.distance.KeyIsSum() && m.finer == nil {
		shape.Slack = m.leastSlack()
	}
	if m.distance.Angular() {
		shape.Rank++ // A row of zeros looks nearer than it is.
	}
	return shape
}
