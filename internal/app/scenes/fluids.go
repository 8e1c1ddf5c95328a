package scenes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// fluids is a cave in section. Water spills from ledge to ledge onto a lake of lava, and the steam
// rises to icicles. On the right, lava runs down a chute onto a bank of ice.
func fluids() *scene.Scene {
	s := &scene.Scene{Environment: scene.Environment{Color: vec{0.3, 0.34, 0.42}}}
	addCameras(s,
		scene.Camera{Name: "cave", Eye: vec{8, 4.8, 17.5}, Target: vec{8, 4.5, 0}, FieldOfView: 30},
		scene.Camera{Name: "shore", Eye: vec{4.5, 3.6, 7}, Target: vec{7, 2.4, 0}, FieldOfView: 32},
	)
	s.Add(scene.Sun(vec{0.35, -0.5, -1}, 2.2))
	for _, x := range []float32{7.5, 11} {
		glow := scene.Light{Kind: scene.Point, Color: vec{1, 0.3, 0.06}, Intensity: 10, Range: 8, NoShadow: true}
		s.Add(scene.Node{Name: "lava light", Transform: mgl32.Translate3D(x, 2, 0.9), Light: glow})
	}

	slab := func(x, y, width, height, degrees float32) fluid.Shape {
		return fluid.Shape{Center: vec2{x, y}, Size: vec2{width, height}, Degrees: degrees}
	}
	walls := []fluid.Shape{
		slab(8, -0.35, 20, 1.3, 0), slab(8, 9.4, 20, 1.2, 0), slab(-0.8, 4.5, 2.2, 9, 0), slab(16.8, 4.5, 2.2, 9, 0),
		slab(1.7, 5.9, 3.4, 0.35, 0), slab(3.4, 6.3, 0.35, 1.15, -12), slab(4.6, 4.2, 2.8, 0.3, -16),
		slab(4.2, 1.1, 0.5, 2, 10), slab(11.75, 6.2, 1.9, 0.3, -12), slab(11.6, 0.9, 0.5, 1.6, -10),
	}
	stone, cave := paint.Stone(), &scene.Mesh{Name: "cave"}
	for i, w := range walls {
		at := mgl32.Translate3D(w.Center[0], w.Center[1], -0.1).Mul4(mgl32.HomogRotate3DZ(mgl32.DegToRad(w.Degrees)))
		meshgen.Merge(cave, stone, meshgen.BevelBox(w.Size.Vec3(0.8+0.01*float32(i)), 0.05), at, vec{0.3, 0.26, 0.23})
	}
	back := meshgen.Quad(vec{8, 4.5, -0.4}, vec{10, 0, 0}, vec{0, 6, 0})
	for i, uv := range back.UV[0] {
		back.UV[0][i] = vec2{5 * uv[0], 3 * uv[1]}
	}
	meshgen.Merge(cave, stone, back, mgl32.Ident4(), vec{0.075, 0.075, 0.09})
	s.Add(scene.Node{Name: "cave", Mesh: cave})

	// None of these can be refused.
	f, _ := s.AddFluid(s.Add(scene.Node{Name: "fluid"}), fluid.Options{
		Size: vec2{16, 9}, Spacing: 0.08, SteamSeconds: 9, Glow: 1.6,
		Springs: []fluid.Body{
			{Kind: fluid.Water, Shape: slab(0.45, 8, 0.2, 0.4, 0), Velocity: vec2{3, 0}},
			{Kind: fluid.Lava, Shape: slab(11.4, 8.6, 0.3, 0.2, 0), Velocity: vec2{0, -1.5}},
		},
		Drains: []fluid.Shape{slab(0.5, 2.1, 0.5, 0.8, 0), slab(15.5, 3.1, 0.5, 0.8, 0)},
	})
	_ = f.SetWalls(walls...)
	for _, b := range []fluid.Body{
		{Kind: fluid.Water, Shape: slab(1.8, 6.5, 3.1, 1, 0)}, {Kind: fluid.Water, Shape: slab(2, 1, 4, 1.4, 0)},
		{Kind: fluid.Rock, Shape: fluid.Shape{Center: vec2{0.9, 0.2}, Radius: 1}},
		{Kind: fluid.Rock, Shape: fluid.Line(vec2{9.6, 4.6}, vec2{10.6, 4.9}, 0.4)},
		{Kind: fluid.Lava, Shape: slab(7.9, 0.9, 7.2, 1.3, 0)},
		{Kind: fluid.Ice, Shape: fluid.Shape{Center: vec2{14.2, 0.3}, Radius: 2.2}},
		{Kind: fluid.Ice, Shape: slab(7, 9, 1.7, 1.7, 45)}, {Kind: fluid.Ice, Shape: slab(8.7, 9, 1.1, 1.1, 45)},
	} {
		if b.Kind == fluid.Rock {
			f.Remove(b.Shape)
		}
		_, _ = f.Add(b)
	}
	return s
}
