#pragma once

#include <stdbool.h>
#include <stdint.h>

// A matrix has count cells of float64, float32 or uint8, which cell_size tells apart. They
// are one row after another, or else those that indptr and indices list, as in SciPy's CSR.
typedef struct {
	int64_t rows, columns, count, cell_size;
	void *cells;
	int64_t *indptr, *indices;
} matrix;
