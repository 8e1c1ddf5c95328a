package scene

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"
)

// Material is a surface in glTF's metallic-roughness model. Each map multiplies the factor
// of the same name. The zero Material is black; start from [NewMaterial].
//
// The lobes, which are specular colour, sheen, anisotropy, iridescence, diffuse transmission and dispersion, add to
// any material but hair and unlit ones. Decals and custom shaders leave them as they are, and a bake bounces light
// by base colour alone. A sheen's roughness is at least 0.1, and a film is at most 4,095 nm thick, with an index of
// at most 5. A blended surface that is anisotropic has no traced reflections.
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

	// IOR, Specular and SpecularColor set how much a dielectric reflects. Specular scales all
	// of that, and SpecularColor what is seen head on.
	IOR              float32
	Specular         float32
	SpecularMap      Map // Alpha.
	SpecularColor    mgl32.Vec3
	SpecularColorMap Map // sRGB.

	// SpecularGlossiness selects the older workflow: BaseColor is the diffuse colour,
	// SpecularColor is the reflectance seen head on, and the alpha of SpecularColorMap
	// multiplies the glossiness, which is 1 - Roughness.
	SpecularGlossiness bool

	// ClearCoat is the strength of a smooth layer over the surface, with its own roughness and normals.
	ClearCoat             float32
	ClearCoatMap          Map // Red.
	ClearCoatRoughness    float32
	ClearCoatRoughnessMap Map // Green.
	ClearCoatNormalScale  float32
	ClearCoatNormalMap    Map

	// SheenColor is that of a layer of fibres, as on velvet. It lies under any clear coat.
	SheenColor        mgl32.Vec3
	SheenColorMap     Map // sRGB.
	SheenRoughness    float32
	SheenRoughnessMap Map // Alpha.

	// Anisotropy, 0 to 1, makes the surface rougher in one direction, as brushing does. That is
	// the mesh's tangent, turned toward its bitangent by AnisotropyRotation degrees.
	Anisotropy, AnisotropyRotation float32
	AnisotropyMap                  Map // A direction in red and green, as in a normal map, and the strength in blue.

	// Iridescence is the share of the surface that has a thin film, whose colour changes with the view.
	Iridescence    float32
	IridescenceMap Map // Red.
	IridescenceIOR float32
	// The film's thickness is in nanometres. The map's green takes it from the first to the
	// second, which is the thickness if there is no map.
	IridescenceThicknessMin, IridescenceThicknessMax float32
	IridescenceThicknessMap                          Map

	// DiffuseTransmission is the share of a dielectric's diffuse light that leaves by the far side,
	// as through paper. That light takes DiffuseTransmissionColor in place of the base colour.
	DiffuseTransmission         float32
	DiffuseTransmissionMap      Map // Alpha.
	DiffuseTransmissionColor    mgl32.Vec3
	DiffuseTransmissionColorMap Map // sRGB.

	// Transmission is the share of a dielectric's diffuse light that passes through it instead.
	Transmission    float32
	TransmissionMap Map // Red.
	// Thickness is that of the volume behind the surface, in the mesh's units. Zero means a thin
	// sheet, which does not bend light. Infinity means an open volume, such as a pond, which
	// reaches to the opaque surface behind.
	Thickness    float32
	ThicknessMap Map // Green.
	// AttenuationColor is what white light becomes over AttenuationDistance metres of the volume.
	// A zero distance means that none is absorbed.
	AttenuationColor    mgl32.Vec3
	AttenuationDistance float32
	// Dispersion is 20 over the volume's Abbe number: it bends blue light more than red. Glass has about 0.33.
	Dispersion float32

	// Scattering says how light spreads under the surface, and ScatterColor how much of each
	// channel does.
	Scattering   Scattering
	ScatterColor mgl32.Vec3
	// ScatterDistance is the diffuse mean free path in skin, in metres, of a channel whose ScatterColor
	// is 1. It may be 0.0001 to 0.5. Zero means 0.005, as for red light in human skin.
	ScatterDistance float32

	// Hair, if not nil, replaces all of the above but the base colour and the normal, occlusion
	// and emissive maps. Blended hair is dithered, and TAA resolves it.
	Hair *Hair

	// Sway lets the wind move the surface.
	Sway Sway

	// Shader, if not nil, changes the surface that the other fields describe, or moves its vertices,
	// and is given ShaderParameters. See docs/guide/shaders.md. A decal ignores it.
	Shader           *Shader
	ShaderParameters [4]mgl32.Vec4
	// ShaderReach is the most metres that Shader moves a vertex. Bounds grow by it, and a longer
	// move is shortened. Zero means 1.
	ShaderReach float32 `json:"-"`

	// Unlit shows the base colour as it was authored, with no exposure or tone map. It lights others as if
	// that were cd/m². A hollow, wholly unlit mesh around the camera is a sky dome, and casts no shadow.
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
		NormalScale: 1, ClearCoatNormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5,
		IOR: 1.5, Specular: 1, SpecularColor: mgl32.Vec3{1, 1, 1}, DiffuseTransmissionColor: mgl32.Vec3{1, 1, 1},
		IridescenceIOR: 1.3, IridescenceThicknessMin: 100, IridescenceThicknessMax: 400,
	}
}

