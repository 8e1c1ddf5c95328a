package gpuscene

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// originRange is how far the camera may stray from an origin other than the world's.
const originRange = 1024

// World returns the transform from a node's space to that in which the scene is drawn.
func (sc *Scene) World(id scene.NodeID) mgl32.Mat4 { return sc.source.WorldFrom(id, sc.Origin) }

// Local returns a camera in that space, with no Origin of its own.
func (sc *Scene) Local(c scene.Camera) scene.Camera {
	c = c.From(sc.Origin)
	c.Origin = mgl64.Vec3{}
	return c
}

// originFor keeps the origin while it is near enough. With afresh, it does not depend on earlier frames.
func (sc *Scene) originFor(by *Observer, afresh bool) mgl64.Vec3 {
	eye := by.Camera.Position()
	switch {
	case by.KeepsWorldSpace:
		return mgl64.Vec3{}
	case !afresh && vecmath.Reach(eye.Sub(sc.Origin)) <= originRange:
		return sc.Origin
	}
	return vecmath.OriginNear(eye)
}

// moveOrigin comes after the instances' moves, and before the wind and the poses.
func (sc *Scene) moveOrigin(to mgl64.Vec3) {
	if to == sc.Origin {
		return
	}
	shift := sc.Origin.Sub(to)
	sc.Origin, sc.Rebased, sc.Changed = to, true, true
	sc.Bounds, sc.Vanished, sc.Jumped, sc.refit = scene.Box{}, shifted(sc.Vanished, shift), shifted(sc.Jumped, shift), boundsRefit{}
	sc.shiftInstances(shift)
	sc.updateLights()
	for _, list := range sc.nodeLists() {
		list.Revision++
	}
	sc.Sway.moveOrigin(to, shift)
}

// moveOrigin measures the last frame's wind from it, and the crowds.
func (s *Sway) moveOrigin(to, shift mgl64.Vec3) {
	shake := s.Wind.Shake
	s.Field, s.bounds = s.Field.From(to), shifted(s.bounds, shift)
	s.Wind = PackWind(&s.Field)
	s.Wind.Shake = shake
}

// originStep is the work of moving all instances to a new origin.
type originStep struct {
	shift      mgl64.Vec3
	stepBounds []vecmath.AABB // One for each worker.
	stepUnsent bool           // The frame has yet to send them all.
	staged     []spirv.Rebased

	shiftSome, stageSome func(first, end int) // shiftRange and stageRange, bound once.
}

const nodesPerWorker = 2048

func (sc *Scene) shiftInstances(by mgl64.Vec3) {
	sc.shift, sc.stepBounds = by, lengthen(sc.stepBounds[:0], (len(sc.nodes)+nodesPerWorker-1)/nodesPerWorker)
	parallel.For(len(sc.nodes), nodesPerWorker, sc.shiftSome)
	for _, b := range sc.stepBounds {
		sc.enclose(scene.Box(b.OrZero()))
	}
	sc.stepUnsent = true
}

// RebaseCount returns the number of instances that this frame must measure from a new origin, after their moves.
func (sc *Scene) RebaseCount() int { return sc.nodeSlots * int(flagIf(sc.stepUnsent, 1)) }

// Shift returns what that adds to positions.
func (sc *Scene) Shift() mgl32.Vec3 { return vecmath.To32(sc.shift) }

// UploadRebased records the copy of their new places into a buffer.
func (sc *Scene) UploadRebased(c *gpu.Commands, to *gpu.Buffer) {
	sc.staged = gpu.Stage[spirv.Rebased](c, to, sc.RebaseCount())
	parallel.For(len(sc.staged), nodesPerWorker, sc.stageSome)
}

func (sc *Scene) stageRange(first, end int) {
	for i := first; i < end; i++ {
		in := &sc.instances[i]
		sc.staged[i] = spirv.Rebased{Translation: mgl32.Vec3{in.toWorld[0][3], in.toWorld[1][3], in.toWorld[2][3]}, Moved: in.moved}
	}
}

func (sc *Scene) shiftRange(first, end int) {
	bounds := vecmath.EmptyAABB
	for i := first; i < end; i++ {
		in := &sc.instances[i]
		if in.model == nil {
			continue
		}
		// A skin has no transform of its own. It is posed again, and its last vertices are shifted as a whole.
		if in.is&isSkinned == 0 {
			sc.readRows(&in.toWorld, i)
		}
		if in.is&isDynamic == 0 {
			sc.addBox(&bounds, i)
			continue
		}
		dyn := sc.nodes[i].dynamic
		if dyn.box, sc.touched[i] = shifted(dyn.box, sc.shift), sc.Tick; !dyn.fresh {
			in.moved = sc.Tick
		}
	}
	sc.stepBounds[first/nodesPerWorker] = bounds
}

func shifted(b scene.Box, by mgl64.Vec3) scene.Box {
	if b.Empty() {
		return b
	}
	return scene.Box{Min: vecmath.Shifted(b.Min, by), Max: vecmath.Shifted(b.Max, by)}
}

// shiftGroup moves the boxes of the grouped instances, and the scenery. Those then serve until they are built again.
func (t *topTree) shiftGroup(by mgl64.Vec3) {
	if by == (mgl64.Vec3{}) {
		return
	}
	margin := 1e-6 * vecmath.Reach(by)
	for i := range t.nodes.items[:t.Root()+1] {
		for side := range t.nodes.items[i].Sides {
			sides := &t.nodes.items[i].Sides[side]
			for slot, x := range sides {
				sides[slot] = float32(float64(x) + by[side/2] + margin*float64(side%2*2-1))
			}
		}
		t.nodes.touch(i)
	}
	scenery := int(t.ToPlace.FirstLoose) - 1
	for axis, x := range by {
		t.leaves.items[scenery].FromWorld[axis][3] -= float32(x)
	}
	t.leaves.touch(scenery)
	t.regrown, t.Rounding = true, t.Rounding+float32(margin/2)
}
