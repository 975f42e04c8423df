package main

// #include "library.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"whichnorm"
	"whichnorm/internal/data/copies"
	"whichnorm/internal/data/dataset"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
	copiesstage "whichnorm/stages/copies"
)

type compareReply struct {
	Reading   []string // What became of the rows and columns.
	Sentences []string // The verdict, and then its reasons.
	Columns   []string // Those that were used.
	ClassRows []int    // A row of each class, from 0. Nil for a number.
	Found     any      // A whichnorm.Comparison of either kind of label.
}

// whichnorm_compare compares settings, and fits the best. That model lives as long as the call's handle.
//
//export whichnorm_compare
func whichnorm_compare(handle C.uintptr_t, cells *C.matrix, text *C.char) {
	startOnFrame(handle, cells, text, func(c *call, t *table.Table, r request) (reply compareReply, err error) {
		read, err := intake.Prepare(t, r.Choices)
		if r.MayBeTarget && errors.Is(err, option.Categorical) { // The advice on a label that looks continuous.
			r.Choices.Label, r.Choices.Target = "", r.Choices.Label
			read, err = intake.Prepare(t, r.Choices)
		}
		if err != nil {
			return reply, err
		}
		if reply.Reading, err = separate(c.ctx, read, &r.Options); err != nil {
			return reply, err
		}
		for i, width := range read.Encoding.Widths() {
			name := t.Columns[read.Encoding.Features[i].Column].Name
			reply.Columns = append(reply.Columns, name)
			r.Options.Columns = append(r.Options.Columns, whichnorm.Column{Name: intake.Shown(name), Width: width})
		}
		c.model = &model{Encoding: read.Encoding.Summarised(c.ctx, read.Unfilled)}
		label := read.Labels[0]
		if label.Numeric() {
			c.model.Numbers, err = compareAndFit(c.ctx, public(read.Features), label.Values, r.Options, &reply)
			return reply, err
		}
		reply.ClassRows = make([]int, len(label.Classes))
		for i, class := range label.ClassOf {
			reply.ClassRows[class] = read.Rows.Number(i) - 1
		}
		// Compare sorts classes by name, and their order must stay the command's.
		names := lists.Map(label.ClassOf, func(class int32) string { return fmt.Sprintf("%010d", class) })
		c.model.Classes, err = compareAndFit(c.ctx, public(read.Features), names, r.Options, &reply)
		return reply, err
	})
}

// separate settles which rows may vote for each other, and returns all that was read, in words.
func separate(ctx context.Context, read *intake.Result, options *whichnorm.CompareOptions) ([]string, error) {
	var policy copies.Policy
	if err := policy.UnmarshalText([]byte(cmp.Or(options.Duplicates, string(copies.Auto)))); err != nil {
		return nil, err
	}
	t := dataset.Table{Features: read.Features, Widths: read.Encoding.Widths(), Labels: read.Labels, Groups: read.Groups}
	groups, summary, timeUse, err := copiesstage.Separate(ctx, t, policy, read.Times)
	if err != nil {
		return nil, err
	}
	options.Duplicates, read.Description.Time = string(copies.Keep), timeUse
	for _, group := range groups {
		options.Groups = append(options.Groups, int(group))
	}
	lines := read.Description.Lines()
	if summary.Copies > 0 {
		lines = append(lines, summary.String())
	}
	return spelt(lines), nil
}

func compareAndFit[Y whichnorm.Label](ctx context.Context, x whichnorm.Matrix, y []Y, options whichnorm.CompareOptions, reply *compareReply) (*whichnorm.Model[Y], error) {
	found, err := whichnorm.Compare(ctx, x, y, options)
	if err != nil {
		return nil, err
	}
	reply.Found, reply.Sentences = found, spelt(strings.Split(found.String(), "\n"))
	return found.Fit(ctx)
}
