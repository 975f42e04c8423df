package intake

import (
	"slices"
	"strings"
	"unicode"
)

// An idHint is what a column's name says about its being an ID.
type idHint uint8

const (
	noHint     idHint = iota
	serialHint        // Such as "case number": an ID if its values look like one.
	personHint        // Such as "patient": an ID that may repeat.
	plainID           // Such as "sample_id".
)

var (
	personWords = []string{"patient", "subject", "participant", "respondent", "speaker", "person", "user", "customer", "student", "passenger"}
	serialWords = []string{
		"row", "index", "idx", "no", "nr", "num", "number", "code", "key", "serial", "sample", "case", "record", "obs",
		"observation", "instance", "specimen", "hospital", "account", "accession", "mrn", "phone",
	}
	// These speak for an ID only in front of such a word, since a "loan" is an amount too.
	numberedWords = []string{"order", "employee", "client", "member", "invoice", "transaction", "ticket", "item", "product", "movie", "loan"}
)

func isPerson(word string) bool { return slices.Contains(personWords, strings.TrimSuffix(word, "id")) }

func hintOf(name string) idHint {
	words := wordsOf(name)
	if name == "#" || name == "№" {
		return serialHint
	} else if len(words) == 0 {
		return noHint
	}
	if words[0] == "unnamed" && words[min(1, len(words)-1)] == "0" { // The index that pandas saved.
		return plainID
	}
	for _, word := range []string{words[0], words[len(words)-1]} {
		switch strings.TrimRight(word, "0123456789") {
		case "id", "uid", "uuid", "guid", "identifier", "rowid", "rownames", "rowname", "rownum", "rownumber":
			if last := words[len(words)-1]; words[0] == "has" || words[0] == "is" || last != word && measures(last) {
				return noHint // Such as "has_id" and "id_length".
			}
			return plainID
		}
	}
	hint := serialHint
	for i, word := range words {
		stem, isID := strings.CutSuffix(word, "id")
		switch {
		case i == 0 && isPerson(word): // Further on it is counted, as in "num passenger".
			hint = personHint
		case i == 0 && (len(words) > 1 || isID) && slices.Contains(numberedWords, stem):
		case len(words) > 1 && (word == "s" || word == "sl" || word == "sr"): // As in "S.No".
		case !slices.Contains(serialWords, stem):
			return noHint
		}
		if isID {
			hint = plainID
		}
	}
	return hint
}

// wordsOf splits names such as sample_id, SampleID and "Sample id" alike.
func wordsOf(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, c := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(c) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// measures reports the name of a quantity that a design may step through one by one.
func measures(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.Contains(quantities, strings.TrimSuffix(word, "s"))
	})
}

var quantities = []string{
	"year", "month", "week", "day", "hour", "minute", "age", "dose", "depth", "temperature", "temp", "length", "width", "height",
	"weight", "size", "count", "score", "rank", "ranking", "percentile", "wavelength", "frequency", "pressure", "distance",
	"speed", "angle", "price", "amount", "duration",
}

// isStudied reports the name of a column that numbers people even when they are few.
// A few values under "passenger" are more likely a count.
func isStudied(name string) bool {
	return slices.Contains([]string{"patient", "subject", "participant", "respondent", "speaker"}, wordsOf(name)[0])
}
