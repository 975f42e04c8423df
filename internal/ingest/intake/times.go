package intake

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"whichnorm/internal/ingest/table"
	"whichnorm/internal/sys/lists"
	"whichnorm/internal/sys/option"
)

// FileOrder, as Options.Time, says that the rows are in order of time. A column of
// that name wins.
const FileOrder = "row"

// Times holds what may order the rows in time.
type Times struct {
	Chosen  bool // The user named the one timeline.
	Columns []Timeline
}

// Timeline gives each row that stays its rank in time, or NaN. Ranks are stored, where the
// dates of a column that is left out must not be.
type Timeline struct {
	Title    string // For messages.
	Argument string // Names the column in advice.
	Values   []float64
}

// InFileOrder returns the timeline of rows that are in order of time.
func InFileOrder(rows int) Timeline {
	line := Timeline{Title: "the file's order", Argument: FileOrder, Values: make([]float64, rows)}
	for i := range line.Values {
		line.Values[i] = float64(i)
	}
	return line
}

// TimeUse says whether rows that are near in time were kept from voting for each other.
type TimeUse struct {
	Title       string // Of the timeline, if there is one to respect.
	Argument    string // Its name in advice, if the user did not choose it.
	Blocks      int    // 0 where the groups span too much time to be put into blocks.
	OrderDrifts bool   // There is no timeline, but neighbours lie close together in the file.
}

// String puts it into words, and is empty where there is nothing to say.
func (u TimeUse) String() string {
	blocks := fmt.Sprintf("%s is cut into %d blocks, and rows of one block do not vote for each other", u.Title, u.Blocks)
	switch {
	case u.OrderDrifts:
		return "note: neighbours lie far closer together in the file than chance; if its rows are in order of time, the scores are too high without " + option.Time.With(FileOrder)
	case u.Title == "":
		return ""
	case u.Blocks == 0:
		return fmt.Sprintf("note: groups, or equal rows, span much of %s, so rows of different groups vote for each other even if they are near in time", u.Title)
	case u.Argument != "":
		return fmt.Sprintf("time: neighbours are far nearer in time than chance, so %s (%s allows it)", blocks, option.Drop.With(u.Argument))
	}
	return "time: " + blocks
}

// timeColumn returns the column that the user named as the time, or "".
func (r *reading) timeColumn() string {
	if strings.EqualFold(r.Time, FileOrder) && !slices.ContainsFunc(r.Columns, func(c table.Column) bool { return nameKey(c.Name) == FileOrder }) {
		return ""
	}
	return r.Time
}

// isCalendar says whether column j holds dates or times of day, and not durations.
func (r *reading) isCalendar(j int) bool {
	return r.Columns[j].Time == table.Moment || r.Columns[j].Time == table.TimeOfDay
}

// findTimes sets aside the dates and times. One that the user keeps is measured in seconds.
func (r *reading) findTimes() error {
	for j := range r.uses {
		switch use := &r.uses[j]; {
		case use.Role == Used && !use.Coded && r.isCalendar(j):
			r.setNumbers(j, r.Columns[j].Seconds)
		case use.Role != "" || j == r.Table.Label-1 || labelTier(use.Name) == 0:
		case r.isCalendar(j):
			use.Role = Time
		case r.Need != LabelOptional && r.isNumericTime(j):
			use.Role = Time
			r.notef("took the numbers in %s for times; if they are a measurement, use %s", use.place(), option.Keep.With(use.argument()))
		}
	}
	return nil
}

// isNumericTime knows times that are saved as plain numbers. Most columns with "time"
// in their name are durations, so the values must speak for it too.
func (r *reading) isNumericTime(j int) bool {
	if !r.HasHeader || !r.isNumeric(j) || r.ClassInRowNames || r.Columns[j].Time == table.Duration {
		return false
	}
	words := wordsOf(r.uses[j].Name)
	has := func(names ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
	}
	if !has("timestamp", "datetime", "date", "time", "ts", "t", "epoch", "unix", "unixtime", "utc", "at", "when", "day", "created", "updated") {
		return false
	}
	values := r.presentNumbers(j)
	all := func(holds func(float64) bool) bool { return lists.Count(values, holds) == len(values) }
	if len(values) == 0 {
		return false
	}
	return slices.Contains([]string{"timestamp", "datetime"}, strings.Join(words, "")) || words[0] == "timestamp" && len(words) == 2 && isTimeUnit(words[1]) ||
		all(isUnixTime) || all(isPackedDate) || has("date", "datetime") && all(isSpreadsheetDate) ||
		(words[0] == "time" || words[0] == "t") && (len(words) == 1 || isTimeUnit(words[1])) && ticksEvenly(values)
}

