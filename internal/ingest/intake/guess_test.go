package intake

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"whichnorm/internal/ingest/table"
)

func TestLabelIsGuessedOnlyWithoutARival(t *testing.T) {
	cells := map[string]func(i int) any{
		"sex":      func(i int) any { return []string{"F", "M"}[i%2] },
		"category": func(i int) any { return []string{"toys", "food"}[i/2%2] },
		"ill":      func(i int) any { return i / 3 % 2 },
		"Survived": func(i int) any { return i / 5 % 2 },
		"date":     func(i int) any { return fmt.Sprintf("0%d.03.2024", 1+i%3) },
		"x":        func(i int) any { return float64(i) / 8 },
	}
	for header, want := range map[string]string{
		"sex,x":          "label: sex",
		"sex,x,ill":      "could be sex or ill",
		"ill,x,sex":      "label: sex",
		"Survived,x,sex": "label: Survived",
		"category,x,sex": "could be category or sex",
		"date,sex,x":     "label: sex",
		"date,x":         "no column is clearly",
	} {
		text := header + "\n" + lines(30, func(i int) string {
			row := strings.Split(header, ",")
			for j, name := range row {
				row[j] = fmt.Sprint(cells[name](i))
			}
			return strings.Join(row, ",")
		})
		r, err := Prepare(read(t, text, table.WithHeader), Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = r.Description.labelLine()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", header, got, want)
		}
	}
}

func TestRanksAreNoRowNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	u, v, w := random.Perm(60), random.Perm(60), random.Perm(60)
	r := prepare(t, "id,u,v,w\n"+lines(60, func(i int) string { return fmt.Sprint(i, ",", u[i], ",", v[i], ",", w[i]) }), Options{Need: LabelOptional})
	equal(t, "features", r.Names.Columns, "u", "v", "w")
}

func TestPersonWhoIsTheClassIsNoGroup(t *testing.T) {
	r := prepare(t, "speaker,x,class\n"+lines(60, func(i int) string { return fmt.Sprintf("%d,0.%d,c%d", i%12, i, i%12) }), Options{})
	if len(r.Groups) > 0 || r.Features.Cols != 1 {
		t.Errorf("got the groups %v and the features %v", r.Groups, r.Names.Columns)
	}
}

func TestNotesAndRefusalsOnOddCells(t *testing.T) {
	rows := lines(20, func(i int) string { return fmt.Sprintf("%d.5,%c", i, 'a'+i%2) })
	for text, want := range map[string]string{
		rows + "1,rde\n":         `only row 22 has the class "rde"`,
		rows + "1,a.\n":          `"a." counts as "a"`,
		rows + "x,kind\n" + rows: "row 22 repeats the header",
	} {
		r, err := Prepare(read(t, "x,kind\n"+text, table.WithHeader), Options{})
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(r.Description.Notes, "\n")
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCategoryThatIsANumberAmongTheNewRows(t *testing.T) {
	first := prepare(t, "u,v,kind\n2 door,true,a\nvan,maybe,b\nvan,true,a\n", Options{})
	r, err := PrepareLike(read(t, "u,v\n2 door,TRUE\n", table.WithHeader), first.Encoding, first.Unfilled)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "features", r.Features.Data, 1, 0, 0, 1)
}
