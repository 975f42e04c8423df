package tokens

import (
	"bytes"
	"regexp"
	"sync"
)

// gutenbergLine matches the lines between a book and Project Gutenberg's own words.
// Its groups are the start of a book, the end of the header of an early e-text, and
// the end of a book.
var gutenbergLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(\*+ *start of (?:th\w+ )?(?:copyrighted )?project gutenberg)|(\*end[* ]+the small print)|(\** *end of (?:th\w+ )?(?:copyrighted )?project gutenberg))`)
})

// gutenbergCredits matches what may follow the first line of a start marker: the rest
// of a long title, and a paragraph that names those who typed the book.
var gutenbergCredits = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[^*\r\n]+\*\*\*)?\s*(?:(?:produced|(?:this )?e-?(?:text|book) (?:was )?(?:prepared|produced)) by(?:.*\S.*\n){1,8}\s*\n)?`)
})

// withoutGutenberg cuts the header and the licence from each Project Gutenberg book
// in a file. They are the same words in every book, and so make short books look alike.
func withoutGutenberg(data []byte) []byte {
	var books []byte
	start, at, inBook := 0, 0, true
	for line := range bytes.Lines(data) {
		lineStart := at
		at += len(line)
		line = bytes.TrimLeft(line, " \t\ufeff")
		if len(line) < 2 || line[0] != '*' && !bytes.EqualFold(line[:2], []byte("en")) {
			continue
		}
		switch marker := gutenbergLine().FindSubmatch(line); {
		case marker == nil:
		case marker[1] != nil || marker[2] != nil && inBook:
			start, inBook = at+len(gutenbergCredits().Find(data[at:])), true
		case inBook:
			books, inBook = append(books, data[min(start, lineStart):lineStart]...), false
		}
	}
	switch {
	case !inBook:
		return books
	case books == nil:
		return data[start:]
	}
	return append(books, data[start:]...)
}
