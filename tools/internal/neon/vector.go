package neon

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// notEqual is the one predicate of VCMPPD that has a translation.
const notEqual = operand.U8(4)

// vector translates an instruction on vector registers.
func (t *translation) vector(in *ir.Instruction) {
	opcode, ops := in.Opcode, in.Operands
	if opcode == "VZEROUPPER" {
		return
	}
	first, last := ops[0], ops[len(ops)-1]
	switch {
	case opcode == "VFORM":
		t.apply(Form{in.Suffixes[0], uint32(first.(operand.U32))}, ops[1:]...)
	case equivalents[opcode] != Form{}:
		t.apply(equivalents[opcode], ops...)
	case shifts[opcode] != nil:
		t.apply(shifts[opcode](int(first.(operand.U8))), ops[1:]...)
	case opcode == "VLITERAL":
		t.add("VMOVQ", name(first), name(ops[1]), fmt.Sprint("V", number(last)))
	case strings.HasPrefix(opcode, "VMOVUP") && operand.IsMem(last):
		t.add("FMOVQ", name(first), t.place(last))
	case strings.HasPrefix(opcode, "VMOVUP") || opcode == "VMOVAPS":
		t.fill(first, number(last))
	case opcode == "VMOVSD" && len(ops) == 2:
		t.add("FMOVD", t.place(first), t.place(last))
	case opcode == "VMOVD":
		t.add("FMOVS", t.place(first), t.place(last))
	case opcode == "VBROADCASTSS" || opcode == "VPBROADCASTD":
		t.add("VLD1R", t.exactly(first.(operand.Mem)), fmt.Sprintf("[V%d.S4]", number(last)))
	case opcode == "VCMPPD" && first == notEqual:
		t.apply(equal64, ops[1:]...)
		t.apply(not, last, last)
	case opcode == "VPMADDWD":
		t.word(multiplyLow, 0, number(ops[1]), number(first))
		t.word(multiplyHigh, 1, number(ops[1]), number(first))
		t.word(addPairs, number(last), 0, 1)
	case strings.HasPrefix(opcode, "VFMADD213"):
		t.hornerStep(equivalents[strings.Replace(opcode, "213", "231", 1)], first, number(ops[1]), number(last))
	default:
		panic("neon: no translation of " + opcode)
	}
}

func (t *translation) word(f Form, d, n, m int) { t.add("WORD", f.encode(d, n, m)) }

// apply takes operands in avo's order, and first loads those that are in memory.
func (t *translation) apply(f Form, ops ...operand.Op) {
	var dnm [3]int
	for i, op := range ops {
		if operand.IsMem(op) {
			t.fill(op, i)
			dnm[len(ops)-1-i] = i
		} else {
			dnm[len(ops)-1-i] = number(op)
		}
	}
	t.word(f, dnm[0], dnm[1], dnm[2])
}

func (t *translation) fill(source operand.Op, register int) {
	if operand.IsMem(source) {
		t.add("FMOVQ", t.place(source), fmt.Sprint("F", register))
	} else {
		t.word(move, register, number(source), number(source))
	}
}

// hornerStep sets sum to sum x + c. NEON's multiply-add overwrites the addend, so over
// a run of steps the sum alternates between its own register and register 0.
func (t *translation) hornerStep(multiplyAdd Form, c operand.Op, x, sum int) {
	from, to := sum, 0
	if t.sumMoved {
		from, to = to, from
	}
	t.fill(c, to)
	t.word(multiplyAdd, to, from, x)
	t.sum, t.sumMoved = sum, !t.sumMoved
}

func (t *translation) endHorner() {
	if t.sumMoved {
		t.word(move, t.sum, 0, 0)
		t.sumMoved = false
	}
}
