package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

var interpolations = map[string]scene.Interpolation{"LINEAR": scene.Linear, "STEP": scene.Step, "CUBICSPLINE": scene.CubicSpline}

func (l *loader) readAnimations() error {
	pointers := pointerReader{loader: l}
	for i := range l.doc.Animations {
		source := &l.doc.Animations[i]
		tracks, err := l.tracks(source)
		if err != nil {
			return located(label("animation", i, source.Name), err)
		}
		pointed, err := pointers.tracks(source)
		if err != nil {
			return located(label("animation", i, source.Name), err)
		}
		l.scene.Animations = append(l.scene.Animations, scene.Animation{Name: source.Name, Tracks: tracks, Properties: pointed})
	}
	return nil
}

// tracks gathers an animation's channels by node. Those that move nothing in the scene are left out.
func (l *loader) tracks(source *animationJSON) ([]scene.Track, error) {
	var tracks, instanceTracks []scene.Track
	trackOf := map[ref]int{}
	for i, channel := range source.Channels {
		node := channel.Target.Node
		if !node.set {
			continue // The target is an extension's.
		}
		at, err := find(l.nodes, node, "node")
		if err != nil {
			return nil, fmt.Errorf("channel %d: %w", i, err)
		}
		path := channel.Target.Path
		property, known := properties[path]
		if path == "weights" {
			property.width = at.morphTargets
		}
		if !known || !at.placed() || property.width == 0 {
			continue
		}
		curve, err := l.curve(source, channel.Sampler, property)
		if err != nil {
			return nil, fmt.Errorf("channel %d: %w", i, err)
		}
		if path == "weights" && at.instances != nil {
			for _, instance := range at.instances {
				instanceTracks = append(instanceTracks, scene.Track{Node: instance.id, Rest: instance.pose, Weights: curve})
			}
			continue
		}
		if _, ok := trackOf[node]; !ok {
			trackOf[node] = len(tracks)
			tracks = append(tracks, scene.Track{Node: at.id, Rest: l.doc.Nodes[node.index].pose()})
		}
		*property.curve(&tracks[trackOf[node]]) = curve
	}
	return append(tracks, instanceTracks...), nil
}

// property is something of a node's that can be animated.
type property struct {
	shape string
	width int // Components in a key.
	curve func(*scene.Track) *scene.Curve
}

var properties = map[string]property{
	"translation": {"VEC3", 3, func(t *scene.Track) *scene.Curve { return &t.Translation }},
	"rotation":    {"VEC4", 4, func(t *scene.Track) *scene.Curve { return &t.Rotation }},
	"scale":       {"VEC3", 3, func(t *scene.Track) *scene.Curve { return &t.Scale }},
	"weights":     {"SCALAR", 0, func(t *scene.Track) *scene.Curve { return &t.Weights }},
}

func (l *loader) curve(animation *animationJSON, sampler ref, p property) (c scene.Curve, err error) {
	source, err := find(animation.Samplers, sampler, "sampler")
	if err != nil {
		return c, err
	}
	var known bool
	if c.Interpolation, known = interpolations[cmp.Or(source.Interpolation, "LINEAR")]; !known {
		return c, fmt.Errorf("interpolation %.20q is unknown", source.Interpolation)
	}
	if c.Seconds, err = l.readKeys(keysID{source.Input, "SCALAR", true}); err != nil {
		return c, fmt.Errorf("times: %w", err)
	}
	if c.Values, err = l.readKeys(keysID{source.Output, p.shape, false}); err != nil {
		return c, fmt.Errorf("values: %w", err)
	}
	wanted := len(c.Seconds) * p.width
	if c.Interpolation == scene.CubicSpline {
		wanted *= 3
	}
	if len(c.Values) != wanted {
		return c, fmt.Errorf("it has %d numbers where its %d keys need %d", len(c.Values), len(c.Seconds), wanted)
	}
	return c, nil
}

// keysID is an accessor in one of its uses. Many curves share their times.
type keysID struct {
	accessor ref
	shape    string
	rising   bool
}

func (l *loader) readKeys(id keysID) ([]float32, error) {
	if keys, ok := l.keys[id]; ok {
		return keys, nil
	}
	a, err := l.open(id.accessor, id.shape)
	if err != nil {
		return nil, err
	}
	keys := a.floats()
	switch {
	case len(keys) == 0:
		return nil, errors.New("there are none")
	case slices.ContainsFunc(keys, func(x float32) bool { return !vecmath.Finite(x) }):
		return nil, errors.New("one is not finite")
	case id.rising && !slices.IsSorted(keys):
		return nil, errors.New("they do not rise")
	}
	l.keys[id] = keys
	return keys, nil
}
