package table

import (
	"bytes"
	"slices"
	"strings"

	"whichnorm/internal/ingest/table/decimal"
)

// isMissing knows the ways in which R, pandas, Weka, databases and spreadsheets
// write an absent value. "na" and "None" are left to be words: they are classes too.
func isMissing(cell []byte) bool {
	switch string(cell) {
	case "", "?", "NA", "<NA>", `\N`, "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!":
		return true
	}
	return len(cell) <= 4 && (bytes.EqualFold(cell, []byte("nan")) || bytes.EqualFold(cell, []byte("n/a")) || bytes.EqualFold(cell, []byte("null")))
}

// isMissing leaves the user's own words to Table.markMissing.
func (o Options) isMissing(_ int, cell []byte) bool {
	return len(cell) == 0 || o.Missing == nil && isMissing(cell)
}

func parseNumber(cell []byte, mark byte) (float64, bool) {
	if value, ok := decimal.Parse(cell, mark); ok {
		return value, true
	}
	return decimal.ParseTypeset(cell, mark)
}

// anyNumber reads a cell before the file's decimal mark is known.
func anyNumber(cell []byte) (float64, bool) {
	if value, ok := parseNumber(cell, '.'); ok {
		return value, true
	}
	return parseNumber(cell, ',')
}

func isNumber(cell []byte) bool {
	_, ok := anyNumber(cell)
	return ok
}

func isWord(cell []byte) bool { return !isMissing(cell) && !isNumber(cell) }

func isFilled(cell []byte) bool { return len(cell) > 0 }

// isOneOf looks a word up, in any letter case, in a list with | between its entries.
func isOneOf(word, list string) bool {
	return slices.Contains(strings.Split(list, "|"), strings.ToLower(word))
}

const (
	currencies = "$|€|£|¥|usd|eur|gbp|chf"
	units      = "%|°|°c|°f|nm|µm|um|mm|cm|m|km|in|ft|mg|g|kg|lb|lbs|ml|l|ms|s|sec|min|h|days|years|hz|khz|pa|kpa|mmhg|v|mv|w|kw|kwh|ppm|" + currencies
)

// isUnit knows "cm", "mg/dl", "[anything]", and dashes, which stand for no unit or
// underline a header.
func isUnit(cell []byte) bool {
	if isRule(cell) || len(cell) == 0 {
		return len(cell) > 0
	}
	return isOneOf(string(cell), units+"|unit|units") || cell[0] == '[' || cell[0] == '(' || len(cell) <= 8 && bytes.IndexByte(cell, '/') > 0
}

func isRule(cell []byte) bool { return len(bytes.Trim(cell, "-:")) == 0 }
