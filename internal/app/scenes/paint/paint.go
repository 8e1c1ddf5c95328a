// Package paint makes the textures and materials of the built-in scenes.
package paint

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/scene"
)

type rgb = mgl32.Vec3

var white = rgb{1, 1, 1}

// texel is one point of a surface. Its height is in widths of the texture.
type texel struct {
	color                    rgb
	alpha, height, roughness float32
}

// sheet is a square of texels, from which a material's maps are made.
type sheet struct {
	size   int
	texels []texel
}

func newSheet(size int, surface func(u, v float32) texel) sheet {
	s := sheet{size, make([]texel, size*size)}
	for i := range s.texels {
		s.texels[i] = surface((float32(i%size)+0.5)/float32(size), (float32(i/size)+0.5)/float32(size))
	}
	return s
}

func (s sheet) at(x, y int) *texel { return &s.texels[y&(s.size-1)*s.size+x&(s.size-1)] }

func (s sheet) encode(pixel func(x, y int) mgl32.Vec4) scene.Map {
	m := image.NewNRGBA(image.Rect(0, 0, s.size, s.size))
	quantize := func(f float32) uint8 { return uint8(mgl32.Clamp(f, 0, 1)*255 + 0.5) }
	for y := range s.size {
		for x := range s.size {
			p := pixel(x, y)
			m.SetNRGBA(x, y, color.NRGBA{R: quantize(p[0]), G: quantize(p[1]), B: quantize(p[2]), A: quantize(p[3])})
		}
	}
	return scene.Map{Image: m}
}

// colors encodes with a square root, which is near enough to sRGB for colours chosen by eye.
func (s sheet) colors() scene.Map {
	return s.encode(func(x, y int) mgl32.Vec4 {
		t := s.at(x, y)
		return mgl32.Vec4{curve.Sqrt(t.color[0]), curve.Sqrt(t.color[1]), curve.Sqrt(t.color[2]), t.alpha}
	})
}

func (s sheet) normals() scene.Map {
	return s.encode(func(x, y int) mgl32.Vec4 {
		n := mgl32.Vec3{s.at(x-1, y).height - s.at(x+1, y).height, s.at(x, y+1).height - s.at(x, y-1).height, 2 / float32(s.size)}
		return n.Normalize().Add(white).Mul(0.5).Vec4(1)
	})
}

func (s sheet) roughnesses() scene.Map {
	return s.encode(func(x, y int) mgl32.Vec4 { return mgl32.Vec4{1, s.at(x, y).roughness, 1, 1} })
}

// Plain returns a white dielectric, for vertex colours to tint.
func Plain(name string, roughness float32) *scene.Material {
	m := scene.NewMaterial()
	m.Name, m.Metallic, m.Roughness = name, 0, roughness
	return m
}

// polar returns the distance of a point from the texture's centre, where the edge is at 1,
// and its angle in turns.
func polar(u, v float32) (radius, turns float32) {
	return 2 * curve.Hypot(u-0.5, v-0.5), float32(math.Atan2(float64(u-0.5), float64(0.5-v)) / (2 * math.Pi))
}
