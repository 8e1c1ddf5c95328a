package scene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// properties is a set of the things of a node's that can be animated.
type properties uint8

const (
	translation properties = 1 << iota
	rotation
	scale
	weights

	transform = translation | rotation | scale
)

// properties returns those for which the track has a sound curve.
func (t *Track) properties() (set properties) {
	if t.Translation.width() == 3 {
		set |= translation
	}
	if t.Rotation.width() == 4 {
		set |= rotation
	}
	if t.Scale.width() == 3 {
		set |= scale
	}
	if t.Weights.width() > 0 {
		set |= weights
	}
	return set
}

// rig joins clips to the nodes that they move. A pose is made in four steps: sample each clip,
// apply, place and report. No node is in two animators' rigs, so all but the last can run in parallel.
type rig struct {
	joints  []joint
	places  []int32 // By the index of a track's node: one more than that of its joint, or 0.
	scratch []float32

	properties propertyRig
}

// joint gathers what several clips may say of one node.
type joint struct {
	source NodeID // As tracks name it, which for an inserted model is in the model's scene.
	node   NodeID

	claimed, played properties
	shown           properties // What was played in the last pose.
	top             bool       // It has changed, and nothing above it has.
	jumps           bool       // Its pose is not reached by moving from the last.

	// The weighted mean so far, and the sum of the weights of each property.
	pose, rest       parts
	morph, restMorph []float32
	total            struct{ translation, rotation, scale, morph float32 }
}

// bind adds a joint for each node of a scene that clips name.
func (r *rig) bind(s *Scene, clips []Animation) {
	for _, clip := range clips {
		r.properties.bind(&clip)
		for i := range clip.Tracks {
			id := clip.Tracks[i].Node
			if !s.has(id) || r.joint(id) != nil {
				continue
			}
			r.joints = slices.Grow(r.joints, 1)[:len(r.joints)+1]
			j := &r.joints[len(r.joints)-1]
			*j = joint{source: id, node: id, morph: j.morph} // The memory of one that was unbound.
			r.places = append(r.places, make([]int32, max(id.Index()+1-len(r.places), 0))...)
			r.places[id.index] = int32(len(r.joints))
		}
	}
}

func (r *rig) unbind() {
	for i := range r.joints {
		r.places[r.joints[i].source.index] = 0
	}
	r.joints = r.joints[:0]
	r.properties.unbind()
}

// joint returns that of a track's node, or nil.
func (r *rig) joint(source NodeID) *joint {
	if source.Index() < len(r.places) && r.places[source.index] != 0 {
		if j := &r.joints[r.places[source.index]-1]; j.source == source {
			return j
		}
	}
	return nil
}

// claim marks the properties that a clip animates, and reports whether all were free.
func (r *rig) claim(clip *Animation) bool {
	free := r.properties.claim(clip)
	for i := 0; i < len(clip.Tracks) && free; i++ {
		j := r.joint(clip.Tracks[i].Node)
		free = j == nil || j.claimed == 0 || j.claimed&clip.Tracks[i].properties() == 0
	}
	for i := range clip.Tracks {
		if j := r.joint(clip.Tracks[i].Node); j != nil {
			j.claimed |= clip.Tracks[i].properties()
		}
	}
	return free
}

// sample blends a clip into the pose in the making.
func (r *rig) sample(clip *Animation, step clipStep, weight float32) {
	seconds, loops := step.to, step.loops()
	r.properties.sample(clip, seconds, weight)
	share := func(total *float32) float32 {
		*total += weight
		return weight / *total
	}
	for i := range clip.Tracks {
		t := &clip.Tracks[i]
		j := r.joint(t.Node)
		if j == nil {
			continue
		}
		animated := t.properties()
		if loops || t.hasStepCurve() {
			j.jumps = j.jumps || t.jumps(step)
		}
		if j.played&transform == 0 && animated&transform != 0 {
			if j.rest = partsOf(&t.Rest); j.rest == (parts{}) {
				j.rest = parts{rotation: lanes{w: 1}, scale: lanes{1, 1, 1, 0}}
			}
		}
		if animated&translation != 0 {
			j.pose.translation = j.pose.translation.mix(t.Translation.vec3(seconds, j.rest.translation), share(&j.total.translation))
		}
		if animated&rotation != 0 {
			j.pose.rotation = j.pose.rotation.turn(t.Rotation.rotation(seconds, j.rest.rotation), share(&j.total.rotation))
		}
		if animated&scale != 0 {
			j.pose.scale = j.pose.scale.mix(t.Scale.vec3(seconds, j.rest.scale), share(&j.total.scale))
		}
		j.played |= animated & transform
		if animated&weights != 0 {
			r.scratch = append(r.scratch[:0], make([]float32, t.Weights.width())...)
			if t.Weights.sample(r.scratch, seconds) {
				j.mixMorph(r.scratch, share(&j.total.morph))
				j.played |= weights
			}
		}
	}
}

