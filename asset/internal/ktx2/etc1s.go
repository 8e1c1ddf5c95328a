package ktx2

import "github.com/keel/keel/internal/data/bc7"

// palette is the four colours that an endpoint stands for, darkest first.
type palette [4][3]uint8

// modifiers has ETC1's small and large step for each intensity.
var modifiers = [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

// newPalette takes a colour of 5 bits a channel.
func newPalette(color [3]int, intensity int) (p palette) {
	small, large := modifiers[intensity][0], modifiers[intensity][1]
	for i, step := range [...]int{-large, -small, small, large} {
		for c, value := range color {
			p[i][c] = uint8(min(max(int(repeatBits(value, 5))+step, 0), 255))
		}
	}
	return p
}

// selectors has two bits for each texel of a block, which pick its colour.
type selectors uint32

// used returns a bit for each of the palette's colours that some texel picks.
func (s selectors) used() (set int) {
	const lowBits = 0x55555555
	for color := range selectors(4) {
		if differs := s ^ color*lowBits; (differs|differs>>1)&lowBits != lowBits {
			set |= 1 << color
		}
	}
	return set
}

// etc1sBlock is two indices into the codebooks.
type etc1sBlock struct{ palette, selectors uint16 }

type etc1sLevel struct {
	*codebooks
	slices [2][]etc1sBlock // Colour, and alpha or nil. Alpha is its palettes' green.
}

func (l *etc1sLevel) decode(block int, out *texels) {
	b := l.slices[0][block]
	p, s := &l.palettes[b.palette], l.selectors[b.selectors]
	for t := range out {
		color := &p[s>>(2*t)&3]
		out[t] = [4]uint8{color[0], color[1], color[2], 255}
	}
	if l.slices[1] == nil {
		return
	}
	b = l.slices[1][block]
	p, s = &l.palettes[b.palette], l.selectors[b.selectors]
	for t := range out {
		out[t][3] = p[s>>(2*t)&3][1]
	}
}

// transcode uses mode 6 where alpha is 255 or 0 throughout: ETC1's colours are unevenly spaced, and
// 16 steps follow them better than 4. Mode 5 gives any other alpha its own line, and holds a flat colour exactly.
func (l *etc1sLevel) transcode(block int, out []byte) {
	packed, alphas := bc7.Block{Mode: 5, Apart: 3}, [2]uint8{255, 255}
	if l.slices[1] != nil {
		alpha := l.ramp(alphaRamp, l.slices[1][block], &packed.ApartIndices)
		alphas = [2]uint8{alpha[0][1], alpha[1][1]}
	}
	b, kind := l.slices[0][block], coarseRamp
	if used := l.selectors[b.selectors].used(); used&(used-1) != 0 && (alphas == [2]uint8{255, 255} || alphas == [2]uint8{}) {
		packed.Mode, kind = 6, fineRamp
	}
	for e, color := range l.ramp(kind, b, &packed.Indices) {
		packed.Ends[0][e] = [4]uint8{color[0], color[1], color[2], alphas[e]}
	}
	packed.Pack(out)
}

// ramp returns the ends of a block's line, and fills in its texels' steps.
func (c *codebooks) ramp(kind rampKind, b etc1sBlock, indices *[16]uint8) [2][3]uint8 {
	const sets = 16
	if c.ramps[kind] == nil {
		c.ramps[kind] = make([]ramp, sets*len(c.palettes))
	}
	s := c.selectors[b.selectors]
	used := s.used()
	r := &c.ramps[kind][sets*int(b.palette)+used]
	if !r.fitted {
		*r = fitRamp(kind, c.palettes[b.palette], used)
	}
	for t := range indices {
		indices[t] = r.steps[s>>(2*t)&3]
	}
	return r.ends
}
