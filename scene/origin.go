package scene

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
)

// SetOrigin replaces only a node's [Node.Origin]. It costs what [Scene.Move] does.
func (s *Scene) SetOrigin(id NodeID, origin mgl64.Vec3) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.content(id.index).Origin, s.slots[id.index].hasOrigin = origin, origin != mgl64.Vec3{}
	s.place(id.index)
	return nil
}

// Position returns where a node is in the world, in float64. It is zero if there is no such node.
func (s *Scene) Position(id NodeID) mgl64.Vec3 {
	if !s.has(id) {
		return mgl64.Vec3{}
	}
	return s.log.Position(id.Index())
}

// WorldFrom is [Scene.World] with positions measured from a point of the world. It is precise near
// that point, however far away that is.
func (s *Scene) WorldFrom(id NodeID, origin mgl64.Vec3) mgl32.Mat4 {
	m := s.World(id)
	if origin != (mgl64.Vec3{}) {
		m[12], m[13], m[14] = vecmath.To32(s.Position(id).Sub(origin)).Elem()
	}
	return m
}

// composeTranslation works out that of a slot's world transform again, in float64.
func (s *Scene) composeTranslation(i int32, translation mgl32.Vec3) {
	at, world := &s.slots[i], &s.log.Worlds[i]
	offset := vecmath.To64(translation)
	if at.hasOrigin {
		offset = offset.Add(s.content(i).Origin)
	}
	p := s.log.Position(int(at.parent)).Add(vecmath.TransformVector(&s.log.Worlds[at.parent], offset))
	rounded := vecmath.To32(p)
	world[12], world[13], world[14] = rounded.Elem()
	s.log.Remainders[i] = vecmath.To32(p.Sub(vecmath.To64(rounded)))
}
