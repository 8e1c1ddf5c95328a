package gltf

import (
	"errors"
	"strings"
	"testing"

	"github.com/keel/keel/scene"
)

// wardrobe is a triangle whose "Bumpy" variant needs tangents, and whose "Plain" one changes nothing.
func wardrobe(mappings string) *file {
	return triangle().material(`{"name":"grey"},{"name":"red"},{"name":"bumpy","normalTexture":{"index":0}}`).
		primitive(`,"TEXCOORD_0":1`, `,"material":0,"extensions":{"KHR_materials_variants":{"mappings":`+mappings+`}}`).
		set("extensionsUsed", `["KHR_materials_variants"]`).
		set("extensions", `{"KHR_materials_variants":{"variants":[{"name":"Red"},{"name":"Bumpy"},{"name":"Plain"},{"name":"Red"}]}}`)
}

func TestEachCopySwitchesItsOwnVariant(t *testing.T) {
	model := wardrobe(`[{"material":1,"variants":[0,3]},{"material":2,"variants":[1]}]`).load(t)
	wantNear(t, "warnings", model.Warnings, nil)
	wantNear(t, "variants", model.Variants(scene.NodeID{}), []string{"Red", "Bumpy", "Plain", "Red 3"})
	world := &scene.Scene{}
	switched, other := world.Insert(model, scene.Node{}), world.Insert(model, scene.Node{})
	for _, step := range [][2]string{{"Red", "red"}, {"Plain", "grey"}, {"Bumpy", "bumpy"}, {"", "grey"}, {"Red 3", "red"}} {
		_, before := world.Changes(nil, 0)
		if err := world.SetVariant(switched, step[0]); err != nil {
			t.Fatal(err)
		}
		p := primitiveUnder(world, switched)
		wantNear(t, step[0], p.Material.Name, step[1])
		wantNear(t, step[0]+" has tangents", p.Tangents != nil, step[1] == "bumpy")
		wantNear(t, "the other copy", primitiveUnder(world, other).Material.Name, "grey")
		if changed, _ := world.Changes(nil, before); len(changed) != 1 || world.OnlyMoved(changed[0], before) {
			t.Errorf("%q: a renderer is told of %v", step[0], changed)
		}
	}
	err := world.SetVariant(switched, "Blue")
	if !errors.Is(err, scene.ErrNoVariant) || !strings.Contains(err.Error(), `"Red" "Bumpy" "Plain"`) {
		t.Errorf("an unknown variant gives %v", err)
	}
}

func primitiveUnder(s *scene.Scene, root scene.NodeID) scene.Primitive {
	for id := range s.Meshes(root) {
		n, _ := s.Node(id)
		return n.Mesh.Primitives[0]
	}
	return scene.Primitive{}
}

func TestABrokenVariantIsNamed(t *testing.T) {
	for mappings, want := range map[string]string{
		`[{"material":1,"variants":[4]}]`: `hall.glb: mesh "Door": variant 4 does not exist; there are 4`,
		`[{"material":3,"variants":[0]}]`: `hall.glb: mesh "Door": material 3 does not exist; there are 3`,
	} {
		if _, err := (Options{}).decode(t.Context(), "hall.glb", wardrobe(mappings).glb()); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
