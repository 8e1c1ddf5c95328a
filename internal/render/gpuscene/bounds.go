package gpuscene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// boundsRefit finds the scene's bounds again, a few nodes in each frame.
type boundsRefit struct {
	due, running refitReason
	next         int
	found        scene.Box
}

// refitReason is the reason for a refit, and the nodes that it takes in a frame.
type refitReason int

const (
	// afterMoves shrinks only bounds that are far too large, since a change redraws the cascades.
	afterMoves refitReason = 128
	afterLoss  refitReason = 4096
)

// boxOf returns the box around an instance, which is empty if it is hidden.
func (sc *Scene) boxOf(i int) scene.Box {
	switch n := &sc.nodes[i]; {
	case n.model == nil || n.hidden:
		return scene.Box{}
	case n.dynamic != nil:
		return n.dynamic.box
	default:
		return vecmath.Transformed(n.model.bounds, &sc.instances[i].toWorld)
	}
}

// addBox adds that to another.
func (sc *Scene) addBox(to *vecmath.AABB, i int) {
	if in := &sc.instances[i]; in.model != nil && in.is&(isDynamic|isHidden) == 0 {
		to.AddTransformed((*vecmath.AABB)(&in.model.bounds), &in.toWorld)
	} else if box := sc.boxOf(i); !box.Empty() {
		to.Add((*vecmath.AABB)(&box))
	}
}

// findCenter finds that of a shown instance's box, without its size.
func (sc *Scene) findCenter(center *mgl32.Vec3, i int) {
	n := &sc.nodes[i]
	if n.dynamic != nil {
		*center = n.dynamic.box.Center()
		return
	}
	b, r := &n.model.bounds, &sc.instances[i].toWorld
	x, y, z := (b.Min[0]+b.Max[0])/2, (b.Min[1]+b.Max[1])/2, (b.Min[2]+b.Max[2])/2
	for axis := range center {
		center[axis] = r[axis][0]*x + r[axis][1]*y + r[axis][2]*z + r[axis][3]
	}
}

// invalidate notes that every shadow is out of date where an instance is, and its place among the trees.
func (sc *Scene) invalidate(i int) {
	sc.altered = append(sc.altered, i)
	box := sc.boxOf(i)
	sc.Invalidated = sc.Invalidated.Union(box)
	sc.enclose(box)
}

func (sc *Scene) enclose(b scene.Box) {
	sc.Bounds = sc.Bounds.Union(b)
	if sc.refit.running != 0 {
		sc.refit.found = sc.refit.found.Union(b)
	}
}

// loosen notes that Bounds may be larger than they need be.
func (sc *Scene) loosen(why refitReason) { sc.refit.due = max(sc.refit.due, why) }

func (sc *Scene) tighten() {
	r := &sc.refit
	if r.due > r.running {
		*r = boundsRefit{running: r.due}
	}
	if r.running == 0 {
		return
	}
	found := vecmath.EmptyAABB
	for end := min(r.next+int(r.running), sc.nodeSlots); r.next < end; r.next++ {
		sc.addBox(&found, r.next)
	}
	if r.found = r.found.Union(scene.Box(found.OrZero())); r.next < sc.nodeSlots {
		return
	}
	if r.running == afterLoss || r.found.Radius() < sc.Bounds.Radius()/2 {
		sc.Bounds = r.found
	}
	r.running = 0
}
