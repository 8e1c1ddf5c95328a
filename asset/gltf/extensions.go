package gltf

import (
	"cmp"
	"fmt"
)

var supported = map[string]bool{
	"EXT_mesh_gpu_instancing":             true,
	"EXT_meshopt_compression":             true,
	"EXT_texture_webp":                    true,
	"KHR_animation_pointer":               true,
	"KHR_draco_mesh_compression":          true,
	"KHR_lights_punctual":                 true,
	"KHR_materials_anisotropy":            true,
	"KHR_materials_clearcoat":             true,
	"KHR_materials_diffuse_transmission":  true,
	"KHR_materials_dispersion":            true,
	"KHR_materials_emissive_strength":     true,
	"KHR_materials_ior":                   true,
	"KHR_materials_iridescence":           true,
	"KHR_materials_pbrSpecularGlossiness": true,
	"KHR_materials_sheen":                 true,
	"KHR_materials_specular":              true,
	"KHR_materials_transmission":          true,
	"KHR_materials_unlit":                 true,
	"KHR_materials_variants":              true,
	"KHR_materials_volume":                true,
	"KHR_mesh_quantization":               true,
	"KHR_meshopt_compression":             true,
	"KHR_node_visibility":                 true,
	"KHR_texture_basisu":                  true,
	"KHR_texture_transform":               true,
	"MSFT_lod":                            true,
}

// waysOut says how to export a model without an extension that exporters often require.
var waysOut = map[string]string{
	"EXT_texture_avif": "with PNG, JPEG or WebP textures",
	"MSFT_texture_dds": "with PNG, JPEG or WebP textures",
}

func checkRequired(extensions []string) error {
	for _, name := range extensions {
		if !supported[name] && !metadata[name] {
			return fileError(fmt.Sprintf("needs %s, which Keel does not read; export it %s",
				oneLine(name), cmp.Or(waysOut[name], "without that extension")))
		}
	}
	return nil
}

func (l *loader) warnOfExtensions() {
	for _, name := range l.doc.ExtensionsUsed {
		if !supported[name] && !metadata[name] {
			l.warn("ignored %s, which Keel does not read", oneLine(name))
		}
	}
}
