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
	place  int // In the scene's list.
	caster *Caster
	box    scene.Box

	// Those of a deformed one.
	skin         *scene.Skin
	pose         pose
	submeshes    []int       // Its own, in Scene.submeshes.
	vertices     vertexSpans // Each submesh has where they are, and then where they were.
	cacheSeconds float32     // Where its cache should stand.
	displaced    bool        // A material moves its vertices, and may do so by where they are.

	fresh bool // It has no last frame to have moved from.
	due   bool // Its vertices are not in its pose yet.

	// What the last call of follow found.
	moved, posed bool
	was          scene.Box
}

func (dyn *dynamicInstance) deformed() bool { return dyn != nil && dyn.submeshes != nil }

func (dyn *dynamicInstance) skinOrNil() *scene.Skin {
	if dyn == nil {
		return nil
	}
	return dyn.skin
}

// hasSkin reports whether a dynamic instance has a skin, or with nil none, and room for just its joints.
func (dyn *dynamicInstance) hasSkin(skin *scene.Skin) bool {
	return dyn.skinOrNil() == skin && (skin == nil || dyn.pose.joints == len(skin.Joints))
}

func (sc *Scene) addDynamic(i int) *dynamicInstance {
	dyn := &dynamicInstance{node: i, place: len(sc.dynamics), box: sc.boxOf(i), fresh: true}
	sc.dynamics, sc.nodes[i].dynamic = append(sc.dynamics, dyn), dyn
	return dyn
}

func (sc *Scene) removeDynamic(dyn *dynamicInstance) {
	sc.leaveCaster(dyn)
	if dyn.deformed() {
		sc.removeDeformed(dyn)
	}
	last := sc.dynamics[len(sc.dynamics)-1]
	sc.dynamics[dyn.place], last.place = last, dyn.place
	sc.dynamics, sc.nodes[dyn.node].dynamic = slices.Delete(sc.dynamics, len(sc.dynamics)-1, len(sc.dynamics)), nil
}

const dynamicsPerWorker = 128

// followDynamics takes in the poses and places that changed.
func (sc *Scene) followDynamics() {
	sc.changedDynamics = slices.Grow(sc.changedDynamics[:0], len(sc.dynamics))
	for _, dyn := range sc.dynamics {
		if dyn.fresh || sc.touches(dyn) || sc.swaysNow(dyn) {
			sc.changedDynamics = append(sc.changedDynamics, dyn)
		}
	}
	defer clear(sc.changedDynamics)
	parallel.For(len(sc.changedDynamics), dynamicsPerWorker, sc.follow)
	for _, dyn := range sc.changedDynamics {
		if !dyn.moved {
			continue
		}
		invalid := &sc.Invalidated
		if dyn.caster != nil {
			invalid, dyn.caster.moved = &dyn.caster.Invalidated, true
		}
		if !dyn.displaced || dyn.was != dyn.box || sc.nodes[dyn.node].model.casts() { // Waves redraw no shadow map.
			*invalid = invalid.Union(dyn.was).Union(dyn.box)
		}
		if sc.enclose(dyn.box); dyn.posed {
			sc.scheduleDeform(dyn)
		}
		if dyn.posed && dyn.skin != nil {
			sc.setMirrored(dyn.node, vecmath.Mirrors(dyn.pose.joint(0)))
		}
	}
}

func (sc *Scene) followRange(first, end int) {
	for _, dyn := range sc.changedDynamics[first:end] {
		n, instance := &sc.nodes[dyn.node], &sc.instances[dyn.node]
		dyn.posed = !n.hidden && dyn.deformed() && (sc.readPose(dyn) || dyn.fresh || dyn.displaced)
		dyn.posed = dyn.posed || !n.hidden && sc.swaysNow(dyn)
		if dyn.moved = dyn.fresh || dyn.posed || !n.hidden && instance.moved == sc.Tick; !dyn.moved {
			continue
		}
		var bounds scene.Box
		switch {
		case n.hidden:
		case dyn.deformed():
			bounds = sc.fitSubmeshes(dyn)
		default:
			bounds = n.model.bounds
		}
		dyn.was, dyn.box, dyn.fresh = dyn.box, vecmath.Transformed(bounds, &instance.toWorld), false
	}
}

// touches reports whether a dynamic instance's node, or any of its joints, is among the scene's changes.
func (sc *Scene) touches(dyn *dynamicInstance) bool {
	touched := func(id scene.NodeID) bool { return valueOr(sc.touched, id.Index(), 0) == sc.Tick }
	return sc.touched[dyn.node] == sc.Tick || dyn.skin != nil && slices.ContainsFunc(dyn.skin.Joints, touched)
}

// readPose takes a dynamic instance's pose from the scene, and reports whether it is a new one.
func (sc *Scene) readPose(dyn *dynamicInstance) (changed bool) {
	changed, dyn.pose.seconds = dyn.pose.seconds != dyn.cacheSeconds, dyn.cacheSeconds
	for j := range dyn.pose.joints {
		joint := sc.World(valueOr(dyn.skin.Joints, j, scene.NodeID{}))
		if j < len(dyn.skin.InverseBind) {
			joint = joint.Mul4(dyn.skin.InverseBind[j])
		}
		now, was := vecmath.RowsOf(joint), dyn.pose.joint(j)
		changed, *was = changed || *was != now, now
	}
	weights := dyn.pose.weights()
	if len(weights) == 0 {
		return changed
	}
	n := &sc.nodes[dyn.node]
	source, _ := sc.source.Node(n.id)
	if source.Weights == nil {
		source.Weights = n.model.weights
	}
	for i := range weights {
		weight := mgl32.Vec4{valueOr(source.Weights, i, 0)}
		changed, weights[i] = changed || weights[i] != weight, weight
	}
	return changed
}

// fitSubmeshes bounds each of a dynamic instance's submeshes in its pose, and returns the box around them all.
func (sc *Scene) fitSubmeshes(dyn *dynamicInstance) (all scene.Box) {
	m := sc.nodes[dyn.node].model
	for i, index := range dyn.submeshes {
		_, swayed, _ := sc.swayOf(dyn, i)
		_, displaced, _ := sc.displacementOf(dyn, i)
		bounds, own := vecmath.Grown(m.submeshes[i].posedBounds(dyn.pose), swayed.Add(displaced)), &sc.submeshes.items[index]
		own.Center, own.Extent = vecmath.CenterAndExtent(bounds)
		if all = all.Union(bounds); dyn.posed && !dyn.fresh {
			own.Posed = sc.Tick
		}
	}
	return all
}
