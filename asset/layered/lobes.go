package layered

import (
	"cmp"
	"image"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

// A lobe is a glTF extension that has a colour and one number. Layers leave it as the model has it.
type lobe struct {
	extension, colorKey, numberKey string
	of                             func(*scene.Material) lobeInputs
}

type lobeInputs struct {
	factor              mgl32.Vec4 // The colour, and then the number.
	colorMap, numberMap scene.Map
}

const specularLobe = 0

var lobes = [...]lobe{
	specularLobe: {"KHR_materials_specular", "specularColor", "specular", func(m *scene.Material) lobeInputs {
		return lobeInputs{m.SpecularColor.Vec4(m.Specular), m.SpecularColorMap, m.SpecularMap}
	}},
	{"KHR_materials_sheen", "sheenColor", "sheenRoughness", func(m *scene.Material) lobeInputs {
		return lobeInputs{m.SheenColor.Vec4(m.SheenRoughness), m.SheenColorMap, m.SheenRoughnessMap}
	}},
	{"KHR_materials_diffuse_transmission", "diffuseTransmissionColor", "diffuseTransmission", func(m *scene.Material) lobeInputs {
		return lobeInputs{m.DiffuseTransmissionColor.Vec4(m.DiffuseTransmission), m.DiffuseTransmissionColorMap, m.DiffuseTransmissionMap}
	}},
}

// boundLobe is a part's.
type boundLobe struct {
	factor        mgl32.Vec4
	color, number boundMap
	hasMaps       bool
}

func (p *part) bindLobes(images *images) {
	for i, l := range lobes {
		in := l.of(p.Material)
		p.lobes[i] = boundLobe{in.factor, images.bind(in.colorMap, true), images.bind(in.numberMap, false), in.colorMap.Image != nil || in.numberMap.Image != nil}
	}
}

// bakedLobe has the highest of the parts' factors, and a texture if the lobe varies.
type bakedLobe struct {
	factor  mgl32.Vec4
	texture *image.NRGBA
}

func headOnReflectance(ior float32) float32 { return (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1)) }

// prepareLobes takes the IOR that reflects most. A part with another makes up for that in its specular colour.
func (b *baker) prepareLobes() {
	parts := b.model.parts
	b.ior = slices.MaxFunc(parts, func(p, q *part) int {
		return cmp.Compare(headOnReflectance(p.Material.IOR), headOnReflectance(q.Material.IOR))
	}).Material.IOR
	for _, p := range parts {
		if factor := &p.lobes[specularLobe].factor; p.Material.IOR != b.ior {
			*factor = factor.Vec3().Mul(headOnReflectance(p.Material.IOR) / headOnReflectance(b.ior)).Vec4(factor[3])
		}
	}
	for i := range b.lobes {
		baked := &b.lobes[i]
		for _, p := range parts {
			own := p.lobes[i]
			for c, factor := range own.factor {
				baked.factor[c] = max(baked.factor[c], factor)
			}
			if baked.texture == nil && (own.hasMaps || own.factor != parts[0].lobes[i].factor) {
				baked.texture = image.NewNRGBA(image.Rect(0, 0, b.Size, b.Size))
			}
		}
	}
}

func (b *baker) storeLobes(texel int, of *part, at *point) {
	for i, baked := range b.lobes {
		if baked.texture == nil {
			continue
		}
		own := &of.lobes[i]
		value := own.color.at(at).Vec3().Vec4(own.number.at(at)[3])
		for c := range value {
			value[c] *= own.factor[c] / cmp.Or(baked.factor[c], 1)
		}
		store(baked.texture, texel, toSRGB(value.Vec3()).Vec4(value[3]))
	}
}

// lobeExtensions leaves out those that would change nothing.
func (b *baker) lobeExtensions(d *document) object {
	extensions, plain := object{}, scene.NewMaterial()
	if b.ior != plain.IOR {
		extensions["KHR_materials_ior"] = object{"ior": b.ior}
	}
	for i, l := range lobes {
		baked := b.lobes[i]
		if baked.texture == nil && baked.factor == l.of(plain).factor {
			continue
		}
		keys := object{l.colorKey + "Factor": baked.factor.Vec3(), l.numberKey + "Factor": baked.factor[3]}
		if baked.texture != nil {
			texture := d.texture(l.colorKey, baked.texture, mip.Options{SRGB: true})
			keys[l.colorKey+"Texture"], keys[l.numberKey+"Texture"] = texture, texture
		}
		extensions[l.extension] = keys
	}
	return extensions
}
