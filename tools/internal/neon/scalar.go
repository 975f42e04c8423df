package neon

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
)

var (
	moves      = map[string]string{"MOVQ": "MOVD", "MOVL": "MOVWU", "MOVLQSX": "MOVW", "MOVB": "MOVB"}
	arithmetic = map[string]string{"ADDQ": "ADD", "SUBQ": "SUB", "IMULQ": "MUL", "ORQ": "ORR", "XORQ": "EOR", "SHLQ": "LSL"}
	branches   = map[string]string{"JE": "BEQ", "JNE": "BNE", "JG": "BGT", "JL": "BLT", "JLE": "BLE"}
)

// scalar translates an instruction on general registers. On x86 all arithmetic sets the
// condition flags; here only that does whose flags the kernels read.
func (t *translation) scalar(opcode string, ops []operand.Op) {
	var first, last string
	if len(ops) > 0 {
		first, last = name(ops[0]), name(ops[len(ops)-1])
	}
	setting := func(opcode string, operands ...string) {
		t.add(opcode, operands...)
		t.flagsAgree = true
	}
	reading := func(translated string, operands ...string) {
		if !t.flagsAgree {
			panic("neon: " + opcode + " reads flags that arm64 has not set")
		}
		t.add(translated, operands...)
	}
	switch {
	case moves[opcode] != "":
		t.add(moves[opcode], t.place(ops[0]), t.place(ops[1]))
	case arithmetic[opcode] != "":
		t.add(arithmetic[opcode], first, last)
		t.flagsAgree = false
	case branches[opcode] != "":
		reading(branches[opcode], first)
	case opcode == "SETNE":
		reading("CSET", "NE", last)
	case opcode == "SBBQ" && ops[0] == operand.U8(0):
		reading("SBCS", "ZR", last)
	case opcode == "CMPQ":
		setting("CMP", last, first)
	case opcode == "TESTQ":
		setting("TST", first, last)
	case opcode == "ANDQ":
		setting("ANDS", first, last)
	case opcode == "DECQ":
		setting("SUBS", "$1", last)
	case opcode == "NEGQ":
		setting("NEGS", last, last)
	case opcode == "NOTQ":
		t.add("MVN", last, last)
	case opcode == "TZCNTQ":
		t.add("RBIT", first, last)
		t.add("CLZ", last, last)
		t.flagsAgree = false
	case opcode == "LEAQ":
		m := ops[0].(operand.Mem)
		t.add("ADD", fmt.Sprint("$", m.Disp), t.base(m), last)
	case opcode == "PREFETCHT0":
		t.add("PRFM", t.exactly(ops[0].(operand.Mem)), "PLDL1KEEP")
	case opcode == "JMP":
		t.add("B", first)
	case opcode == "RET":
		t.add("RET")
	default:
		panic("neon: no translation of " + opcode)
	}
}
