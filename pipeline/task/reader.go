package task

// A Reader loads several inputs and keeps the first error, so that it is checked once.
// After an error it loads nothing more.
type Reader struct {
	loader Loader
	Err    error
}

// NewReader returns a reader of a finished run's outputs.
func NewReader(loader Loader) *Reader { return &Reader{loader: loader} }

// Reader returns a reader of the running task's inputs.
func (c *Context) Reader() *Reader { return NewReader(c.runtime) }

// Read is Load with the error left in the reader. Check that before using the value.
func (in Input[T]) Read(r *Reader) (value T) {
	if r.Err == nil {
		value, r.Err = in.From(r.loader)
	}
	return value
}
