package page

import (
	"regexp"
	"slices"
	"strings"
)

// papers are by their names in the view claims.
var papers = map[string]Paper{
	"norms": {
		Name: "norms", Short: "Mirkes et al.", Title: "Fractional Norms and Quasinorms Do Not Help to Overcome the Curse of Dimensionality",
		Citation: "E. M. Mirkes, J. Allohibi and A. N. Gorban, Entropy 22(10), 1105, 2020.",
		Thesis:   "It finds that a smaller p gives distances more contrast but no better neighbours, and that p = 0.5, 1 (Manhattan) and 2 (Euclidean) do alike.",
		Terms:    []string{"l1 is the Manhattan distance, l2 the Euclidean, and linf the largest gap. TNNSC is the total number of neighbours of the same class, and se_sp is sensitivity plus specificity."},
	},
	"stylometry": {
		Name: "stylometry", Short: "Eder", Title: "Manhattan, Euclidean, and their Siblings: Exploring Exotic Similarity Measures in Text Classification",
		Citation: "M. Eder, Digital Humanities 2024, book of abstracts.",
		Thesis:   "It finds that the best p for telling authors apart depends on how many words are counted.",
		Terms:    []string{"Burrows's delta is the Manhattan distance between z-scored word frequencies, and wurzburg is the cosine distance between them. Macro F1 is the mean over authors of the F1 score."},
	},
	"exponent": {
		Name: "exponent", Short: "Jiřina", Title: "Near Neighbor Distribution in Sets of Fractal Nature",
		Citation: "M. Jiřina, International Journal of Computer Information Systems and Industrial Management Applications 5, 159–166.",
		Thesis:   "It argues that neighbours' distances, raised to the right exponent, follow the Erlang law.",
	},
	"lorentzian": {
		Name: "lorentzian", Short: "Kerimbekov and Bilge", Title: "Lorentzian Distance Classifier for Multiple Features",
		Citation: "Y. Kerimbekov and H. Ş. Bilge, ICPRAM 2017, 493–501, doi:10.5220/0006197004930501.",
		Thesis:   "It reports that votes under a Lorentzian distance on pairs of columns beat Bayes, nearest neighbours and support vector machines.",
		Terms:    []string{"LDCMF is the Lorentzian distance classifier for multiple features. Its control is the same method under the Euclidean distance."},
	},
	"reduction": {
		Name: "reduction", Short: "Orlov and Lutsenko", Title: "Methods of Reducing Space Dimension of Statistical Data",
		Citation: "A. I. Orlov and E. V. Lutsenko, Scientific Journal of KubSAU 119, 2016.",
		Thesis:   "It surveys ways to reduce a table's columns, and to estimate how many are needed.",
	},
}

// printedPlace matches the end of a title such as "... (Tables 6 to 9)".
var printedPlace = regexp.MustCompile(`\(((?:Table|Figure)s? [^()]*)\)$`)

// firstPlace matches the first table or figure that a claim's place or a title names.
var firstPlace = regexp.MustCompile(`(Table|Figure)s? (A?\d+)`)

// link points each claim to the exhibit that reproduces its table or figure, and back. Any
// other claim points to the section of its study. sections are those of paperParts.
func (l *Ledger) link(sections []Section) {
	placeIn := func(text string) string { return strings.Replace(firstPlace.FindString(text), "s ", " ", 1) }
	for _, paper := range l.Papers {
		for c := range paper.Claims {
			claim := &paper.Claims[c]
			for i, part := range paperParts {
				exhibits := sections[i].Exhibits
				if part.paper != paper.Name || len(exhibits) == 0 {
					continue
				}
				if place := placeIn(claim.Place); place != "" {
					if at := slices.IndexFunc(exhibits, func(e Exhibit) bool { return placeIn(printedPlace.FindString(e.Title)) == place }); at >= 0 {
						claim.Evidence, exhibits[at].Claims = exhibits[at].ID, append(exhibits[at].Claims, *claim)
						break
					}
				}
				if claim.Evidence == "" && part.study == claim.Study {
					claim.Evidence = part.id
				}
			}
		}
	}
}
