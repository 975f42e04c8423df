package dataset

import (
	"maps"
	"slices"
)

// NewLabel makes a label from each row's class name. The last class in sorted
// order is the positive one, as "1" is of "0" and "1", or "yes" of "no" and "yes".
func NewLabel(name string, classNames []string) Label {
	index := make(map[string]int32)
	for _, class := range classNames {
		index[class] = 0
	}
	label := Label{Name: name, Classes: slices.Sorted(maps.Keys(index)), ClassOf: make([]int32, len(classNames))}
	for i, class := range label.Classes {
		index[class] = int32(i)
	}
	for row, class := range classNames {
		label.ClassOf[row] = index[class]
	}
	label.Positive = int32(len(label.Classes) - 1)
	return label
}

// Counts returns the number of rows in each class.
func (l Label) Counts() []int {
	counts := make([]int, len(l.Classes))
	for _, class := range l.ClassOf {
		counts[class]++
	}
	return counts
}

// NewTarget makes a numeric label.
func NewTarget(name string, values []float64) Label {
	return Label{Name: name, Classes: []string{name}, ClassOf: make([]int32, len(values)), Values: values}
}

// Numeric reports whether the label is a number to predict.
func (l *Label) Numeric() bool { return l.Values != nil }

// Amount returns what a whole vote of a row adds to its class.
func (l *Label) Amount(row int32) float64 {
	if l.Values == nil {
		return 1
	}
	return l.Values[row]
}
