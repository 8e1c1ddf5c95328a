package scene

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/internal/base/vecmath"
)

// AddFluid stands a fluid in a node's XY plane, with its lower left corner at the node, or with
// the zero NodeID at the origin. It runs by the scene's clock, moves and is hidden with the node,
// and ends when that is removed. [Scene.Insert] does not copy fluids.
func (s *Scene) AddFluid(at NodeID, o fluid.Options) (*fluid.Fluid, error) {
	if !s.hasOrIsRoot(at) {
		return nil, ErrNoNode
	}
	f, err := fluid.New(o)
	if err != nil {
		return nil, err
	}
	f.RunTo(s.seconds)
	s.fluids = append(s.fluids, attached[*fluid.Fluid]{at, f})
	return f, nil
}

// Fluids yields each fluid and its node, in the order that they were added.
func (s *Scene) Fluids() iter.Seq2[NodeID, *fluid.Fluid] { return living(s, &s.fluids) }

func (s *Scene) runFluids() {
	s.fluids = slices.DeleteFunc(s.fluids, func(p attached[*fluid.Fluid]) bool { return !s.hasOrIsRoot(p.node) })
	for _, p := range s.fluids {
		p.value.RunTo(s.seconds)
	}
}

// Section returns the lines along which a node's XY plane cuts the meshes as they stand now, in
// that node's space, for [fluid.Fluid.SetWalls]. It leaves out those that are hidden, skinned or
// swaying. It reads every triangle, so call it once for a level.
func (s *Scene) Section(at NodeID) (lines []fluid.Shape) {
	origin := vecmath.OriginNear(s.Position(at))
	toPlane := s.WorldFrom(at, origin).Inv()
	cut := func(corners [3]mgl32.Vec3) bool {
		ends := make([]mgl32.Vec2, 0, 2)
		for i, a := range corners {
			if b := corners[(i+1)%3]; (a.Z() > 0) != (b.Z() > 0) {
				ends = append(ends, a.Add(b.Sub(a).Mul(a.Z()/(a.Z()-b.Z()))).Vec2())
			}
		}
		if len(ends) == 2 && ends[0] != ends[1] && ends[0].Len()+ends[1].Len() < 1e8 {
			lines = append(lines, fluid.Line(ends[0], ends[1], 0))
		}
		return true
	}
	s.solidTriangles(func(id NodeID) mgl32.Mat4 { return toPlane.Mul4(s.WorldFrom(id, origin)) }, cut)
	return lines
}
