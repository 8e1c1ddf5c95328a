// Package lightmap is baked lighting as a scene holds it and a renderer reads it.
package lightmap

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// Channels is how many stationary lights can overlap and still have baked shadows.
const Channels = 4

// The planes of a lightmap, which lie one under the other in an image of four bytes a pixel.
const (
	// PlaneLight is the mean radiance that a matte surface sees, which is irradiance over π; see PackLight.
	PlaneLight = iota
	// PlaneLean is how that changes as the normal tilts, as a share of it: a vector of the world,
	// where 128 is 0 and 64 codes are 1.
	PlaneLean
	// PlaneShadows is the share of each channel's light that arrives.
	PlaneShadows
	Planes
)

// TexelBytes is the size of a texel in all planes, and ProbeBytes that of a Probe.
const (
	TexelBytes = 4 * Planes
	ProbeBytes = 32
)

// MaxSide is the most pixels that the image has each way.
const MaxSide = 16384

// Lightmap holds the light on all of a scene's still surfaces.
type Lightmap struct {
	Width, Height int // Of one plane.
	Pix           []byte
}

// Place is where in the lightmap a mesh's second texture coordinates go, in texels.
type Place struct {
	Size, Front [2]uint16
	// Back is for the back of double-sided triangles. It is Front if the mesh has none.
	Back [2]uint16
}

// Grid places probes in the world, with x counting fastest.
type Grid struct {
	Origin  mgl32.Vec3
	Spacing float32
	Counts  [3]uint16
}

// Size returns the number of probes.
func (g Grid) Size() int { return int(g.Counts[0]) * int(g.Counts[1]) * int(g.Counts[2]) }

// Probe is the light at a point in the air.
type Probe struct {
	// Light is that of a surface which faces +X, -X, +Y, -Y, +Z or -Z.
	Light   [6][4]byte
	Shadows [Channels]byte
	// Reach has five bits for each of those directions: the distance to a wall, in 30ths of the
	// spacing, or 31 for none. Its top bit says that the probe is inside something.
	Reach uint32
}

// Buried is the top bit of a probe's Reach.
const Buried = 1 << 31

// Node is one of a scene's that has a lightmap.
type Node struct {
	// Mesh is the *scene.Mesh that fits Places[Place], and Original the one that it replaced.
	Mesh, Original any
	Place          int
}

// Lighting is a bake that has been fitted to a scene. It never changes.
type Lighting struct {
	Lightmap *Lightmap
	Places   []Place
	Grid     Grid
	Probes   []Probe
	// Nodes are by scene.NodeID.
	Nodes map[any]Node
	// Bounds holds the stationary meshes.
	Bounds vecmath.AABB
	Sources

	// An inserted model's is a copy with other nodes, and has a name for warnings.
	CopyOf *Lighting
	Name   string
}

// Sealed hides a Lighting from the users of package scene.
type Sealed struct{ lighting *Lighting }

// Seal is the reverse of Open.
func Seal(l *Lighting) *Sealed { return &Sealed{l} }

// Open returns nil for nil, and for the zero Sealed.
func (s *Sealed) Open() *Lighting {
	if s == nil {
		return nil
	}
	return s.lighting
}

// PackLight returns three mantissas, and in the last byte their exponent plus 136.
func PackLight(c mgl32.Vec3) (packed [4]byte) {
	top := float64(max(c[0], c[1], c[2]))
	if !(top > 1e-30) {
		return packed
	}
	_, exponent := math.Frexp(min(top, 1e30) * 256 / 255.5) // So that none rounds up to 256.
	for i, x := range c {
		packed[i] = byte(min(math.Ldexp(float64(max(x, 0)), 8-exponent)+0.5, 255))
	}
	packed[3] = byte(exponent + 128)
	return packed
}
