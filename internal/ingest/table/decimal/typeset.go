package decimal

import "unicode/utf8"

// ParseTypeset reads a number as people and spreadsheets write it for the eye:
// with its thousands apart, a typographic or trailing minus, an accountant's
// brackets or full-width digits. It is the slow path, for cells that Parse refuses.
func ParseTypeset(cell []byte, mark byte) (value float64, ok bool) {
	var buffer [96]byte
	if len(cell) == 0 || len(cell) > len(buffer) {
		return 0, false
	}
	plain := buffer[:0]
	for len(cell) > 0 {
		r, size := utf8.DecodeRune(cell)
		switch cell = cell[size:]; {
		case r == '−' || r == '–':
			r = '-'
		case r == '\u00a0' || r == '\u202f' || r == '\u2009':
			r = ' '
		case r == '’':
			r = '\''
		case r >= '（' && r <= '９':
			r -= '０' - '0'
		case r > '9' && r|0x20 != 'e':
			return 0, false
		}
		plain = append(plain, byte(r))
	}
	if last := len(plain) - 1; plain[0] == '(' && plain[last] == ')' {
		plain[0], plain = '-', plain[:last]
	} else if plain[last] == '-' {
		copy(plain[1:], plain)
		plain[0] = '-'
	}
	return Parse(ungroup(plain, mark), mark)
}

// ungroup removes the marks between thousands, if they stand where such marks do.
func ungroup(text []byte, mark byte) []byte {
	start, _ := sign(text, 0)
	end := digitsEnd(text, start)
	if end == start || end > start+3 || end == len(text) || text[start] == '0' {
		return text
	}
	group := text[end]
	if group == mark || group != ',' && group != '.' && group != ' ' && group != '\'' {
		return text
	}
	at := end
	for ; at < len(text) && text[at] == group && digitsEnd(text, at+1) == at+4; at += 4 {
		end += copy(text[end:], text[at+1:at+4])
	}
	return append(text[:end], text[at:]...)
}

func digitsEnd(text []byte, at int) int {
	for at < len(text) && text[at]-'0' < 10 {
		at++
	}
	return at
}
