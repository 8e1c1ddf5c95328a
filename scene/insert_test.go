package scene_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestInsertedModelsArePosedApart(t *testing.T) {
	var model, s scene.Scene
	gone := model.Add(scene.Node{})
	joint := model.Add(scene.Node{})
	skin := &scene.Skin{Joints: []scene.NodeID{joint, gone}, InverseBind: []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()}}
	mesh := meshBetween(mgl32.Vec3{}, mgl32.Vec3{1, 1, 1})
	model.Add(scene.Node{Mesh: mesh, Skin: skin})
	model.Add(scene.Node{Mesh: mesh, Skin: skin})
	_ = model.Remove(gone)
	model.Animations = clips(scene.Track{Node: joint, Translation: ramp(2, 0, 0, 0, 0, 8, 0)})

	s.Insert(&model, scene.Node{Transform: mgl32.Translate3D(10, 0, 0)})
	second := s.Insert(&model, scene.Node{Transform: mgl32.Translate3D(20, 0, 0), Shadows: scene.InsetShadow})
	s.SetTime(1)
	wantNear(t, "both at one time", s.Bounds(), box(10, 4, 0, 21, 5, 1))
	_ = s.Animator(second).Seek("", 2)
	s.SetTime(1)
	wantNear(t, "the second further on", s.Bounds(), box(10, 4, 0, 21, 9, 1))
	wantNear(t, "the model", model.Bounds(), box(0, 0, 0, 1, 1, 1))

	casters := map[*scene.Skin]scene.NodeID{}
	for id, n := range s.Nodes() {
		if n.Mesh == mesh {
			casters[n.Skin] = s.Inherited(id).Caster
			wantNear(t, "a removed joint stays missing", n.Skin.Joints[1] == scene.NodeID{}, true)
		}
	}
	wantNear(t, "skins", len(casters), 2)
	_ = s.Remove(second)
	wantNear(t, "the first alone", s.Bounds(), box(10, 4, 0, 11, 5, 1))
}

func TestInsertKeepsTheTree(t *testing.T) {
	var s scene.Scene
	s.Insert(&scene.Scene{}, scene.Node{Name: "empty"})
	spare := s.Add(scene.Node{})
	parent := s.Add(scene.Node{Name: "parent", Transform: mgl32.Scale3D(2, 2, 2)})
	_ = s.Remove(spare)
	_, _ = s.AddChild(parent, scene.Node{Name: "child", Transform: mgl32.Translate3D(1, 0, 0)}) // It takes the earlier slot.
	s.Insert(&s, scene.Node{Name: "itself", Transform: mgl32.Translate3D(10, 0, 0)})
	got := map[string][]float32{}
	for id, n := range s.Nodes() {
		got[n.Name] = append(got[n.Name], s.World(id).At(0, 3))
	}
	wantNear(t, "x", got, map[string][]float32{"empty": {0, 10}, "parent": {0, 10}, "child": {2, 12}, "itself": {10}})
}

func TestInsertCarriesEachFileOnce(t *testing.T) {
	s, model := scene.Scene{Files: []string{"yard.toml", "oak.png"}}, scene.Scene{Files: []string{"fox.gltf", "oak.png"}}
	s.Insert(&model, scene.Node{})
	s.Insert(&model, scene.Node{})
	wantNear(t, "files", s.Files, []string{"yard.toml", "oak.png", "fox.gltf"})
}

func TestNilArguments(t *testing.T) {
	var s scene.Scene
	root := s.Insert(nil, scene.Node{Name: "nothing"})
	n, _ := s.Node(root)
	wantNear(t, "the root of no model", n.Name, "nothing")
	_, err := s.AddEffect(root, nil)
	wantNear(t, "no effect is refused", err != nil, true)
	wantNear(t, "no weights are taken", s.SetWeights(root, nil) == nil, true)
	changed, _ := s.Changes(nil, 0)
	wantNear(t, "changes", len(changed), 1)
}
