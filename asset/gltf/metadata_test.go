package gltf

import "testing"

func TestMetadataPassesInSilence(t *testing.T) {
	s := triangle().set("extensionsUsed", `["KHR_xmp_json_ld","EXT_mesh_features","ACME_fur"]`).set("extensionsRequired", `["KHR_xmp_json_ld"]`).
		set("extensions", `{"KHR_xmp_json_ld":{"packets":[{"dc:title":"Hall"}]}}`).load(t)
	wantNear(t, "warnings", s.Warnings, []string{"hall.glb: ignored ACME_fur, which Keel does not read"})
}
