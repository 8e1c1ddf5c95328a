// Package water makes ponds and seas. Their waves move with the scene's clock.
//
// It is a custom material that comes compiled, so it needs no glslc.
//
// It is a sum of 32 waves, each at the speed that deep water gives its length. Those that the mesh can hold
// move its vertices, those that a pixel can hold turn its normal, and the rest make it rougher. To start a
// material of your own from shaders/water.glsl, copy that and take out its #include.
package water

import (
	"embed"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// Options describes some water. The zero Options is a clear lake in a light breeze. A length that is
// not above zero, or not finite, has its default.
type Options struct {
	// WaveHeight is the metres from trough to crest of the higher waves. The default is 0.12.
	WaveHeight float32
	// Wavelength is the metres between the crests of the longest. The default is 30 times their height.
	Wavelength float32
	// Direction is the way that they go, in the world's X and Z. Zero means along +X.
	Direction mgl32.Vec2
	// Color is the share of the light that deep water sends back. Zero means a dark blue-green.
	Color mgl32.Vec3
	// Clarity is the metres of water that all but hide its bed. The default is 4.
	Clarity float32
}

func lengthOr(metres, otherwise float32) float32 {
	if metres > 0 && vecmath.Finite(metres) {
		return metres
	}
	return otherwise
}

func (o Options) withDefaults() Options {
	o.WaveHeight, o.Clarity = lengthOr(o.WaveHeight, 0.12), lengthOr(o.Clarity, 4)
	o.Wavelength = lengthOr(o.Wavelength, 30*o.WaveHeight)
	o.Direction = vecmath.UnitOr(o.Direction.Vec3(0), mgl32.Vec3{1, 0, 0}).Vec2()
	if !(max(o.Color[0], o.Color[1], o.Color[2]) > 0) {
		o.Color = mgl32.Vec3{0.004, 0.028, 0.036}
	}
	return o
}

// Material returns the water's material, for a level surface that faces up. Waves that are too short
// for the mesh's vertices still show in its shading, so one quad will do for calm water.
func (o Options) Material() *scene.Material {
	o = o.withDefaults()
	m, strongest := scene.NewMaterial(), max(o.Color[0], o.Color[1], o.Color[2])
	m.Name, m.Metallic, m.Roughness, m.IOR = "Water", 0, 0.04, 1.333
	m.Transmission, m.Thickness, m.AttenuationDistance = max(1-strongest, 0), float32(math.Inf(1)), o.Clarity
	for i, share := range o.Color {
		m.BaseColor[i] = max(share, 0) / strongest
		m.AttenuationColor[i] = 0.1 * m.BaseColor[i]
	}
	// The amplitudes of all the waves add up to less than this.
	m.Shader, m.ShaderReach = shader(), 2*o.WaveHeight
	m.ShaderParameters = [4]mgl32.Vec4{{o.WaveHeight, o.Wavelength, o.Direction[0], o.Direction[1]}, {o.Clarity}}
	return m
}

// Mesh returns a rectangle of the water around the origin, with its metres along X and Z. It has
// 16 cells to a wavelength, and at most 256 on a side.
func (o Options) Mesh(width, depth float32) *scene.Mesh {
	o = o.withDefaults()
	cells := func(metres float32) int { return int(min(1+lengthOr(16*metres/o.Wavelength, 0), 256)) }
	return meshgen.Mesh(o.Material(), meshgen.Patch(cells(width), cells(depth), func(u, v float32) (position, normal mgl32.Vec3) {
		return mgl32.Vec3{(u - 0.5) * width, 0, (v - 0.5) * depth}, mgl32.Vec3{0, 1, 0}
	}))
}

//go:embed spv
var binaries embed.FS

var shader = sync.OnceValue(func() *scene.Shader {
	var modules materialshader.Modules
	for i, v := range materialshader.Variants {
		modules[i] = v.Standard
		if code, err := binaries.ReadFile("spv/" + v.File + ".spv"); err == nil {
			modules[i] = string(code)
		}
	}
	return (*scene.Shader)(materialshader.New("water", modules))
})
