// Package decimal reads numbers from table cells without making strings.
package decimal

import (
	"bytes"
	"strconv"
	"unsafe"
)

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// Parse reads a finite number: a sign, digits with at most one decimal mark, and
// an exponent. The value is strconv.ParseFloat's, bit for bit; hexadecimal,
// underscores, "inf" and "nan" are not numbers here.
func Parse(cell []byte, mark byte) (value float64, ok bool) {
	i, negative := sign(cell, 0)
	var mantissa uint64
	start := i
	for ; i < len(cell) && cell[i]-'0' < 10; i++ {
		mantissa = mantissa*10 + uint64(cell[i]-'0')
	}
	digits, exponent := i-start, 0
	if i < len(cell) && cell[i] == mark {
		i++
		for start = i; i < len(cell) && cell[i]-'0' < 10; i++ {
			mantissa = mantissa*10 + uint64(cell[i]-'0')
		}
		digits, exponent = digits+i-start, start-i
	}
	if digits == 0 {
		return 0, false
	}
	if i < len(cell) {
		written, ok := parseExponent(cell[i:])
		if !ok {
			return 0, false
		}
		exponent += written
	}
	if digits > 19 || mantissa > 1<<53 || exponent < -22 || exponent > 22 {
		return parseLong(cell, mark)
	}
	// Both operands are exact, so the one operation rounds correctly (Clinger, 1990).
	if exponent < 0 {
		value = float64(int64(mantissa)) / powersOfTen[-exponent]
	} else {
		value = float64(int64(mantissa)) * powersOfTen[exponent]
	}
	if negative {
		value = -value
	}
	return value, true
}

func sign(text []byte, at int) (next int, negative bool) {
	if at < len(text) && (text[at] == '-' || text[at] == '+') {
		return at + 1, text[at] == '-'
	}
	return at, false
}

func parseExponent(text []byte) (exponent int, ok bool) {
	i, negative := sign(text, 1)
	if text[0]|0x20 != 'e' || i == len(text) {
		return 0, false
	}
	for _, c := range text[i:] {
		if c-'0' >= 10 {
			return 0, false
		}
		exponent = min(exponent*10+int(c-'0'), 1e6)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, true
}

func parseLong(cell []byte, mark byte) (float64, bool) {
	if at := bytes.IndexByte(cell, mark); mark != '.' && at >= 0 {
		cell = append(make([]byte, 0, 32), cell...)
		cell[at] = '.'
	}
	value, err := strconv.ParseFloat(unsafe.String(unsafe.SliceData(cell), len(cell)), 64)
	return value, err == nil
}
