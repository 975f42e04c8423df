// Package neon rewrites kernels for arm64. They are described in avo's x86 instructions
// on 128-bit registers, with a Form wherever NEON has a better way. Once avo has
// allocated the registers, each keeps its number and each instruction is translated.
package neon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Scratch is how many vector registers, from the first, stand in for operands in memory.
const Scratch = 2

// Emit adds the form to the current kernel. As in avo, the operands are m, n and d.
func (f Form) Emit(operands ...operand.Op) {
	build.Instruction(&ir.Instruction{
		Opcode: "VFORM", Suffixes: []string{f.syntax}, Operands: append([]operand.Op{operand.U32(f.bits)}, operands...), Inputs: operands,
	})
}

// Literal fills a register with the 64-bit halves given.
func Literal(low, high uint64, v reg.VecPhysical) {
	build.Instruction(&ir.Instruction{Opcode: "VLITERAL", Operands: []operand.Op{operand.U64(low), operand.U64(high), v}})
}

// Translate is the pass that follows avo's own. It panics at an instruction that it lacks.
func Translate(function *ir.Function) error {
	var t translation
	for _, node := range function.Nodes {
		in, ok := node.(*ir.Instruction)
		if !ok || !strings.HasPrefix(in.Opcode, "VFMADD213") || number(in.Operands[2]) != t.sum {
			t.endHorner()
		}
		switch {
		case !ok:
			t.nodes, t.flagsAgree = append(t.nodes, node), false
		case in.Opcode[0] == 'V':
			t.vector(in)
		default:
			t.scalar(in.Opcode, in.Operands)
		}
	}
	function.Nodes, function.ISA, function.LocalSize = t.nodes, nil, 0
	return nil
}

type translation struct {
	nodes      []ir.Node
	flagsAgree bool // Whether the condition flags say what x86's would.
	sum        int  // The register of the latest step of Horner's rule,
	sumMoved   bool // and whether its value is in register 0 for now.
}

// text is an operand in the syntax of Go's arm64 assembler.
type text string

func (t text) Asm() string { return string(t) }

func (t *translation) add(opcode string, operands ...string) {
	in := &ir.Instruction{Opcode: opcode}
	for _, op := range operands {
		in.Operands = append(in.Operands, text(op))
	}
	t.nodes = append(t.nodes, in)
}

func number(register operand.Op) int { return int(register.(reg.Physical).PhysicalIndex()) }

// name spells a register as a load or store takes it, or a constant or label.
func name(op operand.Op) string {
	switch r, ok := op.(reg.Register); {
	case !ok:
		return op.Asm()
	case r.Kind() == reg.KindVector:
		return fmt.Sprint("F", number(r))
	}
	return fmt.Sprint("R", number(op))
}

// pointer is the register for addresses that take arithmetic. x86 has none of its number.
const pointer = "R16"

// base returns a register that holds an address, but for its displacement.
func (t *translation) base(m operand.Mem) string {
	if m.Index == nil {
		return name(m.Base)
	}
	t.add("ADD", fmt.Sprintf("%s<<%d", name(m.Index), slices.Index([]uint8{1, 2, 4, 8}, m.Scale)), name(m.Base), pointer)
	return pointer
}

// place spells the source or destination of a move.
func (t *translation) place(op operand.Op) string {
	if m, ok := op.(operand.Mem); ok && m.Base != reg.FramePointer {
		return fmt.Sprintf("%d(%s)", m.Disp, t.base(m))
	}
	return name(op)
}

// exactly spells an address for an instruction that takes no displacement.
func (t *translation) exactly(m operand.Mem) string {
	base := t.base(m)
	if m.Disp != 0 {
		t.add("ADD", fmt.Sprint("$", m.Disp), base, pointer)
		base = pointer
	}
	return "(" + base + ")"
}
