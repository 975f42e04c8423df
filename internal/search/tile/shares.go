package tile

import "whichnorm/internal/sys/cpu"

// Shares divides each value by the sum of its lane's and its row's numbers, which are positive.
func Shares(path cpu.Path, shares, values *Values, laneSums, rowSums *[Side]float32) {
	if kernel := assemblies[path].shares; kernel != nil {
		kernel((*int32)(&shares[0]), (*int32)(&values[0]), &laneSums[0], &rowSums[0])
		return
	}
	for i, v := range values {
		shares[i] = valueOf(v.Float() / (laneSums[i%Side] + rowSums[i/Side]))
	}
}
