package fx

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/keel/keel/fx/kernel"
)

// wideCompiler writes AVX2 for groups of eight particles, with genericBlock's arithmetic in the
// same order. A particle that ends keeps its place, with an age that is not under 1, so none has to move up.
//
// In its loops DI is the group, CX the number of groups left, and SI the kernel.Step or kernel.View.
type wideCompiler struct {
	assembler
	*program
	id         string
	fieldCount int
	text       bytes.Buffer
}

// lookAhead is how many bytes ahead a loop asks for memory.
const lookAhead = 3072

var axisNames = [...]string{"X", "Y", "Z"}

// wideBlock writes the Go that holds the groups, and calls the assembly.
func (c *compiler) wideBlock(name, hash string) {
	var declared, stored string
	for _, field := range c.fields() {
		kind := "float32"
		if field == "Seed" {
			kind = "uint32"
		}
		declared, stored = declared+field+" [8]"+kind+"\n", stored+"g."+field+"[i] = p."+field+"\n"
	}
	var feel, feeling string
	if c.feelsAir {
		feel, feeling = "//go:noescape\nfunc feel@(groups []group@, s *kernel.Step)", "if s.Air != nil {\nfeel@(b.groups, s)\n}\n"
	}
	c.line("func init() {\nkernel.RegisterAVX2(kernel.Compiled{\nName: %q,\nHash: %q,", name, hash)
	c.WriteString(strings.ReplaceAll(`NewBlock: func(capacity int) kernel.Block { return &wide@{groups: make([]group@, 0, (capacity+7)/8)} },
	})
}

// These give the assembly its offsets.
type (
	ourStep@ kernel.Step
	ourGround@ kernel.Ground
	ourView@ kernel.View
)

type group@ struct {
`+declared+`}

type wide@ struct {
	groups []group@
	added, alive int
}

`+feel+`

//go:noescape
func step@(groups []group@, s *kernel.Step) int

//go:noescape
func draw@(groups []group@, v *kernel.View, sprites []kernel.Sprite)

func (b *wide@) Clear() { *b = wide@{groups: b.groups[:0]} }

func (b *wide@) Add(p *kernel.Birth) {
	i := b.added & 7
	if i == 0 {
		b.groups = append(b.groups, group@{Age: [8]float32{1, 1, 1, 1, 1, 1, 1, 1}})
	}
	g := &b.groups[len(b.groups)-1]
`+stored+`b.added, b.alive = b.added+1, b.alive+1
}

func (b *wide@) Step(s *kernel.Step) int {
`+feeling+`b.alive = step@(b.groups, s)
	return b.alive
}

func (b *wide@) Draw(v *kernel.View, sprites []kernel.Sprite) { draw@(b.groups, v, sprites[:b.alive]) }
`, "@", c.id))
}

func (c *wideCompiler) assemble(header string) []byte {
	c.table = "constants"
	c.text.WriteString(header + "#include \"go_asm.h\"\n#include \"textflag.h\"\n")
	if c.feelsAir {
		c.loop("feel", "$0-32", "MOVQ s+24(FP), SI", c.emitAir)
	}
	c.loop("step", "$0-40", "MOVQ s+24(FP), SI; XORQ DX, DX", c.step, "MOVQ DX, ret+32(FP)")
	c.loop("draw", "$72-56", "MOVQ v+24(FP), SI; MOVQ sprites_base+32(FP), DX; LEAQ 32(SP), R8", c.draw)
	c.text.WriteByte('\n')
	for i, word := range c.constants {
		fmt.Fprintf(&c.text, "DATA %s<>+%d(SB)/4, $%#08x\n", c.table, 4*i, word)
	}
	fmt.Fprintf(&c.text, "GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", c.table, 4*len(c.constants))
	return c.text.Bytes()
}

// loop writes a function that runs a body for each group in which some particle lives.
func (c *wideCompiler) loop(name, frame, before string, body func(alive vector), after ...string) {
	fmt.Fprintf(&c.text, "\nTEXT ·%s%s(SB), NOSPLIT, %s\n", name, c.id, frame)
	lines := func(list ...string) {
		for _, line := range list {
			c.do(line)
		}
	}
	lines(strings.Split(before, "; ")...)
	lines("MOVQ groups_base+0(FP), DI", "MOVQ groups_len+8(FP), CX", "JMP test", "group:")
	for offset := 0; offset < 32*c.fieldCount; offset += 64 { // The loops wait for memory, and not for arithmetic.
		c.do(fmt.Sprintf("PREFETCHT0 %d(DI)", lookAhead+offset))
	}
	alive := c.less(c.load("Age"), c.number(1))
	c.skipUnless(alive, "next")
	body(alive)
	lines("next:", "ADDQ $group"+c.id+"__size, DI", "test:", "DECQ CX", "JGE group", "VZEROUPPER")
	lines(append(after, "RET")...)
	c.flush(&c.text)
}

