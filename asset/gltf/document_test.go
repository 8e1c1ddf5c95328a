package gltf

import (
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestAPropertyInOtherLetterCaseIsUnknown(t *testing.T) {
	const unknown = `"Name":7,"DoubleSided":true,"pbrMetallicRoughness":{"metallicFactor":0.25,"MetallicFactor":1},
		"extensions":{"khr_materials_unlit":{},"KHR_materials_ior":{"IOR":"glass"}},
		"extras":{"Hair":"blonde","TextureGroup":"effects"}`
	plain := first(triangle().material(`{"pbrMetallicRoughness":{"metallicFactor":0.25}}`).load(t)).Material
	s := triangle().material("{"+unknown+"}").set("Scene", `"Level 1"`).set("asset", `{"version":"2.0","Version":"1.0"}`).
		set("nodes", `[{"mesh":0,"Mesh":"Crate","Translation":[1,2,3]}]`).load(t)
	wantNear(t, "material", first(s).Material, plain)
	wantNear(t, "transform", nodes(s)[0].Transform, mgl32.Ident4())
	wantNear(t, "warnings", s.Warnings, nil)

	f := triangle().material(`{"extras":{"hair":{"shiftTexture":{"index":0,"Index":9}}}}`)
	f.json["images"] = f.json["images"][:len(f.json["images"])-2] + `,"URI":"other.png","extras":{"CookedTexture":"other.texture"}}]`
	s = f.load(t)
	wantNear(t, "a shift map", first(s).Material.Hair.ShiftMap != scene.Map{}, true)
	wantNear(t, "warnings of an image", s.Warnings, nil)
}

// Without its tag, a field would never be read.
func TestEveryFieldOfTheDocumentHasATag(t *testing.T) {
	var visit func(reflect.Type)
	visit = func(kind reflect.Type) {
		switch kind.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(kind.Elem())
		case reflect.Struct:
			for field := range kind.Fields() {
				if field.IsExported() && field.Tag.Get("json") == "" {
					t.Errorf("%s of %s has none", field.Name, kind)
				}
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[document]())
}
