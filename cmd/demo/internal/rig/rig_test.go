package rig

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

type vec3 = mgl32.Vec3

var room = scene.Box{Min: vec3{-1, -1, -1}, Max: vec3{1, 1, 1}}

func TestMotions(t *testing.T) {
	const quarter = math.Pi / 2
	for name, c := range map[string]struct {
		move        func(*Rig)
		eye, target vec3
	}{
		"fly":                 {func(r *Rig) { r.Fly(1, 0.5, 0.25) }, vec3{4, 2, 3}, vec3{4, 2, -1}},
		"look right":          {func(r *Rig) { r.Look(quarter, 0) }, vec3{0, 0, 4}, vec3{4, 0, 4}},
		"orbit right":         {func(r *Rig) { r.Orbit(quarter, 0) }, vec3{-4, 0, 0}, vec3{}},
		"orbit past the pole": {func(r *Rig) { r.Orbit(0, 3) }, vec3{0, 4, 0.04}, vec3{}},
		"pan a screen":        {func(r *Rig) { r.Pan(1, 0.5) }, vec3{-8, 4, 4}, vec3{-8, 4, 0}},
		"zoom":                {func(r *Rig) { r.Zoom(0.5) }, vec3{0, 0, 2}, vec3{}},
		"zoom to its limit, and back to the room's radius": {func(r *Rig) { r.Zoom(0); r.Zoom(1e4) }, vec3{0, 0, 1.732}, vec3{}},
	} {
		// As in glTF, its target says only where it looks.
		r := New(scene.Camera{Eye: vec3{0, 0, 4}, Target: vec3{0, 0, 3}, FieldOfView: 90}, room)
		if c.move(&r); !(r.Eye.Sub(c.eye).Len() < 1e-3 && r.Target.Sub(c.target).Len() < 1e-3) {
			t.Errorf("%s: from %v to %v, want from %v to %v", name, r.Eye, r.Target, c.eye, c.target)
		}
	}
}

func TestViewFromAboveKeepsItsHeading(t *testing.T) {
	r := New(scene.Camera{Eye: vec3{0, 4, 0}, Up: vec3{1, 0, 0}}, room)
	before, _, _ := r.axes()
	r.Orbit(0, -0.1)
	if after, _, _ := r.axes(); !(after.Dot(before) > 0.999) {
		t.Errorf("its right turned from %v to %v", before, after)
	}
}
