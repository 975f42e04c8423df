package page

// Ledger holds the papers' claims beside what was found.
type Ledger struct {
	Papers []Paper
	Source
}

// Paper is the claims of one paper.
type Paper struct {
	Name            string
	Title, Citation string
	Short           string   // What a table's title calls it.
	Thesis          string   // One sentence.
	Terms           []string // They spell out the short names that its claims and tables use.
	Claims          []Claim
}

// Claim is one row of the view claims.
type Claim struct {
	Text, Place, Note     string
	Published, Reproduced string
	Rule, Basis           string // What Reproduced must meet, and why.
	Verdict               string // holds, differs or not run.
	Study                 string
	ID, Evidence          string // Its own anchor, and that of the results which it rests on, if they are shown.
}

// Tally counts claims by their verdict.
type Tally struct{ Holds, Differs, NotRun int }

// All returns the number of claims.
func (t Tally) All() int { return t.Holds + t.Differs + t.NotRun }

// Tally counts the paper's claims.
func (p Paper) Tally() Tally { return Ledger{Papers: []Paper{p}}.Tally() }

// Tally counts every paper's claims.
func (l Ledger) Tally() (t Tally) {
	for _, paper := range l.Papers {
		for _, claim := range paper.Claims {
			switch claim.Verdict {
			case "holds":
				t.Holds++
			case "differs":
				t.Differs++
			default:
				t.NotRun++
			}
		}
	}
	return t
}