func isTimeUnit(word string) bool {
	return slices.Contains([]string{"s", "sec", "seconds", "ms", "us", "ns", "min"}, word)
}

// isUnixTime knows the years 1985 to 2096 in seconds, or in milli-, micro- or nanoseconds.
func isUnixTime(v float64) bool {
	return slices.ContainsFunc([]float64{1, 1e3, 1e6, 1e9}, func(unit float64) bool { return v >= 5e8*unit && v < 4e9*unit })
}

// isPackedDate knows 20240131.
func isPackedDate(v float64) bool {
	_, err := time.Parse("20060102", table.FormatNumber(v))
	return err == nil && v >= 1900e4 && v < 2100e4
}

// isSpreadsheetDate knows the years 1954 to 2064 in days from 1900.
func isSpreadsheetDate(v float64) bool { return v >= 20000 && v < 60000 }

// ticksEvenly knows a recording's clock: each row has its own value, and nine in ten
// steps are within a tenth of the usual one. It overwrites values.
func ticksEvenly(values []float64) bool {
	if len(values) < manyRows {
		return false
	}
	slices.Sort(values)
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = values[i+1] - values[i]
	}
	slices.Sort(steps)
	usual := steps[len(steps)/2]
	return steps[0] > 0 && 10*lists.Count(steps, func(step float64) bool { return math.Abs(step-usual) <= usual/10 }) >= 9*len(steps)
}

// readTimes gives the rows their times: those that the user named, or else, where classes
// are scored, those of every column of dates.
func (r *reading) readTimes() error {
	r.Times.Chosen = r.Time != ""
	columns := withRole(r.uses, Time)
	switch name := r.timeColumn(); {
	case name != "":
		j, _ := FindColumn(r.Table, name) // applyChoices has found it.
		if !r.isCalendar(j) && !r.isNumeric(j) {
			return r.notTimes(j)
		}
		columns = []int{j}
	case r.Times.Chosen:
		line := InFileOrder(r.Table.Rows())
		line.Values = keptOf(r, line.Values)
		r.Times.Columns = []Timeline{line}
		return nil
	case r.Need == LabelOptional:
		return nil
	case slices.ContainsFunc(columns, func(j int) bool { return !r.isClock(j) }):
		columns = slices.DeleteFunc(columns, r.isClock) // Beside a date, the clock starts again each day.
	}
	for _, j := range columns {
		r.Times.Columns = append(r.Times.Columns, Timeline{r.uses[j].title(), r.uses[j].argument(), ranksOf(keptOf(r, r.timesOf(j)))})
	}
	// Of two that order the rows equally well, the same one must win in any order of columns.
	slices.SortStableFunc(r.Times.Columns, func(a, b Timeline) int { return strings.Compare(a.Title, b.Title) })
	return nil
}

// ranksOf replaces each time by the number of earlier ones.
func ranksOf(times []float64) []float64 {
	sorted := slices.Sorted(slices.Values(times))
	for i, t := range times {
		if rank, _ := slices.BinarySearch(sorted, t); !math.IsNaN(t) {
			times[i] = float64(rank)
		}
	}
	return times
}

func (r *reading) isClock(j int) bool { return r.Columns[j].Time == table.TimeOfDay }

// timesOf returns column j as numbers. Plain dates get the time of day, if one column holds it.
func (r *reading) timesOf(j int) []float64 {
	if !r.isCalendar(j) {
		return r.Numbers.Column(j)
	}
	const day = 24 * 60 * 60
	times := slices.Clone(r.Columns[j].Seconds)
	clocks := slices.DeleteFunc(withRole(r.uses, Time), func(k int) bool { return !r.isClock(k) })
	if len(clocks) == 1 && !r.isClock(j) && !slices.ContainsFunc(times, func(t float64) bool { return math.Abs(math.Mod(t, day)) > 0 }) {
		for i, clock := range r.Columns[clocks[0]].Seconds {
			if !math.IsNaN(clock) {
				times[i] += clock
			}
		}
	}
	return times
}

func (r *reading) notTimes(j int) error {
	return fmt.Errorf("%w: %s holds neither numbers nor dates or times of one form; write them as 2024-01-31 13:45:00, or sort the file by time and use %s", option.Time,
		r.uses[j].place(), option.Time.With(FileOrder))
}
