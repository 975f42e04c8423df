package table

import (
	"math"
	"strings"
	"testing"
	"time"
)

func timesOf(t *testing.T, cells ...string) *Table {
	t.Helper()
	return mustRead(t, "when|x\n"+strings.Join(cells, "|1\n")+"|1\n", Options{Separator: '|'})
}

func TestDatesAsPeopleSpellThem(t *testing.T) {
	start := time.Date(2023, 12, 5, 9, 30, 0, 0, time.FixedZone("UTC", 0))
	for _, layout := range []string{
		time.DateTime, time.RFC3339, time.RFC1123, time.RFC1123Z, time.ANSIC, time.RubyDate, "2006-01-02 15:04:05.000-07:00", "2006/01/02 15:04",
		"02.01.2006 15:04", "1/2/2006 3:04 PM", "02/01/06 15:04", "2-Jan-06 15:04", "Monday, January 2, 2006 3:04pm", "20060102T150405Z",
	} {
		var cells []string
		for day := range 40 {
			cells = append(cells, start.AddDate(0, 0, day).Format(layout))
		}
		c := timesOf(t, append(cells, "", "unknown")...).Columns[0]
		if c.Time != Moment || c.Seconds[0] != float64(start.Unix()) || c.Seconds[39]-c.Seconds[0] != 39*secondsPerDay || !math.IsNaN(c.Seconds[40]+c.Seconds[41]) {
			t.Errorf("%s gives %+v", layout, c)
		}
	}
}

func TestWhatIsATime(t *testing.T) {
	for cells, want := range map[string]TimeKind{
		"9:30;23:59:01.5": TimeOfDay, "2024-01;2024-02": Moment, "Jan 2024;March 2024": Moment, "2024-01-31;2024-02-01 06:00:00": Moment,
		"2024Q1;2024-Q2;Q3 2024": Moment, "2024-W05;2024-W06": Moment, "2024Q1x;2024Q7": NoTime,
		"1.2.10;1.3.11": NoTime, "10-12;11-13": NoTime, "4711-03;4712-04": NoTime, "1:20;1:80": NoTime, "20240131;20240201": NoTime, "May;June": NoTime,
	} {
		if got := timesOf(t, strings.Split(cells, ";")...).Columns[0].Time; got != want {
			t.Errorf("%s is of kind %d, want %d", cells, got, want)
		}
	}
}

func TestDayOrMonthFirst(t *testing.T) {
	for _, cells := range [][]string{{"01/03/2024", "02/03/2024"}, {"03/01/2024", "03/02/2024"}} {
		if table := timesOf(t, cells...); table.Columns[0].Seconds[1]-table.Columns[0].Seconds[0] != secondsPerDay || len(table.Notes) != 1 {
			t.Errorf("%s gives %+v", cells, table)
		}
	}
}
