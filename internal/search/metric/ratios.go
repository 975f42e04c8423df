package metric

import "math"

// Ratios sets dst to the distances that some rising keys stand for, each over the last.
// Where that is 0, so are they.
func (m *Measure) Ratios(dst []float64, keys []Key) {
	for i, key := range keys {
		switch last := keys[len(keys)-1]; {
		case key == 0:
			dst[i] = 0
		case key.Plain() && last.Plain() && key/last > 0x1p-900:
			dst[i] = float64(key / last)
		default: // The ratio of the keys may underflow where that of the distances does not.
			for i, key := range keys {
				dst[i] = math.Exp2((key.Log2() - last.Log2()) / m.Degree)
			}
			return
		}
	}
	if m.Degree != 1 {
		Powers(dst, dst, 1/m.Degree)
	}
}

// Distances sets distances to those that the keys stand for.
func (m *Measure) Distances(distances []float64, keys []Key) {
	for i, key := range keys {
		distances[i] = m.Distance(key)
	}
}
