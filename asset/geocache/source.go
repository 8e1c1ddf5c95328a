package geocache

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// source is a model, and the tracks that play in it.
type source struct {
	model   *scene.Scene
	tracks  map[scene.NodeID][]scene.Track
	seconds float32
}

func curvesOf(t *scene.Track) [4]*scene.Curve {
	return [...]*scene.Curve{&t.Translation, &t.Rotation, &t.Scale, &t.Weights}
}

func newSource(model *scene.Scene, name string) (*source, error) {
	s := &source{model: model, tracks: map[scene.NodeID][]scene.Track{}}
	var names []string
	for _, clip := range model.Animations {
		if names = append(names, clip.Name); name != "" && clip.Name != name || slices.ContainsFunc(clip.Tracks, s.clashes) {
			continue
		}
		for _, t := range clip.Tracks {
			s.tracks[t.Node] = append(s.tracks[t.Node], t)
		}
		s.seconds = max(s.seconds, float32(clip.Duration()))
	}
	switch {
	case name != "" && !slices.Contains(names, name):
		return nil, fmt.Errorf("it has no animation %q; it has %.40q", name, names[:min(len(names), 12)])
	case !(s.seconds > 0 && s.seconds <= math.MaxFloat32):
		return nil, errors.New("it has no animation to bake; export it with its simulation baked to keys")
	}
	return s, nil
}

// clashes reports whether an earlier clip animates the same, which makes a track's clip an alternative to it.
func (s *source) clashes(t scene.Track) bool {
	for _, earlier := range s.tracks[t.Node] {
		for i, c := range curvesOf(&earlier) {
			if len(c.Seconds) > 0 && len(curvesOf(&t)[i].Seconds) > 0 {
				return true
			}
		}
	}
	return false
}

// nodeChain is a scene of one node and only what moves it, so that it can be posed at times of its own.
type nodeChain struct {
	scene  scene.Scene
	node   scene.NodeID
	joints []scene.NodeID
	// times are those of its keys, between which it moves smoothly.
	times []float32
}

func (s *source) chainOf(id scene.NodeID) *nodeChain {
	o, copies := &nodeChain{times: []float32{0}}, map[scene.NodeID]scene.NodeID{{}: {}}
	var clip scene.Animation
	var copyOf func(id scene.NodeID) scene.NodeID
	copyOf = func(id scene.NodeID) scene.NodeID {
		n, exists := s.model.Node(id)
		if _, known := copies[id]; known || !exists {
			return copies[id]
		}
		parent := copyOf(s.model.Parent(id))
		copies[id], _ = o.scene.AddChild(parent, scene.Node{Transform: n.Transform, Origin: n.Origin, Mesh: n.Mesh, Weights: n.Weights}) // The parent is there.
		for _, t := range s.tracks[id] {
			t.Node = copies[id]
			clip.Tracks = append(clip.Tracks, t)
			o.noteTimes(&t, s.seconds)
		}
		return copies[id]
	}
	o.node = copyOf(id)
	if n, _ := s.model.Node(id); n.Skin != nil {
		for _, joint := range n.Skin.Joints {
			o.joints = append(o.joints, copyOf(joint))
		}
	}
	o.scene.Animations = []scene.Animation{clip}
	slices.Sort(o.times)
	o.times = slices.Compact(o.times)
	return o
}

func (o *nodeChain) noteTimes(t *scene.Track, end float32) {
	for _, c := range curvesOf(t) {
		for i, seconds := range c.Seconds {
			if !(seconds > 0 && seconds <= end) {
				continue
			}
			if o.times = append(o.times, seconds); c.Interpolation == scene.Step || i+1 < len(c.Seconds) && c.Seconds[i+1] == seconds {
				o.times = append(o.times, math.Nextafter32(seconds, 0)) // It jumps here.
			}
		}
	}
}

// pose returns the node's transform at a time, which is no later than the last of its keys.
func (o *nodeChain) pose(seconds float32) mgl32.Mat4 {
	o.scene.SetTime(float64(seconds))
	return o.scene.World(o.node)
}

// weights returns those of the morph targets, in the last pose.
func (o *nodeChain) weights() []float32 {
	n, _ := o.scene.Node(o.node)
	if n.Weights == nil {
		return n.Mesh.Weights
	}
	return n.Weights
}
