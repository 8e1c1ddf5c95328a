package tracer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/scene"
)

var linear = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(hdr.DecodeSRGB(float64(i) / 255))
	}
	return table
}()

// covers reports whether a hit is not in a hole. A blended surface counts from half its alpha,
// as it does in shadow maps.
func (w *World) covers(hit bvh.Hit) bool {
	f := &w.Faces[hit.Triangle]
	return f.material.AlphaMode == scene.AlphaOpaque || f.covered(f.color(hit.U, hit.V)[3])
}

func (f *Face) covered(alpha float32) bool {
	switch f.material.AlphaMode {
	case scene.AlphaMask:
		return alpha >= f.material.AlphaCutoff
	case scene.AlphaBlend:
		return alpha >= 0.5
	}
	return true
}

// color returns the base colour and alpha.
func (f *Face) color(u, v float32) mgl32.Vec4 {
	c, tint := f.read(&f.material.BaseColorMap, u, v), mgl32.Vec4{1, 1, 1, 1}
	if len(f.Colors) > 0 {
		tint = f.Colors[f.vertices[0]].Mul(1 - u - v).Add(f.Colors[f.vertices[1]].Mul(u)).Add(f.Colors[f.vertices[2]].Mul(v))
	}
	for i := range c {
		c[i] *= f.material.BaseColor[i] * tint[i]
	}
	return c
}

// albedo is the share of light that is reflected. Metal and gloss reflect theirs diffusely too.
func (f *Face) albedo(u, v float32) (albedo vec3) {
	if !f.material.Unlit {
		for i, x := range f.color(u, v).Vec3() {
			if x > 0 {
				albedo[i] = min(x, 1)
			}
		}
	}
	return albedo
}

func (f *Face) emits() bool {
	m := f.material
	return m.Unlit || m.Emissive != vec3{} && (m.Hair != nil || !(m.Transmission > 0))
}

// emission is in cd/m².
func (f *Face) emission(u, v float32) vec3 {
	c := f.color(u, v)
	radiance := c.Vec3()
	if !f.material.Unlit {
		radiance = times(f.material.Emissive, f.read(&f.material.EmissiveMap, u, v).Vec3())
	}
	if !f.covered(c[3]) || !(min(radiance[0], radiance[1], radiance[2]) >= 0 && Luminance(radiance) < 1e18) {
		return vec3{}
	}
	return radiance
}

// read returns the nearest texel of a colour map, or white. Many rays do the filtering.
func (f *Face) read(m *scene.Map, u, v float32) mgl32.Vec4 {
	if m.Image == nil || m.Image.Rect.Empty() {
		return mgl32.Vec4{1, 1, 1, 1}
	}
	var at mgl32.Vec2
	if uv := f.UV[m.UVSet&1]; len(uv) > 0 {
		at = uv[f.vertices[0]].Mul(1 - u - v).Add(uv[f.vertices[1]].Mul(u)).Add(uv[f.vertices[2]].Mul(v))
	}
	if m.Transform != (mgl32.Mat3{}) {
		at = m.Transform.Mul3x1(at.Vec3(1)).Vec2()
	}
	size := m.Image.Rect.Size()
	c := m.Image.NRGBAAt(m.Image.Rect.Min.X+wrap(at[0], size.X, m.Sampler.WrapU), m.Image.Rect.Min.Y+wrap(at[1], size.Y, m.Sampler.WrapV))
	return mgl32.Vec4{linear[c.R], linear[c.G], linear[c.B], float32(c.A) / 255}
}

func wrap(coordinate float32, size int, mode scene.Wrap) int {
	x := float64(coordinate)
	switch mode {
	case scene.Repeat:
		x -= math.Floor(x)
	case scene.Mirror:
		x = math.Abs(x - 2*math.Round(x/2))
	}
	if !(x > 0) {
		return 0
	}
	return min(int(min(x, 1)*float64(size)), size-1)
}
