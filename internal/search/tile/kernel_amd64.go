//go:build !purego

package tile

import (
	features "golang.org/x/sys/cpu"

	"whichnorm/internal/sys/cpu"
)

func init() {
	assemblies[cpu.AVX2] = assembly{
		single: [...]sumKernel{
			sumRootAVX2, sumOneAVX2, sumTwoAVX2, sumFourAVX2, sumTenAVX2,
			sumMaxAVX2, sumPowerAVX2, sumPower4AVX2, sumPower8AVX2, sumPower12AVX2, sumTangentAVX2,
		},
		fused: [...]sumKernel{
			sumFiveWholesAVX2, sumFourWholesAVX2, sumFractionsAVX2, sumTwoPowersAVX2,
			sumRootAndTangentsAVX2, sumTwoTangentsAVX2, sumRootAndTangentAVX2,
		},
		box: [...]sumKernel{
			boxRootAVX2, boxOneAVX2, boxTwoAVX2, boxFourAVX2, boxTenAVX2,
			boxMaxAVX2, boxPowerAVX2, boxPower4AVX2, boxPower8AVX2, boxPower12AVX2, boxTangentAVX2,
		},
		sparse: [...]sparseKernel{
			sparseRootAVX2, sparseOneAVX2, sparseTwoAVX2, sparseFourAVX2, sparseTenAVX2,
			sparseMaxAVX2, sparsePowerAVX2, sparsePower4AVX2, sparsePower8AVX2, sparsePower12AVX2, sparseTangentAVX2,
		},
		round: roundAVX2, product: productAVX2, laneHits: laneHitsAVX2, rowHits: rowHitsAVX2, insert: insertAVX2,
		prefetch: prefetchAVX2, shares: sharesAVX2,
	}
	assemblies[cpu.AVX512] = assembly{
		single: [...]sumKernel{
			sumRootAVX512, sumOneAVX512, sumTwoAVX512, sumFourAVX512, sumTenAVX512,
			sumMaxAVX512, sumPowerAVX512, sumPower4AVX512, sumPower8AVX512, sumPower12AVX512, sumTangentAVX512,
		},
		fused: [...]sumKernel{
			sumFiveWholesAVX512, sumFourWholesAVX512, sumFractionsAVX512, sumTwoPowersAVX512,
			sumRootAndTangentsAVX512, sumTwoTangentsAVX512, sumRootAndTangentAVX512,
		},
		box: [...]sumKernel{
			boxRootAVX512, boxOneAVX512, boxTwoAVX512, boxFourAVX512, boxTenAVX512,
			boxMaxAVX512, boxPowerAVX512, boxPower4AVX512, boxPower8AVX512, boxPower12AVX512, boxTangentAVX512,
		},
		sparse: [...]sparseKernel{
			sparseRootAVX512, sparseOneAVX512, sparseTwoAVX512, sparseFourAVX512, sparseTenAVX512,
			sparseMaxAVX512, sparsePowerAVX512, sparsePower4AVX512, sparsePower8AVX512, sparsePower12AVX512, sparseTangentAVX512,
		},
		round: roundAVX512, product: productAVX512, laneHits: laneHitsAVX512, rowHits: rowHitsAVX512, insert: insertAVX512,
		prefetch: prefetchAVX512, shares: sharesAVX512,
	}
	if !features.X86.HasAVX512VNNI {
		assemblies[cpu.AVX512].product = productAVX2
	}
}
