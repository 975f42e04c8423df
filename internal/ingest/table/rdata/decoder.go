package rdata

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"golang.org/x/text/encoding/charmap"

	"whichnorm/internal/sys/limits"
)

// Type codes and flag bits, as in R's serialize.c.
const (
	typeSymbol           = 1
	typePairlist         = 2
	typeClosure          = 3
	typeEnvironment      = 4
	typePromise          = 5
	typeCall             = 6
	typeSpecial          = 7
	typeBuiltin          = 8
	typeChars            = 9
	typeLogical          = 10
	typeInteger          = 13
	typeReal             = 14
	typeComplex          = 15
	typeStrings          = 16
	typeDots             = 17
	typeList             = 19
	typeExpression       = 20
	typeBytecode         = 21
	typePointer          = 22
	typeWeakReference    = 23
	typeRaw              = 24
	typeS4               = 25
	typeAltrep           = 238
	typeAttributedList   = 239
	typeAttributedCall   = 240
	typeBaseEnv          = 241
	typeEmptyEnv         = 242
	typeSharedReference  = 243
	typeSharedDefinition = 244
	typePersistent       = 247
	typePackage          = 248
	typeNamespace        = 249
	typeBaseNamespace    = 250
	typeMissingArg       = 251
	typeUnbound          = 252
	typeGlobalEnv        = 253
	typeNull             = 254
	typeReference        = 255

	hasAttributes = 1 << 9
	hasTag        = 1 << 10
	isLatin1      = 1 << 14

	maxDepth   = 2000 // A model's formula nests once for each term.
	valueBytes = 128  // About the memory of an empty Value.
)

var errShort = errors.New("it is cut short")

// A decoder yields zeros and nulls after its first error, so that only loops and
// the final caller need to check.
type decoder struct {
	data       []byte
	references []*Value
	depth      int
	room       int // The bytes that may still be allocated beyond the input's own.
	err        error
}

func newDecoder(data []byte) *decoder {
	return &decoder{data: data, room: limits.TableFloor + len(data)}
}

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.data, d.err = nil, err
	}
}

func (d *decoder) spend(bytes int) bool {
	if d.room -= bytes; d.room < 0 {
		d.fail(errors.New("it expands far beyond its size"))
	}
	return d.err == nil
}

func (d *decoder) take(n int) []byte {
	if n < 0 || n > len(d.data) {
		d.fail(errShort)
		return nil
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) int() int {
	if b := d.take(4); b != nil {
		return int(int32(binary.BigEndian.Uint32(b)))
	}
	return 0
}

// length reads a vector's length, which the remaining bytes must be able to hold.
func (d *decoder) length(elementBytes int) int {
	n := d.int()
	if n < 0 || n*elementBytes > len(d.data) {
		d.fail(fmt.Errorf("a vector claims %d elements, more than the file holds", uint32(n)))
		return 0
	}
	return n
}

func (d *decoder) value() *Value { return d.valueWith(d.int()) }

// descend enters a nested value, if there is room for one. ascend leaves it.
func (d *decoder) descend() bool {
	if d.depth++; d.depth > maxDepth {
		d.fail(errors.New("its lists are nested too deeply"))
	}
	return d.spend(valueBytes)
}

func (d *decoder) ascend() { d.depth-- }

func (d *decoder) valueWith(flags int) *Value {
	if !d.descend() {
		return null
	}
	defer d.ascend()
	switch flags & 0xff {
	case typeNull, typeBaseEnv, typeEmptyEnv, typeGlobalEnv, typeBaseNamespace, typeMissingArg, typeUnbound:
		return null
	case typeNamespace, typePackage, typePersistent:
		d.skipNamedEnvironment()
		return null
	case typeReference:
		return d.reference(flags >> 8)
	case typeSymbol:
		symbol := &Value{Strings: []string{d.chars()}}
		d.references = append(d.references, symbol)
		return symbol
	case typePairlist, typeCall, typeClosure, typePromise, typeDots:
		return d.pairlist(flags)
	case typeAltrep:
		return d.altrep()
	case typeEnvironment:
		d.references = append(d.references, null)
		d.int()       // Whether it is locked.
		for range 4 { // Its enclosure, frame, hash table and attributes.
			d.value()
		}
		return null
	}
	v := d.vector(flags & 0xff)
	if flags&hasAttributes != 0 {
		v.attributes = d.value().fields
	}
	return v
}

func (d *decoder) reference(index int) *Value {
	if index == 0 {
		index = d.int()
	}
	if index < 1 || index > len(d.references) {
		d.fail(errors.New("a reference points at nothing"))
		return null
	}
	return d.references[index-1]
}

func (d *decoder) pairlist(flags int) *Value {
	list := &Value{}
	for {
		if flags&hasAttributes != 0 {
			d.value()
		}
		var field Field
		if flags&hasTag != 0 {
			field.Name = d.value().firstString()
		}
		field.Value = d.value()
		list.fields = append(list.fields, field)
		if flags = d.int(); flags&0xff != typePairlist {
			if tail := d.valueWith(flags); tail != null {
				list.fields = append(list.fields, Field{Value: tail})
			}
			return list
		}
	}
}

func (v *Value) firstString() string {
	if len(v.Strings) == 0 {
		return ""
	}
	return v.Strings[0]
}

func (d *decoder) vector(kind int) *Value {
	v := &Value{Logical: kind == typeLogical}
	switch kind {
	case typeLogical, typeInteger:
		v.Numbers = make([]float64, d.length(4))
		for i := range v.Numbers {
			if v.Numbers[i] = float64(d.int()); v.Numbers[i] == math.MinInt32 {
				v.Numbers[i] = math.NaN()
			}
		}
	case typeReal:
		v.Numbers = make([]float64, d.length(8))
		raw := d.take(8 * len(v.Numbers))
		for i := range v.Numbers {
			v.Numbers[i] = math.Float64frombits(binary.BigEndian.Uint64(raw[8*i:]))
		}
	case typeStrings:
		v.Strings = make([]string, d.length(8))
		for i := range v.Strings {
			v.Strings[i] = d.chars()
		}
	case typeList, typeExpression:
		for n := d.length(4); n > 0 && d.err == nil; n-- {
			v.Items = append(v.Items, d.value())
		}
	case typeRaw, typeSpecial, typeBuiltin:
		d.take(d.length(1))
	case typeComplex:
		d.take(16 * d.length(16))
	case typePointer: // A data.table holds one.
		d.references = append(d.references, null)
		d.value()
		d.value()
	case typeWeakReference:
		d.references = append(d.references, null)
	case typeBytecode:
		d.int() // The number of shared parts.
		d.skipBytecode()
	case typeS4:
	default:
		d.fail(fmt.Errorf("it holds an object of the unknown type %d", kind))
	}
	return v
}

func (d *decoder) chars() string {
	flags, n := d.int(), d.int()
	switch {
	case flags&0xff != typeChars:
		d.fail(errors.New("a string is damaged"))
	case n > limits.CellBytes:
		d.fail(fmt.Errorf("a string is past the limit of %d bytes", limits.CellBytes))
	case n == -1:
		return ""
	}
	text := d.take(n)
	if flags&isLatin1 != 0 {
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text) // Every byte has a meaning.
	}
	return string(text)
}
