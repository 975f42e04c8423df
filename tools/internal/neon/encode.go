package neon

import (
	"fmt"
	"strconv"
	"strings"
)

// A Form is a vector instruction without its registers, which Go's assembler is given
// as a word because it lacks most of them. The syntax is that of GNU as, in which D is
// the destination, N and M are the sources, and O is the register after N.
type Form struct {
	syntax string
	bits   uint32
}

// encode returns the operand of a WORD, with the instruction in a comment. A test in
// internal/search/term has binutils assemble each comment.
func (f Form) encode(d, n, m int) string {
	number := strconv.Itoa
	syntax := strings.NewReplacer("D", number(d), "N", number(n), "O", number(n+1), "M", number(m)).Replace(f.syntax)
	return fmt.Sprintf("$0x%08x // %s", f.bits|uint32(m<<16|n<<5|d), syntax)
}

func unary(name, lanes string, bits uint32) Form {
	return Form{fmt.Sprintf("%s vD.%s, vN.%[2]s", name, lanes), bits}
}

func binary(name, lanes string, bits uint32) Form {
	return Form{unary(name, lanes, 0).syntax + ", vM." + lanes, bits}
}

// The forms that kernels name, where x86 has nothing like them.
var (
	Gap32        = binary("fabd", "4s", 0x6ea0d400)
	Gap64        = binary("fabd", "2d", 0x6ee0d400)
	RootEstimate = unary("frsqrte", "4s", 0x6ea1d800)  // 1/√n to eight bits.
	RootStep     = binary("frsqrts", "4s", 0x4ea0fc00) // (3 - n m)/2, Newton's correction to that.
	KeepMasked   = binary("bif", "16b", 0x6ee01c00)    // Takes n's bits where m's are clear.
	Shuffle      = Form{"tbl vD.16b, {vN.16b}, vM.16b", 0x4e000000}
	ShufflePair  = Form{"tbl vD.16b, {vN.16b, vO.16b}, vM.16b", 0x4e002000}
	SumLanes     = Form{"addv sD, vN.4s", 0x4eb1b800}
	EvenHalves   = Form{"xtn vD.4h, vN.4s", 0x0e612800}        // Into the lower half of d.
	OddHalves    = Form{"shrn2 vD.8h, vN.4s, #16", 0x4f108400} // Into the upper half of d.
)

// AddProducts adds the products of m's i-th int16 with four of n's: the lower four for
// even i, and the upper four for odd i. m is one of the first sixteen registers.
func AddProducts(i int) Form {
	form := [...]Form{{"smlal vD.4s, vN.4h", 0x0f402000}, {"smlal2 vD.4s, vN.8h", 0x4f402000}}[i%2]
	return Form{fmt.Sprintf("%s, vM.h[%d]", form.syntax, i), form.bits | uint32(i>>2<<11|i&3<<20)}
}

// ShiftIn shifts n's 32-bit lanes left, and keeps d's bits below them.
func ShiftIn(by int) Form { return unary("sli", "4s", 0x6f005400).shifting(by, 32+by) }

// shifting completes a shift, whose field holds both the amount and the lanes' width.
func (f Form) shifting(by, field int) Form {
	return Form{fmt.Sprintf("%s, #%d", f.syntax, by), f.bits | uint32(field<<16)}
}

var shifts = map[string]func(by int) Form{
	"VPSLLD": func(by int) Form { return unary("shl", "4s", 0x4f005400).shifting(by, 32+by) },
	"VPSLLQ": func(by int) Form { return unary("shl", "2d", 0x4f005400).shifting(by, 64+by) },
	"VPSRLD": func(by int) Form { return unary("ushr", "4s", 0x6f000400).shifting(by, 64-by) },
	"VPSRAD": func(by int) Form { return unary("sshr", "4s", 0x4f000400).shifting(by, 64-by) },
	"VPSRLQ": func(by int) Form { return unary("ushr", "2d", 0x6f000400).shifting(by, 128-by) },
}

// The steps of instructions that have no single equivalent.
var (
	move         = unary("mov", "16b", 0x4ea01c00) // An orr, which takes n as m too.
	not          = unary("mvn", "16b", 0x6e205800)
	equal64      = binary("fcmeq", "2d", 0x4e60e400)
	multiplyLow  = Form{"smull vD.4s, vN.4h, vM.4h", 0x0e60c000}
	multiplyHigh = Form{"smull2 vD.4s, vN.8h, vM.8h", 0x4e60c000}
	addPairs     = binary("addp", "4s", 0x4ea0bc00)
)

// equivalents gives the same bits as x86, unless an operand or the result is NaN or out
// of range, or a minimum or maximum is between zeros of two signs.
var equivalents = map[string]Form{
	"VADDPS": binary("fadd", "4s", 0x4e20d400), "VADDPD": binary("fadd", "2d", 0x4e60d400),
	"VSUBPS": binary("fsub", "4s", 0x4ea0d400), "VSUBPD": binary("fsub", "2d", 0x4ee0d400),
	"VMULPS": binary("fmul", "4s", 0x6e20dc00), "VMULPD": binary("fmul", "2d", 0x6e60dc00),
	"VMAXPS": binary("fmax", "4s", 0x4e20f400), "VMAXPD": binary("fmax", "2d", 0x4e60f400),
	"VMINPS": binary("fmin", "4s", 0x4ea0f400), "VMINPD": binary("fmin", "2d", 0x4ee0f400),
	"VDIVPS": binary("fdiv", "4s", 0x6e20fc00), "VDIVPD": binary("fdiv", "2d", 0x6e60fc00), "VSQRTPD": unary("fsqrt", "2d", 0x6ee1f800),
	"VANDPS": binary("and", "16b", 0x4e201c00), "VANDPD": binary("and", "16b", 0x4e201c00),
	"VXORPS": binary("eor", "16b", 0x6e201c00), "VXORPD": binary("eor", "16b", 0x6e201c00),
	"VORPS": binary("orr", "16b", 0x4ea01c00), "VORPD": binary("orr", "16b", 0x4ea01c00),
	"VPADDD": binary("add", "4s", 0x4ea08400), "VPADDQ": binary("add", "2d", 0x4ee08400),
	"VPSUBD": binary("sub", "4s", 0x6ea08400), "VPCMPGTD": binary("cmgt", "4s", 0x4ea03400),
	"VPMAXSD": binary("smax", "4s", 0x4ea06400), "VPMINSD": binary("smin", "4s", 0x4ea06c00),
	"VFMADD231PS": binary("fmla", "4s", 0x4e20cc00), "VFMADD231PD": binary("fmla", "2d", 0x4e60cc00),
	"VCVTPS2DQ": unary("fcvtns", "4s", 0x4e21a800), "VCVTDQ2PS": unary("scvtf", "4s", 0x4e21d800),
}
