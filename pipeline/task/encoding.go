package task

import (
	"encoding"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

// A Decoder turns what Encode gave back into a value of the port's type.
type Decoder func(data []byte) (any, error)

// The options are valid, so neither call can fail.
var (
	encoder, _ = cbor.CoreDetEncOptions().EncMode()
	// The default limits are for untrusted messages. These bytes are our own.
	decoder, _ = cbor.DecOptions{
		MaxArrayElements: math.MaxInt32,
		MaxMapPairs:      math.MaxInt32,
		UTF8:             cbor.UTF8DecodeInvalid,
	}.DecMode()
)

// Encode gives equal bytes for equal values. Bytes stand for themselves, a type
// with MarshalBinary encodes itself, and any other is deterministic CBOR, which
// keeps exported fields only and is slow for millions of numbers.
func Encode(value any) ([]byte, error) {
	switch value := value.(type) {
	case []byte:
		return value, nil
	case encoding.BinaryMarshaler:
		return value.MarshalBinary()
	}
	return encoder.Marshal(value)
}

func decode[T any](data []byte) (any, error) {
	var value T
	var target any = &value
	if t := reflect.TypeFor[T](); t.Kind() == reflect.Pointer {
		value = reflect.New(t.Elem()).Interface().(T)
		target = value
	}
	switch any(value).(type) {
	case []byte:
		return data, nil
	case encoding.BinaryMarshaler:
		err := target.(encoding.BinaryUnmarshaler).UnmarshalBinary(data)
		return value, err
	}
	err := decoder.Unmarshal(data, &value)
	return value, err
}
