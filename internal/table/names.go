package table

import "strings"

// ClassesOfNames returns each name up to its first underscore, which is how
// stylometrists mark a text's author: "Austen_Emma" is of class "Austen".
func ClassesOfNames(names []string) []string {
	classes := make([]string, len(names))
	for i, name := range names {
		classes[i], _, _ = strings.Cut(name, "_")
	}
	return classes
}
