package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// Role is what a column is for, or why it is left out.
type Role string

// The roles, as the database and messages spell them.
const (
	Used          Role = "feature"
	Label         Role = "label"
	Group         Role = "group"
	Dropped       Role = "dropped"
	ID            Role = "ID"
	RowNumber     Role = "row number"
	RowIndex      Role = "row index"
	Time          Role = "date or time"
	Recoded       Role = "recodes the label"
	FreeText      Role = "nearly every value differs"
	TooManyValues Role = "too many values"
	Constant      Role = "one value"
	Empty         Role = "empty"
	Unmatched     Role = "not in the first table"

	// A Description has these in place of Label and Recoded, where the label is a number.
	Target        Role = "target"
	RecodedTarget Role = "recodes the target"
)

// ColumnUse says what became of one column of the table.
type ColumnUse struct {
	Number   int // From 1.
	Name     string
	Role     Role
	Text     bool // The file holds words or categories there.
	Coded    bool // It is one-hot encoded.
	Verbatim bool // Its numbers are told apart by their spelling, as 1.1 is from 1.10.
	Features int  // The columns that it has in the matrix.
	Missing  int  // In the whole table.
	Filled   int  // Missing cells of a feature, in the rows that stay.
}

// Plain reports whether the column is a feature as it stands.
func (c ColumnUse) Plain() bool { return c.Role == Used && !c.Coded && c.Missing == 0 }

// Class is one value of the label.
type Class struct {
	Name string
	Rows int
}

// Description says what was read. It never names the file, which may be renamed.
type Description struct {
	Rows         int // Those that stay.
	Unlabelled   int // Those left out for want of a label.
	Features     int // Columns of the matrix.
	Columns      []ColumnUse
	Omitted      int // The plain columns of a sparse table, which Columns leaves out.
	Classes      []Class
	LabelGuessed bool
	Groups       int
	Notes        []string
	Filling      Filling // For callers to set where it is not ColumnMedian.
	Time         TimeUse // For callers to set, as it follows from the rows' neighbours.
}

func (d *Description) omitPlainColumns() {
	all := d.Columns
	d.Columns = lists.Pick(all, lists.Where(all, func(c ColumnUse) bool { return !c.Plain() }))
	d.Omitted = len(all) - len(d.Columns)
}

// Filled returns the number of missing cells among the features.
func (d Description) Filled() (cells int) {
	for _, column := range d.Columns {
		cells += column.Filled
	}
	return cells
}

// With returns the columns that have a role.
func (d Description) With(role Role) []ColumnUse {
	return slices.DeleteFunc(slices.Clone(d.Columns), func(c ColumnUse) bool { return c.Role != role })
}

// Filling says what stands in for a missing number.
type Filling string

const (
	ColumnMedian Filling = "the column's median"
	// TrainingMean is for analyses that read Result.Unfilled and fill each split themselves.
	TrainingMean Filling = "the mean of each split's training rows"
)

// Lines puts the description into words. The first line gives the shape.
func (d Description) Lines() []string {
	used := withRole(d.Columns, Used)
	lines := []string{fmt.Sprintf("%s, %s used", counted(d.Rows, "row"), counted(len(used)+d.Omitted, "column"))}
	if label := d.labelLine(); label != "" {
		lines = append(lines, label)
	}
	for _, group := range d.With(Group) {
		lines = append(lines, fmt.Sprintf("groups: %s, with %s", group.title(), counted(d.Groups, "group")))
	}
	if time := d.Time.String(); time != "" {
		lines = append(lines, time)
	}
	if coded := slices.DeleteFunc(slices.Clone(used), func(j int) bool { return !d.Columns[j].Coded }); len(coded) > 0 {
		lines = append(lines, fmt.Sprintf("one-hot encoded: %s, which makes %s in all", listUpTo(namesOf(d.Columns, coded), 8), counted(d.Features, "feature")))
	}
	out := slices.DeleteFunc(slices.Clone(d.Columns), func(c ColumnUse) bool {
		return c.Role == Used || c.Role == Label || c.Role == Target || c.Role == Group
	})
	if len(out) > 0 {
		lines = append(lines, "left out: "+setAside(out))
	}
	if d.Unlabelled > 0 && len(d.With(Target)) > 0 {
		lines = append(lines, "left out: "+counted(d.Unlabelled, "row")+" with no target")
	} else if d.Unlabelled > 0 {
		lines = append(lines, "left out: "+counted(d.Unlabelled, "row")+" with no label")
	}
	if filled := d.filledLine(); filled != "" {
		lines = append(lines, filled)
	}
	for _, note := range d.Notes {
		lines = append(lines, "note: "+note)
	}
	return lines
}

