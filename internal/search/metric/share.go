package metric

// maxShares serves the distances that order pairs as the share Σ|a-b| / (Σa + Σb) does.
var maxShares = [NumFamilies]func(k float64) float64{
	FamilyMinMax:     func(k float64) float64 { return k / (2 - k) },
	FamilyJaccard:    func(k float64) float64 { return k / (2 - k) },
	FamilyBrayCurtis: func(k float64) float64 { return k },
}

// IsShare reports whether d orders pairs as Σ|a-b| / (Σa + Σb) does.
func (d Distance) IsShare() bool { return maxShares[d.Family] != nil }

// MaxShare bounds that share for the pairs whose key is at most k.
func (d Distance) MaxShare(k Key) float64 { return maxShares[d.Family](min(float64(k), 1)) }
