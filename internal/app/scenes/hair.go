package scenes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/figure"
	"github.com/keel/keel/scene"
)

// hair is a bust in a dim studio, around which a spot light circles every eight seconds.
func hair() *scene.Scene {
	s := &scene.Scene{Environment: scene.Environment{Color: vec{0.07, 0.08, 0.1}}}
	addCameras(s,
		scene.Camera{Name: "portrait", Eye: vec{0.5, 0.03, 0.95}, Target: vec{0, -0.075, 0}, FieldOfView: 25},
		scene.Camera{Name: "profile", Eye: vec{-1.05, 0.08, 0.15}, Target: vec{0, -0.07, 0}, FieldOfView: 25},
		scene.Camera{Name: "back", Eye: vec{0.45, 0.25, -0.9}, Target: vec{0, -0.06, 0}, FieldOfView: 25},
		scene.Camera{Name: "strands", Eye: vec{0.4, 0.14, 0.3}, Target: vec{0.04, 0.03, 0.04}, FieldOfView: 22, FStop: 8},
	)
	s.Add(scene.Node{Name: "bust", Mesh: figure.Bust()})

	spot := scene.Light{Kind: scene.Spot, Color: vec{1, 0.93, 0.84}, Intensity: 4, Range: 4, InnerAngle: 14, OuterAngle: 22}
	orbit := curve.Track(s.Add(scene.Node{Name: "key", Light: spot}), 8, 96, func(phase float32) (vec, mgl32.Quat) {
		// It dips as it passes behind the head, to shine through the hair toward the camera.
		turn := curve.Turn(-20-10*curve.Cos(phase), 65+360*phase, 0)
		return turn.Rotate(vec{0, 0, 1.4}).Sub(vec{0, 0.06, 0}), turn
	})
	s.Animations = []scene.Animation{{Name: "orbit", Tracks: []scene.Track{orbit}}}
	fill := scene.Light{Kind: scene.Point, Color: vec{0.7, 0.82, 1}, Intensity: 0.9, Range: 5, NoShadow: true}
	s.Add(scene.Node{Name: "fill", Transform: mgl32.Translate3D(-0.9, 0.2, 1.1), Light: fill})
	return s
}
