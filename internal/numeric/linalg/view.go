package linalg

import "whichnorm/internal/numeric/matrix"

// A View is a matrix, its transpose or a block of either, sharing its memory.
type View struct {
	Rows, Cols       int
	data             []float64
	rowStep, colStep int // One of them is 1.
}

// Of returns a view of all of m.
func Of(m *matrix.Dense) View { return View{m.Rows, m.Cols, m.Data, m.Cols, 1} }

// T returns the transpose.
func (v View) T() View { return View{v.Cols, v.Rows, v.data, v.colStep, v.rowStep} }

// RowRange returns rows from to to-1.
func (v View) RowRange(from, to int) View {
	if from < 0 || from > to || to > v.Rows {
		panic("linalg: the range lies outside the matrix")
	}
	v.Rows, v.data = to-from, v.data[min(from*v.rowStep, len(v.data)):]
	return v
}

// ColRange returns columns from to to-1.
func (v View) ColRange(from, to int) View { return v.T().RowRange(from, to).T() }

// pack writes v as panels of height rows, each column by column: the order in
// which a kernel reads them. Zeros fill the last panel.
func (v View) pack(dst []float64, height int) { v.packApart(dst, height, height*v.Cols) }

// packApart is pack for panels that start size cells apart.
func (v View) packApart(dst []float64, height, size int) {
	if v.Cols == 0 {
		return
	}
	if whole := v.Rows / height; whole*height < v.Rows {
		clear(dst[whole*size:][:height*v.Cols])
	}
	if v.rowStep == 1 {
		for j := range v.Cols {
			column := v.data[j*v.colStep:][:v.Rows]
			at := j * height
			// A copy of fixed size needs no call.
			for ; height == 8 && len(column) >= 8; at, column = at+size, column[8:] {
				cells := [8]float64(column)
				*(*[8]float64)(dst[at:]) = cells
			}
			for ; len(column) > 0; at += size {
				column = column[copy(dst[at:at+height], column):]
			}
		}
		return
	}
	for top := 0; top < v.Rows; top += height {
		panel, rows := dst[top/height*size:][:height*v.Cols], min(height, v.Rows-top)
		row := func(i int) []float64 { return v.data[(top+i)*v.rowStep:][:v.Cols] }
		i := 0
		for ; i+4 <= rows; i += 4 {
			r0, r1, r2, r3 := row(i), row(i+1), row(i+2), row(i+3)
			for j := range r0 {
				cells := (*[4]float64)(panel[j*height+i:])
				cells[0], cells[1], cells[2], cells[3] = r0[j], r1[j], r2[j], r3[j]
			}
		}
		for ; i < rows; i++ {
			for j, x := range row(i) {
				panel[j*height+i] = x
			}
		}
	}
}

// packSymmetric packs a block of the symmetric matrix whose upper triangle v holds.
func (v View) packSymmetric(dst []float64, height, top, bottom, near, far int) {
	size := height * (far - near)
	// The diagonal crosses the block's rows between these columns.
	enter, leave := min(max(top, near), far), min(max(bottom, near), far)
	v.T().RowRange(top, bottom).ColRange(near, enter).packApart(dst, height, size)
	v.RowRange(top, bottom).ColRange(enter, far).packApart(dst[(enter-near)*height:], height, size)
	for j := enter; j < leave; j++ {
		for panel := (j - top) / height; top+panel*height < bottom; panel++ {
			first := top + panel*height
			for i := max(first, j+1); i < min(first+height, bottom); i++ {
				dst[panel*size+(j-near)*height+i-first] = v.data[j*v.rowStep+i*v.colStep]
			}
		}
	}
}
