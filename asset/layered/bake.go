package layered

import (
	"context"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/uvatlas"
	"github.com/keel/keel/asset/layered/internal/meshmap"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// baker evaluates the stack at every texel.
type baker struct {
	*source
	model  *model
	shape  *meshmap.Shape
	mesh   *scene.Primitive
	raster *uvatlas.Raster

	// What the model's materials come to, as one.
	alphaMode   scene.AlphaMode
	alphaCutoff float32
	doubleSided bool
	emissive    float32 // The brightest channel.
	ior         float32
	lobes       [len(lobes)]bakedLobe

	color, orm, normal, emission *image.NRGBA
	maps                         map[string]*image.Gray
}

func (b *baker) bake(ctx context.Context) error {
	for _, p := range b.model.parts {
		m := p.Material
		if m.AlphaMode > b.alphaMode {
			b.alphaMode, b.alphaCutoff = m.AlphaMode, m.AlphaCutoff
		}
		b.doubleSided, b.emissive = b.doubleSided || m.DoubleSided, max(b.emissive, m.Emissive[0], m.Emissive[1], m.Emissive[2])
	}
	square := image.Rect(0, 0, b.Size, b.Size)
	var planes [][]byte
	for _, m := range []**image.NRGBA{&b.color, &b.orm, &b.normal, &b.emission} {
		if m != &b.emission || b.emissive > 0 {
			*m = image.NewNRGBA(square)
			planes = append(planes, (*m).Pix)
		}
	}
	b.prepareLobes()
	for _, l := range b.lobes {
		if l.texture != nil {
			planes = append(planes, l.texture.Pix)
		}
	}
	if b.SaveMaps {
		b.maps = map[string]*image.Gray{}
		for name := range generated {
			b.maps[name] = image.NewGray(square)
			planes = append(planes, b.maps[name].Pix)
		}
	}
	parallel.For(len(b.raster.Texels), 1024, func(first, end int) {
		for i := first; i < end && ctx.Err() == nil; i++ {
			if b.raster.Texels[i].Triangle >= 0 {
				b.texel(i)
			}
		}
	})
	for to, from := range b.raster.Sources() {
		for i := 0; i < len(planes) && from >= 0; i++ {
			width := len(planes[i]) / len(b.raster.Texels)
			copy(planes[i][to*width:][:width], planes[i][int(from)*width:])
		}
	}
	return ctx.Err()
}

func (b *baker) texel(i int) {
	at := b.raster.Texels[i]
	f, baked := b.model.faces[at.Triangle], [3]uint32(b.mesh.Indices[3*at.Triangle:])
	p, m := b.point(at), f.part.Material

	color, finish := f.part.colors.at(&p), f.part.finishes.at(&p)
	for c := range color {
		color[c] *= m.BaseColor[c] * p.color[c]
	}
	s := surface{color.Vec3(), m.Metallic * finish[2], m.Roughness * finish[1], mgl32.Vec3{0, 0, 1}}
	if m.NormalMap.Image != nil {
		s.normal = unpackNormal(f.part.normals.at(&p), m.NormalScale)
	}
	p.Values = b.shape.At(int(at.Triangle), at.U, at.V, s.roughness, uint32(i))
	for l := range b.Layer {
		b.Layer[l].apply(&s, &p)
	}

	from := frame(p.normal, blend4(corners(f.part.Tangents, f.vertices), at))
	if len(f.part.UV[0]) == 0 { // Then layers lie along the new coordinates.
		from = frame(p.normal, blend4(corners(b.mesh.Tangents, baked), at))
	}
	normal := frame(p.normal, blend4(corners(b.mesh.Tangents, baked), at)).Transpose().Mul3x1(from.Mul3x1(s.normal))
	store(b.normal, i, unit(normal).Add(mgl32.Vec3{1, 1, 1}).Mul(0.5).Vec4(1))
	store(b.color, i, toSRGB(s.color).Vec4(b.alpha(m, color[3])))
	// The model's own map most likely holds the same shadows, so the two are not multiplied.
	store(b.orm, i, mgl32.Vec4{min(p.AO, vecmath.Lerp(1, f.part.occlusion.at(&p)[0], m.OcclusionStrength)), s.roughness, s.metallic, 1})
	if b.emission != nil {
		glow := f.part.emission.at(&p)
		store(b.emission, i, toSRGB(mgl32.Vec3{glow[0] * m.Emissive[0], glow[1] * m.Emissive[1], glow[2] * m.Emissive[2]}.Mul(1/b.emissive)).Vec4(1))
	}
	b.storeLobes(i, f.part, &p)
	for name, gray := range b.maps {
		gray.Pix[i] = code(generated[name](&p))
	}
}

func (b *baker) point(at uvatlas.Texel) point {
	f, t := b.model.faces[at.Triangle], &b.model.shape[at.Triangle]
	p := point{position: meshmap.Blend(t.Positions, at.U, at.V), normal: t.Normal(at.U, at.V), color: mgl32.Vec4{1, 1, 1, 1}, radius: b.shape.Radius}
	if len(f.part.Colors) > 0 {
		p.color = blend4(corners(f.part.Colors, f.vertices), at)
	}
	area := func(c [3]mgl32.Vec2) float64 {
		return math.Abs(float64(mgl32.Mat2FromCols(c[1].Sub(c[0]), c[2].Sub(c[0])).Det()))
	}
	baked := corners(b.mesh.UV[0], [3]uint32(b.mesh.Indices[3*at.Triangle:]))
	for set, own := range f.part.UV {
		c := baked
		if len(own) > 0 {
			c = corners(own, f.vertices)
		}
		p.uv[set] = footprint{c[0].Mul(1 - at.U - at.V).Add(c[1].Mul(at.U)).Add(c[2].Mul(at.V)), float32(math.Sqrt(area(c)/area(baked))) / float32(b.Size)}
	}
	return p
}

// alpha restates a part's in the baked material's mode.
func (b *baker) alpha(m *scene.Material, alpha float32) float32 {
	switch {
	case m.AlphaMode == scene.AlphaOpaque:
		return 1
	case m.AlphaMode == scene.AlphaBlend || b.alphaMode == scene.AlphaMask && m.AlphaCutoff == b.alphaCutoff:
		return alpha
	case alpha < m.AlphaCutoff:
		return 0
	}
	return 1
}

func blend4(c [3]mgl32.Vec4, at uvatlas.Texel) mgl32.Vec4 {
	return c[0].Mul(1 - at.U - at.V).Add(c[1].Mul(at.U)).Add(c[2].Mul(at.V))
}

// frame takes tangent space to the world's.
func frame(normal mgl32.Vec3, tangent mgl32.Vec4) mgl32.Mat3 {
	t := unit(tangent.Vec3().Sub(normal.Mul(normal.Dot(tangent.Vec3()))))
	return mgl32.Mat3FromCols(t, normal.Cross(t).Mul(float32(math.Copysign(1, float64(tangent[3])))), normal)
}

func toSRGB(linear mgl32.Vec3) mgl32.Vec3 {
	for c := range linear {
		linear[c] = float32(hdr.EncodeSRGB(float64(linear[c])))
	}
	return linear
}

func code(value float32) byte { return byte(mgl32.Clamp(value, 0, 1)*255 + 0.5) }

func store(m *image.NRGBA, i int, value mgl32.Vec4) {
	for c := range value {
		m.Pix[4*i+c] = code(value[c])
	}
}
