package study

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"whichnorm/internal/ingest/intake"
)

// A Section is one table of a study file: a struct with `toml` tags.
type Section interface {
	// Plan checks the section, with b.Grid laid over it, and says what to add.
	Plan(b *Builder) (Steps, error)
}

// Steps add an analysis to a graph, and say what it needs. Either function may be nil.
type Steps struct {
	EachSet func(set *Set) // Called for each data set in turn.
	Finally func()         // For work across sets, or on none.

	NeedsLabel bool           // A user's file must have a label.
	Filling    intake.Filling // What stands in for a missing number, if not the column's median.
	Takes      gridLists      // The lists of b.Grid that it heeds.
}

type namedSection struct {
	key string
	Section
}

var sectionTypes = make(map[string]reflect.Type)

// register makes [key] a section of study files. Its file calls it from init.
func register[S Section](key string) { sectionTypes[key] = reflect.TypeFor[S]() }

// Parse reads a study's text. An unknown key is an error.
func Parse(file string, text []byte) (*Study, error) {
	// The decoder checks keys against one struct, so the sections become its fields.
	keys := slices.Sorted(maps.Keys(sectionTypes))
	fields := []reflect.StructField{{Name: "Header", Type: reflect.TypeFor[Header](), Anonymous: true}}
	for i, key := range keys {
		fields = append(fields, reflect.StructField{
			Name: "Section" + strconv.Itoa(i), Type: reflect.PointerTo(sectionTypes[key]), Tag: reflect.StructTag(`toml:"` + key + `"`),
		})
	}
	document := reflect.New(reflect.StructOf(fields)).Elem()
	header := document.Field(0).Addr().Interface().(*Header)
	*header = Header{Name: baseName(file), Seed: DefaultSeed}
	decoder := toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF")))).DisallowUnknownFields()
	if err := decoder.Decode(document.Addr().Interface()); err != nil {
		return nil, locate(file, err)
	}

	study := &Study{Header: *header, File: file, Text: text}
	for i, key := range keys {
		if section := document.Field(1 + i); !section.IsNil() {
			if err := parseNamedValues(section); err != nil {
				return nil, fmt.Errorf("%s: [%s]: %w", file, key, err)
			}
			study.sections = append(study.sections, namedSection{key, section.Interface().(Section)})
		}
	}
	if len(study.sections) == 0 {
		return nil, fmt.Errorf("%s asks for no analysis; add one of [%s]", file, strings.Join(keys, "], ["))
	}
	return study, nil
}

// parseNamedValues puts values such as a scaling through their UnmarshalText,
// which the decoder skips where a type is a string or an integer underneath.
func parseNamedValues(v reflect.Value) error {
	var errs []error
	switch v.Kind() {
	case reflect.Pointer:
		return parseNamedValues(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			errs = append(errs, parseNamedValues(v.Index(i)))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !value.IsZero() { // A zero is a key that was left out.
				errs = append(errs, parseNamedValues(value))
			}
		}
	case reflect.String, reflect.Int:
		if parser, ok := v.Addr().Interface().(encoding.TextUnmarshaler); ok {
			return parser.UnmarshalText(fmt.Append(nil, v.Interface()))
		}
	}
	return errors.Join(errs...)
}

// locate gives a decoder's error the file, and the line where it knows one.
func locate(file string, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var unknown []error
		for _, each := range strict.Errors {
			line, _ := each.Position()
			unknown = append(unknown, fmt.Errorf("%s: line %d: unknown key %s; correct it or remove it", file, line, strings.Join(each.Key(), ".")))
		}
		return errors.Join(unknown...)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("%s: line %d: %s", file, line, strings.TrimPrefix(malformed.Error(), "toml: "))
	}
	return fmt.Errorf("%s: %w", file, err)
}
