package figure

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"whichnorm/internal/present/render"
)

type row = []render.Cell

// A reader finds a table's columns by name, and remembers the first that is missing.
type reader struct {
	*render.Table
	err error
}

func (r *reader) has(name string) bool { return slices.Contains(r.Columns, name) }

// text returns a column's reader. A column without a name is empty throughout.
func (r *reader) text(name string) func(row) string {
	i := slices.Index(r.Columns, name)
	if i >= 0 {
		return func(cells row) string { return cells[i].String() }
	}
	if name != "" && r.err == nil {
		r.err = fmt.Errorf("the figure needs a column %s, and the query gives %s", name, strings.Join(r.Columns, ", "))
	}
	return func(row) string { return "" }
}

func (r *reader) number(name string) func(row) float64 {
	text := r.text(name)
	return func(cells row) float64 { return parseNumber(text(cells)) }
}

// parseNumber returns NaN for NULL and for text.
func parseNumber(text string) float64 {
	if text != "" {
		if v, err := strconv.ParseFloat(text, 64); err == nil {
			return v
		}
	}
	return math.NaN()
}

func byNumber(a, b string) int { return cmp.Compare(parseNumber(a), parseNumber(b)) }

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{([^{}]+)\}`) })

// template fills in each {column}, or {column:3} for three significant digits. What
// an empty value leaves dangling at either end goes.
func (r *reader) template(text string) func(row) string {
	literals := placeholder().Split(text, -1)
	var values []func(row) string
	for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
		name, precision, _ := strings.Cut(match[1], ":")
		value := r.text(name)
		if digits, err := strconv.Atoi(precision); err == nil {
			number := r.number(name)
			value = func(cells row) string { return shortNumber(number(cells), digits) }
		}
		values = append(values, value)
	}
	return func(cells row) string {
		filled := literals[0]
		for i, value := range values {
			if v := value(cells); v == "" {
				filled = strings.TrimSuffix(filled, ", ") + literals[i+1]
			} else {
				filled += v + literals[i+1]
			}
		}
		return strings.TrimPrefix(filled, ", ")
	}
}

func shortNumber(v float64, digits int) string {
	switch {
	case math.IsNaN(v):
		return "undefined"
	case math.IsInf(v, 0):
		return strings.NewReplacer("+", "", "Inf", "∞").Replace(fmt.Sprint(v))
	}
	rounded := parseNumber(strconv.FormatFloat(v, 'g', digits, 64)) + 0 // Without the sign of -0.
	return shortExponent.Replace(fmt.Sprint(rounded))
}

var shortExponent = strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")

// An ordered holds values by name, in the order in which the names first came.
type ordered[T any] struct {
	names  []string
	values map[string]*T
}

func (o *ordered[T]) at(name string) *T {
	if o.values == nil {
		o.values = make(map[string]*T)
	}
	if o.values[name] == nil {
		o.names, o.values[name] = append(o.names, name), new(T)
	}
	return o.values[name]
}

func (r *reader) groups(template string) *ordered[[]row] {
	name, groups := r.template(template), new(ordered[[]row])
	for _, cells := range r.Rows {
		group := groups.at(name(cells))
		*group = append(*group, cells)
	}
	return groups
}
