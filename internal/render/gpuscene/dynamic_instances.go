package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// dynamicInstance is an instance that is followed by itself: it is deformed, or it is a part of a caster.
type dynamicInstance struct {
	node   int
	place  int // In the world's list.
	caster *Caster
	box    scene.Box

	// Those of a deformed one.
	skin         *scene.Skin
	pose         pose
	submeshes    []int   // Its own, in World.Parts.
	vertices     span    // Where they are, and then where they were.
	cacheSeconds float32 // Where its cache should stand.

	fresh bool // It has no last frame to have moved from.
	due   bool // Its vertices are not in its pose yet.

	// What the last call of follow found.
	moved, posed bool
	was          scene.Box
}

func (a *dynamicInstance) deformed() bool { return a != nil && a.submeshes != nil }

func (a *dynamicInstance) skinOrNil() *scene.Skin {
	if a == nil {
		return nil
	}
	return a.skin
}

// hasSkin reports whether an actor has a skin, or with nil none, and room for just its joints.
func (a *dynamicInstance) hasSkin(skin *scene.Skin) bool {
	return a.skinOrNil() == skin && (skin == nil || a.pose.joints == len(skin.Joints))
}

func (w *Scene) addDynamic(i int) *dynamicInstance {
	a := &dynamicInstance{node: i, place: len(w.dynamics), box: w.boxOf(i), fresh: true}
	w.dynamics, w.nodes[i].dynamic = append(w.dynamics, a), a
	return a
}

func (w *Scene) removeDynamic(a *dynamicInstance) {
	w.leaveCaster(a)
	if a.deformed() {
		w.removeDeformed(a)
	}
	last := w.dynamics[len(w.dynamics)-1]
	w.dynamics[a.place], last.place = last, a.place
	w.dynamics, w.nodes[a.node].dynamic = slices.Delete(w.dynamics, len(w.dynamics)-1, len(w.dynamics)), nil
}

const dynamicsPerWorker = 128

// followDynamics takes in the poses and places that changed.
func (w *Scene) followDynamics() {
	w.changedDynamics = slices.Grow(w.changedDynamics[:0], len(w.dynamics))
	for _, a := range w.dynamics {
		if a.fresh || w.touches(a) || w.swaysNow(a) {
			w.changedDynamics = append(w.changedDynamics, a)
		}
	}
	defer clear(w.changedDynamics)
	parallel.For(len(w.changedDynamics), dynamicsPerWorker, w.follow)
	for _, a := range w.changedDynamics {
		if !a.moved {
			continue
		}
		disturbed := &w.Invalidated
		if a.caster != nil {
			disturbed, a.caster.moved = &a.caster.Invalidated, true
		}
		*disturbed = disturbed.Union(a.was).Union(a.box)
		if w.enclose(a.box); a.posed {
			w.scheduleDeform(a)
		}
		if a.posed && a.skin != nil {
			w.setMirrored(a.node, vecmath.Mirrors(a.pose.joint(0)))
		}
	}
}

func (w *Scene) followRange(first, end int) {
	for _, a := range w.changedDynamics[first:end] {
		n, instance := &w.nodes[a.node], &w.instances.items[a.node]
		a.posed = !n.hidden && a.deformed() && (w.readPose(a) || a.fresh)
		a.posed = a.posed || !n.hidden && w.swaysNow(a)
		if a.moved = a.fresh || a.posed || !n.hidden && instance.Moved == w.Tick; !a.moved {
			continue
		}
		var bounds scene.Box
		switch {
		case n.hidden:
		case a.deformed():
			bounds = w.fitSubmeshes(a)
		default:
			bounds = n.model.bounds
		}
		a.was, a.box, a.fresh = a.box, vecmath.Transformed(bounds, &instance.ToWorld), false
	}
}

// touches reports whether an actor's node, or any of its joints, is among the scene's changes.
func (w *Scene) touches(a *dynamicInstance) bool {
	touched := func(id scene.NodeID) bool { return valueOr(w.touched, id.Index(), 0) == w.Tick }
	return w.touched[a.node] == w.Tick || a.skin != nil && slices.ContainsFunc(a.skin.Joints, touched)
}

// readPose takes an actor's pose from the scene, and reports whether it is a new one.
func (w *Scene) readPose(a *dynamicInstance) (changed bool) {
	changed, a.pose.seconds = a.pose.seconds != a.cacheSeconds, a.cacheSeconds
	for j := range a.pose.joints {
		joint := w.source.World(valueOr(a.skin.Joints, j, scene.NodeID{}))
		if j < len(a.skin.InverseBind) {
			joint = joint.Mul4(a.skin.InverseBind[j])
		}
		now, was := vecmath.RowsOf(joint), a.pose.joint(j)
		changed, *was = changed || *was != now, now
	}
	weights := a.pose.weights()
	if len(weights) == 0 {
		return changed
	}
	n := &w.nodes[a.node]
	source, _ := w.source.Node(n.id)
	if source.Weights == nil {
		source.Weights = n.model.weights
	}
	for i := range weights {
		weight := mgl32.Vec4{valueOr(source.Weights, i, 0)}
		changed, weights[i] = changed || weights[i] != weight, weight
	}
	return changed
}

// fitSubmeshes bounds each of an actor's parts in its pose, and returns the box around them all.
func (w *Scene) fitSubmeshes(a *dynamicInstance) (all scene.Box) {
	m := w.nodes[a.node].model
	for i, index := range a.submeshes {
		_, reach, _ := w.swayOf(a, i)
		bounds, own := vecmath.Grown(m.submeshes[i].posedBounds(a.pose), reach), &w.submeshes.items[index]
		own.Center, own.Extent = vecmath.CenterAndExtent(bounds)
		if all = all.Union(bounds); a.posed && !a.fresh {
			own.Posed = w.Tick
		}
	}
	return all
}
