package stylometry

import "slices"

const (
	// unlikeLengths is the ratio of lengths past which it shows in distances: a short
	// text's frequencies are noisier, so it lies far from every long text.
	unlikeLengths = 2
	// A very short text does not cut the others finer than this, which bounds the work.
	leastSlice, mostSlices = 100, 3000
)

// LikeLength returns the words in a slice that make the unknown texts as long as the
// known ones, or 0 where their lengths are alike or, as in a ready table, not known.
func LikeLength(known, unknown []Text) int {
	if len(unknown) == 0 || known[0].Tokens == nil {
		return 0
	}
	lengths := func(texts []Text) (rising []int, total int) {
		for _, text := range texts {
			rising, total = append(rising, len(text.Tokens.IDs)), total+len(text.Tokens.IDs)
		}
		slices.Sort(rising)
		return rising, total
	}
	ofKnown, total := lengths(known)
	ofUnknown, _ := lengths(unknown)
	typical, shortest := ofKnown[len(ofKnown)/2], ofUnknown[0]
	slice := max(min(typical, shortest), leastSlice, total/mostSlices)
	if max(typical, shortest) <= unlikeLengths*slice {
		return 0
	}
	return slice
}
