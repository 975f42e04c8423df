package answer

import (
	"github.com/dustin/go-humanize"
)

func count(n int) string { return humanize.Comma(int64(n)) }
