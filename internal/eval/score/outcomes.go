package score

import (
	"encoding/binary"
	"errors"
	"slices"

	"whichnorm/internal/data/dataset"
)

// A Miss is the rows of one class whose votes had the same winners, other than
// that class alone. Each of m winners gets 1/m of each row.
type Miss struct {
	Class   int32
	Winners []int32 // Rising.
	Rows    []int32 // Rising.
}

// Credit returns the share of each row that goes to its own class.
func (m Miss) Credit() float64 {
	if _, won := slices.BinarySearch(m.Winners, m.Class); won {
		return 1 / float64(len(m.Winners))
	}
	return 0
}

// Outcomes is a sparse confusion matrix that remembers its rows. A row that it
// does not list went wholly to its own class. It is sorted by class and then by
// winners, so sums over it do not depend on the order of rows.
type Outcomes []Miss

// Equal reports whether every row has the same winners in both.
func (o Outcomes) Equal(other Outcomes) bool {
	return slices.EqualFunc(o, other, func(a, b Miss) bool {
		return a.Class == b.Class && slices.Equal(a.Winners, b.Winners) && slices.Equal(a.Rows, b.Rows)
	})
}

// Winners returns each row's winning classes. Rows share the slices.
func (o Outcomes) Winners(truth dataset.Label) [][]int32 {
	winners := make([][]int32, len(truth.ClassOf))
	for row := range winners {
		winners[row] = truth.ClassOf[row : row+1 : row+1]
	}
	for _, miss := range o {
		for _, row := range miss.Rows {
			winners[row] = miss.Winners
		}
	}
	return winners
}

// MarshalBinary stores each rising list as its gaps: about a byte for each listed row.
func (o Outcomes) MarshalBinary() ([]byte, error) {
	data := []byte{}
	for _, miss := range o {
		for _, list := range [][]int32{{miss.Class}, miss.Winners, miss.Rows} {
			data = binary.AppendUvarint(data, uint64(len(list)))
			var previous int32
			for _, v := range list {
				data = binary.AppendUvarint(data, uint64(v-previous))
				previous = v
			}
		}
	}
	return data, nil
}

var errDamaged = errors.New("score: the stored outcomes are damaged")

func (o *Outcomes) UnmarshalBinary(data []byte) error {
	*o = nil
	for len(data) > 0 {
		var lists [3][]int32
		for i := range lists {
			if lists[i], data = readRising(data); len(lists[i]) == 0 {
				return errDamaged
			}
		}
		*o = append(*o, Miss{Class: lists[0][0], Winners: lists[1], Rows: lists[2]})
	}
	return nil
}

// readRising returns an empty list where data ends early.
func readRising(data []byte) (list []int32, rest []byte) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)) {
		return nil, nil
	}
	list = make([]int32, length)
	var v int32
	for i := range list {
		data = data[size:]
		var gap uint64
		if gap, size = binary.Uvarint(data); size <= 0 {
			return nil, nil
		}
		v += int32(gap)
		list[i] = v
	}
	return list, data[size:]
}

// Result is the outcomes of one setting.
type Result struct {
	Setting
	Outcomes Outcomes
}

// Results holds every setting of one matrix and distance.
type Results []Result
