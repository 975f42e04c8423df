// Package pipeline runs a graph of specs through the store, computing only the
// tasks whose code, parameters or inputs are new. It knows nothing about norms.
//
// # Keys
//
// A task's key is the SHA-256 of its [Manifest], which has three parts:
//
//   - The code is the hash that package codehash gives the spec's package.
//   - The parameters are the spec's JSON. Threads, paths and the names of studies and
//     data sets are not among them.
//   - The inputs are the digests of upstream outputs, and not the upstream keys.
//
// So an output that is computed again and comes out equal stops a rerun there, and two
// nodes with equal keys are computed once. An unchanged rerun reads no output.
//
// Two kinds of input have no stored bytes. A literal, such as a user's file, is known by
// its SHA-256, or above 1 MiB by that of its pieces' XXH3 sums. A derived output is known by
// its task's key and its port, and is computed again whenever a reader needs it.
//
// # Scheduling
//
// A key needs the outputs upstream, so keys are found in waves, with one query for each.
// Ready tasks run in the graph's order, side by side while their estimated memory fits in
// the budget. A larger task runs alone. Tasks that can share a pass, such as the missing
// distances of one matrix, are fused into a batch and keep their own keys. An output stays
// in memory until its last reader is done, and a reader computes a lost one again.
//
// A failed task stops only the tasks that need it, and the rest are stored. A fault of the
// store, such as a full disk, stops the run. A cancelled run gives its local tasks a second
// to stop, and then ends without them.
//
// # Shards
//
// A long task hands shards to [task.Context.Subtasks]. Each is keyed and committed like a
// task, so a killed run resumes after its last finished shard. An [Executor] runs them,
// here or on a cluster. They are dropped once their parent is stored, and no run lists them.
package pipeline
