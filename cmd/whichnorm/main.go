// Whichnorm tells which distance nearest-neighbour methods should use on your
// data, and whether the difference is real.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"whichnorm/internal/memory"
	"whichnorm/pipeline"
	"whichnorm/pipeline/slurm"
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
	command, err := a.root().ExecuteContextC(ctx)
	if err == nil {
		return
	}
	status := 1
	if _, wrongCall := errors.AsType[usageError](err); wrongCall || !a.started {
		status, err = 2, fmt.Errorf("%w\nsee '%s --help'", err, command.CommandPath())
	} else if errors.Is(err, context.Canceled) && !errors.Is(err, slurm.ErrLeftJobs) {
		err = errors.New("interrupted; finished work is stored, and the same command goes on from there")
	}
	a.reportError(err)
	os.Exit(status)
}

// A usageError is a wrong call, which exits with status 2. Whatever cobra
// refuses before a command starts is one too.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}