func (c *wideCompiler) load(field string) vector {
	return c.op("VMOVUPS group" + c.id + "_" + field + "(DI),")
}

func (c *wideCompiler) store(field string, v vector) {
	c.do("VMOVUPS #, group"+c.id+"_"+field+"(DI)", v)
}

// address takes a path such as "Step.Ground+Ground.Top".
func (c *wideCompiler) address(path string) string {
	return strings.NewReplacer("+Ground", "+ourGround", ".", c.id+"_").Replace("our"+path) + "(SI)"
}

func (c *wideCompiler) uniform(path string) vector {
	return c.op("VBROADCASTSS " + c.address(path) + ",")
}

func (c *wideCompiler) element(path string, i int) vector {
	return c.uniform(fmt.Sprint(path, "+", 4*i))
}

func (c *wideCompiler) ground(field string) vector { return c.uniform("Step.Ground+Ground." + field) }

func (c *wideCompiler) ranged(field string, r Range, value float32) vector {
	if r.Min == r.Max {
		return c.number(value)
	}
	return c.load(field)
}

func (c *wideCompiler) aging() vector {
	return c.ranged("Aging", c.life, kernel.StepSeconds/c.life.Min)
}

// transformed leaves a point or a direction as it is, unless the effect is local.
func (c *wideCompiler) transformed(matrix string, v [3]vector, isPoint bool) (result [3]vector) {
	if !c.local {
		return v
	}
	for row := range result {
		sum := c.add(c.mul(c.element(matrix, 4*row), v[0]), c.mul(c.element(matrix, 4*row+1), v[1]))
		if result[row] = c.add(sum, c.mul(c.element(matrix, 4*row+2), v[2])); isPoint {
			result[row] = c.add(result[row], c.element(matrix, 4*row+3))
		}
	}
	return result
}

// curve works out every piece, and picks one for each lane, so that no branch is mispredicted.
func (c *wideCompiler) curve(s *spline, t vector) (value vector) {
	if !s.varies() {
		return c.number(s.constant)
	}
	for i, p := range s.pieces {
		terms, since := []float32{p.c3, p.c2, p.c1, p.c0}, t
		for len(terms) > 1 && terms[0] == 0 {
			terms = terms[1:]
		}
		if i > 0 {
			since = c.sub(t, c.number(p.start))
		}
		sum := c.number(terms[0])
		for _, term := range terms[1:] {
			sum = c.add(c.mul(since, sum), c.number(term))
		}
		if i > 0 {
			sum = c.op("VBLENDVPS", value, sum, c.atLeast(t, c.number(p.start)))
		}
		value = sum
	}
	return value
}

func (c *wideCompiler) step(vector) {
	t := c.add(c.load("Age"), c.aging())
	var fall, pull vector
	if !c.gravity.isZero() {
		fall = c.curve(&c.gravity, t)
	}
	if c.drag.varies() {
		drag := c.curve(&c.drag, t)
		pull = c.op("VDIVPS", drag, c.add(c.number(1), drag))
	} else if !c.drag.isZero() {
		pull = c.number(c.drag.constant / (1 + c.drag.constant))
	}
	var position [3]vector
	for i, axis := range axisNames {
		was := c.load("V" + axis)
		v := was
		if fall != 0 && c.local {
			v = c.add(v, c.mul(c.uniform("Step.Down"+axis), fall))
		} else if fall != 0 && axis == "Y" {
			v = c.sub(v, fall)
		}
		if c.feelsAir {
			v = c.add(v, c.mul(c.sub(c.load("Air"+axis), v), pull))
		} else if pull != 0 {
			v = c.sub(v, c.mul(v, pull))
		}
		if v != was {
			c.store("V"+axis, v)
		}
		position[i] = c.add(c.load(axis), c.times(v, kernel.StepSeconds))
		c.store(axis, position[i])
	}
	if c.collide {
		c.endCovered(c.transformed("Step.ToWorld", position, true), t)
	}
	c.store("Age", t)
	c.do("VMOVMSKPS #, AX", c.less(t, c.number(1)))
	c.do("POPCNTL AX, AX")
	c.do("ADDQ AX, DX")
}

