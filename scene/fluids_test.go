package scene

import (
	"errors"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
)

func TestAFluidRunsByTheClockAndLandsOnASectionOfTheMeshes(t *testing.T) {
	var s Scene
	s.SetTime(10)
	shelf := &Mesh{Primitives: []Primitive{{Positions: []mgl32.Vec3{{-4, 0, -1}, {4, 0, -1}, {0, 0, 1}}}}}
	s.Add(Node{Mesh: shelf, Transform: mgl32.Translate3D(6, 2, 3)})
	s.Add(Node{Mesh: shelf, Transform: mgl32.Translate3D(6, 2, 0)}) // The plane misses it.
	node := s.Add(Node{Transform: mgl32.Translate3D(5, 1, 3)})
	lines := s.Section(node)
	if len(lines) != 1 || lines[0].Center != (mgl32.Vec2{1, 1}) || lines[0].Size != (mgl32.Vec2{4, 0}) {
		t.Fatalf("the section is %v", lines)
	}
	o := fluid.Options{Size: mgl32.Vec2{2, 3}}
	f, err := s.AddFluid(node, o)
	if err != nil {
		t.Fatal(err)
	}
	n, err := f.Add(fluid.Body{Shape: fluid.Shape{Center: mgl32.Vec2{1, 2.5}, Radius: 0.4}})
	if err = errors.Join(err, f.SetWalls(lines...)); err != nil {
		t.Fatal(err)
	}
	s.Advance(3 * time.Second)
	if on := f.Query(fluid.Shape{Center: mgl32.Vec2{1, 1.3}, Size: mgl32.Vec2{2, 0.6}}).Particles[fluid.Water]; on != n || n == 0 {
		t.Errorf("%d of %d particles lie on the shelf", on, n)
	}

	_ = s.Remove(node)
	for range s.Fluids() {
		t.Error("it outlives its node")
	}
	if _, err := s.AddFluid(node, o); !errors.Is(err, ErrNoNode) {
		t.Errorf("got %v", err)
	}
}
