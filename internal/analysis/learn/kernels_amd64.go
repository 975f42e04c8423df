//go:build !purego

package learn

func init() {
	distanceKernels[absolute], distanceKernels[squared] = distancesAbsoluteAVX2, distancesSquaredAVX2
	pullKernels[absolute], pullKernels[squared] = pullAbsoluteAVX2, pullSquaredAVX2
}
