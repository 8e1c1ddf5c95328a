package gltf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestWhichSceneIsRead(t *testing.T) {
	const scenes = `[{"nodes":[1,1]},{"nodes":[0]}]`
	for want, f := range map[string]*file{
		"ACDB": triangle(),
		"B":    triangle().set("scenes", scenes),
		"ACD":  triangle().set("scenes", scenes).set("scene", "1.0"),
	} {
		got := ""
		for _, n := range nodes(f.set("nodes", `[{"name":"A","children":[2,3]},{"name":"B"},{"name":"C"},{"name":"D"}]`).load(t)) {
			got += n.Name
		}
		wantNear(t, "nodes", got, want)
	}
}

func TestTransforms(t *testing.T) {
	s := triangle().set("nodes", `[
		{"translation":[10,0,0],"rotation":[0,0,2,2],"scale":[2,3,4],"children":[1]},
		{"name":"Child","matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 1,1,1,1]},
		{"name":"Flat","matrix":[0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0]}]`).load(t)
	wantNear(t, "child", s.World(named(s, "Child")).Col(3), mgl32.Vec4{7, 2, 4, 1})
	wantNear(t, "zero matrix", s.World(named(s, "Flat")), mgl32.Scale3D(0, 0, 0))
}

func TestDeepTree(t *testing.T) {
	const depth = 50_000
	var list strings.Builder
	for i := range depth {
		fmt.Fprintf(&list, `{"translation":[1,0,0],"children":[%d]},`, i+1)
	}
	s := triangle().set("nodes", `[%s{"name":"Leaf"}]`, list.String()).load(t)
	wantNear(t, "leaf", s.World(named(s, "Leaf")).Col(3), mgl32.Vec4{depth, 0, 0, 1})
}

func cameras() *file {
	return triangle().set("nodes", `[{"camera":0},{"camera":1},{"camera":2}]`).set("cameras", `[
		{"name":"Wide","type":"perspective","perspective":{"yfov":1.5707963,"znear":0.1,"zfar":50}},
		{"type":"orthographic","orthographic":{"xmag":1,"ymag":2,"znear":1,"zfar":9}},
		{"type":"perspective","perspective":{"yfov":60}}]`)
}

func TestCameras(t *testing.T) {
	s := cameras().load(t)
	for i, want := range []scene.Camera{{Name: "Wide", FieldOfView: 90, Near: 0.1}, {OrthoHeight: 4, Near: 1, Far: 9}, {}} {
		wantNear(t, "camera", *nodes(s)[i].Camera, want)
	}
	wantNear(t, "warnings", s.Warnings, []string{"hall.glb: camera 2: its view is impossible, so it gets the default lens"})
}

func lit(light string) *file {
	return triangle().set("nodes", `[{"extensions":{"KHR_lights_punctual":{"light":0}}}]`).
		set("extensions", `{"KHR_lights_punctual":{"lights":[%s]}}`, light)
}

func TestLights(t *testing.T) {
	white := mgl32.Vec3{1, 1, 1}
	for json, want := range map[string]scene.Light{
		`{"type":"directional"}`:                                    {Kind: scene.Directional, Color: white, Intensity: 1},
		`{"type":"point","color":[1,0,0],"intensity":20,"range":5}`: {Kind: scene.Point, Color: mgl32.Vec3{1, 0, 0}, Intensity: 20, Range: 5},
		`{"type":"point","color":[0,0,0],"intensity":20}`:           {Kind: scene.Point},
		`{"type":"spot","spot":{}}`:                                 {Kind: scene.Spot, Color: white, Intensity: 1, OuterAngle: 45},
		`{"type":"spot","spot":{"outerConeAngle":0}}`:               {Kind: scene.Spot, Color: white},
		`{"type":"spot","spot":{"innerConeAngle":0.5235988,"outerConeAngle":1.0471976}}`: {
			Kind: scene.Spot, Color: white, Intensity: 1, InnerAngle: 30, OuterAngle: 60,
		},
	} {
		wantNear(t, json, nodes(lit(json).load(t))[0].Light, want)
	}
}

func instanced() *file {
	return triangle().floats("VEC3", 1, 0, 0, 0, 5, 0).accessor("VEC4", signedByte, true, []int8{0, 0, 0, 127, 0, 0, 90, 90}).
		floats("VEC3", 1, 1, 1, 2, 2, 2).set("nodes", `[{"mesh":0,"translation":[0,0,7],
		"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1,"ROTATION":2,"SCALE":3}}}}]`)
}

func TestInstancing(t *testing.T) {
	s := instanced().load(t)
	var corners []mgl32.Vec3
	for id, n := range s.Nodes() {
		if n.Mesh != nil {
			corners = append(corners, mgl32.TransformCoordinate(mgl32.Vec3{1, 0, 0}, s.World(id)))
		}
	}
	wantNear(t, "a corner of each copy", corners, []mgl32.Vec3{{2, 0, 7}, {0, 7, 7}})
}

func TestASceneMayListTheChildOfANodeOutsideIt(t *testing.T) {
	s := triangle().set("scenes", `[{"nodes":[1,1]}]`).set("nodes", `[
		{"name":"Prefab","translation":[100,0,0],"children":[1,3]},
		{"name":"Crate","translation":[0,2,0],"children":[2]},
		{"name":"Lid","translation":[0,0,3]},
		{"name":"Spare"}]`).load(t)
	wantNear(t, "nodes", len(nodes(s)), 2)
	wantNear(t, "the lid", s.World(named(s, "Lid")).Col(3), mgl32.Vec4{0, 2, 3, 1})

	// The parent comes in as a joint, and does not bring its child a second time.
	s = skinned().set("scenes", `[{"nodes":[0]}]`).set("skins", `[{"joints":[1,2]}]`).set("nodes", `[
		{"name":"Body","mesh":0,"skin":0},
		{"name":"Hips","translation":[100,0,0],"children":[0,2]},
		{"name":"Knee"}]`).load(t)
	wantNear(t, "nodes with a skeleton", len(nodes(s)), 3)
	wantNear(t, "the body", s.World(named(s, "Body")), mgl32.Ident4())
}
