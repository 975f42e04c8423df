#pragma once

#include <stdbool.h>
#include <stdint.h>

// A matrix holds one row after another, in cells of 4 or 8 bytes.
typedef struct {
	int64_t rows, columns, cell_size;
	void *cells;
} matrix;
