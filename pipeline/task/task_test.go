package task

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"whichnorm/internal/numeric/matrix"
)

type part struct {
	Name  string
	Value Input[int]
}

type nested struct {
	One, Absent Input[int]
	List        []Input[int]
	Parts       []part
	Pointer     *part
}

func (nested) Stage() string      { return "nested" }
func (nested) Run(*Context) error { return nil }

func TestInputsAreFoundAtAnyDepth(t *testing.T) {
	in := Literal(1)
	var names []string
	for _, input := range Inputs(&nested{One: in, List: []Input[int]{{}, in}, Parts: []part{{"a", in}}, Pointer: &part{"b", in}}) {
		names = append(names, input.Name)
	}
	if want := []string{"One", "List[1]", "Parts[0].Value", "Pointer.Value"}; !slices.Equal(names, want) {
		t.Errorf("the inputs are %q, want %q", names, want)
	}
}

func roundTrip[T any](t *testing.T, value T) {
	t.Helper()
	data, err := Encode(value)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := Encode(value); !slices.Equal(data, again) {
		t.Errorf("a %T encodes in two ways", value)
	}
	if got, err := decode[T](data); err != nil || !reflect.DeepEqual(got, value) {
		t.Errorf("a %T came back changed, %v", value, err)
	}
}

func TestOutputsSurviveEncoding(t *testing.T) {
	roundTrip(t, []byte("raw"))
	roundTrip(t, matrix.FromRows([][]float64{{1, 2}}))
	roundTrip(t, map[string]float64{"a": 0.1, "b": math.Inf(1), "c": 5e-324, "not UTF-8 \xff": 1})
	roundTrip(t, make([]int32, 200_000))
	roundTrip(t, []int32(nil))
	roundTrip(t, &struct{ Name string }{"x"})
}
