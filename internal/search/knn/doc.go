// Package knn finds exact nearest neighbours under any distance of package metric.
// Its answer is that of float64 brute force, whatever the strategy or processor, but
// nearly all of its arithmetic is in float32, on sixteen rows at a time.
//
// # The method
//
// A search filters and then refines. Suppose that a query wants its 3 nearest rows.
//
//  1. Shortlist. Vector kernels estimate the query's distance to many rows, and it keeps
//     the few least estimates, say 8. Every row that was dropped has an estimate of at
//     least some limit, say 5.0.
//  2. Rerank. The best candidates are measured in float64. Say the third is at 4.2.
//  3. Prove. The kernel's error bound gives the greatest estimate that a row within 4.2
//     could have, say 4.21. That is below 5.0, so no dropped row is a neighbour.
//  4. Where the proof fails, as among many ties, the query is scanned again for all rows
//     with an estimate up to 4.21.
//
// Above p = 16 the estimate is the largest gap. Where that ties for most pairs, the second
// scan uses a bitmap index of the columns instead (bins.go).
//
// So a poor estimate costs time, and never correctness.
//
// # Strategies
//
// Equal rows, if there are many, are collapsed into one. The rest are centred, scaled by a
// power of two, rounded to float32 and sorted into the leaves of a k-d tree. A trial on a
// few queries then chooses the [Strategy] that fills each distance's shortlists:
//
//   - The tree wins in few dimensions, and on clusters. The gaps to a box, column by
//     column, bound the distance to its rows for every p, also below 1.
//   - A dense scan wins in many dimensions, and for p near 0. It visits each pair once, for
//     several norms together, and abandons a tile once none of its pairs can matter.
//     For p near 0 it may sum the power's tangent, which is quicker: see tangents.go.
//   - A product serves p = 2 and cosine. Rows are rounded to int16 and multiplied as
//     matrices, and the rounding error enters the bound.
//
// Rows that are mostly zeros take the same steps with the bounds of package inverted.
// form.go chooses between the two ways, and sparse.go takes that one.
//
// Few new rows do not repay that layout. A stream takes the known rows past them as they
// lie: streamplan.go says when, and stream.go and leaders.go how. An [Index] keeps its tree
// for later searches, in which a few new rows walk it alone: see block.go and lone.go.
//
// # Keys and ties
//
// Pairs are ordered by [metric.Key], which has the same bits on every processor. It takes
// no root, which would overflow at small p.
//
// [Lists] holds row numbers and, for each k, where the tie at the k-th place starts and
// ends. So one search serves every k up to its depth, every label and both tie rules. A
// long tie is only marked, and scoring counts its classes in a second scan. That keeps
// memory in proportion to the rows times the depth.
//
// # Shards
//
// A search that is expected to be long is cut into pieces, each a [Shard], which are the
// unit of resuming and of a cluster's work. A shard yields shortlists, and the process that
// cut the search merges and reranks them.
//
// # Words
//
//   - A key is an exact distance with no root taken, such as Σ|a-b|^p. A value is its
//     estimate in float32.
//   - Rows are stored in the tree's order, and a row's place in that order is its slot.
//   - A block is sixteen slots, and a tile is the 16 x 16 pairs of two blocks. The first
//     block's rows are called lanes, because each has one lane of a vector register.
//   - The depth is the greatest k that a list serves. The edge is the rows that tie for
//     the k-th place. A crowded edge has too many to store, and is counted when needed.
//
// # Reading order
//
// search.go is the entry, index.go lays out the rows, and plan.go runs the trial. walk.go
// and dense.go shortlist, rerank.go reranks and proves with the bounds of estimate.go,
// and ranges.go scans again. lists.go holds the answer.
package knn
