// Package cli is the command line: flags, help and advice, with one file for each command.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"whichnorm/internal/sys/memory"
	"whichnorm/internal/sys/packed"
	"whichnorm/pipeline"
)

// Main runs the command that the arguments name, and exits unless it succeeds.
func Main() {
	memory.PostponeCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	a := newApp()
	packed.BeforeLarge = a.exitUnlessRoomFor
	defer func() {
		if cause := recover(); cause == pipeline.ErrTooLarge {
			a.reportError(pipeline.ErrTooLarge)
			os.Exit(2)
		} else if cause != nil {
			panic(cause)
		}
	}()
	if command, err := a.root().ExecuteContextC(ctx); err != nil {
		status, err := a.explain(command, err)
		a.reportError(err)
		os.Exit(status)
	}
}

var exiting sync.Once

// exitUnlessRoomFor catches what the tasks' estimates miss. The store bears a sudden
// end as it does a kill.
func (a *app) exitUnlessRoomFor(bytes int64) {
	if err := memory.MakeRoom(bytes); err != nil {
		exiting.Do(func() {
			a.reportError(fmt.Errorf("the next step %w; finished work is stored; use fewer rows or columns or --jobs 1, or run where there is more", err))
			os.Exit(1)
		})
	}
}
