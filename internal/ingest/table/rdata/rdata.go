// Package rdata decodes the vectors and lists in R's save files (.RData, .rda and
// .rds), once decompressed. It reads the XDR serialisation, versions 2 and 3,
// which is what R writes by default, and evaluates nothing.
package rdata

import (
	"bytes"
	"errors"
	"fmt"
)

// Value is an R vector or list. At most one of its slices is filled.
type Value struct {
	Numbers []float64 // Logical, integer or real; NA is NaN.
	Strings []string  // NA is "".
	Items   []*Value  // The elements of a list.
	Logical bool      // Whether Numbers are truth values.

	fields     []Field // The cells of a pairlist.
	attributes []Field
}

type Field struct {
	Name  string
	Value *Value
}

// null is R's NULL, and stands for anything that holds no data.
var null = &Value{}

// Attribute returns an attribute such as "dim" or "names", or an empty value.
func (v *Value) Attribute(name string) *Value {
	for _, field := range v.attributes {
		if field.Name == name {
			return field.Value
		}
	}
	return null
}

func (v *Value) Len() int { return len(v.Numbers) + len(v.Strings) + len(v.Items) }

// Is reports whether data starts as an R save file does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte("X\n\x00\x00\x00")) ||
		len(data) > 6 && string(data[:2]) == "RD" && (data[3] == '2' || data[3] == '3') && data[4] == '\n' && data[5] == data[2]
}

// Decode returns a file's objects. An .rds file has one, without a name.
func Decode(data []byte) ([]Field, error) {
	workspace := len(data) >= 5 && string(data[:2]) == "RD"
	if workspace {
		data = data[5:]
	}
	data, isXDR := bytes.CutPrefix(data, []byte("X\n"))
	if !isXDR {
		return nil, errors.New("the R file is not in the default binary form; save it again with ascii = FALSE")
	}
	d := newDecoder(data)
	version := d.int()
	d.take(8) // The R versions that wrote the file and that can read it.
	if version == 3 {
		d.take(d.int()) // The native encoding's name.
	} else if version != 2 {
		d.fail(fmt.Errorf("its format is version %d", version))
	}
	value := d.value()
	switch {
	case d.err != nil:
		return nil, fmt.Errorf("the R file cannot be read: %w; save the table alone, or with write.csv", d.err)
	case workspace:
		return value.fields, nil
	}
	return []Field{{Value: value}}, nil
}
