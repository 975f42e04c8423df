//go:build !linux && !darwin && !windows

package memory

import "math"

func limit() (int64, string) { return math.MaxInt64, "" }
