package task

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// A NamedSource is one input of a spec, under its field's path, such as "Matrix"
// or "Sets[2].Scores".
type NamedSource struct {
	Name   string
	Source *Source
}

type anyInput interface{ Source() *Source }

// Inputs lists the inputs that a spec was given, in the order of its fields. It
// looks inside structs, pointers, slices and arrays.
func Inputs(spec Spec) []NamedSource {
	return appendInputs(nil, "", reflect.ValueOf(spec))
}

// SetInput gives a source to the input that Inputs would list under name, in a spec
// that was read from its JSON. It reaches fields of structs, but not of lists.
func SetInput(spec Spec, name string, source *Source) error {
	v := reflect.ValueOf(spec).Elem()
	for field := range strings.SplitSeq(name, ".") {
		if v.Kind() == reflect.Struct {
			v = v.FieldByName(field)
		}
	}
	if v.IsValid() {
		if input, ok := v.Addr().Interface().(interface{ set(*Source) }); ok {
			input.set(source)
			return nil
		}
	}
	return fmt.Errorf("task: %s has no input %s", spec.Stage(), name)
}

func (in *Input[T]) set(source *Source) { in.source = source }

func appendInputs(found []NamedSource, path string, v reflect.Value) []NamedSource {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			return appendInputs(found, path, v.Elem())
		}
	case reflect.Slice, reflect.Array:
		if holdsFields(v.Type().Elem()) {
			for i := range v.Len() {
				found = appendInputs(found, path+"["+strconv.Itoa(i)+"]", v.Index(i))
			}
		}
	case reflect.Struct:
		t := v.Type()
		if t.PkgPath() == reflect.TypeFor[Source]().PkgPath() && t.Implements(reflect.TypeFor[anyInput]()) {
			if source := v.Interface().(anyInput).Source(); source != nil {
				found = append(found, NamedSource{path, source})
			}
			return found
		}
		if path != "" {
			path += "."
		}
		for i := range t.NumField() {
			if field := t.Field(i); (field.IsExported() || field.Anonymous) && holdsFields(field.Type) {
				found = appendInputs(found, path+field.Name, v.Field(i))
			}
		}
	}
	return found
}

func holdsFields(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return holdsFields(t.Elem())
	}
	return t.Kind() == reflect.Struct || t.Kind() == reflect.Interface
}
