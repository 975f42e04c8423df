package table

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A cellType is what a worksheet declares a cell's value to be.
type cellType uint8

const (
	numberCell cellType = iota
	textCell
	truthCell
	dateCell     // Days from the workbook's epoch; below 1, a time of day.
	durationCell // Days.
)

// A cellRange includes its ends, which count from 1.
type cellRange struct{ left, top, right, bottom int }

// markup is what a worksheet says besides its values. excelize gives it only from a
// tree of the whole sheet, with a node for each blank cell too, so it is streamed here.
type markup struct {
	types         map[int32][]cellType // By row number.
	merged        []cellRange
	hiddenRows    []int32
	hiddenColumns []cellRange
}

// readMarkup gives the types of the cells that the sheet holds.
func (s *sheet) readMarkup() (markup, error) {
	m := markup{types: make(map[int32][]cellType, len(s.cells))}
	decoder := xml.NewDecoder(bytes.NewReader(sheetXML(s.book, s.name)))
	typeOfStyle := make(map[int]cellType)
	var line, column int
	var types []cellType
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return m, errors.New("the sheet is damaged; save it again")
		}
		start, _ := token.(xml.StartElement)
		switch e := element(start); e.Name.Local {
		case "col":
			if e.isHidden() {
				m.hiddenColumns = append(m.hiddenColumns, cellRange{left: e.number("min"), right: e.number("max")})
			}
		case "row":
			line, column = cmp.Or(e.number("r"), line+1), 0
			if types = m.types[int32(line)]; types == nil && s.cells[int32(line)] != nil {
				types = make([]cellType, len(s.cells[int32(line)]))
				if m.types[int32(line)] = types; e.isHidden() {
					m.hiddenRows = append(m.hiddenRows, int32(line))
				}
			}
		case "c":
			named, _ := coordinates(e.text("r"))
			if column = cmp.Or(named, column+1); column > len(types) {
				continue
			}
			switch style := e.number("s"); e.text("t") {
			case "b":
				types[column-1] = truthCell
			case "", "n":
				if _, known := typeOfStyle[style]; !known {
					typeOfStyle[style] = styleType(s.book, style)
				}
				types[column-1] = typeOfStyle[style]
			default:
				types[column-1] = textCell
			}
		case "mergeCell":
			var r cellRange
			first, last, _ := strings.Cut(e.text("ref"), ":")
			r.left, r.top = coordinates(first)
			if r.right, r.bottom = coordinates(last); r.left > 0 {
				m.merged = append(m.merged, r)
			}
		}
	}
}

// coordinates reads a name such as B7, and gives zeros for anything else.
func coordinates(name string) (column, row int) {
	column, row, err := excelize.CellNameToCoordinates(name)
	if err != nil {
		return 0, 0
	}
	return column, row
}

type element xml.StartElement

func (e element) text(attribute string) string {
	for _, a := range e.Attr {
		if a.Name.Local == attribute {
			return a.Value
		}
	}
	return ""
}

func (e element) number(attribute string) int {
	n, _ := strconv.Atoi(cmp.Or(e.text(attribute), "0"))
	return n
}

func (e element) isHidden() bool { return e.text("hidden") == "1" || e.text("hidden") == "true" }

// sheetXML follows the workbook's relationships from a sheet's name to its part.
func sheetXML(book *excelize.File, name string) []byte {
	part := func(name string) []byte {
		stored, _ := book.Pkg.Load(strings.TrimPrefix(name, "/"))
		content, _ := stored.([]byte)
		return content
	}
	type relationship struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	}
	follow := func(from string, matches func(relationship) bool) string {
		var list struct{ Relationship []relationship }
		folder, file := path.Split(from)
		_ = xml.Unmarshal(part(folder+"_rels/"+file+".rels"), &list) // excelize has read the same part.
		for _, r := range list.Relationship {
			if target := strings.ReplaceAll(r.Target, `\`, "/"); matches(r) && path.IsAbs(target) {
				return target
			} else if matches(r) {
				return path.Join(folder, target)
			}
		}
		return ""
	}
	workbook := follow("", func(r relationship) bool { return path.Base(r.Type) == "officeDocument" })
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		if sheet.Name == name {
			return part(follow(workbook, func(r relationship) bool { return r.ID == sheet.ID }))
		}
	}
	return nil
}

// styleType says what a style's number format makes of a number. The built-in
// formats are those of ECMA-376, part 1, section 18.8.30.
func styleType(book *excelize.File, index int) cellType {
	style, err := book.GetStyle(index)
	if err != nil {
		return numberCell
	}
	switch id := style.NumFmt; {
	case style.CustomNumFmt != nil:
		return formatType(strings.ToLower(*style.CustomNumFmt))
	case id >= 45 && id <= 47, id >= 78 && id <= 80:
		return durationCell
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return dateCell
	}
	return numberCell
}

func formatType(code string) cellType {
	// Quoted and escaped text, padding, colours, locales and fractions of a second.
	bare := regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|\.0+`).ReplaceAllString(code, "")
	switch bare, _, _ = strings.Cut(bare, ";"); {
	case strings.ContainsAny(bare, "0#?") || !strings.ContainsAny(bare, "ymdhs"):
		return numberCell
	case strings.Contains(bare, "[") || strings.Contains(bare, "s") && !strings.ContainsAny(bare, "ydh"):
		return durationCell
	}
	return dateCell
}
