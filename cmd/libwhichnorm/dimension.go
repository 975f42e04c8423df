package main

// #include "library.h"
import "C"

import (
	"math"

	"whichnorm"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
)

type dimensionReply struct {
	Estimators []string
	Values     []*float64 // Nil where an estimator is undefined, since JSON has no NaN.
	Reading    []string   // Empty if every column was measured.
}

//export whichnorm_dimension
func whichnorm_dimension(handle C.uintptr_t, cells *C.matrix, text *C.char) {
	startOnFrame(handle, cells, text, func(c *call, t *table.Table, r request) (reply dimensionReply, err error) {
		r.Choices.Need = intake.LabelOptional
		read, err := intake.Prepare(t, r.Choices)
		if err != nil {
			return reply, err
		}
		if d := read.Description; len(d.With(intake.Used))+len(d.With(intake.Dropped)) < len(d.Columns) {
			reply.Reading = spelt(d.Lines())
		}
		estimates, err := whichnorm.Dimension(c.ctx, public(read.Features))
		for _, e := range estimates {
			value := &e.Value
			if math.IsNaN(e.Value) {
				value = nil
			}
			reply.Estimators, reply.Values = append(reply.Estimators, e.Estimator), append(reply.Values, value)
		}
		return reply, err
	})
}
