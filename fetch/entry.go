// Package fetch turns a catalog entry into a data set: it downloads the files,
// follows the entry's recipe and checks the result against the entry's pin. The
// entries themselves are in package catalog, so that editing one changes no code.
package fetch

// Entry describes a public data set.
type Entry struct {
	Name string `toml:"name" json:"-"`
	Credit

	// Sources are the places that offer the set, in the order to try them. Each
	// is a list of URLs that together hold the recipe's files, loose or in archives.
	Sources [][]string `toml:"sources"`

	Recipe Recipe `toml:"recipe"`
	Pin    Pin    `toml:"pin"`

	// Embedded is the recipe's one file, for a set that is part of the program.
	// The pin identifies it.
	Embedded []byte `toml:"-" json:"-"`
}

// Credit says whose data it is.
type Credit struct {
	Title    string `toml:"title"`
	Creators string `toml:"creators"`
	Licence  string `toml:"licence"`
	Origin   string `toml:"origin"` // The collection, with a DOI where there is one.
}

// Recipe says how to get features and labels from the files. Columns count from
// 1, and are written as a list of numbers and ranges, such as "1,3-10,2".
type Recipe struct {
	Files     []string `toml:"files"`     // Base names. Their rows are stacked in this order.
	Separator string   `toml:"separator"` // Of a plain text file; " " is any run of blanks.
	Header    bool     `toml:"header"`
	Features  string   `toml:"features"`

	// The classes come from one of these four.
	Labels      string   `toml:"labels"`       // Columns, one for each task.
	LabelFiles  []string `toml:"label_files"`  // One for each file, with one class a line.
	CountedRuns []string `toml:"counted_runs"` // Classes that come in runs, whose lengths are on line 1.
	NamePrefix  bool     `toml:"name_prefix"`  // A row's name, up to the first underscore.

	Positive       string             `toml:"positive"`
	RenameClasses  map[string]string  `toml:"rename_classes"`
	Codes          map[string]float64 `toml:"codes"` // The numbers that stand for words among the features.
	DropIncomplete bool               `toml:"drop_incomplete"`
}

// Pin is what the recipe must give. It also tells a set's size without a download.
type Pin struct {
	Rows    int   `toml:"rows"`
	Columns int   `toml:"columns"`
	Missing int   `toml:"missing"` // Cells that stay NaN.
	Classes int   `toml:"classes"` // In each task.
	Counts  []int `toml:"counts"`  // The rows of the positive class, for each task.

	// Digest is that of the parsed table, since an archive can be repacked. It is
	// empty for a set whose recipe is unverified.
	Digest string `toml:"digest"`

	// Published facts that stand in for a digest.
	Sums         []float64         `toml:"sums"`          // Of each file's features.
	FileSHA256   map[string]string `toml:"file_sha256"`   // By base name.
	FirstCells   []float64         `toml:"first_cells"`   // How row 1 starts.
	ConstantRows int               `toml:"constant_rows"` // Rows with one value throughout.
}

// Tasks returns the number of label columns.
func (e Entry) Tasks() int { return max(1, len(e.Pin.Counts)) }

// Verified reports whether every cell of the set is pinned.
func (e Entry) Verified() bool { return e.Pin.Digest != "" }