// Scattering is a way in which light spreads under a surface.
type Scattering uint8

// The kinds of scattering.
const (
	NoScattering      Scattering = iota
	SkinScattering               // Light bleeds past the edges of shadows.
	FoliageScattering            // Light shows on the far side of a thin leaf.
)

// Hair is the three lobes of Sadeghi's artist-friendly model. Strands run along the texture's V direction.
//
// The radiance for each lux is (f + base/π) cos θi. The lobes have unit height and are not normalised, so at full
// strength one reflects 0.35 of the light for each degree of its width, and a Primary of 0.5 turns dark hair white.
// So that strong lobes do not glow, they take only 1.2% of the environment for each degree, though the primary
// takes its true share up to 5%.
type Hair struct {
	// Primary is the strength of the white highlight, Secondary that of the coloured one, and
	// Tertiary that of the glow from behind. Each is 0 to 1.
	Primary, Secondary, Tertiary float32
	// The widths are 1 to 32 degrees.
	PrimaryWidth, SecondaryWidth float32
	// The offsets move a highlight along the hair, by -16 to 16 degrees.
	PrimaryOffset, SecondaryOffset float32
	// ShiftMap's red moves all three lobes, from -16 degrees at black to 16 at white.
	ShiftMap Map
}

// NewHair returns the default hair. Its white highlight reflects about 7% of the light, as a real strand does.
func NewHair() *Hair {
	return &Hair{
		Primary: 0.025, Secondary: 0.4, Tertiary: 0.3,
		PrimaryWidth: 8, PrimaryOffset: -5, SecondaryWidth: 16, SecondaryOffset: 8,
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
	Image *image.NRGBA
	// Compressed, if it is of this Image, is drawn in its place, in a quarter of the memory.
	// Set it to nil before changing the image's texels.
	Compressed *Compressed
	// Source, if it is of this Image, has the texels while the image has no Pix. See [Map.Texels].
	Source  *ImageSource `json:"-"`
	Sampler Sampler
	// UVSet picks Primitive.UV[0] or [1].
	UVSet int
	// Transform is applied to (u, v, 1). Zero means the identity.
	Transform mgl32.Mat3
}

// Compressed is an image and its mips in BC7, as the cooker makes them. Where it does not suit
// the map or the device, the image is drawn.
type Compressed struct {
	// Image is the one that it stands for.
	Image *image.NRGBA
	// Levels are blocks, row by row, for each size from the image's down to 1×1.
	Levels [][]byte
	// Read, if Levels is nil, returns them whenever a renderer needs some. Any goroutine may call it.
	Read func() ([][]byte, error) `json:"-"`
	// SRGB says that the mips were made for a colour map, and Normals for a normal map.
	SRGB, Normals bool
}

// Sampler says how an image is read. The zero Sampler repeats, and filters smoothly.
type Sampler struct {
	WrapU, WrapV Wrap
	// NearestMag and NearestMin take the nearest texel when the image is enlarged or shrunk.
	NearestMag, NearestMin bool
	// NearestMip reads the one mip that is nearest in size, instead of blending two.
	NearestMip bool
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
