package rdata

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"whichnorm/internal/sys/limits"
)

// altrep expands the compact vectors of format 3: a sequence such as 1:100, a
// wrapper round a plain vector, or numbers that are yet to be turned into strings.
func (d *decoder) altrep() *Value {
	class := d.value().head().firstString()
	state := d.value()
	v := &Value{attributes: d.value().fields}
	switch {
	case (class == "compact_intseq" || class == "compact_realseq") && len(state.Numbers) == 3:
		n, first, step := state.Numbers[0], state.Numbers[1], state.Numbers[2]
		if !(n >= 0 && n <= limits.Rows) {
			d.fail(fmt.Errorf("a sequence of %.0f numbers is past the limit of %d rows", n, limits.Rows))
		} else if d.spend(8 * int(n)) {
			v.Numbers = make([]float64, int(n))
			for i := range v.Numbers {
				v.Numbers[i] = first + float64(i)*step
			}
		}
	case strings.HasPrefix(class, "wrap_"):
		inner := state.head()
		v.Numbers, v.Strings, v.Items = inner.Numbers, inner.Strings, inner.Items
	case class == "deferred_string":
		if numbers := state.head().Numbers; d.spend(32 * len(numbers)) {
			v.Strings = make([]string, len(numbers))
			for i, number := range numbers {
				if !math.IsNaN(number) {
					v.Strings[i] = strconv.FormatFloat(number, 'g', 15, 64)
				}
			}
		}
	default:
		d.fail(fmt.Errorf("it holds a vector of class %.40q", class))
	}
	return v
}

// head returns the first element of a pairlist or a list.
func (v *Value) head() *Value {
	if len(v.fields) > 0 {
		return v.fields[0].Value
	} else if len(v.Items) > 0 {
		return v.Items[0]
	}
	return null
}
