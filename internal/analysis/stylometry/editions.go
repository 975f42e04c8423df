package stylometry

import (
	"hash/fnv"
	"math"
	"slices"

	"whichnorm/internal/analysis/stylometry/tokens"
)

// Two texts are editions of one work if they share half of their shingles, the runs
// of shingleWords words. That holds until about one word in nine has been changed.
const (
	shingleWords = 6
	sketchSize   = 256
)

// sketch returns the least hashes of a text's shingles (Broder's bottom-k sketch). Two
// sketches overlap by about the share of the longer text's shingles that both texts have.
func sketch(text *tokens.Text) []uint64 {
	wordHashes, hash := make([]uint64, len(text.Words)), fnv.New64a()
	for id, word := range text.Words {
		hash.Reset()
		hash.Write([]byte(word))
		wordHashes[id] = hash.Sum64()
	}
	// Only hashes below this bound can be among the least, so the others need no sorting.
	bound := uint64(math.MaxUint64) / uint64(1+len(text.IDs)/(4*sketchSize))
	var least []uint64
	for end := shingleWords; end <= len(text.IDs); end++ {
		var shingle uint64
		for _, id := range text.IDs[end-shingleWords : end] {
			shingle = (shingle + wordHashes[id]) * 0x9e3779b97f4a7c15
		}
		if shingle <= bound {
			least = append(least, shingle)
		}
	}
	slices.Sort(least)
	least = slices.Compact(least)
	return slices.Clone(least[:min(len(least), sketchSize)])
}

// An editionIndex finds, among the texts added to it, an edition of another text.
type editionIndex struct {
	sketches  [][]uint64       // Of every text, added or not.
	textsWith map[uint64][]int // The added texts whose sketch holds a hash.
}

func (e editionIndex) add(text int) {
	for _, hash := range e.sketches[text] {
		e.textsWith[hash] = append(e.textsWith[hash], text)
	}
}

func (e editionIndex) find(text int) (edition int, found bool) {
	shared := make(map[int]int)
	for _, hash := range e.sketches[text] {
		for _, other := range e.textsWith[hash] {
			if shared[other]++; 2*shared[other] > max(len(e.sketches[text]), len(e.sketches[other])) {
				return other, true
			}
		}
	}
	return 0, false
}
