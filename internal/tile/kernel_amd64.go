//go:build !purego

package tile

import (
	"golang.org/x/sys/cpu"

	"whichnorm/internal/cpupath"
)

func init() {
	assemblies[cpupath.AVX2] = assembly{
		single: [...]sumKernel{
			sumRootAVX2, sumOneAVX2, sumTwoAVX2, sumFourAVX2, sumTenAVX2,
			sumMaxAVX2, sumPowerAVX2, sumPower4AVX2, sumPower8AVX2, sumPower12AVX2,
		},
		fused: [...]sumKernel{
			sumFiveWholesAVX2, sumFourWholesAVX2, sumFractionsAVX2, sumTwoPowersAVX2,
		},
		box: [...]boxKernel{
			boxRootAVX2, boxOneAVX2, boxTwoAVX2, boxFourAVX2, boxTenAVX2,
			boxMaxAVX2, boxPowerAVX2, boxPower4AVX2, boxPower8AVX2, boxPower12AVX2,
		},
		product: productAVX2, laneHits: laneHitsAVX2, rowHits: rowHitsAVX2, insert: insertAVX2,
	}
	assemblies[cpupath.AVX512] = assembly{
		single: [...]sumKernel{
			sumRootAVX512, sumOneAVX512, sumTwoAVX512, sumFourAVX512, sumTenAVX512,
			sumMaxAVX512, sumPowerAVX512, sumPower4AVX512, sumPower8AVX512, sumPower12AVX512,
		},
		fused: [...]sumKernel{
			sumFiveWholesAVX512, sumFourWholesAVX512, sumFractionsAVX512, sumTwoPowersAVX512,
		},
		box: [...]boxKernel{
			boxRootAVX512, boxOneAVX512, boxTwoAVX512, boxFourAVX512, boxTenAVX512,
			boxMaxAVX512, boxPowerAVX512, boxPower4AVX512, boxPower8AVX512, boxPower12AVX512,
		},
		product: productAVX512, laneHits: laneHitsAVX512, rowHits: rowHitsAVX512, insert: insertAVX512,
	}
	if !cpu.X86.HasAVX512VNNI {
		assemblies[cpupath.AVX512].product = productAVX2
	}
}
