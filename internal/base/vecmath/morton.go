package vecmath

import "github.com/go-gl/mathgl/mgl32"

// MortonCode returns a point's place along a Z-order curve through the cube around the box, in 30 bits.
func (b *AABB) MortonCode(p mgl32.Vec3) (code uint32) {
	size := b.Size()
	for _, x := range p.Sub(b.Min).Mul(1 / max(size[0], size[1], size[2], 1e-30)) {
		bits := uint32(Saturate(x)*1023) & 1023
		bits = (bits | bits<<16) & 0x030000ff
		bits = (bits | bits<<8) & 0x0300f00f
		bits = (bits | bits<<4) & 0x030c30c3
		code = code<<1 | (bits|bits<<2)&0x09249249
	}
	return code
}
