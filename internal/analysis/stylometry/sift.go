package stylometry

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/packed"
	"whichnorm/internal/sys/parallel"
)

// Sift parts the known texts from the unknown. It holds out a known text that is a
// copy or an edition of an unknown one, and keeps one of several such known texts,
// which would otherwise vouch for each other. It tells note what it leaves out.
func Sift(ctx context.Context, texts []Text, note func(format string, args ...any)) (known, unknown []Text, err error) {
	prints := make([][sha256.Size]byte, len(texts))
	editions := editionIndex{make([][]uint64, len(texts)), make(map[uint64][]int)}
	parallel.For(ctx, len(texts), func(i int) {
		if prints[i] = texts[i].fingerprint(); texts[i].Tokens != nil {
			editions.sketches[i] = sketch(texts[i].Tokens)
		}
	})
	first := make(map[[sha256.Size]byte]int)
	for i, text := range texts {
		if text.Author == "" {
			unknown, first[prints[i]] = append(unknown, text), i
			editions.add(i)
		}
	}
	for i, text := range texts {
		if text.Author == "" {
			continue
		}
		at, copied := first[prints[i]]
		if !copied {
			at, copied = editions.find(i)
		}
		switch original := texts[at]; {
		case !copied:
			known, first[prints[i]] = append(known, text), i
			editions.add(i)
		case original.Author == "":
			note("%s is one of the unknown texts, or an edition of one, so it is held out of the known ones", text.source())
		case original.Author == text.Author:
			note("%s is a copy or an edition of %s, and is left out", text.source(), original.source())
		default:
			return nil, nil, fmt.Errorf("%s and %s are one text under two authors; remove one, or pass it as %w", original.source(), text.source(), option.Unknown)
		}
	}
	return known, unknown, checkAuthors(known, len(unknown) > 0, note)
}

func (t Text) fingerprint() (sum [sha256.Size]byte) {
	hash := sha256.New()
	if t.Tokens != nil {
		hash.Write([]byte(strings.Join(t.Tokens.Words, " ")))
		hash.Write(packed.Bytes(t.Tokens.IDs))
	}
	for _, row := range t.Frequencies {
		hash.Write(packed.Bytes(row))
	}
	hash.Sum(sum[:0])
	return sum
}

func checkAuthors(known []Text, anyUnknown bool, note func(format string, args ...any)) error {
	const layout = "name the files Author_Title.txt, or give each author a folder"
	textsBy := make(map[string]int)
	for _, text := range known {
		textsBy[text.Author]++
	}
	var single []string
	for author, texts := range textsBy {
		if texts == 1 {
			single = append(single, author)
		}
	}
	slices.Sort(single)
	switch {
	case len(known) == 0:
		return fmt.Errorf("no text of a known author is left; %s", layout)
	case len(textsBy) == 1:
		return fmt.Errorf("every known text is by one author, %s, so there is nobody to tell apart; add another author's texts, and %s", known[0].Author, layout)
	case len(single) == len(textsBy) && !anyUnknown:
		return fmt.Errorf("each author (%s) has one text, so no attribution can be tested; add more texts by each, or pass one as %w; %s",
			Some(single), option.Unknown, layout)
	case len(single) > 0 && len(single) < len(textsBy):
		note("an author's only text cannot be attributed, and counts as an error in every score: %s", Some(single))
	}
	return nil
}

// Some lists the first few names, for a message.
func Some(names []string) string {
	const few = 6
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few-1], ", "), len(names)-few+1)
	}
	return strings.Join(names, ", ")
}
