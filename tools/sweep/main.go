// Command sweep generates the kernels of the feature bootstrap. Their
// specifications are the twins in internal/analysis/stylometry/sweep.
package main

import "whichnorm/tools/internal/vector"

// rotations is the number of vectors of pairs in a tile.
const rotations = 4

func main() { vector.Generate(raise, accumulate) }
