package spirv

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// PlainConstant is the specialisation constant of the shaders that know only PlainMaps.
const PlainConstant = 6

// LobesConstant is that of the shaders for a scene in which some material has MaterialLobes, or dispersion.
const LobesConstant = 10

// LobeLayers is the number of GBufferG's, each of two words.
const LobeLayers = 3

// The maps of a material.
const (
	MapBaseColor         = 0
	MapMetallicRoughness = 1
	MapNormal            = 2
	MapOcclusion         = 3
	MapEmissive          = 4
	MapSpecular          = 5
	MapSpecularColor     = 6
	MapCoat              = 7
	MapCoatRoughness     = 8
	MapCoatNormal        = 9
	MapTransmission      = 10
	MapThickness         = 11
	MapHairShift         = 12

	MapSheenColor               = 13
	MapSheenRoughness           = 14
	MapAnisotropy               = 15
	MapFilm                     = 16
	MapFilmThickness            = 17
	MapDiffuseTransmission      = 18
	MapDiffuseTransmissionColor = 19

	Maps      = 20
	PlainMaps = 15 // The first four, as bits.
)

// TimeMark is the ID of a specialisation constant that a custom material adds to the time wherever that is read.
const TimeMark = 100

// The flags of a material.
const (
	MaterialSpecularGlossiness = 1 << 0
	MaterialBlended            = 1 << 1
	MaterialDoubleSided        = 1 << 2
	MaterialCustomHoles        = 1 << 3 // Its own shader decides its alpha, which rays cannot run.
	MaterialOpenVolume         = 1 << 4 // Its volume reaches to the opaque surface behind.
	MaterialLobes              = 1 << 5 // It has something that only GBufferG can hold.
	MaterialSpecularColor      = 1 << 6 // That includes its reflectance.
)

// GBufferD's alpha holds skin's scatter distance as a byte. Each code from 1 is a step further, and 0 means none.
const (
	ScatterShortestInverse = 10000 // The inverse of the distance that code 1 stands for.
	ScatterCodesPerStop    = 20
)

// EncodeScatterDistance returns the alpha for a distance in metres.
func EncodeScatterDistance(metres float32) float32 {
	stops := math.Log2(float64(metres) * ScatterShortestInverse)
	if !(stops > 0) {
		stops = 0
	}
	return float32(min(1+math.Round(stops*ScatterCodesPerStop), 255) / 255)
}

// MapTransform takes a vertex's texture coordinates to a map's.
type MapTransform struct {
	U   mgl32.Vec3
	Set uint32
	V   mgl32.Vec3
	_   uint32
}

// Material holds the factors of a surface.
type Material struct {
	BaseColor     mgl32.Vec4
	Emissive      mgl32.Vec3
	Metallic      float32
	SpecularColor mgl32.Vec3 // The reflectance seen head on.
	Specular      float32

	Roughness, NormalScale, OcclusionStrength, AlphaCutoff float32

	Coat, CoatRoughness, CoatNormalScale, Transmission float32

	Absorption   mgl32.Vec3 // The share of light lost in each metre of the volume.
	Thickness    float32
	ScatterColor mgl32.Vec3
	IOR          float32
	HairShape    mgl32.Vec4 // The widths of the first two lobes, then their offsets.
	HairStrength mgl32.Vec3
	Model        uint32

	SheenColor          mgl32.Vec3
	SheenRoughness      float32
	DiffuseTransmission mgl32.Vec4 // Its colour, and its share.
	Film                mgl32.Vec4 // Its strength, its index of refraction, and its thicknesses at black and white.
	AnisotropyTurn      mgl32.Vec2 // A cosine and a sine.
	Anisotropy          float32
	Dispersion          float32 // How far the indices of red and blue are from IOR.

	Flags       uint32
	Transformed uint32       // A bit for each map that does not use the first coordinates as they are.
	ScatterCode float32      // As EncodeScatterDistance gives it.
	Scattering  uint32       // The model that it would have without its coat.
	Textures    [Maps]uint32 // As gpu.Device.TextureIndex gives them. An absent map has 0.
	Transforms  [Maps]MapTransform
	Parameters  [4]mgl32.Vec4 // For a custom shader.
}

// What shaders are told of baked lighting.
const (
	// BakedConstant is the specialisation constant of the shaders that a scene with a bake uses.
	BakedConstant = 7
	// InstancePlaceShift is where an instance's flags hold its LightmapPlace, from 1.
	InstancePlaceShift = 8
	// LevelTags is the number of tags by which the baked shadows of several levels are told apart.
	LevelTags = 16
	// ChannelTagShift is where a light's channel then has a bit for the tag of each level that it was baked in.
	ChannelTagShift = 8
)

// BakedLevel is a bake as it stands in the world. It is all zero while it is not in use.
type BakedLevel struct {
	WorldToGrid [3]mgl32.Vec4 // To the cells between its probes.
	Scale       mgl32.Vec3    // Multiplies its light.
	Lightmap    uint32        // Its texture.
	Low         mgl32.Vec3    // With High, the box of its meshes, in cells.
	Spacing     float32       // The side of a cell.
	High        mgl32.Vec3
	Tag         uint32    // Plus LevelTags. It is 0 in a scene of one level.
	X, Y, Z     uint32    // The number of probes each way.
	Next        uint32    // The next larger level, from 1.
	Probes      [2]uint32 // The address of eight words for each, as package lightmap has them.
	_           [2]uint32
}

// LightmapPlace is a lightmap.Place, with each pair of numbers in a word.
type LightmapPlace struct {
	Size, Front, Back uint32
	Level             uint32
}

// Decal is a box that paints the surfaces in it.
type Decal struct {
	WorldToBox [3]mgl32.Vec4
	BaseColor  mgl32.Vec4
	Pixels     [4]int32 // Left, top, right and bottom of all that it can touch.

	Roughness, Metallic, NormalScale          float32
	ColorMap, NormalMap, MetallicRoughnessMap uint32
	_                                         [2]uint32
}
