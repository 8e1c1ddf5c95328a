package gltf

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Filters and wrap modes, by OpenGL's numbers.
const (
	nearest              = 9728
	linear               = 9729
	nearestMipmapNearest = 9984
	linearMipmapNearest  = 9985
	nearestMipmapLinear  = 9986
	clampToEdge          = 33071
	mirroredRepeat       = 33648
)

// bindMaps fills in a material's maps, and what they need of a primitive.
func (l *loader) bindMaps(m *material, maps []binding, name string) error {
	maps = slices.DeleteFunc(maps, func(b binding) bool { return b.source == nil })
	m.needs.texCoords = chooseTexCoords(maps)
	for _, b := range maps {
		slot := slices.Index(m.needs.texCoords[:], b.source.texCoord())
		if slot < 0 {
			l.warn("%s: dropped a map on TEXCOORD_%d; a material may use two sets of texture coordinates", name, b.source.texCoord())
			continue
		}
		var err error
		if *b.target, err = l.texture(b.source.Index); err != nil {
			return err
		}
		if b.target.Image != nil {
			b.target.UVSet, b.target.Transform = slot, b.source.Extensions.Transform.matrix()
			m.needs.sampled[slot] = true
			l.wantBlocks(m.Material, b.target)
		}
	}
	switch {
	case m.NormalMap.Image != nil:
		m.needs.tangents, m.needs.tangentUVSet = true, m.NormalMap.UVSet
	case m.Hair != nil: // Its strands follow V.
		m.needs.tangents, m.needs.sampled[0] = true, true
	case m.ClearCoatNormalMap.Image != nil:
		m.needs.tangents, m.needs.tangentUVSet = true, m.ClearCoatNormalMap.UVSet
	case m.Anisotropy > 0:
		m.needs.tangents, m.needs.tangentUVSet = true, m.AnisotropyMap.UVSet
	}
	return nil
}

// chooseTexCoords gives a primitive's two slots to the first two sets that the maps use.
// Sets 0 and 1 keep their own, and a higher one takes a slot that is left.
func chooseTexCoords(maps []binding) [2]integer {
	var used []integer
	for _, b := range maps {
		if set := b.source.texCoord(); len(used) < 2 && !slices.Contains(used, set) {
			used = append(used, set)
		}
	}
	slots := [2]integer{0, 1}
	for _, set := range used {
		if set > 1 {
			slots[slices.IndexFunc(slots[:], func(held integer) bool { return !slices.Contains(used, held) })] = set
		}
	}
	return slots
}

func (m *mapJSON) texCoord() integer {
	if transform := m.Extensions.Transform; transform != nil {
		return or(transform.TexCoord, m.TexCoord)
	}
	return m.TexCoord
}

// matrix scales, then rotates, then offsets. The rotation is counter-clockwise with V
// pointing down, which is why its signs look transposed.
func (t *transformJSON) matrix() mgl32.Mat3 {
	if t == nil {
		return mgl32.Mat3{}
	}
	sin64, cos64 := math.Sincos(float64(t.Rotation))
	sin, cos := float32(sin64), float32(cos64)
	scale, offset := t.Scale.or(mgl32.Vec2{1, 1}), t.Offset.value
	return mgl32.Mat3FromRows(
		mgl32.Vec3{cos * scale.X(), sin * scale.Y(), offset.X()},
		mgl32.Vec3{-sin * scale.X(), cos * scale.Y(), offset.Y()},
		mgl32.Vec3{0, 0, 1},
	)
}

// texture returns a map with a texture's image and sampler.
func (l *loader) texture(r ref) (scene.Map, error) {
	var m scene.Map
	texture, err := find(l.doc.Textures, r, "texture")
	if err != nil {
		return m, err
	}
	name := label("texture", r.index, texture.Name)
	source := cmp.Or(texture.Extensions.Basis.Source, texture.Extensions.WebP.Source, texture.Source)
	if !source.set {
		l.warn("%s: it has no image that Keel reads, so it is left out", name)
		return m, nil
	}
	if texture.Sampler.set {
		sampler, err := find(l.doc.Samplers, texture.Sampler, "sampler")
		if err != nil {
			return m, located(name, err)
		}
		m.Sampler = sampler.convert()
	}
	m.Image, err = l.image(source)
	m.Compressed, m.Source = l.compressed[m.Image], l.sources[m.Image]
	return m, located(name, err)
}

var wraps = map[integer]scene.Wrap{clampToEdge: scene.Clamp, mirroredRepeat: scene.Mirror}

func (s *samplerJSON) convert() scene.Sampler {
	return scene.Sampler{
		WrapU:      wraps[s.WrapS],
		WrapV:      wraps[s.WrapT],
		NearestMag: s.MagFilter == nearest,
		NearestMin: s.MinFilter == nearest || s.MinFilter == nearestMipmapNearest || s.MinFilter == nearestMipmapLinear,
		NearestMip: s.MinFilter == nearestMipmapNearest || s.MinFilter == linearMipmapNearest,
		NoMips:     s.MinFilter == nearest || s.MinFilter == linear,
	}
}
