package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/sys/parallel"
	"whichnorm/pipeline/task"
)

// Labels are what a study calls a task. They are no part of its key.
type Labels struct {
	Dataset string
	Scaling string
	Variant string // Such as a reduction or a feature count.
	Alias   string // What reports call its distance, such as delta, if not by its own name.
	Detail  string // Whatever else tells it from its siblings, such as a distance.
}

// WithDetail returns the labels with one more detail.
func (l Labels) WithDetail(detail string) Labels {
	l.Detail = joinName(l.Detail, detail)
	return l
}

func joinName(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}

// Node is a spec's place in a graph. It is a task.Producer.
type Node struct {
	Labels
	spec   task.Spec
	name   store.TaskName
	index  int
	inputs []task.NamedSource
	keep   bool
}

// Spec returns what the node runs.
func (n *Node) Spec() task.Spec { return n.spec }

func (n *Node) Stage() string { return n.name.Stage }

// Name joins its labels, as in sonar/zscore/l0.5. It is unique within the stage.
func (n *Node) Name() string { return n.name.Name }

// String returns its stage and name.
func (n *Node) String() string { return n.Stage() + " " + n.Name() }

// Keep holds the node's fresh outputs in memory after the run, which saves a
// command that will load them from reading them back.
func (n *Node) Keep() *Node {
	n.keep = true
	return n
}

// Graph is a set of nodes, each added after those that it reads. Among the tasks
// that are ready the earliest added runs first, so a graph built one data set at
// a time holds few in memory. The zero Graph is empty.
type Graph struct {
	// PartsStandAlone lets a run go on after a task was refused for its memory, as a
	// study's does. A command would work on for an answer that it cannot give.
	PartsStandAlone bool

	nodes    []*Node
	names    map[store.TaskName]bool
	literals map[*task.Source]func() (store.Blob, error)
}

// Add adds a spec. It panics if its stage already has a node with these labels.
func (g *Graph) Add(spec task.Spec, labels Labels) *Node {
	if g.names == nil {
		g.names, g.literals = make(map[store.TaskName]bool), make(map[*task.Source]func() (store.Blob, error))
	}
	if len(g.nodes) == MaxNodes {
		panic(ErrTooLarge)
	}
	variant := labels.Variant
	if labels.Alias != "" {
		variant += " as " + labels.Alias
	}
	name := cmp.Or(joinName(labels.Dataset, variant, labels.Scaling, labels.Detail), "all")
	node := &Node{Labels: labels, spec: spec, name: store.TaskName{Stage: spec.Stage(), Name: name}, index: len(g.nodes), inputs: task.Inputs(spec)}
	if g.names[node.name] {
		panic("pipeline: two nodes are named " + node.String())
	}
	for _, input := range node.inputs {
		if input.Source.Producer == nil && g.literals[input.Source] == nil {
			g.literals[input.Source] = hashInBackground(input.Source.Literal)
		}
	}
	g.names[node.name] = true
	g.nodes = append(g.nodes, node)
	return node
}

// MaxNodes is the most tasks in one run.
const MaxNodes = 100_000

// ErrTooLarge is what Add panics with past MaxNodes. That ends the loops which build a
// graph at once, however large their grid, and the command recovers it.
var ErrTooLarge = fmt.Errorf("this grid makes more tasks than the limit of %d; list fewer distances, scalings or data sets, or split them over several runs", MaxNodes)

func (g *Graph) Len() int { return len(g.nodes) }

// hashInBackground lets a large literal be hashed while the store opens.
func hashInBackground(literal any) func() (store.Blob, error) {
	hash := sync.OnceValues(func() (store.Blob, error) {
		data, err := task.Encode(literal)
		return store.Blob{Digest: sumInParallel(data), Size: int64(len(data))}, err
	})
	go hash()
	return hash
}

// sumInParallel identifies large data by the 128-bit XXH3 of each of its pieces. SHA-256
// would take longer than many searches do. Chance gives no collision at that width, and
// only the user's own files are hashed this way.
func sumInParallel(data []byte) store.Digest {
	const piece, sumBytes = 1 << 20, 16
	if len(data) <= piece {
		return store.Sum(data)
	}
	sums := make([]byte, (len(data)+piece-1)/piece*sumBytes)
	parallel.Ranges(context.Background(), len(data), piece, func(from, to int) {
		sum := xxh3.Hash128(data[from:to]).Bytes()
		copy(sums[from/piece*sumBytes:], sum[:])
	})
	return "pieces:" + store.Sum(sums)
}
