package table

import (
	"encoding/binary"
	"math"
	"os"
	"strings"
	"testing"

	"whichnorm/internal/sys/option"
	"whichnorm/internal/sys/sharedtest"
)

// These write R's serialisation. A value's first word holds its type, with 0x200
// set if a pairlist of attributes follows it.

func rWords(words ...int32) string {
	data, _ := binary.Append(nil, binary.BigEndian, words)
	return string(data)
}

func rChars(text string) string { return rWords(9, int32(len(text))) + text }

func rStrings(texts ...string) string {
	data := rWords(16, int32(len(texts)))
	for _, text := range texts {
		data += rChars(text)
	}
	return data
}

func rIntegers(values ...int32) string { return rWords(13, int32(len(values))) + rWords(values...) }

func rReals(values ...float64) string {
	data, _ := binary.Append(nil, binary.BigEndian, values)
	return rWords(14, int32(len(values))) + string(data)
}

func rList(items ...string) string { return rWords(19, int32(len(items))) + strings.Join(items, "") }

func rPairs(namesAndValues ...string) (data string) {
	for i := 0; i < len(namesAndValues); i += 2 {
		data += rWords(0x402, 1) + rChars(namesAndValues[i]) + namesAndValues[i+1]
	}
	return data + rWords(254)
}

func rWith(value string, attributes ...string) string {
	return value[:2] + "\x02" + value[3:] + rPairs(attributes...)
}

func rSequence(n float64) string {
	return rWords(238, 2, 1) + rChars("compact_intseq") + rWords(254) + rReals(n, 1, 1) + rWords(254)
}

var (
	rds    = "X\n" + rWords(3, 0, 0, 5) + "UTF-8"
	rSaved = "RDX2\nX\n" + rWords(2, 0, 0)

	rMatrix = rWith(rReals(1, 2, 3, math.NaN()), "dim", rIntegers(2, 2), "dimnames", rList(rStrings("A_x", "B_y"), rStrings("the", "of")))
	rFrame  = rWith(
		rList(rSequence(2), rIntegers(math.MinInt32, 5), rWith(rIntegers(2, 1), "levels", rStrings("no", "yes")), rStrings("007", "b")),
		"names", rStrings("id", "n", "kind", "code"), "class", rStrings("data.frame"), "row.names", rIntegers(math.MinInt32, -2))
)

func TestRFiles(t *testing.T) {
	const matrix, frame = "the=1,2|of=3,|rows A_x,B_y", "id=1,2|n=,5|kind='yes','no'|code='007','b'"
	wantTable(t, rds+rFrame, Options{}, frame)
	wantTable(t, rSaved+rPairs("seed", rReals(1), "m", rMatrix), Options{}, matrix)
	truths := rWith(rList(rWords(10, 3, 1, math.MinInt32, 0)), "names", rStrings("ok"), "class", rStrings("data.frame"))
	if got := strings.Join(mustRead(t, rds+truths, Options{}).Texts(0)[0], ","); got != "true,,false" {
		t.Errorf("logicals are spelt %s", got)
	}
	both := rSaved + rPairs("m", rMatrix, "f", rFrame)
	wantTable(t, both, Options{Sheet: "f"}, frame)
	wantError(t, both, Options{}, option.Sheet.Error()+` one of ["m" "f"]`)
	wantError(t, both[:len(both)-30], Options{}, "cannot be read")
}

func TestRClasses(t *testing.T) {
	classed := func(class string, values ...float64) string {
		return rWith(rReals(values...), "class", rStrings(class), "units", rStrings("mins"))
	}
	frame := rWith(rList(
		classed("integer64", math.Float64frombits(1<<64-5), math.Float64frombits(1<<63)),
		classed("Date", 1, 2), classed("POSIXct", 1.5, 60), classed("hms", 60, 61), classed("difftime", 2, 3),
	), "names", rStrings("n", "d", "p", "h", "t"), "class", rStrings("data.frame"))
	wantTable(t, rds+frame, Options{}, "n=-5,|d='1970-01-02','1970-01-03'|p='1970-01-01 00:00:01.5','1970-01-01 00:01:00'|h='00:01:00','00:01:01'|t=2,3")
	for j, want := range []float64{secondsPerDay, 1.5, 60, 120} {
		if c := mustRead(t, rds+frame, Options{}).Columns[j+1]; c.Time == NoTime || c.Seconds[0] != want {
			t.Errorf("got %+v, want %v seconds", c, want)
		}
	}
}

func TestRClaimsAreRefusedUnallocated(t *testing.T) {
	used := allocatedBy(func() {
		wantError(t, rds+rWords(14, 1e9), Options{}, "claims 1000000000 elements")
		wantError(t, rds+rSequence(1e9), Options{}, "past the limit")
		wantError(t, rds+rWith(rReals(1), "dim", rIntegers(1e9, 1)), Options{}, "1000000000 rows are past the limit")
		wantError(t, rds+strings.Repeat(rWords(19, 1), 3000)+rWords(254), Options{}, "nested too deeply")
	})
	if used > 1<<20 {
		t.Errorf("the refusals allocate %d bytes", used)
	}
}

func TestRealDataFrame(t *testing.T) {
	data, err := os.ReadFile(sharedtest.Path(t, "files", "data_gh_2008.RData"))
	if err != nil {
		t.Fatal(err)
	}
	if table := mustRead(t, string(data), Options{}); len(table.RowNames) != 30 || len(table.Columns) != 5 {
		t.Errorf("got %s", show(table))
	}
}

func FuzzR(f *testing.F) {
	f.Add([]byte(rFrame))
	f.Add([]byte(rMatrix))
	f.Fuzz(func(t *testing.T, value []byte) { checkAnyInput(t, append([]byte(rds), value...), Options{}) })
}
