package frame

import (
	"image"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
)

// These are what features hand to one another. A shader that has a binding of a tag's name is given
// the whole struct, and depends only on the fields that it uses.

// Common is what any shader may read without being given it.
type Common struct {
	Frame        graph.Buffer `glsl:"FrameBlock"`
	LastExposure graph.Buffer `glsl:"LastExposure"`
}

// Meshes is the scene's geometry and materials. A shader that has the block of their addresses
// reads them all. One that writes a buffer binds it.
type Meshes struct {
	Addresses   graph.Buffer `glsl:"SceneBlock"` // A spirv.SceneBuffers.
	Instances   graph.Buffer `glsl:"Instances"`
	Appearances graph.Buffer `glsl:"Appearances"`
	Submeshes   graph.Buffer
	Positions   graph.Buffer `glsl:"Positions"`
	Attributes  graph.Buffer `glsl:"VertexAttributes"`
	Bake        graph.Buffer `glsl:"Bake"`
}

// Rays is what shaders/rays.glsl walks, and the sources that sources.glsl samples. Trees are reached by
// address, so a pass that writes one declares that it writes Instances.
type Rays struct {
	Constants graph.Buffer `glsl:"RayBlock"`
	Instances graph.Buffer `glsl:"RayInstances"`
	Emitters  graph.Buffer `glsl:"Emitters"`
	Lights    graph.Buffer `glsl:"SceneLights"`
	LampNodes graph.Buffer `glsl:"LampNodes"`
	SkyTable  graph.Buffer `glsl:"SkyTable"`
}

// Visibility is what culling found for a view.
type Visibility struct {
	// Listed has the clusters that it looked at, in chunks, and Chunks begins with a dispatch over those and their number.
	Listed   graph.Buffer `glsl:"ListedClusters"`
	Chunks   graph.Buffer `glsl:"ListedChunks"`
	States   graph.Buffer `glsl:"States"`        // A word for each cluster group.
	Counters graph.Buffer `glsl:"FrameCounters"` // A spirv.Counters, and a bit for each instance that was seen.
}

// Surfaces is the G-buffer, and the scene's colour. Where depth is 0, the G-buffer holds nothing.
type Surfaces struct {
	Color graph.Image `glsl:"sceneColor"`
	A     graph.Image `glsl:"gbufferA"`
	B     graph.Image `glsl:"gbufferB"`
	C     graph.Image `glsl:"gbufferC"`
	D     graph.Image `glsl:"gbufferD"`
	E     graph.Image `glsl:"gbufferE"`
	F     graph.Image `glsl:"gbufferF"`
	Depth graph.Image `glsl:"sceneDepth"`
	// G is what lobes.glsl explains, in a scene with the trait Lobes.
	G graph.Image `glsl:"gbufferG"`
	// ObjectID is what object_id.glsl explains, in a frame that has outlines, selective lights or a host's pass that reads it.
	ObjectID graph.Image `glsl:"objectID"`
	// Unlit is the coverage that unlit.glsl explains, from lighting on.
	Unlit graph.Image `glsl:"sceneUnlit"`
}

// Targets lists the colour and the G-buffer, in the order of SurfaceFormats.
func (s *Surfaces) Targets() [7]*graph.Image {
	return [...]*graph.Image{&s.Color, &s.A, &s.B, &s.C, &s.D, &s.E, &s.F}
}

// SurfaceFormats are those of the colour and the G-buffer.
var SurfaceFormats = [...]gpu.Format{gpu.R11G11B10F, gpu.RGB10A2, gpu.SwizzledBGRA8, gpu.SwizzledBGRA8, gpu.SwizzledBGRA8, gpu.SwizzledBGRA8, gpu.RG16}

// Shadows is the atlas of shadow maps.
type Shadows struct {
	Views graph.Buffer
	Atlas graph.Image
	// Unmapped has spirv.UnmappedCells words for each map.
	Unmapped graph.Buffer
	// Complete reports, in each frame, whether the view's cascades hold all their sun's shadows.
	Complete func() bool
	// MapsOf returns, in each frame, the first of the view's maps for one of the scene's lights, and their number.
	MapsOf func(light int) (first, count int)
	// Capsules lists, in each frame, the objects whose capsules cast shadows.
	Capsules *[]CapsuleCaster
}

// CapsuleCaster is an object with capsules. They stand in for it against the sun, if no map shows it.
type CapsuleCaster struct {
	*gpuscene.Caster
	BlocksSun bool
}

// Lights is those that reach the view, directional ones first, and their shadows.
type Lights struct {
	List        graph.Buffer `glsl:"Lights"`
	ShadowViews graph.Buffer `glsl:"ShadowViews"`
	ShadowAtlas graph.Image  `glsl:"shadowAtlas"`
	Unmapped    graph.Buffer `glsl:"Unmapped"`
	// ShadowVolume is what lights.glsl explains, in a frame that has spirv.FeatureShadowVolume.
	ShadowVolume graph.Image `glsl:"shadowVolume"`
	Casting      *Casting
	// Capacity is the most that the list ever has.
	Capacity int
}

// Casting counts, in each frame, the lights of a view that cast shadows.
type Casting struct {
	Suns, Lamps int
	// PastMaps says that the maps lack some of those shadows.
	PastMaps bool
}

