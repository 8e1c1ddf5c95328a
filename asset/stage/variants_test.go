package stage

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestEachModelTakesItsOwnVariant(t *testing.T) {
	files := fstest.MapFS{
		"sofa.gltf": {Data: []byte(`{"asset": {"version": "2.0"}, "nodes": [{"name": "Seat", "mesh": 0}],
			"extensions": {"KHR_materials_variants": {"variants": [{"name": "Navy"}]}}, "materials": [{"name": "grey"}, {"name": "blue"}],
			"accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0,
			"extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}}]}]}`)},
		"two.toml":   {Data: []byte("[[model]]\nfile = 'sofa.gltf'\nvariant = 'Navy'\n[[model]]\nfile = 'sofa.gltf'\n")},
		"worn.toml":  {Data: []byte("[[model]]\nfile = 'sofa.gltf'\n[[material]]\nname = 'blue'\nroughness = 0.25\n")},
		"wrong.toml": {Data: []byte("[[model]]\nfile = 'sofa.gltf'\nvariant = 'Teal'\n")},
	}
	world, err := Options{FS: files}.Load("two.toml")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"blue", "grey"} {
		wantNear(t, "material", named(world, "Seat")[i].Mesh.Primitives[0].Material.Name, want)
	}
	if world, err = (Options{FS: files}).Load("worn.toml"); err != nil {
		t.Fatal(err)
	}
	wantNear(t, "a variant that is not shown", named(world, "Seat")[0].Variants[1].Mesh.Primitives[0].Material.Roughness, 0.25)
	if _, err := (Options{FS: files}).Load("wrong.toml"); err == nil || !strings.Contains(err.Error(), `no variant "Teal"`) || !strings.Contains(err.Error(), "Navy") {
		t.Errorf("an unknown variant gives %v", err)
	}
}
