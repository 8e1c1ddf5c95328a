package scene_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func meshBetween(a, b mgl32.Vec3) *scene.Mesh {
	return &scene.Mesh{Primitives: []scene.Primitive{{Topology: scene.Lines, Indices: []uint32{0, 1}, Positions: []mgl32.Vec3{a, b}}}}
}

func box(x0, y0, z0, x1, y1, z1 float32) scene.Box {
	return scene.Box{Min: mgl32.Vec3{x0, y0, z0}, Max: mgl32.Vec3{x1, y1, z1}}
}

func TestBox(t *testing.T) {
	b := box(1, 1, 1, 3, 4, 7)
	wantNear(t, "centre", b.Center(), mgl32.Vec3{2, 2.5, 4})
	wantNear(t, "radius", b.Radius(), 3.5)
	wantNear(t, "union", b.Union(box(2, -1, 2, 5, 0, 3)), box(1, -1, 1, 5, 4, 7))
	wantNear(t, "union with nothing", b.Union(scene.Box{}), b)
	wantNear(t, "nothing's union", scene.Box{}.Union(b), b)
	wantNear(t, "mirrored", b.Transformed(mgl32.Scale3D(-2, 1, 1)), box(-6, 1, 1, -2, 4, 7))
	wantNear(t, "turned", box(0, 0, 0, 1, 1, 1).Transformed(mgl32.HomogRotate3DZ(mgl32.DegToRad(45))),
		box(-0.70711, 0, 0, 0.70711, 1.41421, 1))
	wantNear(t, "nothing moved", scene.Box{}.Transformed(mgl32.Translate3D(1, 2, 3)), scene.Box{})
}

func TestSceneBounds(t *testing.T) {
	var s scene.Scene
	s.Add(scene.Node{Transform: mgl32.Translate3D(99, 0, 0), Mesh: &scene.Mesh{Primitives: []scene.Primitive{{}}}})
	wantNear(t, "without vertices", s.Bounds(), scene.Box{})

	mesh := meshBetween(mgl32.Vec3{2, 1, 1}, mgl32.Vec3{1, 2, 2})
	parent := s.Add(scene.Node{Transform: mgl32.Translate3D(10, 0, 0), Mesh: mesh})
	_, _ = s.AddChild(parent, scene.Node{Transform: mgl32.Scale3D(3, 3, 3), Mesh: mesh})
	wantNear(t, "two nodes", s.Bounds(), box(11, 1, 1, 16, 6, 6))
}

func TestSkinnedMeshIgnoresItsNode(t *testing.T) {
	var s scene.Scene
	joint := s.Add(scene.Node{Transform: mgl32.Translate3D(0, 5, 0)})
	s.Add(scene.Node{
		Transform: mgl32.Translate3D(99, 0, 0),
		Mesh:      meshBetween(mgl32.Vec3{}, mgl32.Vec3{1, 1, 1}),
		Skin:      &scene.Skin{Joints: []scene.NodeID{joint}, InverseBind: []mgl32.Mat4{mgl32.Translate3D(0, -2, 0)}},
	})
	wantNear(t, "bounds", s.Bounds(), box(0, 3, 0, 1, 4, 1))
}

func TestBoundsFollowThePose(t *testing.T) {
	var s scene.Scene
	mesh := meshBetween(mgl32.Vec3{}, mgl32.Vec3{1, 1, 1})
	mesh.Weights = []float32{0.5}
	mesh.Primitives[0].Targets = []scene.MorphTarget{{Positions: []mgl32.Vec3{{}, {4, 0, 0}}}}
	id := s.Add(scene.Node{Transform: mgl32.Translate3D(0, 0, 10), Mesh: mesh})
	wantNear(t, "morphed", s.Bounds(), box(0, 0, 10, 3, 1, 11))

	mesh.Primitives[0].Influences = [][]scene.Influence{{{Weights: [4]float32{1}}, {Joints: [4]uint16{0, 1}, Weights: [4]float32{0.5, 0.5}}}}
	_ = s.Set(id, scene.Node{Mesh: mesh, Weights: []float32{1}, Skin: &scene.Skin{
		Joints:      []scene.NodeID{s.Add(scene.Node{}), s.Add(scene.Node{Transform: mgl32.Scale3D(3, 3, 3)})},
		InverseBind: []mgl32.Mat4{mgl32.Ident4(), mgl32.Translate3D(0, 1, 0)},
	}})
	wantNear(t, "morphed, then skinned", s.Bounds(), box(0, 0, 0, 10, 3.5, 2))
}
