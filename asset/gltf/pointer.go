package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

var errNotDrawn = errors.New("the pointer is to nothing that is drawn")

// cutIndex splits "/nodes/7/scale", after the prefix "/nodes/", into 7 and "scale".
func cutIndex(pointer, prefix string) (r ref, rest string) {
	pointer, found := strings.CutPrefix(pointer, prefix)
	number, rest, _ := strings.Cut(pointer, "/")
	index, err := strconv.ParseUint(number, 10, 31)
	return ref{int(index), found && err == nil}, rest
}

// retargetPosePointers turns each KHR_animation_pointer channel that core glTF could express into one that it does.
func (l *loader) retargetPosePointers() error {
	for _, animation := range l.doc.Animations {
		for i := range animation.Channels {
			target := &animation.Channels[i].Target
			node, path := cutIndex(target.Extensions.Pointer.Pointer, "/nodes/")
			if _, isPose := properties[path]; isPose && node.set && target.Path == "pointer" {
				target.Node, target.Path = node, path
			}
		}
	}
	return nil
}

// pointee is what a pointer leads to in the scene.
type pointee struct {
	// PropertyTrack lacks its curve, and its node if it has any. It has no target if the scene leaves that out.
	scene.PropertyTrack
	nodes   []scene.NodeID
	width   int // Components in a key.
	convert conversion
}

// conversion takes a file's value to the scene's, as scale*value + offset. The zero conversion is none.
type conversion struct{ scale, offset float32 }

var toDegrees = conversion{scale: 180 / math.Pi}

// pointerReader reads the other channels of KHR_animation_pointer.
type pointerReader struct {
	*loader
	// The nodes that have each, found when first needed.
	withLight, withCamera map[ref][]scene.NodeID
}

func (r *pointerReader) tracks(source *animationJSON) (tracks []scene.PropertyTrack, err error) {
	for i := range source.Channels {
		channel := &source.Channels[i]
		if channel.Target.Path != "pointer" {
			continue
		}
		pointer := channel.Target.Extensions.Pointer.Pointer
		to, err := r.resolve(pointer)
		if err == nil && (to.Material != nil || len(to.nodes) > 0) {
			tracks, err = r.appendTracks(tracks, to, source, channel.Sampler)
		}
		if errors.Is(err, errNotDrawn) {
			r.warn("ignored the animation of %.200q, which Keel does not draw", pointer)
		} else if err != nil {
			return nil, fmt.Errorf("channel %d: %.200q: %w", i, pointer, err)
		}
	}
	return tracks, nil
}

func (r *pointerReader) resolve(pointer string) (pointee, error) {
	if node, path := cutIndex(pointer, "/nodes/"); node.set {
		return r.inNode(node, path)
	}
	if material, path := cutIndex(pointer, "/materials/"); material.set {
		return r.inMaterial(material, path)
	}
	if camera, path := cutIndex(pointer, "/cameras/"); camera.set {
		return r.inCamera(camera, path)
	}
	if light, path := cutIndex(pointer, "/extensions/KHR_lights_punctual/lights/"); light.set {
		return r.inLight(light, path)
	}
	return pointee{}, errNotDrawn
}

func (r *pointerReader) appendTracks(tracks []scene.PropertyTrack, to pointee, source *animationJSON, sampler ref) (_ []scene.PropertyTrack, err error) {
	shape := [...]string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}[to.width]
	if to.Curve, err = r.curve(source, sampler, property{shape: shape, width: to.width}); err != nil {
		return nil, err
	}
	if to.convert != (conversion{}) || to.Property == "Hidden" {
		if err := r.budget.spend(len(to.Curve.Values), 4); err != nil {
			return nil, err
		}
		if to.Property == "Hidden" {
			to.Curve = hiddenCurve(to.Curve)
		} else if to.Curve.Values = to.convert.keys(to.Curve); slices.ContainsFunc(to.Curve.Values, func(x float32) bool { return !vecmath.Finite(x) }) {
			return nil, errors.New("a value is too large")
		}
	}
	if to.Material != nil {
		to.nodes = make([]scene.NodeID, 1)
	}
	if err := r.budget.spend(len(to.nodes), bytesPerNode+16*len(to.Rest)); err != nil {
		return nil, err
	}
	for _, to.Node = range to.nodes {
		tracks = append(tracks, to.PropertyTrack)
	}
	return tracks, nil
}

// keys returns the converted values of a curve of scalars. A spline's tangents take no offset.
func (c conversion) keys(curve scene.Curve) []float32 {
	values := make([]float32, len(curve.Values))
	for i, x := range curve.Values {
		if values[i] = c.scale * x; curve.Interpolation != scene.CubicSpline || i%3 == 1 {
			values[i] += c.offset
		}
	}
	return values
}

// hiddenCurve steps, whatever the file says, since nothing lies between visible and hidden.
func hiddenCurve(visible scene.Curve) scene.Curve {
	hidden := scene.Curve{Interpolation: scene.Step, Seconds: visible.Seconds, Values: make([]float32, len(visible.Seconds))}
	stride := len(visible.Values) / len(visible.Seconds)
	for i := range hidden.Values {
		if visible.Values[i*stride+stride/2] == 0 {
			hidden.Values[i] = 1
		}
	}
	return hidden
}

// whole returns a pointee whose curve drives all of a property.
func whole(property string, rest ...float32) pointee {
	return partOf(property, 0, len(rest), rest...)
}

func partOf(property string, first, width int, rest ...float32) pointee {
	return pointee{PropertyTrack: scene.PropertyTrack{Property: property, FirstComponent: first, Rest: rest}, width: width}
}

func (p pointee) converted(by conversion) pointee {
	p.convert = by
	return p
}
