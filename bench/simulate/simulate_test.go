package main

import "testing"

// The first tables of the scenarios that the promises are about.
func TestTheVerdictKeepsItsPromises(t *testing.T) {
	const tables = 40
	for _, s := range scenarios()[:4] {
		r, err := s.simulate(t.Context(), 1, tables)
		if err != nil {
			t.Fatal(err)
		}
		random := s.change == nil
		if random && r.wins > 0.05 || !random && (r.trueGain < 0.1 || r.wins < 0.9) {
			t.Errorf("%s, %d columns: a true gain of %.3f wins on %.3f of the tables", s.name, s.cols, r.trueGain, r.wins)
		}
		if r.coverage < 0.92 {
			t.Errorf("%s, %d columns: the intervals cover %.3f", s.name, s.cols, r.coverage)
		}
		if random && (r.rawBias < 0.05 || r.correctedBias > 0.02 || r.correctedBias < -0.02) {
			t.Errorf("%s, %d columns: the best score is %.3f too high, and %.3f once corrected", s.name, s.cols, r.rawBias, r.correctedBias)
		}
	}
}
