package stats

// Reduced is Spec for the scores after one reduction. Its stage has a name of its
// own, so that no view of a study's statistics takes in its rows.
type Reduced struct{ Spec }

func (Reduced) Stage() string { return "reduced-stats" }
