package fetch

import (
	"encoding/json"
	"strings"
	"testing"

	"whichnorm/fetch/catalog"
	"whichnorm/pipeline/task/tasktest"
)

func wine(t *testing.T) Spec {
	entry, err := catalog.Find("embedded:wine")
	if err != nil {
		t.Fatal(err)
	}
	return Spec{Entry: entry}
}

func TestOutputsAndProvenance(t *testing.T) {
	spec := wine(t)
	result := tasktest.Run(t, spec)
	features, labels, names := tasktest.Output(t, result, Features), tasktest.Output(t, result, Labels), tasktest.Output(t, result, Names)
	if features.Rows != 178 || features.At(0, 0) != 14.23 || len(labels[0].Classes) != 3 || len(names.Columns) != 13 {
		t.Errorf("got %d rows, the classes %v and the columns %v", features.Rows, labels[0].Classes, names.Columns)
	}
	rows := tasktest.Rows[provenance](result)
	if len(rows) != 1 || rows[0].Digest != spec.Entry.Pin.Digest || !rows[0].Verified || !strings.Contains(rows[0].Credit, "Forina") {
		t.Errorf("got the rows %+v", rows)
	}
}

func TestWrongPinFailsTheTask(t *testing.T) {
	spec := wine(t)
	spec.Entry.Pin.Digest = "another"
	if _, err := tasktest.Try(t.Context(), spec); err == nil || !strings.Contains(err.Error(), "digest") {
		t.Errorf("got the error %v", err)
	}
}

func TestRecipeAndPinAreParametersButNameAndMirrorAreNot(t *testing.T) {
	parameters := func(edit func(*Spec)) string {
		spec := wine(t)
		edit(&spec)
		encoded, err := json.Marshal(spec)
		if err != nil {
			t.Fatal(err)
		}
		return string(encoded)
	}
	plain := parameters(func(*Spec) {})
	if parameters(func(s *Spec) { s.Mirror, s.Entry.Name = "elsewhere", "other" }) != plain {
		t.Error("the mirror or the name is a parameter")
	}
	if parameters(func(s *Spec) { s.Entry.Recipe.Features = "1-3" }) == plain || parameters(func(s *Spec) { s.Entry.Pin.Digest = "" }) == plain {
		t.Error("the recipe or the pin is not a parameter")
	}
}