func (d Description) labelLine() string {
	for _, target := range d.With(Target) {
		return "target: " + target.title()
	}
	line := "label: the row names up to the first underscore"
	if label := d.With(Label); len(label) > 0 {
		line = "label: " + label[0].title()
	} else if len(d.Classes) == 0 {
		return ""
	}
	if d.LabelGuessed {
		line += fmt.Sprintf(" (guessed; %s names another)", option.Label)
	}
	if len(d.Classes) == 0 {
		return line
	}
	classes := make([]string, len(d.Classes))
	for i, class := range d.Classes {
		classes[i] = fmt.Sprintf("%s (%d)", Shown(class.Name), class.Rows)
	}
	return fmt.Sprintf("%s, with %s: %s", line, counted(len(classes), "class"), listUpTo(classes, 8))
}

func (d Description) filledLine() string {
	filling := cmp.Or(d.Filling, ColumnMedian)
	var numbers, texts int
	for _, column := range d.Columns {
		if column.Coded {
			texts += column.Filled
		} else {
			numbers += column.Filled
		}
	}
	switch line := "filled: " + counted(numbers+texts, "missing cell"); {
	case numbers > 0 && texts > 0:
		return fmt.Sprintf("%s, %d with %s and %d with no category", line, numbers, filling, texts)
	case numbers > 0:
		return line + ", with " + string(filling)
	case texts > 0:
		return line + ", with no category"
	}
	return ""
}

func setAside(uses []ColumnUse) string {
	reasons := make([]string, len(uses))
	for i, use := range uses {
		reasons[i] = fmt.Sprintf("%s (%s)", use.title(), use.Role)
	}
	return list(reasons)
}

func (r *reading) notef(format string, args ...any) {
	r.Description.Notes = append(r.Description.Notes, fmt.Sprintf(format, args...))
}

func (c ColumnUse) named() bool { return c.Name != strconv.Itoa(c.Number) }

// title is the column's name, or "column 3".
func (c ColumnUse) title() string {
	if c.named() {
		return Shown(c.Name)
	}
	return "column " + c.Name
}

// place is "column 2 (width)", or "column 3".
func (c ColumnUse) place() string {
	if c.named() {
		return fmt.Sprintf("column %d (%s)", c.Number, Shown(c.Name))
	}
	return c.title()
}

// argument names the column in advice that is safe to paste into a shell.
func (c ColumnUse) argument() string {
	plain := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '.' }
	if strings.TrimFunc(c.Name, plain) == "" {
		return c.Name
	}
	return strconv.Itoa(c.Number)
}

func namesOf(uses []ColumnUse, columns []int) []string {
	names := make([]string, len(columns))
	for i, j := range columns {
		names[i] = uses[j].title()
	}
	return names
}

// Shown returns a user's text for a message: short, and with nothing that a terminal acts on.
func Shown(text string) string {
	if text = shortened(text); strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsGraphic(c) || c == unicode.ReplacementChar }) {
		return strconv.Quote(text)
	}
	return text
}

func shortened(text string) string {
	if letters := []rune(text); len(letters) > 60 {
		return string(letters[:57]) + "..."
	}
	return text
}

const longestList = 20

func list(items []string) string { return listUpTo(items, longestList) }

func listUpTo(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func counted(n int, noun string) string {
	return strconv.Itoa(n) + " " + english.PluralWord(n, noun, "")
}
