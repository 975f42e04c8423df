package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// A scale turns the values of one axis of a panel into positions on a linear axis.
type scale struct {
	Axis
	values   []string       // All that it must hold.
	steps    map[string]int // Each value's position, if they are evenly spaced.
	names    []string       // Of the steps.
	words    bool           // Some step is no number.
	whole    bool           // Every value is.
	min, max float64        // Positions.
}

// settle chooses the kind of scale. Text and infinity have a place only among steps.
func (s *scale) settle() {
	s.min, s.max, s.whole = math.Inf(1), math.Inf(-1), true
	stepped := s.Scale == "steps"
	for _, value := range s.values {
		v := parseNumber(value)
		s.words = s.words || math.IsNaN(v)
		s.whole = s.whole && v == math.Trunc(v)
		stepped = stepped || !finite(v)
	}
	if !stepped {
		return
	}
	var distinct ordered[bool]
	for _, value := range s.values {
		distinct.at(value)
	}
	if !s.words {
		slices.SortFunc(distinct.names, byNumber)
	}
	s.steps = make(map[string]int)
	for i, name := range distinct.names {
		if s.steps[name] = i; !s.words {
			name = shortNumber(parseNumber(name), 6)
		}
		s.names = append(s.names, name)
	}
}

// locate returns a value's position, or NaN if it has none, and makes room for it.
func (s *scale) locate(value string) float64 {
	if s.steps != nil {
		return s.hold(float64(s.steps[value]))
	}
	return s.locateNumber(parseNumber(value))
}

func (s *scale) locateNumber(v float64) float64 {
	if s.Scale == "log" && s.steps == nil {
		v = math.Log10(v)
	}
	return s.hold(v)
}

func (s *scale) hold(position float64) float64 {
	if !(math.Abs(position) < 1e300) { // Beyond this a range could overflow.
		return math.NaN()
	}
	s.min, s.max = min(s.min, position), max(s.max, position)
	return position
}

// pad keeps marks off the axes, and gives a lone value a range.
func (s *scale) pad() {
	if s.Zero && s.steps == nil {
		s.locateNumber(0)
	}
	room := 0.04 * (s.max - s.min)
	switch size := max(math.Abs(s.min), math.Abs(s.max)); {
	case s.min > s.max:
		s.min, s.max, room = 0, 1, 0
	case s.steps != nil:
		room = 0.4
	case s.Scale == "log" && s.max-s.min < 1e-6:
		room = 0.1
	case s.max-s.min <= 1e-9*size || size < 1e-290:
		if room = size / 20; size < 1e-290 || s.whole {
			room = max(room, 1)
		}
	}
	s.min, s.max = s.min-room, s.max+room
}

func (s *scale) linear() bool { return s.steps == nil && s.Scale != "log" }

// widen grows the range about its middle.
func (s *scale) widen(span float64) {
	middle := (s.min + s.max) / 2
	s.min, s.max, s.whole = middle-span/2, middle+span/2, false
}

// apply sets up an axis of about that length, with as many labels as have room.
// longest bounds the name of a step.
func (s *scale) apply(page *sheet, axis *plot.Axis, length, longest vg.Length, across bool) {
	axis.Min, axis.Max, axis.Padding = s.min, s.max, 0
	axis.Color, axis.Width = axisPen.color, axisPen.width
	axis.Tick.LineStyle, axis.Tick.Length = axis.LineStyle, 3
	axis.Tick.Label.Handler, axis.Tick.Label.Font.Size = tickText{sheet: page}, smallSize
	clash := func(a, b plot.Tick) bool {
		need := smallSize + 1
		if across {
			need = (textWidth(a.Label, smallSize)+textWidth(b.Label, smallSize))/2 + 2.5
		}
		return vg.Length((b.Value-a.Value)/(s.max-s.min))*length < need
	}
	crowded := func(ticks []plot.Tick) bool {
		for i := 1; i < len(ticks); i++ {
			if clash(ticks[i-1], ticks[i]) {
				return true
			}
		}
		return false
	}
	var ticks []plot.Tick
	switch {
	case s.steps != nil:
		for i, name := range s.names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: page.fit(name, smallSize, longest)})
		}
		if across && s.words && crowded(ticks) {
			label := &axis.Tick.Label
			label.Rotation, label.XAlign, label.YAlign, across = math.Pi/2, text.XRight, text.YCenter, false
		}
		spaced := ticks[:1]
		for _, tick := range ticks[1:] {
			if !clash(spaced[len(spaced)-1], tick) {
				spaced = append(spaced, tick)
			}
		}
		ticks = spaced
	case !s.linear():
		ticks = logTicks(s.min, s.max, s.whole)
	default:
		ticks = roundTicks(s.min, s.max, min(max(float64(length)/30, 4.5), 8), s.whole)
	}
	// The library leaves no room for a label whose tick rounds to just outside the axis.
	edge := 1e-4 * (s.max - s.min)
	ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value < s.min+edge || t.Value > s.max-edge })
	for crowded(ticks) {
		for i := range (len(ticks) + 1) / 2 {
			ticks[i] = ticks[2*i]
		}
		ticks = ticks[:(len(ticks)+1)/2]
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

// roundTicks returns about n multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high, n float64, whole bool) (ticks []plot.Tick) {
	least := (high - low) / n * 0.8
	power := math.Floor(math.Log10(least))
	step := math.Pow(10, power)
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= least {
			step *= factor
			break
		}
	}
	if whole {
		step = max(step, 1)
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for count := range int(2 * n) { // Counted, since a step may be too small to move a large number.
		i := math.Ceil(low/step) + float64(count)
		if !(i*step <= high) {
			break
		}
		label := strconv.FormatFloat(i*step+0, 'f', decimals, 64)
		if step < 1e-5 || step > 1e5 {
			label = shortNumber(i*step, 12)
		}
		ticks = append(ticks, plot.Tick{Value: i * step, Label: strings.Replace(label, "-", "−", 1)})
	}
	return ticks
}

// logTicks takes and places logarithms.
func logTicks(low, high float64, whole bool) (ticks []plot.Tick) {
	if high-low < 1 && math.Abs(low) < 290 {
		ticks = roundTicks(math.Pow(10, low), math.Pow(10, high), 5, whole)
		for i := range ticks {
			ticks[i].Value = math.Log10(ticks[i].Value)
		}
		return ticks
	}
	factors := []float64{1}
	if high-low < 2.6 {
		factors = []float64{1, 2, 5}
	}
	for power := math.Floor(low); power <= high; power++ {
		for _, factor := range factors {
			if position := power + math.Log10(factor); position >= low && position <= high {
				label := shortNumber(factor*math.Pow(10, power), 1)
				if low < -4 || high > 5 {
					label = fmt.Sprintf("%ge%d", factor, int(power))
				}
				ticks = append(ticks, plot.Tick{Value: position, Label: label})
			}
		}
	}
	return ticks
}
