// Package gbuffer packs a surface into Keel's G-buffer and unpacks it, exactly as
// shaders/gbuffer.glsl does on the GPU. docs/reference/gbuffer.md has the layout as a table.
package gbuffer

import "github.com/go-gl/mathgl/mgl32"

// ShadingModel says how a pixel is lit.
type ShadingModel uint8

// The shading models. Their numbers are those that GBufferB holds.
const (
	Unlit      ShadingModel = 0
	DefaultLit ShadingModel = 1
	Subsurface ShadingModel = 2
	ClearCoat  ShadingModel = 4
	Foliage    ShadingModel = 6
	Hair       ShadingModel = 7
)

// WithLobes is added to the model of a pixel that also wrote GBufferG, which holds sheen, anisotropy and the like.
const WithLobes ShadingModel = 8

// Mask says which of the selective targets a pixel wrote, and where its indirect light comes from.
type Mask uint8

// The bits of a Mask. Hair always has the first three, and never the last.
const (
	HasCustom   Mask = 1 << iota // GBufferD
	HasShadows                   // GBufferE
	HasVelocity                  // GBufferF
	Baked                        // Indirect light is already in SceneColor.
)

// Surface is what the G-buffer knows of one pixel. Its numbers run from 0 to 1 unless they say otherwise.
type Surface struct {
	Model ShadingModel
	Mask  Mask
	// Normal is a unit vector in world space.
	Normal mgl32.Vec3
	// BaseColor is linear.
	BaseColor           mgl32.Vec3
	Metallic, Roughness float32
	// Specular sets a dielectric's reflectance seen head on, which is 0.16 × Specular².
	Specular float32
	// CastsContactShadow says that the pixel casts screen-space shadows.
	CastsContactShadow bool
	// AO is the material's ambient occlusion. A Baked pixel has none.
	AO float32
	// Irradiance is the pre-exposed luminance of a Baked pixel's indirect light times its AO, up to 256.
	Irradiance float32
	// Custom is the shading model's own data.
	Custom mgl32.Vec4
	// Shadows holds the baked shadows of four lights.
	Shadows mgl32.Vec4
	// Velocity is how far the pixel has moved since the last frame, in screens, from -1 to 1.
	Velocity mgl32.Vec2
	// Strand replaces Metallic, Roughness, Specular, Custom and Shadows in hair.
	Strand Strand
}

// Strand holds the parameters of hair.
type Strand struct {
	// Tangent is a unit vector along the hair, in world space.
	Tangent mgl32.Vec3
	// Primary, Secondary and Tertiary are the strengths of the three lobes.
	Primary, Secondary, Tertiary float32
	// Shift moves the lobes along the hair, from -1 to 1.
	Shift float32
	// The widths are 1 to 32 degrees.
	PrimaryWidth, SecondaryWidth float32
	// The offsets are -16 to 16 degrees.
	PrimaryOffset, SecondaryOffset float32
}

// Texel is one pixel of the six targets. Channels are in the order red, green, blue, alpha,
// as a shader sees them; in memory, B to E have red and blue swapped.
type Texel struct {
	A          uint32 // Red is in the lowest ten bits.
	B, C, D, E [4]uint8
	F          [2]uint16
}

// Pack encodes a surface. Values out of range are clamped.
func Pack(s Surface) Texel {
	var t Texel
	for i := range 3 {
		t.A |= quantize(s.Normal[i]*0.5+0.5, 1023) << (10 * i)
		t.C[i] = toByte(encodeSRGB(s.BaseColor[i]))
	}
	t.F = [2]uint16{encodeVelocity(s.Velocity[0]), encodeVelocity(s.Velocity[1])}
	if s.Model == Hair {
		packHair(&t, s)
		return t
	}
	t.B = [4]uint8{withFlag(quantize(s.Metallic, 127), s.CastsContactShadow), toByte(s.Specular), toByte(s.Roughness), uint8(s.Model&15) | uint8(s.Mask)<<4}
	if t.C[3] = toByte(s.AO); s.Mask&Baked != 0 {
		t.C[3] = toByte(encodeIrradiance(s.Irradiance))
	}
	for i := range 4 {
		t.D[i], t.E[i] = toByte(s.Custom[i]), toByte(s.Shadows[i])
	}
	return t
}

const hairMark = 1 << 30 // GBufferA's alpha, since hair overwrites the shading model's byte.

func packHair(t *Texel, s Surface) {
	h := s.Strand
	t.A |= hairMark
	t.B = [4]uint8{toByte(h.Primary), toByte(h.Secondary), toByte(s.AO), toByte(h.Tertiary)}
	t.C[3] = toByte(s.AO)
	u, v, below := foldTangent(h.Tangent)
	t.D = [4]uint8{toByte(u), toByte(v), withFlag(quantize(h.Shift*0.5+0.5, 126), below)}
	t.E = [4]uint8{encodeWidth(h.PrimaryWidth), encodeOffset(h.PrimaryOffset), encodeWidth(h.SecondaryWidth), encodeOffset(h.SecondaryOffset)}
}

// Unpack decodes a texel. It ignores the targets that the texel's mask says were not written.
func Unpack(t Texel) Surface {
	var s Surface
	for i := range 3 {
		s.Normal[i] = float32(t.A>>(10*i)&1023)/1023*2 - 1
		s.BaseColor[i] = decodeSRGB(fromByte(t.C[i]))
	}
	s.Normal = s.Normal.Normalize()
	if t.A >= hairMark {
		unpackHair(&s, t)
	} else {
		unpackStandard(&s, t)
	}
	if s.Mask&HasVelocity != 0 {
		s.Velocity = mgl32.Vec2{decodeVelocity(t.F[0]), decodeVelocity(t.F[1])}
	}
	return s
}

func unpackStandard(s *Surface, t Texel) {
	s.Model, s.Mask = ShadingModel(t.B[3]&15), Mask(t.B[3]>>4)
	s.Metallic, s.CastsContactShadow = float32(t.B[0]>>1)/127, t.B[0]&1 != 0
	s.Specular, s.Roughness = fromByte(t.B[1]), fromByte(t.B[2])
	if s.AO = fromByte(t.C[3]); s.Mask&Baked != 0 {
		s.AO, s.Irradiance = 1, decodeIrradiance(s.AO)
	}
	s.Shadows = mgl32.Vec4{1, 1, 1, 1}
	for i := range 4 {
		if s.Mask&HasCustom != 0 {
			s.Custom[i] = fromByte(t.D[i])
		}
		if s.Mask&HasShadows != 0 {
			s.Shadows[i] = fromByte(t.E[i])
		}
	}
}

func unpackHair(s *Surface, t Texel) {
	s.Model, s.Mask = Hair, HasCustom|HasShadows|HasVelocity
	s.AO, s.Shadows = fromByte(t.B[2]), mgl32.Vec4{1, 1, 1, 1}
	s.Strand = Strand{
		Tangent: unfoldTangent(fromByte(t.D[0]), fromByte(t.D[1]), t.D[2]&1 != 0),
		Primary: fromByte(t.B[0]), Secondary: fromByte(t.B[1]), Tertiary: fromByte(t.B[3]),
		Shift:        float32(t.D[2]>>1)/63 - 1,
		PrimaryWidth: decodeWidth(t.E[0]), PrimaryOffset: decodeOffset(t.E[1]),
		SecondaryWidth: decodeWidth(t.E[2]), SecondaryOffset: decodeOffset(t.E[3]),
	}
}
