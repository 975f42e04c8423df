package metric

import "math"

// A Key orders pairs of rows as their distance does. It is the sum of |a-b|^p
// with no root taken, the largest gap for infinite p, or what another
// family makes of such a sum. A sum beyond 2^±900 is folded: its logarithm is
// stored in the range that remains, so that no p overflows on any data.
type Key float64

const (
	foldLog           = 900
	foldLow, foldHigh = 0x1p-900, 0x1p900
)

// keyOfLog returns the key of the sum 2^log.
func keyOfLog(log float64) Key {
	switch {
	case log > foldLog:
		return Key(foldHigh * (1 + (log - foldLog)))
	case log < -foldLog:
		return Key(foldLow / (1 - (log + foldLog)))
	}
	return Key(math.Exp2(log))
}

// Plain reports whether the key is its sum, and not folded.
func (k Key) Plain() bool { return k >= foldLow && k <= foldHigh || k == 0 }

// Log2 returns the binary logarithm of the key's sum.
func (k Key) Log2() float64 {
	switch {
	case k.Plain():
		return math.Log2(float64(k))
	case k > foldHigh:
		return float64(k/foldHigh) - 1 + foldLog
	}
	return 1 - float64(foldLow/k) - foldLog
}

// Times returns the key of the sum times a factor near 1.
func (k Key) Times(factor float64) Key {
	if product := k * Key(factor); k.Plain() && product.Plain() {
		return product
	}
	return keyOfLog(k.Log2() + math.Log2(factor))
}
