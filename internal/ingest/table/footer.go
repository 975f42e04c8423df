package table

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"whichnorm/internal/sys/lists"
)

const (
	totals = "total|totals|grand total|sum|summe|gesamt|mean rank|average rank|avg rank|avg. rank"
	// These also name classes, methods and states, so the row's numbers must bear them out.
	statistics = "overall|all|mean|average|avg|median|std|sd|stdev|min|max|mittelwert|rank|wins|losses|ties|w/t/l|count"

	longestFooter = 10
)

func isCaption(cell []byte, list string) bool {
	return isOneOf(strings.TrimRight(string(cell), ":."), list)
}

// dropFooter removes totals and remarks from the end of the rows.
func (r *rawRows) dropFooter(width int) {
	end := len(r.records)
	for ; end > 1 && len(r.records)-end < longestFooter; end-- {
		cells := r.split(r.records[end-1], nil)
		j := slices.IndexFunc(cells, isFilled)
		if j < 0 {
			break
		}
		isSummary := width > 1 && isCaption(cells[j], totals) || len(cells) < width && isCaption(cells[j], statistics)
		isRemark := lists.Count(cells, isFilled) == 1 && (width > 2 || len(cells) < width) && bytes.Count(cells[j], []byte(" ")) > 0 && !slices.ContainsFunc(bytes.Fields(cells[j])[:1], isNumber)
		if !isSummary && !isRemark || r.recursAbove(end-1, j, cells[j]) {
			break
		}
	}
	r.dropFrom(end)
}

func (r *rawRows) dropFrom(end int) {
	for _, row := range r.records[end:] {
		r.notef("skipped row %d as a total or remark below the table", row.line)
	}
	r.records = r.records[:end]
}

// recursAbove says whether a row above row i has the word in column j, which makes
// "average" a class rather than a summary.
func (r *rawRows) recursAbove(i, j int, word []byte) bool {
	var cells [][]byte
	return slices.ContainsFunc(r.records[:i], func(row record) bool {
		cells = r.split(row, cells[:0])
		return j < len(cells) && bytes.EqualFold(cells[j], word)
	})
}

// dropSummaries removes the last rows whose numbers were worked out from those above,
// and says whether there were any. t holds the parsed rows.
func (r *rawRows) dropSummaries(t *Table) bool {
	rows := t.Rows()
	body := rows
	for body > 2 && rows-body < longestFooter && r.caption(body-1) != nil {
		body--
	}
	if body == rows && sumsRowsAbove(t) {
		r.dropFrom(rows - 1)
		return true
	}
	for ; body < rows; body++ {
		caption := r.caption(body)
		if isCaption(caption, totals) || summarises(t, body) {
			r.dropFrom(body)
			return true
		}
		r.notef("kept row %d as data; delete it if it sums up the rows above", r.records[body].line)
	}
	return false
}

// caption returns the word that may mark row i as a summary, or nil.
func (r *rawRows) caption(i int) []byte {
	cells := r.split(r.records[i], nil)
	j := slices.IndexFunc(cells, func(cell []byte) bool { return isFilled(cell) && isWord(cell) })
	if j < 0 || !isCaption(cells[j], totals) && !isCaption(cells[j], statistics) || r.recursAbove(i, j, cells[j]) {
		return nil
	}
	return cells[j]
}

// summarises says whether most numbers of row i are one statistic of the rows above.
func summarises(t *Table, i int) bool {
	var agreeing [len(columnStatistics{})]int
	numbers := 0
	for j, value := range t.Numbers.Row(i) {
		if math.IsNaN(value) {
			continue
		}
		numbers++
		for k, statistic := range statisticsOf(t.Numbers.Column(j)[:i]) {
			if isRounded(value, statistic) {
				agreeing[k]++
			}
		}
	}
	return numbers == 0 || 2*slices.Max(agreeing[:]) > numbers
}

// columnStatistics are the sum, mean, median, both deviations and the extremes.
type columnStatistics [7]float64

func statisticsOf(values []float64) (s columnStatistics) {
	if values = slices.DeleteFunc(values, math.IsNaN); len(values) == 0 {
		return s
	}
	slices.Sort(values)
	last, n := len(values)-1, float64(len(values))
	var sum, squares float64
	for _, v := range values {
		sum += v
	}
	for _, v := range values {
		squares += (v - sum/n) * (v - sum/n)
	}
	return columnStatistics{sum, sum / n, (values[last/2] + values[(last+1)/2]) / 2, math.Sqrt(squares / n), math.Sqrt(squares / (n - 1)), values[0], values[last]}
}

// sumsRowsAbove knows a last row of totals in any language, or with no word at all.
func sumsRowsAbove(t *Table) bool {
	last, telling := t.Rows()-1, 0
	for j, value := range t.Numbers.Row(last) {
		if math.IsNaN(value) {
			continue
		}
		var sum, largest float64
		for i := range last {
			if v := t.Numbers.At(i, j); math.Abs(v) > 0 {
				sum, largest = sum+v, max(largest, math.Abs(v))
			}
		}
		if !isRounded(value, sum) {
			return false
		}
		if math.Abs(value) > 2*largest {
			telling++
		}
	}
	return telling >= 2
}

// isRounded allows one unit in the last digit shown, as the cells above may be rounded
// too. A small whole number must be exact, or any rating of 3 would be a mean.
func isRounded(shown, exact float64) bool {
	slack := 1e-9 * math.Abs(exact)
	if _, decimals, ok := strings.Cut(strconv.FormatFloat(shown, 'f', -1, 64), "."); ok {
		slack += math.Pow10(-len(decimals))
	} else if math.Abs(shown) >= 20 {
		slack += 0.5
	}
	return math.Abs(shown-exact) <= slack
}
