// Package modelfile defines the file of a saved model. Later releases must go on reading
// it, so a change to what a Codec is given, or to its order, needs a new version.
//
// A file is the line "whichnorm model 1", then values, and then the SHA-256 of all that.
// A number is a little-endian int64 or float64, and a flag is 0 or 1. A text or a list is
// its length and then its elements. An optional value follows a flag.
package modelfile

import (
	"bytes"
	"crypto/sha256"
	"encoding"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"whichnorm/internal/sys/packed"
)

const (
	magic   = "whichnorm model "
	version = 1
)

// A Codec either writes values or reads them, so that one function describes both
// directions. After the first failure it reads only zeros.
type Codec struct {
	out io.Writer // Nil when reading.
	in  packed.Reader
}

// Write writes the values that visit gives to the Codec, and changes none. The kind says
// which function that is.
func Write(w io.Writer, kind string, visit func(*Codec)) error {
	sum := sha256.New()
	c := &Codec{out: io.MultiWriter(w, sum)}
	c.write(fmt.Appendln(nil, magic+strconv.Itoa(version)))
	Text(c, &kind)
	visit(c)
	c.write(sum.Sum(nil))
	return c.in.Err
}

// Read sets the values that visit gives to the Codec, from what Write wrote.
func Read(data []byte, kind string, visit func(*Codec)) error {
	const again = "copy it again, or save it anew"
	rest, isModel := bytes.CutPrefix(data, []byte(magic))
	if !isModel {
		return errors.New("this is no saved model, or its start is damaged")
	}
	line, values, _ := bytes.Cut(rest, []byte("\n"))
	if found, err := strconv.Atoi(string(line)); err == nil && found > version {
		return fmt.Errorf("the model has format %d, and this whichnorm reads up to format %d; use a later release", found, version)
	}
	end := len(data) - sha256.Size
	if len(values) < sha256.Size || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return errors.New("the model is damaged or cut short, as its checksum does not match; " + again)
	}
	c, found := &Codec{in: packed.Reader{Data: values[:len(values)-sha256.Size]}}, ""
	if Text(c, &found); c.in.Err == nil && found != kind {
		return fmt.Errorf("this is a model of %.40q, not of %q; open it with the program that saved it", found, kind)
	}
	visit(c)
	if c.Require(len(c.in.Data) == 0, "length"); c.in.Err != nil {
		return fmt.Errorf("the model is damaged (%w); %s", c.in.Err, again)
	}
	return nil
}

// Require fails the reading or writing unless a condition holds, and reports whether all
// is still well. A checksum does not show that a model's parts fit together.
func (c *Codec) Require(holds bool, part string) bool {
	if !holds && c.in.Err == nil {
		c.in.Err = errors.New("invalid " + part)
	}
	return c.in.Err == nil
}

func (c *Codec) reading() bool { return c.out == nil }

func (c *Codec) write(data []byte) {
	if c.in.Err == nil {
		_, c.in.Err = c.out.Write(data)
	}
}

func number[T int64 | float64](c *Codec, value T) T {
	cell := []T{value}
	if !c.reading() {
		c.write(packed.Bytes(cell))
	} else if c.Require(len(c.in.Data) >= 8, "length") {
		c.in.Data = c.in.Data[copy(packed.Bytes(cell), c.in.Data):]
	}
	return cell[0]
}

// set leaves a value that is being written untouched, since others may be reading it.
func set[T any](c *Codec, place *T, value T) {
	if c.reading() {
		*place = value
	}
}

// Int is for a whole number from 0 to 2³¹-1.
func Int[T ~int | ~uint8](c *Codec, value *T) {
	if n := number(c, int64(*value)); c.Require(n >= 0 && n <= math.MaxInt32 && n == int64(T(n)), "count") {
		set(c, value, T(n))
	}
}

func Signed(c *Codec, value *int) { set(c, value, int(number(c, int64(*value)))) }

// Float is for a finite number.
func Float(c *Codec, value *float64) {
	set(c, value, number(c, *value))
	c.Require(!isNotFinite(*value), "number")
}

func isNotFinite(v float64) bool { return v-v != 0 }

func Flag(c *Codec, value *bool) {
	n := 0
	if *value {
		n = 1
	}
	Int(c, &n)
	c.Require(n <= 1, "flag")
	set(c, value, n == 1)
}

func Text[T ~string](c *Codec, value *T) {
	text := []byte(*value)
	array(c, &text)
	set(c, value, T(text))
}

// named is for a value that is stored as its name in flags.
func named(c *Codec, value encoding.TextUnmarshaler, name string) {
	if Text(c, &name); c.reading() && name != "" {
		c.Require(value.UnmarshalText([]byte(name)) == nil, "setting")
	}
}

// array is List for numbers, each in its own size. An empty one is read as nil.
func array[T packed.Number](c *Codec, values *[]T) {
	if !c.reading() {
		number(c, int64(len(*values)))
		c.write(packed.Bytes(*values))
	} else if read := packed.Read[T](&c.in); len(read) > 0 {
		*values = read
	}
}

// Floats is for finite numbers.
func Floats(c *Codec, values *[]float64) {
	array(c, values)
	c.Require(!slices.ContainsFunc(*values, isNotFinite), "number")
}

// List reads an empty list as nil.
func List[T any](c *Codec, values *[]T, each func(*Codec, *T)) {
	length := len(*values)
	Int(c, &length)
	for i := 0; i < length && c.in.Err == nil; i++ {
		if c.reading() {
			*values = append(*values, *new(T))
		}
		each(c, &(*values)[i])
	}
}

// Optional is for a value that may be nil.
func Optional[T any](c *Codec, value **T, visit func(*T)) {
	present := *value != nil
	if Flag(c, &present); present {
		set(c, value, new(T))
		visit(*value)
	}
}
