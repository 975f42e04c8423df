package main

import (
	"context"
	"errors"
	"slices"
	"sync"

	"whichnorm"
	"whichnorm/internal/codehash"
	"whichnorm/internal/memory"
	"whichnorm/internal/query"
	"whichnorm/internal/store"
	"whichnorm/pipeline"
)

func (a *app) pipelineOptions(study string) pipeline.Options {
	return pipeline.Options{
		CodeHash:  codehash.New(whichnorm.Source).Hash,
		Study:     study,
		Version:   version(),
		Seed:      a.seed,
		Memory:    int64(a.memory),
		Available: memory.Available,
		Sharding:  a.cluster.sharding(),
	}
}

// openWriter opens the store, after any other writer is done.
func (a *app) openWriter(ctx context.Context) (*store.Store, error) {
	return store.Open(ctx, a.db, func() {
		a.notef("another whichnorm is writing to %s; waiting for it to finish", a.db)
	})
}

// openResults opens the store for queries. Once the command has run a graph, the views
// show that run under its study's name, whatever other commands have stored since.
func (a *app) openResults() (*query.DB, error) {
	return query.Open(a.db)
}

// execute runs a graph under a study's name, with progress, logs and notes. If
// all of it succeeds, it calls use while the store is still open, where
// port.Of(node).From(result) loads an output. use may be nil.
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

	watcher := &observer{app: a, study: study, progress: progress{running: make(map[*pipeline.Node]taskProgress)}}
	options.Observer = watcher
	var drawing sync.WaitGroup
	stop := make(chan struct{})
	if stderrIsTerminal() && !a.logsJSON() && !a.log.Info().Enabled() {
		drawing.Go(func() { watcher.progress.draw(study, graph.Len(), stop) })
	}
	result, err := a.cluster.run(ctx, graph, options, &watcher.notes)
	close(stop)
	drawing.Wait()
	watcher.printNotes()
	if err != nil || use == nil {
		return err
	}
	return use(result)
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
	for _, note := range slices.Compact(o.notes) {
		o.app.notef("%s", note)
	}
}
