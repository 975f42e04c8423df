// Package random derives independent random streams from the user's seed.
package random

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Source returns the stream of a seed, a purpose such as "bootstrap", and
// indices such as a draw's number. Work that runs in parallel takes one stream
// per index, so that no result depends on threads.
func Source(seed uint64, purpose string, indices ...int) *rand.PCG {
	key := binary.LittleEndian.AppendUint64(nil, seed)
	for _, index := range indices {
		key = binary.LittleEndian.AppendUint64(key, uint64(index))
	}
	sum := sha256.Sum256(append(key, purpose...))
	return rand.NewPCG(binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:]))
}

// New returns a generator on Source(seed, purpose, indices...).
func New(seed uint64, purpose string, indices ...int) *rand.Rand {
	return rand.New(Source(seed, purpose, indices...))
}
