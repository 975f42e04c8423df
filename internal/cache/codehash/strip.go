package codehash

import (
	"bytes"
	"strings"
)

// The kinds of byte in Go source.
const (
	operator = iota // Or a bracket.
	word            // Of a name or number.
	space
	special // Starts a literal or, perhaps, a comment.
)

var kinds = func() (kinds [256]byte) {
	for c := range kinds {
		switch {
		case c <= ' ':
			kinds[c] = space
		case c == '"' || c == '`' || c == '\'' || c == '/':
			kinds[c] = special
		case c >= 0x80 || c == '_' || c == '.' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z':
			kinds[c] = word
		}
	}
	return kinds
}()

// appendGoCode strips a file that compiles of its comments and layout, and notes its imports
// and embed patterns. It gives nothing for a file that holds only a package's comment.
// Every command starts with this, and go/scanner takes several times as long.
func (p *sourcePackage) appendGoCode(code, text []byte) []byte {
	importing := true
	var gap, last byte // The gap is 0 for none, a space, or a line's end.
	for i := 0; i < len(text); {
		c, end := text[i], i+1
		switch kinds[c] {
		case space:
			if i++; c == '\n' || gap == 0 {
				gap = c
			}
			continue
		case word:
			for end < len(text) && kinds[text[end]] == word {
				end++
			}
			if importing {
				first := string(text[i:end])
				importing = first != "func" && first != "type" && first != "var" && first != "const"
			}
		case special:
			end = i + specialLength(text[i:])
			if comment := text[i:end]; c == '/' && len(comment) > 1 {
				if p.noteDirective(comment) {
					code = append(append(append(code, '\n'), comment...), '\n')
					last = 0
				}
				if i = end; bytes.IndexByte(comment, '\n') >= 0 {
					gap = '\n'
				} else if gap == 0 {
					gap = ' '
				}
				continue
			}
			if importing {
				p.imports[string(text[i+1:end-1])] = true
			}
		}
		if gap == '\n' && (kinds[last] == word || strings.IndexByte(")]}\"`'+-", last) >= 0) {
			code = append(code, '\n') // It may end a statement.
		} else if gap != 0 && couldJoin(last, c) {
			code = append(code, ' ')
		}
		code = append(code, text[i:end]...)
		gap, last, i = 0, text[end-1], end
	}
	if importing && !bytes.Contains(code, []byte("import")) {
		return code[:0]
	}
	return append(code, '\n')
}

// couldJoin reports whether two tokens might read as one without a space between.
func couldJoin(last, next byte) bool {
	const joining = "+-*/%&|^<>=!:"
	if kinds[last] == word {
		return kinds[next] == word || next == '+' || next == '-' // As in 0x1e - 2.
	}
	return strings.IndexByte(joining, last) >= 0 && strings.IndexByte(joining, next) >= 0
}

// specialLength measures the literal, comment or slash that text starts with.
func specialLength(text []byte) int {
	closing := text[:1]
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		line, _, _ := bytes.Cut(text, []byte("\n"))
		return len(line)
	case bytes.HasPrefix(text, []byte("/*")):
		return 4 + max(0, bytes.Index(text[2:], []byte("*/")))
	case text[0] == '/':
		return 1
	}
	for i := 1; i < len(text); i++ {
		if text[i] == closing[0] {
			return i + 1
		} else if text[i] == '\\' && closing[0] != '`' {
			i++
		}
	}
	return len(text)
}

// noteDirective reports whether a comment is one that the compiler reads.
func (p *sourcePackage) noteDirective(comment []byte) bool {
	if patterns, ok := bytes.CutPrefix(comment, []byte("//go:embed ")); ok {
		p.embeds = append(p.embeds, strings.Fields(string(patterns))...)
	}
	return bytes.HasPrefix(comment, []byte("//go:")) && !bytes.HasPrefix(comment, []byte("//go:generate"))
}