// Environment is the light from all around.
type Environment struct {
	Constants      graph.Buffer `glsl:"EnvironmentBlock"`
	Backdrop       graph.Image  `glsl:"backdrop"`
	SkyPrefiltered graph.Image  `glsl:"skyPrefiltered"`
	SkyIrradiance  graph.Image  `glsl:"skyIrradiance"`
	DFG            graph.Image  `glsl:"dfg"`
	// SkyView is what sky.glsl explains, if the scene has a physical sky.
	SkyView graph.Image `glsl:"skyView"`
	// Volume is what light_volume.glsl explains, in a frame that has spirv.FeatureGI.
	Volume graph.Image `glsl:"lightVolume"`
}

// RadianceCache is what radiance_cache.glsl explains.
type RadianceCache struct {
	Constants graph.Buffer `glsl:"CacheBlock"`
	Keys      graph.Buffer `glsl:"CacheKeys"`
	Cells     graph.Buffer `glsl:"CacheCells"`
	Requests  graph.Buffer `glsl:"CacheRequests"`
	Visits    graph.Buffer `glsl:"CacheVisits"`
	// Stride is the pixels each way that share a ray.
	Stride int
}

// Indirect is what global illumination found, in a frame that has spirv.FeatureGI.
type Indirect struct {
	// Gathered is the pre-exposed mean radiance that each pixel's surface sees, on both sides if it
	// has diffuse transmission. In alpha is as much of SSAO as that holds already.
	Gathered graph.Image `glsl:"gathered"`
}

// Layers is what layers.glsl explains, in a frame that has spirv.FeatureLayers.
type Layers struct {
	Lists graph.Buffer `glsl:"LayerLists"`
	Pool  graph.Buffer `glsl:"LayerPool"`
	// Limits has, once the lists are sorted, the distance of each pixel's opaque surface.
	Limits graph.Buffer `glsl:"LayerLimits"`
	// Motion is that which TAA follows, in the output's pixels, in a frame in which something moved.
	Motion graph.Image `glsl:"layerMotion"`
}

// FrontLayer is the translucent surface that counts most in each pixel, in a frame that has spirv.FeatureFrontLayer or
// spirv.FeatureFrontShadows.
type FrontLayer struct {
	// Surfaces has an octahedral normal, a roughness, negated if the surface is faint, and a depth, which is 0 where there is none.
	Surfaces graph.Image `glsl:"frontLayer"`
	// Reflections has what their rays met, pre-exposed, and in alpha the share of the sky that this hides. That is -1 with no ray.
	Reflections graph.Image `glsl:"frontReflections"`
	// These are as those of ScreenLight.
	SunShadows  graph.Image `glsl:"frontSunShadows"`
	LampShadows graph.Image `glsl:"frontLampShadows"`
}

// Tiles is what is known of each square of spirv.TileSize pixels.
type Tiles struct {
	Info graph.Buffer `glsl:"Tiles"` // A spirv.Tile for each.
	// Classes has a spirv.TileCount for each lighting class, and then their lists of tiles, which take turns.
	Classes graph.Buffer `glsl:"TileClasses"`
	// SparseDepth is that of one pixel in every few, for searches that go far.
	SparseDepth graph.Image `glsl:"sparseDepth"`
	// Lights has a bit for every light that reaches a tile's surfaces, and LightsInFront the space before them.
	Lights        graph.Buffer `glsl:"TileLights"`
	LightsInFront graph.Buffer
}

// Bounce is the virtual lights that stand for the bounced light of flashlights.
type Bounce struct {
	Lights      graph.Buffer  `glsl:"VirtualLights"`
	Flashlights func() uint32 // Their number in this frame.
}

// ScreenLight is what the passes that read the G-buffer found of its light and shade.
type ScreenLight struct {
	// Ambient is the pre-exposed radiance in each pixel's specular lobe, with its ambient occlusion in alpha.
	Ambient graph.Image `glsl:"ambient"`
	// With spirv.FeatureTracedShadows, these are the share of such light that arrives, times spirv.RatioScale.
	// With spirv.FeatureContact instead, the first has what contact shadows leave of the sun.
	SunShadows     graph.Image `glsl:"sunShadows"`
	LampShadows    graph.Image `glsl:"lampShadows"`
	CapsuleShadows graph.Image `glsl:"capsuleShadows"`
}

// Resolved is the picture at the output's size, pre-exposed.
type Resolved struct {
	Color graph.Image `glsl:"resolved"`
	Unlit graph.Image `glsl:"resolvedUnlit"`
}

// Glow is what bright things spread over the picture.
type Glow struct {
	Bloom  graph.Image `glsl:"bloom"`
	Flares graph.Image `glsl:"flares"`
}

// Overlay is what is drawn over the finished picture, in premultiplied sRGB.
type Overlay struct {
	Image graph.Image `glsl:"ui"`
	// Bounds returns them in this frame, in the pixels of the outputs. Outside them it holds anything.
	Bounds func() image.Rectangle
}

// Shading is all that lighting a surface takes, in the G-buffer or not.
type Shading struct {
	Meshes      Meshes
	Lights      Lights
	Environment Environment
	Tiles       Tiles
	Fog         graph.Image
}
