package paint

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Locks is how many locks of hair lie side by side in the texture of [Hair], from dense to wispy.
const Locks = 4

// Hair returns pale strands for cards, with their roots at the top of the texture.
func Hair() *scene.Material {
	const size, lock = 512, 512 / Locks
	s := newSheet(size, func(_, _ float32) texel { return texel{color: white.Mul(0.6), roughness: 0.5} })
	for column, strands := range [Locks]int{260, 150, 80, 30} {
		for i := range strands {
			random := func(k int) float32 { return curve.Hash(column*1000+i, k) }
			root := 0.9 * (random(0) - 0.5)
			clump := float32(int(root*5+2.5)-2) / 5
			start, length := 0.035*random(6), 0.7+0.3*random(1)-0.5*root*root
			shade, shift := 0.4+0.6*random(2), 0.5+0.24*(random(3)-0.5)+0.16*(curve.Hash(int(clump*5), column)-0.5)
			for y := int(start * size); y < int(length*size); y++ {
				v := float32(y) / size
				x := lock * (float32(column) + 0.5 + vecmath.Lerp(root, clump, 0.55*v*v) + 0.025*curve.Sin(v*(1+random(4))+random(5)))
				for texel := int(x) - 1; texel <= int(x)+1; texel++ {
					cover := mgl32.Clamp(1.4-vecmath.Abs(float32(texel)+0.5-x), 0, 1) * vecmath.Smoothstep(length, length-0.15, v)
					t := s.at(texel, y)
					t.color, t.roughness = vecmath.Lerp3(t.color, white.Mul(shade), cover), vecmath.Lerp(t.roughness, shift, cover)
					t.alpha = vecmath.Lerp(t.alpha, 1, cover)
				}
			}
		}
	}
	m := Plain("hair", 0.5)
	m.BaseColorMap = s.colors()
	// The primary lobe is white, and competes with a diffuse term of about 0.03.
	m.Hair = &scene.Hair{Primary: 0.04, Secondary: 0.45, Tertiary: 1, PrimaryWidth: 4, PrimaryOffset: -5, SecondaryWidth: 9, SecondaryOffset: 7}
	m.Hair.ShiftMap = s.encode(func(x, y int) mgl32.Vec4 { return white.Mul(s.at(x, y).roughness).Vec4(1) })
	m.BaseColorMap.Sampler.WrapV, m.Hair.ShiftMap.Sampler.WrapV = scene.Clamp, scene.Clamp
	m.AlphaMode, m.AlphaCutoff, m.DoubleSided, m.TextureGroup = scene.AlphaMask, 0.4, true, scene.CharacterTextures
	return m
}

// Cloth returns coarse, rumpled wool for vertex colours to dye.
func Cloth() *scene.Material {
	m := Plain("cloth", 0.9)
	m.NormalMap = newSheet(256, func(u, v float32) texel {
		return texel{height: 0.0006*curve.Sin(64*u)*curve.Sin(64*v) + 0.03*curve.Noise(u, v, 8, 4, 4)}
	}).normals()
	m.NormalMap.Transform = mgl32.Scale2D(3, 3)
	m.Specular, m.DoubleSided = 0.3, true
	return m
}

// Banner returns a swallow-tailed flag that bears the emblem, for a cloth 2.5 times as long as it is wide.
func Banner() *scene.Material {
	m := Plain("banner", 0.85)
	m.BaseColorMap = newSheet(256, func(u, v float32) texel {
		side := vecmath.Abs(u - 0.5)
		inside := min(0.5-side, 2.5*(0.86+0.28*side-v)*0.8)
		gold := max(emblem(0.5+(u-0.5)*1.35, 0.5+(v-0.4)*2.5*1.35), vecmath.Smoothstep(0.022, 0.014, vecmath.Abs(inside-0.06)))
		color := vecmath.Lerp3(rgb{0.36, 0.035, 0.03}, rgb{0.72, 0.5, 0.14}, gold)
		return texel{color: color.Mul(0.65 + 0.6*curve.Noise(u, v, 8, 8, 5)), alpha: vecmath.Smoothstep(-0.01, 0.01, inside)}
	}).colors()
	m.BaseColorMap.Sampler.WrapV = scene.Clamp
	m.Specular, m.AlphaMode, m.DoubleSided = 0.3, scene.AlphaMask, true
	return m
}
