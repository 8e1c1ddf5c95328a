package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// SetTime poses the scene's animations as [Scene.Play] does, each looping over its own duration.
// Clips that animate the same property of a node are alternatives: one that has such a property
// in common with an earlier clip is skipped whole.
func (s *Scene) SetTime(seconds float64) {
	s.player.begin(len(s.slots))
	for i := range s.Animations {
		if clip := &s.Animations[i]; s.claim(clip) {
			s.sample(clip, seconds)
		}
	}
	s.applyPoses()
}

// Play poses the nodes of Animations[clip]. The clip loops, and a time exactly at its end shows
// its last key. A node that already has its pose is not reported as changed. Malformed curves,
// and tracks whose node is gone, are ignored. Once it has played a clip, Play allocates nothing.
func (s *Scene) Play(clip int, seconds float64) error {
	if clip < 0 || clip >= len(s.Animations) {
		return fmt.Errorf("scene: animation %d does not exist; there are %d", clip, len(s.Animations))
	}
	s.player.begin(len(s.slots))
	s.sample(&s.Animations[clip], seconds)
	s.applyPoses()
	return nil
}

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
	for bit, sound := range [...]bool{
		t.Translation.width() == 3, t.Rotation.width() == 4, t.Scale.width() == 3, t.Weights.width() > 0,
	} {
		if sound {
			set |= 1 << bit
		}
	}
	return set
}

// loop returns the time within the clip.
func (a *Animation) loop(seconds float64) float32 {
	var duration float32
	for i := range a.Tracks {
		t := &a.Tracks[i]
		for _, c := range [...]*Curve{&t.Translation, &t.Rotation, &t.Scale, &t.Weights} {
			if c.width() > 0 && c.Seconds[len(c.Seconds)-1] > duration {
				duration = c.Seconds[len(c.Seconds)-1]
			}
		}
	}
	within := math.Mod(seconds, float64(duration))
	switch {
	case math.IsNaN(within):
		return 0
	case float32(seconds) == duration, within == 0 && seconds > 0: // Keys have only float32's precision.
		return duration
	case within < 0:
		within += float64(duration)
	}
	return float32(within)
}

// player is the memory that posing reuses.
type player struct {
	targets []target // Those of the pose in the making.
	places  []int32  // By slot: one more than its index in targets, or 0.
	weights []float32
}

// target gathers what several clips may say of one node.
type target struct {
	slot            int32
	claimed, played properties
	changed         bool
	pose            Pose
}

func (p *player) begin(slots int) {
	for i := range p.targets {
		p.places[p.targets[i].slot] = 0
	}
	p.targets = p.targets[:0]
	p.places = append(p.places, make([]int32, slots-len(p.places))...)
}

// target returns a slot's, which is valid until the next call.
func (p *player) target(slot int32) *target {
	if p.places[slot] == 0 {
		p.targets = append(p.targets, target{slot: slot})
		p.places[slot] = int32(len(p.targets))
	}
	return &p.targets[p.places[slot]-1]
}

// claim marks the properties that a clip animates, and reports whether all were free.
func (s *Scene) claim(clip *Animation) bool {
	free := true
	for i := 0; i < len(clip.Tracks) && free; i++ {
		t := &clip.Tracks[i]
		free = !s.has(t.Node) || s.player.target(t.Node.index).claimed&t.properties() == 0
	}
	for i := range clip.Tracks {
		if t := &clip.Tracks[i]; s.has(t.Node) {
			s.player.target(t.Node.index).claimed |= t.properties()
		}
	}
	return free
}

func (s *Scene) sample(clip *Animation, seconds float64) {
	now := clip.loop(seconds)
	for i := range clip.Tracks {
		t := &clip.Tracks[i]
		if !s.has(t.Node) {
			continue
		}
		to, animated := s.player.target(t.Node.index), t.properties()
		if to.played&transform == 0 {
			to.pose = cmp.Or(t.Rest, Pose{Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}})
		}
		to.played |= animated
		if animated&translation != 0 {
			to.pose.Translation = t.Translation.vec3(now, to.pose.Translation)
		}
		if animated&rotation != 0 {
			to.pose.Rotation = t.Rotation.rotation(now, to.pose.Rotation)
		}
		if animated&scale != 0 {
			to.pose.Scale = t.Scale.vec3(now, to.pose.Scale)
		}
		if animated&weights != 0 && s.morph(&s.slots[to.slot], &t.Weights, now) {
			to.changed = true
		}
	}
}

// morph gives a node a curve's weights, and reports whether that changed them.
func (s *Scene) morph(at *slot, c *Curve, seconds float32) bool {
	s.player.weights = slices.Grow(s.player.weights[:0], c.width())
	sampled, present := s.player.weights[:c.width()], at.node.morphWeights()
	if !c.sample(sampled, seconds) || slices.Equal(sampled, present) {
		return false
	}
	at.weights = append(at.weights[:0], sampled...)
	at.node.Weights = at.weights
	return true
}

// applyPoses does what Set would for each changed node, but walks each subtree only once.
func (s *Scene) applyPoses() {
	for i := range s.player.targets {
		to := &s.player.targets[i]
		if to.played&transform == 0 {
			continue
		}
		n := &s.slots[to.slot].node
		if m := to.pose.Matrix(); m != cmp.Or(n.Transform, mgl32.Ident4()) {
			n.Transform, to.changed = m, true
		}
	}
	for i := range s.player.targets {
		if to := &s.player.targets[i]; to.changed && !s.underChange(to.slot) {
			s.place(to.slot)
		}
	}
}

// underChange reports whether the pose in the making changes one of a slot's ancestors.
func (s *Scene) underChange(i int32) bool {
	for i = s.slots[i].parent; i != 0; i = s.slots[i].parent {
		if place := s.player.places[i]; place != 0 && s.player.targets[place-1].changed {
			return true
		}
	}
	return false
}
