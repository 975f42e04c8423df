package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"whichnorm/internal/sys/lists"
)

const secondsPerDay = 24 * 60 * 60

// formatTime spells a moment as a CSV would. Every format's dates become such text,
// so that markTimes is the one place that recognises them.
func formatTime(moment time.Time) string {
	if moment = moment.UTC(); moment.Unix()%secondsPerDay == 0 && moment.Nanosecond() == 0 {
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02 15:04:05.999999999")
}

func formatClock(sinceMidnight time.Duration) string {
	return time.Time{}.Add(sinceMidnight).Format("15:04:05.999999999")
}

// markTimes finds the columns of dates or times. A column is worth a look if its
// first word is one, or its cell in the given row, of which there may be none.
func (t *Table) markTimes(row [][]byte) {
	var candidates []int
	parser := newTimeParser(slices.Concat(dayFirst, monthFirst))
	isTime := func(text string) bool {
		_, kind := parser.parse(text)
		return kind != NoTime
	}
	for j, column := range t.Columns {
		if column.Kind == Text && (isTime(column.Stray.Text) || j < len(row) && isTime(string(row[j]))) {
			candidates = append(candidates, j)
		}
	}
	for k, texts := range t.Texts(candidates...) {
		column := &t.Columns[candidates[k]]
		best := readTimes(texts, dayFirst)
		if best.dependsOnOrder || best.kind == NoTime {
			best = t.likelier(column.Name, best, readTimes(texts, monthFirst))
		}
		column.Time, column.Seconds = best.kind, best.seconds
	}
}

// markDeclaredDates reads a column in the layout that its file gives, if all cells fit it.
func (t *Table) markDeclaredDates(j int, layout string) {
	seconds := slices.Repeat([]float64{math.NaN()}, t.Rows())
	for i, text := range t.Texts(j)[0] {
		if moment, ok := (layouts{layout}).parse(text); ok {
			seconds[i] = float64(moment.UnixMilli()) / 1000
		} else if text != "" {
			return
		}
	}
	if column := &t.Columns[j]; column.Time != TimeOfDay {
		column.Time, column.Seconds = Moment, seconds
	}
}

// markDuration marks a column of numbers as lengths of time, in a unit of so many seconds.
func (t *Table) markDuration(j int, unit float64) {
	if column := &t.Columns[j]; column.Kind == Numeric {
		column.Time, column.Seconds = Duration, t.Numbers.Column(j)
		floats.Scale(unit, column.Seconds)
	}
}

// likelier chooses between a column's readings with the day first and with the month
// first. Where both fit, the wrong one scatters neighbouring days over the year.
func (t *Table) likelier(name string, byDay, byMonth timeColumn) timeColumn {
	best, first := byDay, "day"
	if byMonth.read > byDay.read || byMonth.read == byDay.read && byMonth.span < byDay.span {
		best, first = byMonth, "month"
	}
	if byDay.read == byMonth.read && byDay.span != byMonth.span {
		t.Notes = append(t.Notes, fmt.Sprintf("read the dates in column %.40q with the %s first; if that is wrong, write them as 2024-01-31", name, first))
	}
	return best
}

// A timeColumn is one reading of a column's cells. It is zero if they are not times.
type timeColumn struct {
	kind           TimeKind
	seconds        []float64
	read           int     // The number of cells that are times.
	span           float64 // From the first to the last.
	dependsOnOrder bool    // Some date could have its day and month the other way round.
}

// readTimes lets one cell in ten be something else, such as "unknown".
func readTimes(texts []string, order []string) timeColumn {
	c := timeColumn{kind: TimeOfDay, seconds: slices.Repeat([]float64{math.NaN()}, len(texts))}
	parser := newTimeParser(order)
	spare := lists.Count(texts, func(text string) bool { return text != "" }) / 10
	first, last := math.Inf(1), math.Inf(-1)
	for i, text := range texts {
		if seconds, kind := parser.parse(text); kind != NoTime {
			c.seconds[i], c.kind, c.read = seconds, min(c.kind, kind), c.read+1
			first, last = min(first, seconds), max(last, seconds)
			c.dependsOnOrder = c.dependsOnOrder || kind == Moment && slices.Contains(order, parser.dates[0])
		} else if text != "" {
			if spare--; spare < 0 {
				return timeColumn{}
			}
		}
	}
	if c.span = last - first; c.read == 0 {
		return timeColumn{}
	}
	return c
}

// Layouts, as package time writes them.
var (
	dayFirst    = []string{"2/1/2006", "2/1/06", "2-1-2006", "02-01-06"}
	monthFirst  = []string{"1/2/2006", "1/2/06", "1-2-2006", "01-02-06"}
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "2006_01_02", "20060102", "20060102T150405", "20060102T150405Z07", "20060102_150405", "2006年1月2日",
		"2.1.2006", "2. 1. 2006", "02.01.06", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "2 Jan 06", "2Jan2006", "2/Jan/2006", "2006-Jan-2",
		"Jan 2 2006", "January 2 2006", "Jan-2-2006", "2006-01", "2006/01", "1/2006", "Jan 2006", "January 2006", "Jan-2006", "Jan-06",
	}
	clockLayouts = []string{
		"15:04:05", "15:04:05Z07:00", "15:04:05Z0700", "15:04:05Z07", "15:04:05MST", "15:04:05Z0700MST", "3:04:05PM", "3:04:05PMMST",
		"15:04", "15:04Z07:00", "15:04MST", "3:04PM", "3:04PMMST",
	}
)

