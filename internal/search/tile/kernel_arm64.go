//go:build !purego

package tile

import "whichnorm/internal/sys/cpu"

func init() {
	assemblies[cpu.NEON] = assembly{
		single: [...]sumKernel{
			sumRootNEON, sumOneNEON, sumTwoNEON, sumFourNEON, sumTenNEON,
			sumMaxNEON, sumPowerNEON, sumPower4NEON, sumPower8NEON, sumPower12NEON, sumTangentNEON,
		},
		fused: [...]sumKernel{
			sumFiveWholesNEON, sumFourWholesNEON, sumFractionsNEON, sumTwoPowersNEON,
			sumRootAndTangentsNEON, sumTwoTangentsNEON, sumRootAndTangentNEON,
		},
		box: [...]sumKernel{
			boxRootNEON, boxOneNEON, boxTwoNEON, boxFourNEON, boxTenNEON,
			boxMaxNEON, boxPowerNEON, boxPower4NEON, boxPower8NEON, boxPower12NEON, boxTangentNEON,
		},
		sparse: [...]sparseKernel{
			sparseRootNEON, sparseOneNEON, sparseTwoNEON, sparseFourNEON, sparseTenNEON,
			sparseMaxNEON, sparsePowerNEON, sparsePower4NEON, sparsePower8NEON, sparsePower12NEON, sparseTangentNEON,
		},
		round: roundNEON, product: productNEON, laneHits: laneHitsNEON, rowHits: rowHitsNEON,
		prefetch: prefetchNEON, shares: sharesNEON,
	}
}
