//go:build !purego

package tile

import "whichnorm/internal/sys/cpu"

func init() {
	assemblies[cpu.NEON] = assembly{
		single: [...]sumKernel{
			sumRootNEON, sumOneNEON, sumTwoNEON, sumFourNEON, sumTenNEON,
			sumMaxNEON, sumPowerNEON, sumPower4NEON, sumPower8NEON, sumPower12NEON,
		},
		fused: [...]sumKernel{
			sumFiveWholesNEON, sumFourWholesNEON, sumFractionsNEON, sumTwoPowersNEON,
		},
		box: [...]sumKernel{
			boxRootNEON, boxOneNEON, boxTwoNEON, boxFourNEON, boxTenNEON,
			boxMaxNEON, boxPowerNEON, boxPower4NEON, boxPower8NEON, boxPower12NEON,
		},
		sparse: [...]sparseKernel{
			sparseRootNEON, sparseOneNEON, sparseTwoNEON, sparseFourNEON, sparseTenNEON,
			sparseMaxNEON, sparsePowerNEON, sparsePower4NEON, sparsePower8NEON, sparsePower12NEON,
		},
		round: roundNEON, product: productNEON, laneHits: laneHitsNEON, rowHits: rowHitsNEON,
		prefetch: prefetchNEON, shares: sharesNEON,
	}
}
