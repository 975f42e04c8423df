package metric

import (
	"math"
	"slices"
)

// A Family is a distance with a name, or all the l_p distances together. Its number
// is stored with neighbour lists, so a new one goes last.
type Family uint8

// The families of distances.
const (
	FamilyLp Family = iota
	FamilyCosine
	FamilyMinMax
	FamilyCorrelation
	FamilyJaccard
	FamilyBrayCurtis
	FamilyHellinger
	NumFamilies
)

// A definition builds a distance on an l_p sum, Σ|a-b|^p, so that the kernels and the
// search need to know of no other kind.
type definition struct {
	name        string
	scikit      string    // The metric of scikit-learn that orders neighbours alike.
	nonNegative bool      // Negative cells are refused.
	transform   transform // Optional.
	p           float64
	// key turns the sum between the transformed rows a and b into their key.
	key func(sum float64, a, b []float64) Key
	// maxSum bounds the sum between the query and any row whose key is at most k.
	maxSum func(k Key, query []float64) Key
	// share, if set, turns a key into Σ|a-b| / (Σa + Σb), which orders pairs in the same way.
	share func(k float64) float64
	// keyIsSum says that the two differ only by rounding, or at a row of zeros.
	keyIsSum bool
	// The distance is (unit * key)^(1/degree).
	unit, degree float64
	// angular says that a row's length does not count, so a row of zeros is far from all.
	angular bool
}

var definitions = [NumFamilies]definition{
	FamilyLp: {keyIsSum: true, unit: 1},
	// Between rows of length 1, the squared Euclidean distance is 2(1 - cos).
	FamilyCosine: {
		name: "cosine", scikit: "cosine", transform: toUnit, angular: true,
		p: 2, key: chordKey, maxSum: maxChord, keyIsSum: true, unit: 0.5, degree: 1,
	},
	// Where the Bray-Curtis distance is b, this one is 2b/(1+b).
	FamilyMinMax: {
		name: "minmax", scikit: "braycurtis", nonNegative: true,
		p: 1, key: minMaxKey, maxSum: maxMinMaxSum, share: minMaxShare, unit: 1, degree: 1,
	},
	FamilyCorrelation: {
		name: "correlation", scikit: "correlation", transform: toCentredUnit, angular: true,
		p: 2, key: chordKey, maxSum: maxChord, keyIsSum: true, unit: 0.5, degree: 1,
	},
	// It refuses negative cells because after centring every cell would count as present.
	FamilyJaccard: {
		name: "jaccard", scikit: "jaccard", nonNegative: true, transform: toPresence,
		p: 1, key: minMaxKey, maxSum: maxMinMaxSum, share: minMaxShare, unit: 1, degree: 1,
	},
	FamilyBrayCurtis: {
		name: "braycurtis", scikit: "braycurtis", nonNegative: true,
		p: 1, key: brayCurtisKey, maxSum: maxBrayCurtisSum, share: func(k float64) float64 { return k }, unit: 1, degree: 1,
	},
	// Its square is the cosine distance of the cells' square roots.
	FamilyHellinger: {
		name: "hellinger", scikit: "cosine", nonNegative: true, transform: toRootShares, angular: true,
		p: 2, key: chordKey, maxSum: maxChord, keyIsSum: true, unit: 0.5, degree: 2,
	},
}

// Names returns the names of the distances outside the l_p family.
func Names() (names []string) {
	for _, named := range definitions[FamilyLp+1:] {
		names = append(names, named.name)
	}
	return names
}

// ScikitName returns the metric of scikit-learn that orders neighbours alike, or "" for l_p.
// For Hellinger it does so on the cells' square roots.
func (d Distance) ScikitName() string { return definitions[d.Family].scikit }

// NonNegative reports whether d refuses negative cells.
func (d Distance) NonNegative() bool { return definitions[d.Family].nonNegative }

// Transforms reports whether Prepare gives other rows than it gets.
func (d Distance) Transforms() bool { return definitions[d.Family].transform != nil }

// Angular reports whether d ignores the length of rows. A row of zeros is then at
// distance 1 from every row.
func (d Distance) Angular() bool { return definitions[d.Family].angular }

// Base returns the l_p distance whose key, between prepared rows, gives d's.
func (d Distance) Base() Distance {
	if d.Family == FamilyLp {
		return d
	}
	return Norm(definitions[d.Family].p)
}

// KeyIsSum reports whether d's keys are those of Base, but for rounding and rows of zeros.
func (d Distance) KeyIsSum() bool { return definitions[d.Family].keyIsSum }

// IsShare reports whether d orders pairs as Σ|a-b| / (Σa + Σb) does.
func (d Distance) IsShare() bool { return definitions[d.Family].share != nil }

// MaxShare bounds that share for the pairs whose key is at most k.
func (d Distance) MaxShare(k Key) float64 { return definitions[d.Family].share(min(float64(k), 1)) }

// MaxBaseKey bounds the key of Base between a prepared query and any row whose key
// under d is at most k. d is not of the l_p family, where that is k itself.
func (d Distance) MaxBaseKey(k Key, query []float64) Key {
	return definitions[d.Family].maxSum(k, query)
}

// parallelKey is the largest sum that rounding alone gives to two rows of length 1 and
// one direction. No relative tolerance could make such sums tie with 0.
const parallelKey = 1e-28

func chordKey(sum float64, a, b []float64) Key {
	nonZero := func(v float64) bool { return v != 0 }
	// A row of zeros is at 0 or 1 from the prepared rows, so no other sum needs the test.
	if (sum == 0 || math.Abs(sum-1) < 1e-6) && !(slices.ContainsFunc(a, nonZero) && slices.ContainsFunc(b, nonZero)) {
		return 2
	}
	if sum <= parallelKey {
		return 0
	}
	return Key(sum)
}

func maxChord(k Key, _ []float64) Key { return k + parallelKey }

func minMaxKey(sum float64, a, b []float64) Key {
	if sum == 0 {
		return 0
	}
	// A maximum is half of the two values and their gap.
	return Key(min(max(sum/(total(a)/2+total(b)/2+sum/2), foldLow), 1))
}

func minMaxShare(k float64) float64 { return k / (2 - k) }

// maxMinMaxSum uses that, with L the l1 distance, the key is at least L / (L + Σ query).
func maxMinMaxSum(k Key, query []float64) Key {
	if k >= 1-1e-5 {
		return Key(math.Inf(1))
	}
	size, ratio := total(query), float64(k/(1-k))
	if sum := size * ratio; sum >= foldLow && sum <= foldHigh {
		return Key(sum)
	}
	return keyOfLog(math.Log2(size) + math.Log2(ratio))
}

func brayCurtisKey(sum float64, a, b []float64) Key {
	if sum == 0 {
		return 0
	}
	return Key(min(max(sum/(total(a)+total(b)), foldLow), 1))
}

func maxBrayCurtisSum(k Key, query []float64) Key {
	k = min(k, 1)
	return maxMinMaxSum(2*k/(1+k), query)
}