// mixMorph is lanes.mix for morph weights. Those that either side lacks are zero.
func (j *joint) mixMorph(to []float32, share float32) {
	if share == 1 {
		j.morph = append(j.morph[:0], to...)
	} else if share > 0 {
		j.morph = append(j.morph, make([]float32, max(len(to)-len(j.morph), 0))...)
		for i, from := range j.morph {
			if i < len(to) {
				j.morph[i] += share * (to[i] - from)
			} else {
				j.morph[i] -= share * from
			}
		}
	}
}

// apply writes the pose to the nodes. The rest pose makes up weights that sum to less than 1,
// and a joint that no clip moves any more returns to it.
func (r *rig) apply(s *Scene) {
	for i := range r.joints {
		j, changed := &r.joints[i], false
		if set := j.played | j.shown; set != 0 && s.has(j.node) {
			at := &s.slots[j.node.index]
			set &^= at.overridden
			changed = set&transform != 0 && j.applyTransform(&at.local)
			changed = set&weights != 0 && j.applyMorph(s.content(j.node.index)) || changed
			at.posed = at.posed || changed
		}
		j.jumps = j.jumps && changed
		j.shown, j.played, j.total = j.played, 0, joint{}.total
	}
}

func (j *joint) applyTransform(local *mgl32.Mat4) (changed bool) {
	j.pose.translation = j.pose.translation.mix(j.rest.translation, 1-j.total.translation)
	j.pose.rotation = j.pose.rotation.turn(j.rest.rotation, 1-j.total.rotation)
	j.pose.scale = j.pose.scale.mix(j.rest.scale, 1-j.total.scale)
	before := *local
	if before[15] == 0 && before == (mgl32.Mat4{}) {
		before = mgl32.Ident4()
	}
	j.pose.store(local)
	return *local != before
}

func (j *joint) applyMorph(n *content) (changed bool) {
	j.mixMorph(j.restMorph, 1-j.total.morph)
	return n.setWeights(j.morph)
}

func (n *content) setWeights(to []float32) (changed bool) {
	if slices.Equal(to, n.morphWeights()) {
		return false
	}
	n.ownWeights = append(n.ownWeights[:0], to...)
	n.Weights = n.ownWeights
	return true
}

// place brings world transforms up to date, from each posed joint that has none above it.
// Those subtrees are disjoint, even among rigs.
func (r *rig) place(s *Scene) {
	for i := range r.joints {
		j := &r.joints[i]
		top := j.node.index
		if j.top = s.has(j.node) && s.slots[top].posed && !s.underPosed(top); j.top {
			for at := top; at != 0; at = s.after(at, top) {
				s.compose(at)
			}
		}
	}
}

func (s *Scene) underPosed(i int32) bool {
	for i = s.slots[i].parent; i != 0; i = s.slots[i].parent {
		if s.slots[i].posed {
			return true
		}
	}
	return false
}

// report puts what was placed in the list of changes, and applies the property tracks.
func (r *rig) report(s *Scene) {
	before := s.revision()
	for i := range r.joints {
		j := &r.joints[i]
		if j.top {
			for at := j.node.index; at != 0; at = s.after(at, j.node.index) {
				s.slots[at].posed = false
				s.touch(at)
			}
		}
		if j.jumps && !s.Teleported(j.node, before) {
			s.markTeleported(j.node.index)
		}
		j.jumps = false
	}
	r.properties.apply(s)
}