// layouts keeps the one that last fitted in front, since a column seldom changes it.
type layouts []string

func (l layouts) parse(text string) (time.Time, bool) {
	for i, layout := range l {
		if moment, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			l[0], l[i] = l[i], l[0]
			return moment, true
		}
	}
	return time.Time{}, false
}

type timeParser struct{ dates, clocks layouts }

func newTimeParser(order []string) timeParser {
	return timeParser{slices.Concat(dateLayouts, order), slices.Clone(clockLayouts)}
}

// parse reads a date, a time of day, or both.
func (p timeParser) parse(text string) (seconds float64, kind TimeKind) {
	if len(text) < len("9:30") || len(text) > 64 || !strings.ContainsAny(text, "0123456789") {
		return 0, NoTime
	}
	date, clock := cutClock(text)
	if clock != "" {
		moment, ok := p.clocks.parse(strings.ToUpper(strings.ReplaceAll(clock, " ", "")))
		if !ok {
			return 0, NoTime
		}
		seconds = moment.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)).Seconds()
	}
	if date == "" {
		return seconds, TimeOfDay
	}
	day, ok := p.dates.parse(withoutWeekday(strings.ReplaceAll(date, ",", "")))
	if !ok {
		day, ok = startOfPeriod(date)
	}
	if isCode := len(date) <= len("20060102") && (day.Year() < 1800 || day.Year() > 2100); !ok || isCode { // Such as part 4711-03.
		return 0, NoTime
	}
	return seconds + float64(day.Unix()), Moment
}

// cutClock parts a date from its time of day, which may stand before the year, as in
// "Jan 31 09:30:00 2024".
func cutClock(text string) (date, clock string) {
	colon := strings.IndexByte(text, ':')
	if colon < 0 {
		return text, ""
	}
	start := len(strings.TrimRight(text[:colon], "0123456789"))
	date, clock = strings.TrimRight(text[:start], "T ,_"), text[start:]
	if year := len(clock) - len(" 2006"); year > 0 && clock[year] == ' ' && strings.Trim(clock[year:], " 0123456789") == "" {
		return date + clock[year:], clock[:year]
	}
	return date, clock
}

// startOfPeriod reads a quarter or a week: 2024Q1, Q1 2024 or 2024-W05.
func startOfPeriod(text string) (time.Time, bool) {
	var year, n int
	scans := func(format string, first, second *int) bool {
		_, err := fmt.Sscanf(text+"\n", format+"\n", first, second)
		return err == nil && n >= 1
	}
	switch {
	case scans("%4dQ%d", &year, &n), scans("%4d-Q%d", &year, &n), scans("%4d Q%d", &year, &n), scans("Q%d %4d", &n, &year):
		return time.Date(year, time.Month(3*n-2), 1, 0, 0, 0, 0, time.UTC), n <= 4
	case scans("%4d-W%d", &year, &n):
		return time.Date(year, 1, 7*n-6, 0, 0, 0, 0, time.UTC), n <= 53
	}
	return time.Time{}, false
}

func withoutWeekday(date string) string {
	if word, rest, ok := strings.Cut(date, " "); ok && len(word) >= 3 && isOneOf(word[:3], "mon|tue|wed|thu|fri|sat|sun") {
		return rest
	}
	return date
}
