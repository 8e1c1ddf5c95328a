package layered

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/internal/texture"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

type object = map[string]any

// OpenGL's numbers, as glTF uses them.
const (
	glFloat, glUnsignedInt = 5126, 5125
	glVertices, glIndices  = 34962, 34963
	glClampToEdge          = 33071
)

// document is a glTF file in the making. It keeps the first error.
type document struct {
	ctx                                context.Context
	job                                *cook.Job
	buffer                             []byte
	views, accessors, images, textures []object
	err                                error
}

func (b *baker) write(ctx context.Context, job *cook.Job) error {
	name := job.Object.Name
	if strings.ContainsAny(name, `/\:*?"<>|`) {
		return errors.New(`its name becomes a file's, so it cannot hold any of /\:*?"<>|`)
	}
	d := &document{ctx: ctx, job: job}
	material, sampler, count, bounds := b.material(d), object{}, len(b.mesh.Positions), b.mesh.Bounds()
	if b.Model != "" { // Only a tile repeats.
		sampler = object{"wrapS": glClampToEdge, "wrapT": glClampToEdge}
	}
	primitive := object{
		"material": 0,
		"indices":  d.accessor(b.mesh.Indices, glIndices, object{"type": "SCALAR", "componentType": glUnsignedInt, "count": len(b.mesh.Indices)}),
		"attributes": object{
			"POSITION":   d.accessor(b.mesh.Positions, glVertices, object{"type": "VEC3", "componentType": glFloat, "count": count, "min": bounds.Min, "max": bounds.Max}),
			"NORMAL":     d.accessor(b.mesh.Normals, glVertices, object{"type": "VEC3", "componentType": glFloat, "count": count}),
			"TANGENT":    d.accessor(b.mesh.Tangents, glVertices, object{"type": "VEC4", "componentType": glFloat, "count": count}),
			"TEXCOORD_0": d.accessor(b.mesh.UV[0], glVertices, object{"type": "VEC2", "componentType": glFloat, "count": count}),
		},
	}
	root := object{
		"asset": object{"version": "2.0", "generator": "Keel"},
		"scene": 0, "scenes": []object{{"nodes": []int{0}}}, "nodes": []object{{"name": name, "mesh": 0}},
		"meshes": []object{{"name": name, "primitives": []object{primitive}}}, "materials": []object{material},
		"samplers": []object{sampler}, "textures": d.textures, "images": d.images, "accessors": d.accessors, "bufferViews": d.views,
		"buffers": []object{{"uri": d.file("mesh.bin", d.buffer), "byteLength": len(d.buffer)}},
	}
	if extensions, has := material["extensions"].(object); has {
		root["extensionsUsed"] = slices.Sorted(maps.Keys(extensions))
	}
	for name, m := range b.maps {
		d.file("maps/"+name+".png", d.png(m))
	}
	text, err := json.MarshalIndent(root, "", "\t")
	if err := cmp.Or(d.err, err); err != nil {
		return err
	}
	return job.Write(gltfName(job.Object), text)
}

func gltfName(o *cook.Object) string { return "materials/" + o.Name + ".gltf" }

func (b *baker) material(d *document) object {
	material, colors := object{"name": d.job.Object.Name, "doubleSided": b.doubleSided}, mip.Options{SRGB: true}
	switch b.alphaMode {
	case scene.AlphaMask:
		material["alphaMode"], material["alphaCutoff"] = "MASK", b.alphaCutoff
		colors.AlphaWeighted, colors.AlphaCutoff = true, b.alphaCutoff
	case scene.AlphaBlend:
		material["alphaMode"], colors.AlphaWeighted = "BLEND", true
	}
	color, orm := d.texture("base-color", b.color, colors), d.texture("orm", b.orm, mip.Options{})
	material["pbrMetallicRoughness"] = object{"baseColorTexture": color, "metallicRoughnessTexture": orm}
	material["occlusionTexture"], material["normalTexture"] = orm, d.texture("normal", b.normal, mip.Options{Normals: true})
	if b.emission != nil {
		factor := min(b.emissive, 1)
		material["emissiveTexture"], material["emissiveFactor"] = d.texture("emissive", b.emission, mip.Options{SRGB: true}), [3]float32{factor, factor, factor}
	}
	extensions := b.lobeExtensions(d)
	if b.emissive > 1 {
		extensions["KHR_materials_emissive_strength"] = object{"emissiveStrength": b.emissive}
	}
	if len(extensions) > 0 {
		material["extensions"] = extensions
	}
	return material
}

// file writes into the material's own folder, and returns a URI.
func (d *document) file(name string, data []byte) string {
	d.err = cmp.Or(d.err, d.job.Write("materials/"+d.job.Object.Name+"/"+name, data))
	return url.PathEscape(d.job.Object.Name) + "/" + name
}

func (d *document) png(m image.Image) []byte {
	var file bytes.Buffer
	d.err = cmp.Or(d.err, png.Encode(&file, m))
	return file.Bytes()
}

// texture writes a PNG, which any program reads, and its compressed copy, which Keel draws.
func (d *document) texture(name string, m *image.NRGBA, options mip.Options) object {
	if d.err = cmp.Or(d.err, d.ctx.Err()); d.err != nil {
		return nil
	}
	plain := d.png(m)
	d.images = append(d.images, object{
		"uri": d.file(name+".png", plain), "extras": object{"cookedTexture": d.file(name+".texture", texture.Encode(m, plain, options))},
	})
	d.textures = append(d.textures, object{"source": len(d.images) - 1, "sampler": 0})
	return object{"index": len(d.textures) - 1}
}

func (d *document) accessor(values any, target int, accessor object) int {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	accessor["bufferView"], d.err = len(d.views), cmp.Or(d.err, err)
	d.views = append(d.views, object{"buffer": 0, "byteOffset": len(d.buffer), "byteLength": len(data), "target": target})
	d.buffer, d.accessors = append(d.buffer, data...), append(d.accessors, accessor)
	return len(d.accessors) - 1
}
