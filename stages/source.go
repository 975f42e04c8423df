// Package stages only embeds the packages below it, each of which is a kind of task.
//
// After fetch or load, an analysis takes these packages in order:
//
//	nearest neighbours   copies, preprocess, narrow (for a reduction), neighbors, compare, stats
//	texts                tokenize, corpus, those of nearest neighbours, attribute
//	simulations          points, and then concentration or exponent; or modeldim alone
//
// Each of the other analyses has one package.
package stages

import "embed"

// Source holds this folder, so that the binary can hash the code of its stages.
//
//go:embed *
var Source embed.FS
