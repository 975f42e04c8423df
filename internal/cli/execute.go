package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"whichnorm/internal/cache/store"
	"whichnorm/internal/present/query"
	"whichnorm/internal/sys/memory"
	"whichnorm/pipeline"
	"whichnorm/stages/fetch"
)

func (a *app) pipelineOptions(study string) pipeline.Options {
	return pipeline.Options{
		CodeHash:  newHasher().Hash,
		Study:     study,
		Version:   version(),
		Seed:      a.seed,
		Memory:    int64(a.memory),
		Available: memory.Available,
		Sharding:  a.cluster.sharding(),
	}
}

// waitingFor returns what tells the user of a long wait.
func (a *app) waitingFor(whom string) func() {
	return func() { a.notef("%s: waiting for %s to finish", a.db, whom) }
}

// openWriter opens the store beside other commands.
func (a *app) openWriter(ctx context.Context) (*store.Store, error) {
	return store.Open(ctx, a.db, a.waitingFor("gc, an upgrade or an older whichnorm"))
}

// results is the store for queries. Once the command has run a graph, the views show
// that run under its study's name, whatever other commands have stored since.
func (a *app) results() query.Source {
	return query.Source{Path: a.db, Study: a.ranStudy, Run: a.ranNumber}
}

// execute runs a graph under a study's name, with progress, logs and notes. If
// all of it succeeds, it calls use while the store is still open, where
// port.Of(node).From(result) loads an output. use may be nil. By then no other
// command waits for this one, which a pager or a full pipe may hold up.
func (a *app) execute(ctx context.Context, study string, graph *pipeline.Graph, use func(result *pipeline.Result) error) (err error) {
	if a.intercept != nil {
		return a.intercept(graph)
	}
	options := a.pipelineOptions(study)
	go graph.HashCode(options.CodeHash)
	if options.Store, err = a.openWriter(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, options.Store.Close()) }()
	options.Call = a.call(options.Store)
	if options.Scope, err = a.scope(options.Call, graph); err != nil {
		return err
	}
	turn, err := options.Store.TakeTurn(ctx, store.Study{Name: study, Scope: options.Scope}, options.Call, a.waitingFor("the same command"))
	if err != nil {
		return err
	}

	watcher := &observer{app: a, study: study, progress: progress{running: make(map[*pipeline.Node]taskProgress)}}
	options.Observer = watcher
	var drawing sync.WaitGroup
	stop := make(chan struct{})
	if stderrIsTerminal() && !a.logsJSON() && !a.log.Info().Enabled() {
		drawing.Go(func() { watcher.progress.draw(study, graph.Len(), stop) })
	}
	result, err := a.cluster.run(ctx, graph, options, turn.Work, &watcher.notes)
	turn.End()
	if err == nil {
		err = a.settleRun(options.Store, study, result)
	}
	options.Store.StartCheckpoint()
	err = cmp.Or(err, options.Store.Release())
	close(stop)
	drawing.Wait()
	watcher.printNotes()
	if err != nil || use == nil {
		return err
	}
	return use(result)
}

// settleRun keeps a complete run at hand until the command ends, and makes room for it in the cache.
func (a *app) settleRun(s *store.Store, study string, result *pipeline.Result) error {
	a.ranStudy, a.ranNumber = study, result.Run
	done, err := s.Protect(result.Run)
	cobra.OnFinalize(done)
	if err != nil || result.Computed == 0 {
		return err
	}
	return s.Evict(store.CacheBytes, result.Run, fetch.Spec{}.Stage())
}

// observer passes a run's events to the bars and the log, and saves the notes
// until the bars are gone.
type observer struct {
	app      *app
	study    string
	progress progress
	notes    []string
}

func (o *observer) Progress(node *pipeline.Node, done, total int64) {
	o.progress.update(node, done, total)
}

func (o *observer) Finished(event pipeline.Event) {
	o.progress.finish(event.Node)
	o.app.logTask(o.study, event)
	for _, note := range event.Notes {
		if event.Node.Dataset != "" {
			note = event.Node.Dataset + ": " + note
		}
		o.notes = append(o.notes, note)
	}
}

// printNotes sorts them, since tasks finish in no fixed order.
func (o *observer) printNotes() {
	slices.Sort(o.notes)
	o.app.note(slices.Compact(o.notes)...)
}
