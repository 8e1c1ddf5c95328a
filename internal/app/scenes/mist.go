package scenes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// calmFog is the vapour that rises from wet stone.
var calmFog = scene.Fog{Density: 0.007, Height: 1, Falloff: 3, Anisotropy: 0.45, Color: vec{0.9, 0.93, 1}}

// mist lies over the court, and thicker in the north walk, where a flashlight shines through it.
func (s site) mist() {
	s.Fog = calmFog
	s.side(north).at(-1, 1.4, -walk/2).scaled(12, 5, walk+1).place(scene.Node{Name: "mist", Fog: scene.FogVolume{Density: 0.09, Round: true}})
}

// flashlight hangs from a beam of the north walk, and turns a little on its cord.
func (s site) flashlight() {
	hook := s.side(north).at(-3.1, 2.35, -0.6)
	hook.put(s.metal, iron, meshgen.Rod(4, vec{}, vec{0, cornice - 2.35, 0}, 0.006))
	mesh := s.prop("flashlight", func(s site) {
		s.put(s.metal, brass, meshgen.Rod(8, vec{0, 0, 0.18}, vec{0, 0, -0.1}, 0.028))
		s.put(s.metal, brass, meshgen.Rod(8, vec{0, 0, -0.1}, vec{0, 0, -0.17}, 0.052))
	})
	body := s.Add(scene.Node{Name: "flashlight", Mesh: mesh, Shadows: scene.CapsuleShadow})
	beam := scene.Light{Kind: scene.Spot, Color: vec{0.85, 0.93, 1}, Intensity: 1100, Range: 10, InnerAngle: 5, OuterAngle: 17, Bounce: true}
	_, _ = s.AddChild(body, scene.Node{Name: "beam", Light: beam, Transform: mgl32.Translate3D(0, 0, -0.18)}) // The parent was just added.
	s.animate("search", curve.Track(body, 6, 48, func(phase float32) (vec, mgl32.Quat) {
		return hook.frame.Col(3).Vec3(), curve.Turn(-17, -55+6*curve.Sin(phase), 0)
	}))
}
