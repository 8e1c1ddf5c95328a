package scenes

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// The wall stands across the origin and faces +Z. The hoard behind it is a cube of 10×10×10 meshes.
var (
	wallSize    = vec{72, 28, 1}
	hoardCenter = vec{0, 4.4, -12}
)

// occlusion is 1,000 meshes behind a wall, and cuts between cameras that cannot see them.
func occlusion() *playback.Content {
	s := &scene.Scene{}
	cuts := wallCuts()
	first := cuts.Shots[0].Path[0].Value
	first.Name = "wall"
	addCameras(s, first, scene.Camera{Name: "behind", Eye: vec{12, 8, -23}, Target: hoardCenter, FieldOfView: 50})
	toSun := vec{0.75, 0.7, 0.25}.Normalize()
	addSunAndSky(s, toSun, 8)

	wall := &scene.Mesh{Name: "wall"}
	meshgen.Merge(wall, paint.Ashlar(), meshgen.BevelBox(wallSize, 0.05), mgl32.Translate3D(0, wallSize.Y()/2-0.1, 0), sandstone)
	s.Add(scene.Node{Name: "wall", Mesh: wall})
	ground := &scene.Mesh{Name: "ground"}
	meshgen.Merge(ground, paint.Ashlar(), meshgen.BevelBox(vec{160, 1, 120}, 0.05), mgl32.Translate3D(0, -0.5, 0), vec{0.3, 0.3, 0.29})
	s.Add(scene.Node{Name: "ground", Mesh: ground})
	s.Add(scene.Node{Name: "dressing", Mesh: dressing(wall.Primitives[0].Material)})
	addHoard(s)
	return &playback.Content{World: s, Sequence: cuts}
}

// dressing is the wall's piers, courses and banners, by which the eye can tell one shot from the next.
func dressing(stone *scene.Material) *scene.Mesh {
	const bay = 8
	mesh, cloth, pale := &scene.Mesh{Name: "dressing"}, paint.Plain("banner", 0.8), limestone.Mul(1.1)
	box := func(material *scene.Material, tint, size vec, x, y float32) {
		meshgen.Merge(mesh, material, meshgen.BevelBox(size, 0.02), mgl32.Translate3D(x, y, (wallSize.Z()+size.Z())/2-0.03), tint)
	}
	for _, y := range [...]float32{0.3, 10, 19, wallSize.Y() - 0.3} {
		box(stone, pale, vec{wallSize.X() + 0.4, 0.7, 0.5}, 0, y)
	}
	for i := range int(wallSize.X()/bay) + 1 {
		x := float32(i*bay) - wallSize.X()/2
		box(stone, pale, vec{1.9, 1.4, 1.3}, x, 0.6)
		box(stone, pale, vec{1.4, wallSize.Y(), 0.9}, x, wallSize.Y()/2)
		if x += bay / 2; x < wallSize.X()/2 {
			box(cloth, [...]vec{{0.3, 0.02, 0.015}, {0.02, 0.06, 0.2}, {0.03, 0.14, 0.07}}[i%3], vec{2.4, 6.4, 0.1}, x, 6)
			box(cloth, vec{0.7, 0.48, 0.1}, vec{2.45, 0.3, 0.14}, x, 3.5)
			box(cloth, iron, vec{3, 0.12, 0.2}, x, 9.2)
		}
	}
	return mesh
}

func addHoard(s *scene.Scene) {
	const spacing = 0.85
	ring := func(turns float32) vec { return vec{curve.Cos(turns), 0, curve.Sin(turns)} }
	forms := []scene.Primitive{
		meshgen.Sphere(0.3, 9),
		meshgen.Tube(8, 20, func(t float32) (vec, float32) { return ring(t).Mul(0.23), 0.09 }),
		meshgen.Tube(6, 40, func(t float32) (vec, float32) {
			return ring(2 * t).Mul(0.2 + 0.08*curve.Cos(3*t)).Add(vec{0, 0.1 * curve.Sin(3*t), 0}), 0.05
		}),
		meshgen.Lathe(18, []vec2{{0, 0.28}, {0.12, 0.3}, {0.08, 0.2}, {0.12, 0.12}, {0.22, 0.02}, {0.23, -0.1}, {0.17, -0.22}, {0.1, -0.3}, {0, -0.3}}...),
	}
	var meshes []*scene.Mesh
	for i := range 16 {
		m, hue := paint.Plain(fmt.Sprint("glaze ", i+1), 0.25+0.15*float32(i%4)), float32(i)/16
		m.BaseColor = vec{curve.Cos(hue), curve.Cos(hue - 0.33), curve.Cos(hue - 0.67)}.Mul(0.3).Add(vec{0.36, 0.34, 0.33}).Vec4(1)
		m.Metallic = float32(i % 2)
		for _, form := range forms {
			meshes = append(meshes, meshgen.Mesh(m, form))
		}
	}
	for i := range 1000 {
		cell := vec{float32(i % 10), float32(i / 10 % 10), float32(i / 100)}
		at := hoardCenter.Add(cell.Sub(vec{4.5, 4.5, 4.5}).Mul(spacing))
		turn := curve.Turn(360*curve.Hash(i, 1), 360*curve.Hash(i, 2), 0)
		s.Add(scene.Node{Mesh: meshes[int(curve.Hash(i, 0)*float32(len(meshes)))], Transform: mgl32.Translate3D(at.Elem()).Mul4(turn.Mat4())})
	}
}

// wallCuts cuts every 20 frames of 60 a second. Each camera drifts a little to its right, and one
// that cuts in place takes over where the last has come to.
func wallCuts() *sequence.Sequence {
	const length = time.Second / 3
	drift, s := vec{0.3, 0, 0}, &sequence.Sequence{}
	var eye vec
	for _, shot := range [...]struct {
		name     string
		eye      vec     // Zero stays in place.
		yaw, fov float32 // Degrees to the left of the hoard, and from top to bottom.
	}{
		{"front", vec{0, 1.7, 22}, 0, 60},
		{"same place", vec{}, 0, 60},
		{"long lens", vec{}, 0, 30},
		{"far left", vec{-24, 1.7, 16}, 0, 60},
		{"turned left", vec{}, 24, 70},
		{"turned right", vec{}, -24, 70},
		{"far right", vec{24, 2.5, 16}, 0, 60},
		{"same place", vec{}, 5, 55},
		{"high", vec{-6, 15, 30}, 0, 50},
		{"close", vec{4, 1.7, 6}, 0, 65},
		{"same place", vec{}, -6, 70},
		{"distant", vec{10, 3, 44}, 0, 50},
	} {
		if eye = eye.Add(drift); shot.eye != (vec{}) {
			eye = shot.eye
		}
		from := scene.Camera{Eye: eye, Target: eye.Add(curve.Turn(0, shot.yaw, 0).Rotate(hoardCenter.Sub(eye))), FieldOfView: shot.fov, Near: 0.1}
		to := from
		to.Eye = eye.Add(drift)
		s.Shots = append(s.Shots, sequence.Shot{Name: shot.name, Length: length, Path: []sequence.Key[scene.Camera]{{Value: from}, {At: length, Value: to}}})
	}
	return s
}
