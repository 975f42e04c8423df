// Package tokens cuts a text into lower-case words, in any script.
//
// A word is a letter and the letters and combining marks that follow. One hyphen
// joins two such runs. So does an apostrophe before t, s, d, m, ll, ve, em, im or re
// at a run's end, which is then spelt ^ as in R's stylo. Words are in NFC.
package tokens

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxBytes is the size of the largest text.
const MaxBytes = 1 << 30

// Text is a text's words. Two spellings of one text give equal Texts.
type Text struct {
	Words []string // Each once, in order of first use.
	IDs   []int32  // The text, as indices into Words.
}

// Split returns the words of a text in UTF-8, less Project Gutenberg's header and
// licence. It refuses a text without any.
func Split(data []byte) (*Text, error) {
	if err := checkUTF8(data); err != nil {
		return nil, err
	}
	data = withoutGutenberg(data)
	v, s := newVocabulary(len(data)), scanner{text: string(data), kinds: commonKinds()}
	t := &Text{IDs: make([]int32, 0, len(data)/5)}
	for from, to := s.next(); from < to; from, to = s.next() {
		t.IDs = append(t.IDs, v.id(s.text[from:to], data[from:]))
	}
	t.Words = v.words
	if len(t.IDs) == 0 {
		return nil, errors.New("the file is empty, or has no words; fill it or remove it")
	}
	return t, nil
}

// checkUTF8 also refuses NUL, which is valid but marks UTF-16 or a binary file.
func checkUTF8(data []byte) error {
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return fmt.Errorf("line %d: the byte 0x%02X is not UTF-8 text; save the file as plain text in UTF-8", 1+bytes.Count(data[:at], []byte("\n")), data[at])
		}
		at += size
	}
}

// MarshalBinary stores the words between spaces, a line end, and the IDs as
// varints, which for the commonest words take a byte.
func (t *Text) MarshalBinary() ([]byte, error) {
	data := append(make([]byte, 0, 10*len(t.Words)+2*len(t.IDs)), strings.Join(t.Words, " ")+"\n"...)
	for _, id := range t.IDs {
		data = binary.AppendUvarint(data, uint64(id))
	}
	return data, nil
}

func (t *Text) UnmarshalBinary(data []byte) error {
	words, data, _ := bytes.Cut(data, []byte("\n"))
	*t = Text{Words: strings.Split(string(words), " "), IDs: make([]int32, 0, len(data))}
	for len(data) > 0 {
		id, size := binary.Uvarint(data)
		if size <= 0 || id >= uint64(len(t.Words)) {
			return errors.New("tokens: the stored text is damaged")
		}
		t.IDs, data = append(t.IDs, int32(id)), data[size:]
	}
	return nil
}
