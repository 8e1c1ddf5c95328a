package fx

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

// vector names eight numbers in an AVX2 register.
type vector int

// assembler collects a loop's instructions, and then gives each vector a register for as long as
// it is needed. Jumps within the loop go only forward.
type assembler struct {
	instructions []instruction
	vectors      vector
	constants    []uint32
	table        string // The symbol of the constants.
}

// instruction has a # for each of its operands. Go's assembler takes them backward, and the result last.
type instruction struct {
	text     string
	operands []vector
}

func (a *assembler) do(text string, operands ...vector) {
	a.instructions = append(a.instructions, instruction{text, operands})
}

// op returns the result of an instruction, whose operands it takes in the order that one reads them.
func (a *assembler) op(name string, operands ...vector) vector {
	slices.Reverse(operands)
	a.vectors++
	a.do(name+strings.Repeat(" #,", len(operands))+" #", append(operands, a.vectors)...)
	return a.vectors
}

func (a *assembler) bits(word uint32) vector {
	if !slices.Contains(a.constants, word) {
		a.constants = append(a.constants, word)
	}
	return a.op(fmt.Sprintf("VBROADCASTSS %s<>+%d(SB),", a.table, 4*slices.Index(a.constants, word)))
}

func (a *assembler) number(x float32) vector    { return a.bits(math.Float32bits(x)) }
func (a *assembler) add(x, y vector) vector     { return a.op("VADDPS", x, y) }
func (a *assembler) sub(x, y vector) vector     { return a.op("VSUBPS", x, y) }
func (a *assembler) mul(x, y vector) vector     { return a.op("VMULPS", x, y) }
func (a *assembler) and(x, y vector) vector     { return a.op("VANDPS", x, y) }
func (a *assembler) less(x, y vector) vector    { return a.op("VCMPPS $1,", x, y) }
func (a *assembler) atLeast(x, y vector) vector { return a.op("VCMPPS $13,", x, y) }

func (a *assembler) times(x vector, factor float32) vector { return a.mul(x, a.number(factor)) }

// skipUnless jumps to a label if no lane of a mask is set.
func (a *assembler) skipUnless(mask vector, label string) {
	a.do("VTESTPS #, #", mask, mask)
	a.do("JEQ " + label)
}

// gather loads the numbers at some indices from R8, where a mask is set. The rest are 0.
func (a *assembler) gather(index, mask vector) vector {
	spent, result := a.op("VMOVAPS", mask), a.number(0)
	a.do("VGATHERDPS #, (R8)(#*4), #", spent, index, result)
	return result
}

// flush writes the instructions so far. No effect needs more registers than there are, since a
// curve takes the same few however long it is.
func (a *assembler) flush(out *bytes.Buffer) {
	lastUse := map[vector]int{}
	for i, in := range a.instructions {
		for _, v := range in.operands {
			lastUse[v] = i
		}
	}
	var registers [16]vector
	for i, in := range a.instructions {
		for _, v := range in.operands {
			if !slices.Contains(registers[:], v) {
				registers[slices.Index(registers[:], 0)] = v
			}
			in.text = strings.Replace(in.text, "#", fmt.Sprint("Y", slices.Index(registers[:], v)), 1)
		}
		for r, v := range registers {
			if lastUse[v] == i {
				registers[r] = 0
			}
		}
		if !strings.HasSuffix(in.text, ":") {
			out.WriteByte('\t')
		}
		out.WriteString(in.text + "\n")
	}
	a.instructions = nil
}
