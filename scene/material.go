package scene

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
)

// Material is a surface in glTF's metallic-roughness model. Each map multiplies the factor
// of the same name. The zero Material is black; start from [NewMaterial].
type Material struct {
	Name string

	BaseColor    mgl32.Vec4
	BaseColorMap Map // sRGB colour, and alpha.

	Metallic, Roughness  float32
	MetallicRoughnessMap Map // Roughness in green, metallic in blue.

	NormalScale float32
	NormalMap   Map

	// OcclusionStrength is how much of OcclusionMap applies, 0 to 1. It dims indirect light only.
	OcclusionStrength float32
	OcclusionMap      Map // Red.

	Emissive    mgl32.Vec3 // In cd/m².
	EmissiveMap Map        // sRGB.

	// IOR, Specular and SpecularColor set how much a dielectric reflects. The G-buffer
	// keeps one number for this, so only the luminance of SpecularColor counts.
	IOR              float32
	Specular         float32
	SpecularMap      Map // Alpha.
	SpecularColor    mgl32.Vec3
	SpecularColorMap Map // sRGB.

	// SpecularGlossiness selects the older workflow: BaseColor is the diffuse colour,
	// SpecularColor is the reflectance seen head on, and the alpha of SpecularColorMap
	// multiplies the glossiness, which is 1 - Roughness.
	SpecularGlossiness bool

	// Unlit shows the base colour as a radiance in cd/m², whatever the light.
	Unlit       bool
	DoubleSided bool
	AlphaMode   AlphaMode
	AlphaCutoff float32 // For AlphaMask.
	// TextureGroup picks the setting that limits the size of the material's textures.
	TextureGroup TextureGroup
}

// NewMaterial returns glTF's default material: white, rough metal.
func NewMaterial() *Material {
	return &Material{
		BaseColor: mgl32.Vec4{1, 1, 1, 1}, Metallic: 1, Roughness: 1,
		NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5,
		IOR: 1.5, Specular: 1, SpecularColor: mgl32.Vec3{1, 1, 1},
	}
}

// AlphaMode says what a material's alpha means.
type AlphaMode uint8

// The alpha modes.
const (
	AlphaOpaque AlphaMode = iota // Alpha is ignored.
	AlphaMask                    // The surface is absent where alpha is under the cutoff.
	AlphaBlend                   // Alpha is coverage.
)

// TextureGroup sorts textures by what they are for.
type TextureGroup uint8

// The texture groups.
const (
	WorldTextures TextureGroup = iota
	CharacterTextures
	EffectTextures
)

// Map lays an image on a surface. The zero Map is none.
type Map struct {
	// Image has straight alpha. Maps that point to the same image share it on the GPU.
	Image   *image.NRGBA
	Sampler Sampler
	// UVSet picks Primitive.UV[0] or [1].
	UVSet int
	// Transform is applied to (u, v, 1). Zero means the identity.
	Transform mgl32.Mat3
}

// Sampler says how an image is read. The zero Sampler repeats, and filters smoothly.
type Sampler struct {
	WrapU, WrapV Wrap
	// NearestMag and NearestMin take the nearest texel when the image is enlarged or shrunk.
	NearestMag, NearestMin bool
	// NoMips reads the full-size image at every distance.
	NoMips bool
}

// Wrap says what lies outside the 0 to 1 range of a texture coordinate.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Mirror
	Clamp
)
