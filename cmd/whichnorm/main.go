// Whichnorm tells which distance nearest-neighbour methods should use on your
// data, and whether the difference is real.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"whichnorm/internal/memory"
	"whichnorm/pipeline"
)

func main() {
	memory.PostponeCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	a := newApp()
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
