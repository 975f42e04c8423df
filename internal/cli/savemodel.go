package cli

import (
	"context"

	"whichnorm/internal/ingest/tablemodel"
	"whichnorm/internal/present/export"
	"whichnorm/pipeline/task"
	"whichnorm/stages/load"
)

// checkModel is checkOutput for a saved model.
func (a *app) checkModel(flag, path string, inputs ...string) error {
	if err := a.checkOutput(flag, path, inputs...); err != nil {
		return err
	}
	return checkExtension(flag, path, ".model")
}

func (c *comparison) saveModel(ctx context.Context, in *task.Reader) error {
	if c.modelPath == "" {
		return nil
	}
	model, encoding, unfilled := c.model.Read(in), load.Encoding.Of(c.known.Node).Read(in), c.known.Unfilled.Read(in)
	if in.Err != nil {
		return in.Err
	}
	saved := tablemodel.Model{Layout: c.file.Layout.Options(), Encoding: encoding.Summarised(ctx, unfilled), Model: *model}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := export.WritePrivate(c.modelPath, saved.Write); err != nil {
		return err
	}
	c.notef("wrote %s; it holds the training rows, so share it only with those who may see them", c.modelPath)
	return nil
}
