package resident

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/parallel"
	"github.com/keel/keel/scene"
)

// actor is an instance that is followed by itself: it is deformed, or it is a part of a caster.
type actor struct {
	node   int
	place  int // In the world's list.
	caster *Caster
	box    scene.Box

	// Those of a deformed one.
	skin         *scene.Skin
	pose         pose
	parts        []int   // Its own, in World.Parts.
	vertices     span    // Where they are, and then where they were.
	cacheSeconds float32 // Where its cache should stand.

	fresh bool // It has no last frame to have moved from.
	due   bool // Its vertices are not in its pose yet.

	// What the last call of follow found.
	moved, posed bool
	was          scene.Box
}

func (a *actor) deformed() bool { return a != nil && a.parts != nil }

func (a *actor) skinOrNil() *scene.Skin {
	if a == nil {
		return nil
	}
	return a.skin
}

// wears reports whether an actor has a skin, or with nil none, and room for just its joints.
func (a *actor) wears(skin *scene.Skin) bool {
	return a.skinOrNil() == skin && (skin == nil || a.pose.joints == len(skin.Joints))
}

func (w *World) addActor(i int) *actor {
	a := &actor{node: i, place: len(w.actors), box: w.boxOf(i), fresh: true}
	w.actors, w.nodes[i].actor = append(w.actors, a), a
	return a
}

func (w *World) removeActor(a *actor) {
	w.leaveCaster(a)
	if a.deformed() {
		w.removeDeformed(a)
	}
	last := w.actors[len(w.actors)-1]
	w.actors[a.place], last.place = last, a.place
	w.actors, w.nodes[a.node].actor = slices.Delete(w.actors, len(w.actors)-1, len(w.actors)), nil
}

const actorsPerShare = 128

// followActors takes in the poses and places that changed.
func (w *World) followActors() {
	w.stirred = slices.Grow(w.stirred[:0], len(w.actors))
	for _, a := range w.actors {
		if a.fresh || w.touches(a) || w.blown(a) {
			w.stirred = append(w.stirred, a)
		}
	}
	defer clear(w.stirred)
	parallel.For(len(w.stirred), actorsPerShare, w.follow)
	for _, a := range w.stirred {
		if !a.moved {
			continue
		}
		disturbed := &w.Disturbed
		if a.caster != nil {
			disturbed, a.caster.moved = &a.caster.Disturbed, true
		}
		*disturbed = disturbed.Union(a.was).Union(a.box)
		if w.enclose(a.box); a.posed {
			w.scheduleDeform(a)
		}
		if a.posed && a.skin != nil {
			w.setMirrored(a.node, mirrors(a.pose.joint(0)))
		}
	}
}

func (w *World) followRange(first, end int) {
	for _, a := range w.stirred[first:end] {
		n, instance := &w.nodes[a.node], &w.instances.items[a.node]
		a.posed = !n.hidden && a.deformed() && (w.readPose(a) || a.fresh)
		a.posed = a.posed || !n.hidden && w.blown(a)
		if a.moved = a.fresh || a.posed || !n.hidden && instance.Moved == w.Tick; !a.moved {
			continue
		}
		var bounds scene.Box
		switch {
		case n.hidden:
		case a.deformed():
			bounds = w.fitParts(a)
		default:
			bounds = n.model.bounds
		}
		a.was, a.box, a.fresh = a.box, placed(bounds, &instance.ToWorld), false
	}
}

// touches reports whether an actor's node, or any of its joints, is among the scene's changes.
func (w *World) touches(a *actor) bool {
	touched := func(id scene.NodeID) bool { return valueOr(w.touched, id.Index(), 0) == w.Tick }
	return w.touched[a.node] == w.Tick || a.skin != nil && slices.ContainsFunc(a.skin.Joints, touched)
}

// readPose takes an actor's pose from the scene, and reports whether it is a new one.
func (w *World) readPose(a *actor) (changed bool) {
	changed, a.pose.seconds = a.pose.seconds != a.cacheSeconds, a.cacheSeconds
	for j := range a.pose.joints {
		joint := w.source.World(valueOr(a.skin.Joints, j, scene.NodeID{}))
		if j < len(a.skin.InverseBind) {
			joint = joint.Mul4(a.skin.InverseBind[j])
		}
		now, was := rowsOf(joint), a.pose.joint(j)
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

// fitParts bounds each of an actor's parts in its pose, and returns the box around them all.
func (w *World) fitParts(a *actor) (all scene.Box) {
	m := w.nodes[a.node].model
	for i, index := range a.parts {
		_, reach, _ := w.swayOf(a, i)
		bounds, own := grown(m.parts[i].posedBounds(a.pose), reach), &w.parts.items[index]
		own.Center, own.Extent = centerAndExtent(bounds)
		if all = all.Union(bounds); a.posed && !a.fresh {
			own.Posed = w.Tick
		}
	}
	return all
}
