package paint

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Stone returns pitted, flaking limestone without joints. It is pale, for vertex colours to tint,
// and takes texture coordinates in metres.
func Stone() *scene.Material {
	s := newSheet(512, func(u, v float32) texel {
		cloud, grain := curve.Noise(u, v, 4, 8, 6), curve.Noise(u, v, 128, 128, 2)
		wear := curve.Noise(v, u, 8, 8, 5)
		flakes := vecmath.Smoothstep(0.40, 0.43, wear) + vecmath.Smoothstep(0.55, 0.57, wear)
		pits := vecmath.Smoothstep(0.66, 0.8, curve.Noise(u, v, 64, 64, 2)) * vecmath.Smoothstep(0.55, 0.35, cloud)
		color := vecmath.Lerp3(rgb{0.6, 0.56, 0.5}, rgb{0.95, 0.94, 0.92}, vecmath.Smoothstep(0.25, 0.7, cloud))
		return texel{
			color: color.Mul((0.8 + 0.25*grain + 0.035*flakes) * (1 - 0.45*pits)), alpha: 1,
			height:    0.012*cloud + 0.0011*flakes + 0.0009*grain - 0.002*pits,
			roughness: 0.95 - 0.1*flakes,
		}
	})
	m := Plain("stone", 1)
	m.BaseColorMap, m.NormalMap, m.MetallicRoughnessMap = s.colors(), s.normals(), s.roughnesses()
	tile := mgl32.Scale2D(0.6, 0.6)
	m.BaseColorMap.Transform, m.NormalMap.Transform, m.MetallicRoughnessMap.Transform = tile, tile, tile
	return m
}

// Paving returns stone that shines where it is wet. Wetness runs from 0 to 1 over the second
// set of texture coordinates, which should span the whole floor once.
func Paving(stone *scene.Material, wetness func(u, v float32) float32) *scene.Material {
	m := *stone
	m.Name, m.NormalScale = "paving", 0.4
	m.MetallicRoughnessMap = newSheet(256, func(u, v float32) texel {
		return texel{roughness: vecmath.Lerp(0.7, 0.14, wetness(u, v))}
	}).roughnesses()
	m.MetallicRoughnessMap.UVSet = 1
	return &m
}

// Wood returns weathered timber whose grain runs along u.
func Wood() *scene.Material {
	s := newSheet(256, func(u, v float32) texel {
		rings := curve.Sin(14*v + 4*curve.Noise(u, v, 2, 8, 2))
		fibre := curve.Noise(u, v, 4, 64, 3)
		split := vecmath.Smoothstep(0.33, 0.22, fibre)
		return texel{color: white.Mul((0.45 + 0.07*rings + 0.5*fibre) * (1 - 0.6*split)), alpha: 1, height: 0.003*fibre - 0.002*split}
	})
	m := Plain("wood", 0.7)
	m.BaseColorMap, m.NormalMap = s.colors(), s.normals()
	return m
}

// Metal returns hammered metal with a patchy polish.
func Metal() *scene.Material {
	s := newSheet(128, func(u, v float32) texel {
		return texel{height: 0.003 * curve.Noise(u, v, 16, 16, 1), roughness: 0.2 + 0.35*curve.Noise(u, v, 8, 8, 4)}
	})
	m := Plain("metal", 1)
	m.Metallic, m.NormalMap, m.MetallicRoughnessMap = 1, s.normals(), s.roughnesses()
	return m
}

// Water returns a dark pool, ringed with ripples about the middle of its texture.
func Water() *scene.Material {
	m := Plain("water", 0.04)
	m.NormalMap = newSheet(256, func(u, v float32) texel {
		radius, _ := polar(u, v)
		swell := curve.Noise(u, v, 16, 16, 2)
		return texel{height: 0.0005*curve.Sin(14*radius+2*swell)*curve.Bell(radius-0.5, 0.4) + 0.003*swell}
	}).normals()
	return m
}

// Leaves returns a cut-out of a leafy twig that grows from the bottom of the texture.
// It is yellowish, for vertex colours to take to green or to brown.
func Leaves() *scene.Material {
	type leaf struct {
		stalk, axis mgl32.Vec2
		color       rgb
	}
	var leaves [9]leaf
	for i := range leaves {
		pair := float32(i / 2)
		angle := float32(i%2*2-1) * (0.2 - 0.022*pair + 0.04*curve.Hash(i, 1)) * vecmath.Smoothstep(4, 3, pair)
		leaves[i] = leaf{
			mgl32.Vec2{0.5, 0.92 - 0.14*pair - 0.04*float32(i%2)}, mgl32.Vec2{curve.Sin(angle), -curve.Cos(angle)},
			vecmath.Lerp3(rgb{0.22, 0.27, 0.06}, rgb{0.42, 0.42, 0.09}, curve.Hash(i, 2)),
		}
	}
	m := Plain("leaves", 0.5)
	m.BaseColorMap = newSheet(256, func(u, v float32) texel {
		t := texel{color: rgb{0.28, 0.28, 0.07}, alpha: vecmath.Smoothstep(0.012, 0.004, vecmath.Abs(u-0.5)) * vecmath.Smoothstep(0.3, 0.35, v)}
		for _, l := range leaves {
			d := mgl32.Vec2{u, v}.Sub(l.stalk)
			along, across := d.Dot(l.axis)/0.35, vecmath.Abs(d[0]*l.axis[1]-d[1]*l.axis[0])
			if inside := 0.36*along*(1-along)*(1.3-0.6*along) - across; inside > 0 && along < 1 {
				vein := max(vecmath.Smoothstep(0.007, 0, across), 0.5*vecmath.Smoothstep(0.8, 1, curve.Sin(6*along-25*across)))
				t.color, t.alpha = l.color.Mul(0.85+3*across+0.6*vein), max(t.alpha, vecmath.Smoothstep(0, 0.008, inside))
			}
		}
		return t
	}).colors()
	m.AlphaMode, m.DoubleSided = scene.AlphaMask, true
	m.Scattering, m.ScatterColor = scene.FoliageScattering, rgb{0.55, 0.7, 0.15}
	return m
}
