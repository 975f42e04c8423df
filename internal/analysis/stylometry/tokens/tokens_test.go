package tokens

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func wordsOf(t *Text) string {
	var words []string
	for _, id := range t.IDs {
		words = append(words, t.Words[id])
	}
	return strings.Join(words, " ")
}

var examples = map[string]string{
	"The cat, the CAT.":                       "the cat the cat",
	"\ufeffOne\r\ntwo\rthree":                 "one two three",
	"well-known--no -a b- c\u2011d e—f":       "well-known no a b c-d e f",
	"Don’t, I'LL 'em o'clock boys' l'été":     "don^t i^ll em o clock boys l été",
	"bird's-eye shouldn't've it'sé":           "bird^s-eye shouldn^t^ve it sé",
	"cafe\u0301 CAFÉ =\u0338 x2y a_b":         "café café x y a b",
	"hy\u00adphen":                            "hyphen",
	"ΟΔΟΣ Οδός ο\u0301χι":                     "οδος οδός όχι",
	"Ёж и\u0306од Кто-то":                     "ёж йод кто-то",
	"Zaz\u0307o\u0301łc\u0301 GĘŚLĄ „jaźń”":   "zażółć gęślą jaźń",
	"हिन्दी भाषा, 한국어 \U00010400 İki J\u030c": "हिन्दी भाषा 한국어 \U00010428 iki ǰ",
}

func TestSplit(t *testing.T) {
	for text, want := range examples {
		if got, err := Split([]byte(text)); err != nil || wordsOf(got) != want {
			t.Errorf("%q gives %v, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "empty", "12 ...": "no words", "a\nb\ncaf\xe9": "line 3: the byte 0xE9", "\xff\xfea\x00": "UTF-8", "a\x00b\x00": "0x00",
	} {
		if _, err := Split([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want %q", text, err, want)
		}
	}
}

// splitASCII is the rule as stylo applies it: mark the joints that stay, and cut at the rest.
func splitASCII(text string) string {
	text = strings.ToLower(regexp.MustCompile(`[^a-zA-Z'-]`).ReplaceAllString(text, " "))
	joint := regexp.MustCompile(`([a-z])'(t|s|d|m|ll|ve|em|im|re)\b`)
	for joint.MatchString(text) {
		text = joint.ReplaceAllString(text, "$1^$2")
	}
	return strings.Join(regexp.MustCompile(`[a-z^]+(-[a-z^]+)*`).FindAllString(text, -1), " ")
}

func FuzzSplit(f *testing.F) {
	for text := range examples {
		f.Add(text)
	}
	f.Add("a'd's-'t a--b 's o'er\xff")
	f.Add("A'D's-'t a--b 's o'er")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Split([]byte(text))
		if err != nil {
			return
		}
		var stored Text
		if data, _ := got.MarshalBinary(); stored.UnmarshalBinary(data) != nil || !reflect.DeepEqual(&stored, got) {
			t.Fatalf("%v comes back from the store as %v", got, stored)
		}
		if !strings.ContainsFunc(text, func(r rune) bool { return r > 127 }) && wordsOf(got) != splitASCII(text) {
			t.Fatalf("got %q, want %q", wordsOf(got), splitASCII(text))
		}
		forms := []string{"\ufeff" + strings.NewReplacer("\n", "\r\n", "'", "’").Replace(text)}
		// After 30 marks in a row, the normaliser adds a character of its own.
		if decomposed := norm.NFD.String(text); !strings.Contains(decomposed, norm.GraphemeJoiner) {
			forms = append(forms, decomposed)
		}
		for _, form := range forms {
			if again, _ := Split([]byte(form)); !reflect.DeepEqual(again, got) {
				t.Fatalf("%+q gives %+q, and %+q gives %+v", text, got.Words, form, again)
			}
		}
	})
}

// BenchmarkSplit reads a novel's worth of words whose frequencies follow Zipf's law.
func BenchmarkSplit(b *testing.B) {
	for script, first := range map[string]rune{"latin": 'a', "cyrillic": 'а'} {
		r := rand.New(rand.NewPCG(1, 2))
		zipf, text := rand.NewZipf(r, 1.1, 2, 20000), []byte(nil)
		for len(text) < 1<<20 {
			for rank := zipf.Uint64() + 7; rank > 0; rank /= 5 {
				text = append(text, string(first+rune(rank%25))...)
			}
			text = append(text, []string{" ", " ", " ", " ", " ", " ", ", ", ".\n"}[r.IntN(8)]...)
		}
		b.Run(script, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Split(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
