package table

import (
	"bytes"
	"slices"

	"whichnorm/internal/sys/lists"
)

// This much of the top of a file settles its layout.
const sampleRows, sampleCells = 200, 1 << 14

// detectSeparator returns the separator that cuts the first rows most evenly; of
// two such, the one that gives more numbers, and then the one rarer within cells.
func detectSeparator(text []byte, mark byte) byte {
	end := 0
	for rows := 0; end < len(text) && rows < sampleRows && (rows < 10 || end < 1<<15); rows++ {
		end = min(len(text), lineEnd(text, end)+1)
	}
	text = text[:end]
	best, bestScore := byte('\t'), 0.0 // One column, if nothing cuts the rows.
	for _, separator := range []byte{'\t', ';', '|', ',', Whitespace} {
		if separator != Whitespace && bytes.IndexByte(text, separator) < 0 || separator == mark && bytes.IndexByte(text, '"') < 0 {
			continue
		}
		if score := (dialect{separator: separator}).score(text); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// score is the share of rows that have the usual width, each worth a little more the more
// of it is numbers. It is 0 where the usual row is a single cell.
func (d dialect) score(text []byte) float64 {
	records, _ := d.records(text) // A sample may end within quotes; the rows before count.
	var widths []int
	var weights []float64
	var cells [][]byte
	for _, r := range records {
		if r.text[0] == '#' && len(records) > 1 {
			continue
		}
		cells = d.split(r.text, cells[:0])
		if d.separator == Whitespace && slices.ContainsFunc(cells, endsInSeparator) {
			cells = cells[:1]
		}
		words := lists.Count(cells, isWord)
		widths, weights = append(widths, len(cells)), append(weights, 1e4-float64(words)/float64(max(1, lists.Count(cells, isFilled))))
	}
	usual, score := usualWidth(widths), 0.0
	if usual < 2 {
		return 0
	}
	for i, width := range widths {
		if width == usual {
			score += weights[i]
		}
	}
	return score / float64(len(widths))
}

// endsInSeparator knows what cutting "1, 2" or "a; b" at the space leaves.
func endsInSeparator(cell []byte) bool {
	return len(cell) > 1 && (cell[len(cell)-1] == ',' || cell[len(cell)-1] == ';')
}

// usualWidth returns the commonest width, and the larger of two that are as common.
func usualWidth(widths []int) (usual int) {
	counts := make(map[int]int)
	for _, width := range widths {
		if counts[width]++; counts[width] > counts[usual] || counts[width] == counts[usual] && width > usual {
			usual = width
		}
	}
	return usual
}
