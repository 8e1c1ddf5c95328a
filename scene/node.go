package scene

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Node is a place in the world, and what stands there.
type Node struct {
	Name string
	// Transform takes the node's space to its parent's. Zero means the identity.
	Transform mgl32.Mat4
	// Origin is added to Transform's translation. It is for offsets that are too large for float32,
	// which has steps of a millimetre at 10 km. Moves and clips leave it alone.
	Origin mgl64.Vec3
	// Hidden leaves out the node and everything under it: meshes, shadows, lights, decals, probes and fog.
	// Their memory on the device is kept, so showing them again costs nothing.
	Hidden bool
	// Movable leaves the node and everything under it out of baked lighting: meshes cast no baked
	// shadow and are lit by probes, and lights have no baked bounce. See [Scene.Stationary].
	Movable bool
	// Probe makes the surfaces in the node's box take their ambient light and reflections from a
	// picture of the scene, and not from the environment. The picture is taken from the box's
	// centre, when the node is first drawn, whenever it is set or moved, and with a new panorama.
	// Probes count only while the setting GI is off.
	Probe bool
	// Shadows makes the node and everything under it one character or prop, with shadows of its own.
	Shadows Shadows
	// Coarseness multiplies the error that meshes at and under the node may show, when a level of
	// detail is picked for them. Zero means that of the parent, and at the root 1.
	Coarseness float32
	// Range, if not nil, limits where the camera may be for the meshes at and under the node to be drawn.
	// Nodes may share one. To change it, set the node with another.
	Range *DrawRange
	// Appearance has the layers, shadows, tint and outline of the meshes at and under the node.
	Appearance Appearance
	Mesh       *Mesh
	// Variants are the meshes that [Scene.SetVariant] may put in Mesh. Nodes may share the slice.
	Variants []Variant
	// Light shines along the node's -Z. The zero Light is none.
	Light Light
	// Camera is given in the node's space.
	Camera *Camera
	// Skin binds Mesh to joints. The node's own transform then does not move it.
	Skin *Skin
	// Weights are the weights of Mesh's morph targets. Nil means the mesh's own. An animation
	// puts a slice of the scene's here, and overwrites it with each pose: copy it to keep it.
	Weights []float32
	// CacheTiming says when Mesh's geometry cache plays, if it has one.
	CacheTiming CacheTiming
	// Decal is a material that is projected along -Z onto the surfaces in the node's box, which runs
	// from -0.5 to 0.5 on each axis. It gives them its base colour, roughness and metallic, and
	// its normals if it has a map of them, as far as its alpha says. Hair and unlit surfaces take none.
	Decal *Material
	// Fog fills the node's box.
	Fog FogVolume
}

// DrawRange is a draw distance, or the range of an authored level of detail. The zero DrawRange has no limits.
// A mesh is drawn while it is within every range above it.
//
// Rays and bakes cannot follow the camera. They always meet a mesh, unless a MinDistance or a MaxCoverage
// shows that it stands in for a finer one, and then they never do.
type DrawRange struct {
	// MinDistance and MaxDistance are in metres, from the eye to the surface of the sphere. Zero means no limit.
	MinDistance, MaxDistance float32
	// MinCoverage and MaxCoverage are shares of the picture's area, which the sphere would cover in its middle. Zero means no limit.
	MinCoverage, MaxCoverage float32
	// Center and Radius are the sphere, in the node's space. Levels of one thing need the same sphere, so that one
	// ends just where the next begins. With a Radius of zero, each mesh is measured by its own bounds.
	Center mgl32.Vec3
	Radius float32
}

func (r *DrawRange) standsIn() bool { return r != nil && (r.MinDistance > 0 || r.MaxCoverage > 0) }

// Shadows is a set of the shadows that an object can have besides the lights' own maps.
type Shadows uint8

// The kinds of shadow.
const (
	// InsetShadow is a map of the sun's that is fitted to the object. It is sharper, and
	// the object can move without the cascades being drawn again.
	InsetShadow Shadows = 1 << iota
	// ContactShadow is traced toward the sun on the screen, and catches detail too fine for a map.
	ContactShadow
	// CapsuleShadow is cast by capsules fitted to the object's skeleton. They hide ambient light,
	// and the sun too if the object has no inset map.
	CapsuleShadow
)
