// Package option lets errors and notes advise on options without knowing how the user
// gives them. A message holds a reference to an option, and the front end that shows it
// calls Spell: a flag on the command line, a key in a study, a field in a program.
// References are part of the text, so they last through wrapping and the database.
package option

import "strings"

// A Name is an option. It prints as a reference to itself. It is also an error, so that
// one which names it with %w can be told by errors.Is.
type Name string

// The options that messages refer to.
const (
	Case            Name = "case"
	Categorical     Name = "categorical"
	Culling         Name = "culling"
	DB              Name = "db"
	Dataset         Name = "dataset"
	Decimal         Name = "decimal"
	Dissimilarities Name = "dissimilarities"
	Distance        Name = "distance"
	Drop            Name = "drop"
	Duplicates      Name = "duplicates"
	Features        Name = "features"
	Group           Name = "group"
	Header          Name = "header"
	Jobs            Name = "jobs"
	K               Name = "k"
	Keep            Name = "keep"
	Label           Name = "label"
	Labels          Name = "labels"
	LowerIsBetter   Name = "lower-is-better"
	Method          Name = "method"
	Missing         Name = "missing"
	P               Name = "p"
	Sample          Name = "sample"
	Scaling         Name = "scaling"
	Score           Name = "score"
	Sep             Name = "sep"
	Sheet           Name = "sheet"
	Slice           Name = "slice"
	Splits          Name = "splits"
	Target          Name = "target"
	Ties            Name = "ties"
	Time            Name = "time"
	Unknown         Name = "unknown"
)

// A reference lies between two of the code points that Unicode keeps out of texts, for
// a program's own use. The view files knows them too.
const opening, closing = "\uFDD0", "\uFDD1"

func (n Name) Error() string { return opening + string(n) + closing }

// With returns a reference to the option set to a value.
func (n Name) With(value string) string { return opening + string(n) + " " + value + closing }

// Spell replaces each reference in a text. The value is "" where there is none.
func Spell(text string, spell func(name Name, value string) string) string {
	var spelt strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opening)
		reference, after, found := strings.Cut(rest, closing)
		if !found {
			return spelt.String() + text
		}
		name, value, _ := strings.Cut(reference, " ")
		spelt.WriteString(before + spell(Name(name), value))
		text = after
	}
}
