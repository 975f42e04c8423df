package pipeline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"whichnorm/internal/cache/store"
	"whichnorm/pipeline/task"
)

// Manifest is all that decides a task's result. The digest of its JSON is the
// task's key.
type Manifest struct {
	Spec       string                  `json:"spec"` // The Go type, with its import path.
	Code       string                  `json:"code"`
	Parameters json.RawMessage         `json:"parameters"`
	Inputs     map[string]store.Digest `json:"inputs"`
}

// CodeHash fingerprints the package with an import path.
type CodeHash func(importPath string) (string, error)

// HashCode asks for the hash of every node's code. Where codeHash remembers its
// answers, this moves their cost to a time when the store is still opening. The
// run meets any error again.
func (g *Graph) HashCode(codeHash CodeHash) {
	for _, node := range g.nodes {
		_, _ = codeHash(specType(node.spec).PkgPath())
	}
}

func specType(spec task.Spec) reflect.Type {
	t := reflect.TypeOf(spec)
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func newManifest(spec task.Spec, inputs map[string]store.Digest, codeHash CodeHash) (Manifest, error) {
	t := specType(spec)
	code, err := codeHash(t.PkgPath())
	if err != nil {
		return Manifest{}, err
	}
	parameters, err := json.Marshal(spec)
	if err != nil {
		return Manifest{}, fmt.Errorf("the parameters of %s: %w", t, err)
	}
	return Manifest{Spec: t.PkgPath() + "." + t.Name(), Code: code, Parameters: parameters, Inputs: inputs}, nil
}

// Reasons why a task runs, beside the differences that Changes names.
const (
	reasonNew  = "new task"
	reasonLost = "output lost"
)

// Changes names what differs from an earlier manifest: "code changed",
// "parameters changed: ..." and "inputs changed: ...", joined by semicolons.
func (m Manifest) Changes(before Manifest) string {
	var changes []string
	if m.Code != before.Code || m.Spec != before.Spec {
		changes = append(changes, "code changed")
	}
	if !bytes.Equal(m.Parameters, before.Parameters) {
		var is, was map[string]json.RawMessage
		// A spec that does not encode as an object has no names to give.
		_, _ = json.Unmarshal(m.Parameters, &is), json.Unmarshal(before.Parameters, &was)
		changes = append(changes, "parameters changed"+differingNames(is, was))
	}
	if names := differingNames(m.Inputs, before.Inputs); names != "" {
		changes = append(changes, "inputs changed"+names)
	}
	return strings.Join(changes, "; ")
}

// differingNames lists the fields that differ, counting a list's elements as one.
func differingNames[V any](a, b map[string]V) string {
	names := make(map[string]bool)
	for _, side := range []map[string]V{a, b} {
		for name := range side {
			if !reflect.DeepEqual(a[name], b[name]) {
				field, _, _ := strings.Cut(name, "[")
				names[strings.ToLower(field)] = true
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ": " + strings.Join(slices.Sorted(maps.Keys(names)), ", ")
}

// SameWork reports whether two specs of a graph have the same type, parameters
// and sources of input.
func SameWork(a, b task.Spec) bool {
	encodedA, errA := json.Marshal(a)
	encodedB, errB := json.Marshal(b)
	return errA == nil && errB == nil && specType(a) == specType(b) && bytes.Equal(encodedA, encodedB) &&
		slices.EqualFunc(task.Inputs(a), task.Inputs(b), func(x, y task.NamedSource) bool {
			from, to := x.Source, y.Source
			return x.Name == y.Name && (from == to || from.Producer != nil && from.Producer == to.Producer && from.Port == to.Port)
		})
}
