package table

import (
	"bytes"
	"slices"

	"whichnorm/internal/sys/lists"
)

const (
	orangeCategories = "d|discrete"
	orangeTypes      = orangeCategories + "|c|continuous|s|string|text|t|time"
	orangeClass      = "c|class"
	orangeAside      = "m|meta|i|ignore|w|weight"
)

// An orangeHeader is the two rows that Orange writes below the columns' names.
type orangeHeader struct{ types, roles [][]byte }

// takeOrangeHeader removes the rows of types and roles, if the file has them. A row
// of roles that is blank has been left out already.
func (r *rawRows) takeOrangeHeader() (h orangeHeader, found bool) {
	if len(r.records) < 3 || r.records[1].line != 2 {
		return h, false
	}
	h.types = r.split(r.records[1], nil)
	end := 2
	if r.records[2].line == 3 {
		h.roles, end = r.split(r.records[2], nil), 3
	}
	isKeyword := func(cell []byte) bool { return isOneOf(string(cell), orangeTypes) }
	isType := func(cell []byte) bool { return len(cell) == 0 || isKeyword(cell) || listsValues(cell) }
	isRole := func(word []byte) bool {
		return isOneOf(string(word), orangeClass+"|"+orangeAside) || bytes.IndexByte(word, '=') > 0
	}
	roles := bytes.Fields(bytes.Join(h.roles, []byte(" ")))
	areLetters := len(h.roles) == len(h.types) && lists.Count(h.roles, func(cell []byte) bool { return len(cell) == 1 }) == len(h.roles) // As categories may be.
	isDeclared := slices.ContainsFunc(h.types, isKeyword) || hasRole(bytes.Join(roles, []byte(" ")), "class")
	if !isDeclared || areLetters || lists.Count(h.types, isType) < len(h.types) || lists.Count(roles, isRole) < len(roles) {
		return orangeHeader{}, false
	}
	r.records = slices.Delete(r.records, 1, end)
	return h, true
}

// listsValues knows the type of a discrete column that is given as "low high".
func listsValues(cell []byte) bool { return bytes.IndexByte(cell, ' ') > 0 }

func hasRole(cell []byte, roles string) bool {
	return slices.ContainsFunc(bytes.Fields(cell), func(word []byte) bool { return isOneOf(string(word), roles) })
}

// describe gives the table what the header declares.
func (h orangeHeader) describe(t *Table) {
	for j := range t.Columns {
		at := t.SourceColumn(j) - 1
		if at < len(h.types) && (isOneOf(string(h.types[at]), orangeCategories) || listsValues(h.types[at])) {
			t.Columns[j].Kind = Text
		}
		if at < len(h.roles) && hasRole(h.roles[at], orangeClass) && t.Label == 0 {
			t.Label = j + 1
		} else if at < len(h.roles) && hasRole(h.roles[at], orangeClass+"|"+orangeAside) {
			t.Columns[j].Index = true
		}
	}
}
