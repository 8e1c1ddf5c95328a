package gltf

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// skinned returns a triangle with two sets of joints, whose skeleton the scene leaves out.
func skinned() *file {
	bind := mgl32.Translate3D(0, -2, 0)
	return triangle().
		accessor("VEC4", unsignedByte, false, []uint8{0, 1, 200, 0, 1, 0, 0, 0, 1, 0, 0, 0}).
		floats("VEC4", 0.5, 0.5, 0, 0, 1, 0, 0, 0, 0, nan, -1, 0).
		accessor("VEC4", unsignedShort, false, []uint16{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}).
		accessor("VEC4", unsignedByte, true, []uint8{255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}).
		floats("MAT4", append(bind[:], bind[:]...)...).
		primitive(`,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4`, `,"material":0`).set("materials", `[{}]`).
		set("nodes", `[{"mesh":0,"skin":0},{"name":"Hip","mesh":0,"translation":[0,2,0],"children":[2]},{"name":"Knee"}]`).
		set("scenes", `[{"nodes":[0]}]`).set("skins", `[{"name":"Rig","joints":[2,1],"inverseBindMatrices":5}]`)
}

func TestSkin(t *testing.T) {
	s, bind := skinned().load(t), mgl32.Translate3D(0, -2, 0)
	wantNear(t, "skin", *nodes(s)[0].Skin, scene.Skin{
		Name: "Rig", Joints: []scene.NodeID{named(s, "Knee"), named(s, "Hip")}, InverseBind: []mgl32.Mat4{bind, bind},
	})
	wantNear(t, "the bare hip", nodes(s)[1], scene.Node{Name: "Hip", Transform: mgl32.Translate3D(0, 2, 0)})
	wantNear(t, "influences", first(s).Influences, [][]scene.Influence{
		{{Joints: [4]uint16{0, 1}, Weights: [4]float32{0.25, 0.25}}, {Joints: [4]uint16{1}, Weights: [4]float32{1}}, {Weights: [4]float32{1}}},
		{{Joints: [4]uint16{1}, Weights: [4]float32{0.5}}, {}, {}},
	})
	wantNear(t, "group", first(s).Material.TextureGroup, scene.CharacterTextures)

	s = skinned().set("skins", `[{"joints":[1,2]}]`).set("materials", `[{"extras":{"textureGroup":"world"}}]`).load(t)
	wantNear(t, "absent matrices", nodes(s)[0].Skin.InverseBind, []mgl32.Mat4{mgl32.Ident4(), mgl32.Ident4()})
	wantNear(t, "chosen group", first(s).Material.TextureGroup, scene.WorldTextures)

	wantNear(t, "a skin on a mesh without joints", nodes(skinned().primitive(``, ``).load(t))[0].Skin, nil)
}

// animated returns a morphed triangle with a clip whose keys are at the given two times.
func animated(start, end float32) *file {
	return morphed().floats("SCALAR", start, end).floats("VEC3", 1, 2, 3, 4, 5, 6).
		accessor("VEC4", signedShort, true, []int16{0, 0, 0, 32767, 0, -32767, 0, 0}).
		floats("SCALAR", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12).
		set("scenes", `[{"nodes":[0,1]}]`).
		set("nodes", `[{"name":"Face","mesh":0,"scale":[2,2,2]},{"name":"Lamp","matrix":[0,-2,0,0, -3,0,0,0, 0,0,4,0, 5,6,7,1]},{}]`).
		set("animations", `[{"name":"Wave","samplers":[{"input":2,"output":3},
			{"input":2,"output":4,"interpolation":"STEP"},{"input":2,"output":5,"interpolation":"CUBICSPLINE"}],
		"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}},{"sampler":0,"target":{"node":1,"path":"scale"}},
			{"sampler":1,"target":{"node":0,"path":"rotation"}},{"sampler":2,"target":{"node":0,"path":"weights"}},
			{"sampler":0,"target":{"node":2,"path":"scale"}},{"sampler":0,"target":{"path":"scale"}}]}]`)
}

func TestAnimation(t *testing.T) {
	s, seconds := animated(0, 2).load(t), []float32{0, 2}
	moving := scene.Curve{Seconds: seconds, Values: []float32{1, 2, 3, 4, 5, 6}}
	wantNear(t, "clips", s.Animations, []scene.Animation{{Name: "Wave", Tracks: []scene.Track{{
		Node:        named(s, "Face"),
		Rest:        scene.Pose{Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{2, 2, 2}},
		Translation: moving,
		Rotation:    scene.Curve{Interpolation: scene.Step, Seconds: seconds, Values: []float32{0, 0, 0, 1, 0, -1, 0, 0}},
		Weights:     scene.Curve{Interpolation: scene.CubicSpline, Seconds: seconds, Values: []float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}},
	}, {
		Node:  named(s, "Lamp"),
		Rest:  scene.Pose{Translation: mgl32.Vec3{5, 6, 7}, Rotation: mgl32.Vec4{0, 0, 0.70711, 0.70711}.Quat(), Scale: mgl32.Vec3{-2, 3, 4}},
		Scale: moving,
	}}}})
}

func TestWeightsAnimateEveryInstance(t *testing.T) {
	s := animated(0, 2).set("nodes", `[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":3}}}},{},{}]`).load(t)
	var morphing []mgl32.Vec3
	for _, track := range s.Animations[0].Tracks {
		if n, _ := s.Node(track.Node); track.Weights.Seconds != nil && n.Mesh != nil {
			morphing = append(morphing, track.Rest.Translation)
		}
	}
	wantNear(t, "morphing instances", morphing, []mgl32.Vec3{{1, 2, 3}, {4, 5, 6}})
}
