package paint

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Window is the opening in each bay of a facade, in shares of the bay.
type Window struct {
	HalfWidth, Top, Bottom float32
	Frame                  rgb
	// Panes is how many there are across.
	Panes float32
}

// Facade returns a wall of two bays by two storeys, in brick or else in stucco.
func Facade(name string, wall rgb, brick bool, w Window) *scene.Material {
	s := newSheet(256, func(u, v float32) texel {
		x, y, bay := fraction(2*u)-0.5, fraction(2*v), int(2*u)+2*int(2*v)
		inside := min(w.HalfWidth-vecmath.Abs(x), y-w.Top, w.Bottom-y)
		if inside > 0 {
			return w.texel(x, y, inside, curve.Hash(bay, len(name)))
		}
		t := texel{color: wall.Mul(0.8 + 0.4*curve.Noise(u, v, 8, 4, 3)), alpha: 1, roughness: 0.9}
		if sillOrLintel := inside > -0.05 && vecmath.Abs(x) < w.HalfWidth+0.03 && (y < w.Top || y > w.Bottom); sillOrLintel {
			t.color, t.height = vecmath.Lerp3(wall, rgb{0.6, 0.57, 0.5}, 0.75), 0.004
		} else if course := int(64 * v); brick {
			t.color = t.color.Mul(0.75 + 0.5*curve.Hash(int(32*u+float32(course%2)/2)%32, course))
		}
		return t
	})
	m := Plain(name, 1)
	m.BaseColorMap, m.NormalMap, m.MetallicRoughnessMap = s.colors(), s.normals(), s.roughnesses()
	m.Specular, m.IOR = 1, 1.75
	return m
}

// texel paints a point that lies some way inside the opening. A blind is drawn down by chance.
func (w Window) texel(x, y, inside, chance float32) texel {
	down, across := (y-w.Top)/(w.Bottom-w.Top), (x/w.HalfWidth+1)/2*w.Panes
	toBar := min(vecmath.Abs(fraction(across+0.5)-0.5)*2*w.HalfWidth/w.Panes, vecmath.Abs(down-0.3)*(w.Bottom-w.Top))
	reveal := 0.35 + 0.65*vecmath.Smoothstep(0, 0.16, down) // The lintel's shade.
	if inside < 0.018 || toBar < 0.008 {
		return texel{color: w.Frame.Mul(reveal), alpha: 1, height: -0.004, roughness: 0.5}
	}
	room := vecmath.Lerp3(rgb{0.02, 0.03, 0.04}, rgb{0.05, 0.075, 0.1}, chance)
	if down < 1.3*chance-0.55 {
		room = rgb{0.3, 0.27, 0.2}
	}
	return texel{color: room.Mul(reveal), alpha: 1, height: -0.008, roughness: 0.08}
}

// Ashlar returns pale, coursed blocks, 1 by 0.5 metres. It takes texture coordinates in metres.
func Ashlar() *scene.Material {
	s := newSheet(256, func(u, v float32) texel {
		course := int(8 * v)
		along := 4*u + float32(course%2)/2
		joint := vecmath.Smoothstep(0.02, 0.005, min(0.5-vecmath.Abs(fraction(along)-0.5), (0.5-vecmath.Abs(fraction(8*v)-0.5))/2))
		grain := curve.Noise(u, v, 16, 16, 4)
		shade := (0.65 + 0.2*curve.Hash(int(along)%4, course) + 0.25*grain) * (1 - 0.45*joint)
		return texel{color: white.Mul(shade), alpha: 1, height: 0.003*grain - 0.002*joint}
	})
	m := Plain("ashlar", 0.85)
	m.BaseColorMap, m.NormalMap = s.colors(), s.normals()
	m.BaseColorMap.Transform, m.NormalMap.Transform = mgl32.Scale2D(0.25, 0.25), mgl32.Scale2D(0.25, 0.25)
	return m
}

// Asphalt returns a worn road. It is pale, for vertex colours to tint, and takes texture coordinates in metres.
func Asphalt() *scene.Material {
	m := Plain("asphalt", 0.8)
	m.BaseColorMap = newSheet(256, func(u, v float32) texel {
		return texel{color: white.Mul(0.35 + 0.45*curve.Noise(u, v, 4, 4, 4) + 0.3*curve.Noise(u, v, 128, 128, 1)), alpha: 1}
	}).colors()
	m.BaseColorMap.Transform = mgl32.Scale2D(0.125, 0.125)
	return m
}

func fraction(x float32) float32 { return x - float32(math.Floor(float64(x))) }