// endCovered is [kernel.Ground.Covers]. It turns the ages of those that are covered into NaN.
func (c *wideCompiler) endCovered(p [3]vector, age vector) {
	low := c.less(p[1], c.ground("Top"))
	c.skipUnless(low, "open")
	cell := func(v vector, corner string) vector {
		return c.op("VPSUBD", c.op("VCVTTPS2DQ", c.add(c.mul(c.sub(v, c.ground(corner)), c.ground("CellsPerMetre")), c.number(1))), c.bits(1))
	}
	u, v := cell(p[0], "X"), cell(p[2], "Z")
	inside := c.and(low, c.op("VPCMPEQD", c.and(c.op("VPOR", u, v), c.bits(^uint32(kernel.GroundSide-1))), c.bits(0)))
	c.do("MOVQ " + c.address("Step.Ground+Ground.Heights") + ", R8")
	c.do("TESTQ R8, R8")
	c.do("JEQ open")
	height := c.gather(c.op("VPADDD", c.op("VPMULLD", v, c.bits(kernel.GroundSide)), u), inside)
	c.do("VORPS #, #, #", c.and(inside, c.less(p[1], height)), age, age)
	c.do("open:")
}

// draw writes the living particles' sprites at DX, and the others' to a spare one at R8.
func (c *wideCompiler) draw(alive vector) {
	c.do("VMOVMSKPS #, AX", alive)
	for offset := 0; offset < 8*36; offset += 64 {
		c.do(fmt.Sprintf("PREFETCHT0 %d(DX)", lookAhead/2+offset))
	}
	var t vector
	if slices.ContainsFunc(append(c.color[:], c.size, c.streak), func(s spline) bool { return s.varies() }) {
		t = c.op("VMINPS", c.add(c.load("Age"), c.mul(c.aging(), c.uniform("View.Steps"))), c.number(1))
	}
	pair := func(low, high *spline) vector {
		if !low.varies() && !high.varies() {
			return c.bits(uint32(uint16(low.constant)) | uint32(uint16(high.constant))<<16)
		}
		return c.op("VPBLENDW $0xaa,", c.op("VCVTTPS2DQ", c.curve(low, t)), c.op("VPSLLD $16,", c.op("VCVTTPS2DQ", c.curve(high, t))))
	}
	c.do("VMOVUPS #, 0(SP)", pair(&c.color[2], &c.color[3]))
	var p, streak [3]vector
	for i, axis := range axisNames {
		p[i] = c.add(c.load(axis), c.mul(c.load("V"+axis), c.uniform("View.Seconds")))
	}
	p = c.transformed("View.ToWorld", p, true)
	size := c.mul(c.curve(&c.size, t), c.ranged("Scale", c.scale, c.scale.Min))
	if c.local {
		size = c.mul(size, c.uniform("View.Scale"))
	}
	heads, length := c.transposed(p, size), c.curve(&c.streak, t)
	if streak = [3]vector{length, length, length}; !c.streak.isZero() {
		for i, axis := range axisNames {
			streak[i] = c.mul(c.load("V"+axis), length)
		}
		streak = c.transformed("View.ToWorld", streak, false)
	}
	tails := c.transposed(streak, pair(&c.color[0], &c.color[1]))
	for lane := range 8 {
		for _, line := range [...]string{"MOVQ R8, BX", "LEAQ 36(DX), R9", fmt.Sprintf("BTL $%d, AX", lane), "CMOVQCS DX, BX", "CMOVQCS R9, DX"} {
			c.do(line)
		}
		c.do(fmt.Sprintf("VEXTRACTF128 $%d, #, 0(BX)", lane/4), heads[lane%4])
		c.do(fmt.Sprintf("VEXTRACTF128 $%d, #, 16(BX)", lane/4), tails[lane%4])
		c.do(fmt.Sprintf("MOVL %d(SP), R9", 4*lane))
		c.do("MOVL R9, 32(BX)")
	}
}

// transposed returns vectors whose halves each hold the four numbers of one lane: 0 and 4, 1 and 5, and so on.
func (c *wideCompiler) transposed(v [3]vector, w vector) (rows [4]vector) {
	for i, unpack := range [...]string{"VUNPCKLPS", "VUNPCKHPS"} {
		xy, zw := c.op(unpack, v[0], v[1]), c.op(unpack, v[2], w)
		rows[2*i], rows[2*i+1] = c.op("VUNPCKLPD", xy, zw), c.op("VUNPCKHPD", xy, zw)
	}
	return rows
}
