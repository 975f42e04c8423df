package whichnorm

import (
	"reflect"
	"strings"
	"testing"

	"whichnorm/internal/numeric/random"
)

// savedAndOpened checks that a model predicts as before, and returns its bytes.
func savedAndOpened[Y Label](t *testing.T, labelOf func(sum float64) Y, options CompareOptions) []byte {
	t.Helper()
	const rows, cols = 80, 3
	r, cells, y := random.New(1, "test"), make([]float64, 2*rows*cols), make([]Y, rows)
	for i := range cells {
		cells[i] = r.NormFloat64()
	}
	for i := range y {
		y[i] = labelOf(cells[i*cols] + cells[i*cols+1])
	}
	found, err := Compare(t.Context(), NewMatrix(rows, cols, cells[:rows*cols]), y, options)
	if err != nil {
		t.Fatal(err)
	}
	model, err := found.Fit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var opened Model[Y]
	data, err := model.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	} else if err := opened.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	fresh := NewMatrix(rows, cols, cells[rows*cols:])
	want, _ := model.Predict(t.Context(), fresh)
	if got, err := opened.Predict(t.Context(), fresh); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
	return data
}

func TestAModelSurvivesMarshalling(t *testing.T) {
	savedAndOpened(t, func(sum float64) float64 { return sum }, CompareOptions{Learners: []string{"weights"}})
	savedAndOpened(t, func(sum float64) int { return int(sum) }, CompareOptions{Learners: []string{"matrix"}})
	data := savedAndOpened(t, func(sum float64) string { return map[bool]string{true: "high"}[sum > 0] }, CompareOptions{})
	if err := new(Model[int]).UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), `"string labels"`) {
		t.Errorf("with another type of label: %v", err)
	}
	if err := new(Model[string]).UnmarshalBinary(data[:len(data)-1]); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("cut short: %v", err)
	}
}
