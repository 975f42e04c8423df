// Package tokenize is the stage that cuts one text into words. It has no
// parameters, so a text's bytes alone decide whether it is read again.
package tokenize

import (
	"fmt"

	"whichnorm/internal/analysis/stylometry/tokens"
	"whichnorm/pipeline/task"
)

// Text holds the words.
var Text = task.NewPort[*tokens.Text]("text")

type Spec struct {
	Bytes task.Input[[]byte]
	File  string `json:"-"` // For messages.
}

func (Spec) Stage() string { return "tokenize" }

func (s Spec) Run(ctx *task.Context) error {
	data, err := s.Bytes.Load(ctx)
	if err != nil {
		return err
	}
	text, err := tokens.Split(data)
	if err != nil {
		return fmt.Errorf("%s: %w", s.File, err)
	}
	Text.Put(ctx, text)
	return nil
}
