package answer

import (
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize"
)

// percent never rounds a score with errors up to 100%.
func percent(rate float64) string {
	if rate < 1 {
		rate = min(rate, 0.999)
	}
	return strconv.FormatFloat(100*rate, 'f', 1, 64) + "%"
}

func points(gain float64) string {
	if gain < 0.001 {
		return "under 0.1 points"
	}
	return fmt.Sprintf("%.1f points", 100*gain)
}

// pValue says "p-value", since p alone is the exponent here.
func pValue(p float64) string {
	if p < 0.001 {
		return "p-value below 0.001"
	}
	return fmt.Sprintf("p-value %.3f", p)
}

func count(n int) string { return humanize.Comma(int64(n)) }
