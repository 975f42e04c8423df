package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline"
	"whichnorm/pipeline/task"
)

// Specs holds a zero value of each type of subtask that a worker can run.
type Specs []task.Spec

// find returns nil for a type that is not listed.
func (s Specs) find(name string) reflect.Type {
	for _, spec := range s {
		if t := reflect.TypeOf(spec); t.PkgPath()+"."+t.Name() == name {
			return t
		}
	}
	return nil
}

// Work runs one task of the array in a folder, and leaves its result for the coordinator.
func Work(ctx context.Context, array string, index int, specs Specs, codeHash pipeline.CodeHash) error {
	array, err := filepath.Abs(array)
	if err != nil {
		return err
	}
	shared := folder(filepath.Dir(filepath.Dir(array)))
	encoded, err := os.ReadFile(shared.file(arrayTask{filepath.Base(array), index}, ".json"))
	if err != nil {
		return err
	}
	spec, err := specs.rebuild(encoded, codeHash)
	if err != nil {
		return err
	}
	running := task.NewContext(ctx, workerRuntime{shared})
	if err := errors.Join(spec.Run(running), ctx.Err()); err != nil {
		return err
	}
	r := result{Outputs: make(map[string][]byte), Notes: running.Result().Notes}
	for port, value := range running.Result().Outputs {
		if r.Outputs[port], err = task.Encode(value); err != nil {
			return err
		}
	}
	data, err := task.Encode(r)
	if err != nil {
		return err
	}
	return writeSealed(shared.result(store.Sum(encoded)), data)
}

func (s Specs) rebuild(encoded []byte, codeHash pipeline.CodeHash) (task.Spec, error) {
	var manifest pipeline.Manifest
	if err := json.Unmarshal(encoded, &manifest); err != nil {
		return nil, err
	}
	t := s.find(manifest.Spec)
	if t == nil {
		return nil, fmt.Errorf("this whichnorm cannot run a %s", manifest.Spec)
	}
	if code, err := codeHash(t.PkgPath()); err != nil || code != manifest.Code {
		return nil, errors.Join(err, errors.New("the program on this node is not the one that submitted the job; run the command again"))
	}
	spec := reflect.New(t).Interface().(task.Spec)
	if err := json.Unmarshal(manifest.Parameters, spec); err != nil {
		return nil, err
	}
	for name, digest := range manifest.Inputs {
		if err := task.SetInput(spec, name, &task.Source{Producer: inputFile{digest}}); err != nil {
			return nil, err
		}
	}
	return spec, nil
}

// inputFile stands for the producer of an input.
type inputFile struct{ digest store.Digest }

func (inputFile) Spec() task.Spec { return nil }

type workerRuntime struct{ shared folder }

func (w workerRuntime) Load(source *task.Source, decode task.Decoder) (any, error) {
	data, err := readSealed(w.shared.input(source.Producer.(inputFile).digest))
	if err != nil {
		return nil, err
	}
	return decode(data)
}

func (workerRuntime) Progress(done, total int64) {}

func (workerRuntime) Subtasks([]task.Spec, func(int, task.Producer) error) error {
	return errors.New("a shard cannot have shards")
}
