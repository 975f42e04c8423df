package table

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
)

// cutDeviations makes the cells "0.70 ± 0.01" and "81.0(0.5)" read as their first numbers.
func (r *rawRows) cutDeviations() {
	const spread = `\s*[\d.,]+(?:[eE][-+]?\d+)?\s*%?`
	const plusMinus = `(?:±|\+/?-|\$?\\pm\$?)`
	pattern := regexp.MustCompile(`^\$?([-−+]?[\d.,]+(?:[eE][-+]?\d+)?\s*%?)\s*(?:` + plusMinus + spread + `|\(\s*` + plusMinus + `?` + spread + `\s*\))\$?$`)
	split := r.split
	r.split = func(row record, buffer [][]byte) [][]byte {
		cells := split(row, buffer)
		for j, cell := range cells {
			if !bytes.ContainsAny(cell, `±+(\`) {
				continue
			}
			if match := pattern.FindSubmatch(cell); match != nil {
				cells[j] = bytes.TrimSpace(match[1])
			}
		}
		return cells
	}
}

// Letters returns a name's letters and digits alone, in lower case.
func Letters(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

// dropStandings removes the last rows of a table of scores from the first that has a
// caption such as "Average rank", "# wins", "W/T/L" or "Mean accuracy".
func (r *rawRows) dropStandings() {
	const (
		standing = `rank(s|ing)?|wins?|loss(es)?|ties?|draws?|wtl|wdl|wlt|pvalues?|(mean|average|avg|median)(accuracy|acc|score|error)`
		filler   = `mean|average|avg|av|median|arithmetic|geometric|total|overall|final|sum|friedman|wilcoxon|number|num|no|n|of|count|best`
	)
	pattern := regexp.MustCompile(`^(` + filler + `)*(` + standing + `)(` + standing + `|` + filler + `)*$`)
	end := len(r.records)
	for i := end - 1; i > 1 && len(r.records)-i <= longestFooter; i-- {
		letters := Letters(string(firstFilled(r.split(r.records[i], nil))))
		if pattern.MatchString(letters) && !r.recursAbove(i, 0, r.split(r.records[i], nil)[0]) {
			end = i
		} else if r.caption(i) == nil {
			break
		}
	}
	r.dropFrom(end)
}
