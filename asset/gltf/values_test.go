package gltf

import (
	"fmt"
	"strings"
	"testing"
)

// JavaScript writes NaN and infinity as null.
func TestNullInAListOfNumbersIsAnError(t *testing.T) {
	second := func(node string) *file { return triangle().push("nodes", "%s", node) }
	for want, f := range map[string]*file{
		"nodes[1].matrix: found null as item 12 where a list of 16 finite numbers belongs": second(`{"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,null,0,0,1]}`),

		"nodes[1].scale: found null as item 0":   second(`{"scale":[null,1,1]}`),
		"nodes[1].weights: found null as item 1": second(`{"weights":[1,null]}`),
		"meshes[0].weights: found null":          triangle().set("meshes", `[{"weights":[null]}]`),

		"materials[0].pbrMetallicRoughness.baseColorFactor: found null as item 3":                 triangle().material(`{"pbrMetallicRoughness":{"baseColorFactor":[1,1,1,null]}}`),
		"materials[0].emissiveTexture.extensions.KHR_texture_transform.scale: found null as item": triangle().material(`{"emissiveTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[1,null]}}}}`),
		"extensions.KHR_lights_punctual.lights[1].color: found null as item 0":                    lit(`{"type":"point"},{"type":"point","color":[null,1,1]}`),

		"node 1: children: it names no node": second(`{"children":[null]}`),
		"scene 0: it names no node":          triangle().set("scenes", `[{"nodes":[null]}]`),
		"skin 0: it names no node":           skinned().set("skins", `[{"joints":[1,null]}]`),
	} {
		if _, err := (Options{}).decode(t.Context(), "hall.glb", f.glb()); !strings.HasPrefix(fmt.Sprint(err), "hall.glb: "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
