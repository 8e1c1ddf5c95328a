package gltf

// metadata is the extensions that describe a model, and have no bearing on how it looks or moves.
var metadata = map[string]bool{
	"AGI_stk_metadata":        true,
	"EXT_feature_metadata":    true,
	"EXT_instance_features":   true,
	"EXT_mesh_features":       true,
	"EXT_mesh_manifold":       true,
	"EXT_structural_metadata": true,
	"KHR_xmp":                 true,
	"KHR_xmp_json_ld":         true,
}
