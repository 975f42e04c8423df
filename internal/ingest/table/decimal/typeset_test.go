package decimal

import "testing"

func TestParseTypeset(t *testing.T) {
	for cell, want := range map[string]float64{
		"1,234": 1234, "-12,345,678.5": -12345678.5, "1'234.5": 1234.5, "1 234": 1234, "1\u202f234": 1234,
		"−1.5e−3": -1.5e-3, "(1,000)": -1000, "2.5-": -2.5, "－１２．５": -12.5,
	} {
		if got, ok := ParseTypeset([]byte(cell), '.'); !ok || got != want {
			t.Errorf("%q gives %v, %v", cell, got, ok)
		}
	}
	for _, cell := range []string{"", "-", "(", "()", "(-1)", "1,23", "0,123", "1234,567", "1,2345", "1,234 567", "1.234,5", "2024-01-31", "192.168.100.200", "1-2", "e"} {
		if got, ok := ParseTypeset([]byte(cell), '.'); ok {
			t.Errorf("%q is read as %v", cell, got)
		}
	}
}
