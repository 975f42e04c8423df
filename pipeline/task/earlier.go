package task

// An Archive is a Runtime that holds the tasks of earlier runs.
type Archive interface {
	Earlier(stage, mark string) ([]StoredTask, error)
}

// A StoredTask returns the bytes of a finished task's output.
type StoredTask func(port string) ([]byte, error)

// Earlier returns a stage's stored tasks whose parameters hold mark, the latest first.
// Other code may have written them, so they suit only a spec that can check their outputs.
func (c *Context) Earlier(stage, mark string) ([]StoredTask, error) {
	if archive, ok := c.runtime.(Archive); ok {
		return archive.Earlier(stage, mark)
	}
	return nil, nil
}

// In returns this output of a stored task.
func (p Port[T]) In(stored StoredTask) (value T, err error) {
	data, err := stored(p.name)
	if err != nil {
		return value, err
	}
	decoded, err := decode[T](data)
	value, _ = decoded.(T)
	return value, err
}
