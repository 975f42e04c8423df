// Package whichnorm finds exact nearest neighbours under many distances, and says
// which distance suits a table.
//
// [Index] searches, [Compare] picks a distance, scaling and k and tests whether the
// gain is real, and [Dimension] estimates intrinsic dimension. Each gives the
// answers of the whichnorm command.
//
// A call never changes its input, stops when its context is done, and runs on
// GOMAXPROCS threads unless [WithThreads] says otherwise.
package whichnorm

import (
	"context"
	"errors"
	"fmt"

	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/parallel"
)

// WithThreads returns a context under which a call runs on at most n threads, or on
// the default number if n is below 1. The answers do not depend on n. Calls that run
// at once under one such context share all but the first of those threads.
func WithThreads(ctx context.Context, n int) context.Context {
	if n < 1 {
		return ctx
	}
	return parallel.WithThreads(ctx, n)
}

// field spells an option as [CompareOptions] takes it.
func field(name option.Name, value string) string {
	switch name {
	case option.Group:
		return "Groups"
	case option.Duplicates:
		return fmt.Sprintf("Duplicates: %q", value)
	}
	return string(name)
}

// guard runs one call of the API, and turns a panic in any of its threads into an error.
func guard[T any](ctx context.Context, call func() (T, error)) (result T, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("internal error: %w", parallel.Recovered(value))
		}
		if err != nil {
			if spelt := option.Spell(err.Error(), field); spelt != err.Error() {
				err = errors.New(spelt)
			}
			result, err = *new(T), fmt.Errorf("whichnorm: %w", err)
		}
	}()
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if result, err = call(); err != nil {
		return result, err
	}
	return result, ctx.Err() // Work that was cut short may have left its result incomplete.
}
