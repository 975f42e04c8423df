package main

// #include "library.h"
import "C"

import (
	"bytes"
	"context"
	"encoding/gob"
	"slices"
	"unsafe"

	"whichnorm"
	"whichnorm/internal/ingest/intake"
	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
)

// A model encodes new rows as its table was, and predicts with one of Classes and Numbers.
type model struct {
	Encoding intake.Encoding
	Classes  *whichnorm.Model[string]
	Numbers  *whichnorm.Model[float64]
}

// predict returns each row's number, its class's place, or its shares of the votes.
func (m *model) predict(ctx context.Context, t *table.Table, shares bool) ([]float64, error) {
	read, err := intake.PrepareLike(t, m.Encoding, nil)
	if err != nil {
		return nil, err
	}
	x := public(read.Features)
	if m.Numbers != nil {
		return m.Numbers.Predict(ctx, x)
	}
	if shares {
		rows, err := m.Classes.Probabilities(ctx, x)
		return slices.Concat(rows...), err
	}
	predicted, err := m.Classes.Predict(ctx, x)
	classes := m.Classes.Classes()
	return lists.Map(predicted, func(class string) float64 {
		place, _ := slices.BinarySearch(classes, class)
		return float64(place)
	}), err
}

// whichnorm_predict fills an array with a cell for each row or, for shares, for each row and class.
//
//export whichnorm_predict
func whichnorm_predict(handle C.uintptr_t, cells *C.matrix, text *C.char, fitted C.uintptr_t, shares C.bool, to *C.double) {
	m := callOf(fitted).model
	startOnFrame(handle, cells, text, func(c *call, t *table.Table, _ request) (struct{}, error) {
		values, err := m.predict(c.ctx, t, bool(shares))
		copy(unsafe.Slice((*float64)(to), len(values)), values)
		return struct{}{}, err
	})
}

// whichnorm_save replies with the bytes that whichnorm_load takes.
//
//export whichnorm_save
func whichnorm_save(handle, fitted C.uintptr_t) {
	m := callOf(fitted).model
	start(handle, func(c *call) error {
		var saved bytes.Buffer
		err := gob.NewEncoder(&saved).Encode(m)
		c.reply = saved.Bytes()
		return err
	})
}

//export whichnorm_load
func whichnorm_load(handle C.uintptr_t, saved unsafe.Pointer, size C.int64_t) {
	start(handle, func(c *call) error {
		if err := c.reserve(2 * int64(size)); err != nil {
			return err
		}
		return gob.NewDecoder(bytes.NewReader(unsafe.Slice((*byte)(saved), size))).Decode(&c.model)
	})
}
