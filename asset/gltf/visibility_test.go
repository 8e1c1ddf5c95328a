package gltf

import "testing"

func TestAnInvisibleNodeHidesAllUnderIt(t *testing.T) {
	s := triangle().set("extensionsRequired", `["KHR_node_visibility"]`).
		set("extensions", `{"KHR_lights_punctual":{"lights":[{"type":"point"}]}}`).set("nodes", `[
		{"name":"off","children":[1,2],"extensions":{"KHR_node_visibility":{"visible":false}}},
		{"name":"mesh","mesh":0,"extensions":{"KHR_node_visibility":{"visible":true}}},
		{"name":"lamp","extensions":{"KHR_lights_punctual":{"light":0}}},
		{"name":"on","mesh":0,"extensions":{"KHR_node_visibility":{}}}]`).load(t)
	for name, want := range map[string]bool{"off": true, "mesh": true, "lamp": true, "on": false} {
		wantNear(t, name+" is hidden", s.Inherited(named(s, name)).Hidden, want)
	}
}
