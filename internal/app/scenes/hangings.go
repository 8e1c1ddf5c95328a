package scenes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// lanterns lights the walks. The one over the sentry swings in a draught.
func (s site) lanterns() {
	mesh := s.prop("lantern", site.lantern)
	hook := func(side, x float32) site {
		at := s.side(side).at(x, cornice-0.9, -1.8)
		at.put(s.metal, iron, meshgen.Rod(4, vec{}, vec{0, 0.9, 0}, 0.008))
		return at
	}
	amber := vec{1, 0.56, 0.22}
	kindle := func(lantern scene.NodeID, drop float32, light scene.Light) {
		down := mgl32.Translate3D(0, -drop, 0).Mul4(curve.Turn(-90, 0, 0).Mat4())
		_, _ = s.AddChild(lantern, scene.Node{Name: "flame", Light: light, Transform: down}) // The parent was just added.
	}
	glow := func(lantern scene.NodeID) {
		kindle(lantern, 0.46, scene.Light{Kind: scene.Sphere, Radius: 0.025, Color: amber, Intensity: 5, Range: 5.5})
	}
	for _, lamp := range [...]struct{ side, x float32 }{{east, -2.5}, {east, -8.5}, {north, -1.5}, {north, 3.5}, {south, -1.5}} {
		glow(hook(lamp.side, lamp.x).place(scene.Node{Name: "lantern", Mesh: mesh}))
	}

	pivot := hook(east, 2.5).frame.Col(3).Vec3()
	swing := s.Add(scene.Node{Name: "swinging lantern", Mesh: mesh, Shadows: scene.InsetShadow})
	glow(swing)
	kindle(swing, 0.7, scene.Light{Kind: scene.Spot, Color: amber, Intensity: 7, Range: 6, InnerAngle: 20, OuterAngle: 45})
	s.animate("swing", curve.Track(swing, 1.5, 36, func(phase float32) (vec, mgl32.Quat) {
		return pivot, curve.Turn(7*curve.Cos(phase), 0, 32*curve.Sin(phase))
	}))
}

// lantern hangs from the origin.
func (s site) lantern() {
	s.put(s.metal, iron, meshgen.Lathe(6, []vec2{{0.008, 0}, {0.008, -0.15}, {0.04, -0.17}, {0.05, -0.22}, {0.17, -0.3}, {0.17, -0.31}, {0, -0.3}}...))
	s.put(s.metal, iron, meshgen.Lathe(6, []vec2{{0.09, -0.62}, {0.11, -0.62}, {0.1, -0.65}, {0.09, -0.62}}...))
	for yaw := float32(0); yaw < 360; yaw += 60 {
		s.turned(0, yaw, 0).put(s.metal, iron, meshgen.Rod(4, vec{0, -0.3, 0.145}, vec{0, -0.63, 0.1}, 0.007))
	}
	// The light sits just above the flame, which would otherwise hide it.
	s.put(s.flame, white, meshgen.Lathe(6, []vec2{{0, -0.49}, {0.012, -0.54}, {0.022, -0.58}, {0, -0.61}}...))
	horn := paint.Plain("lantern panes", 0.2)
	horn.BaseColor, horn.Emissive, horn.AlphaMode, horn.DoubleSided = mgl32.Vec4{0.03, 0.02, 0.01, 0.3}, vec{20, 8, 1.5}, scene.AlphaBlend, true
	s.put(horn, white, meshgen.Lathe(6, vec2{0.14, -0.31}, vec2{0.098, -0.62}))
}

func (s site) animate(name string, tracks ...scene.Track) {
	s.Animations = append(s.Animations, scene.Animation{Name: name, Tracks: tracks})
}

// banners hangs a pair from the north arcade and a pair from the east one. Each pair shares an inset shadow.
func (s site) banners() {
	mesh := banner()
	var tracks []scene.Track
	for _, yaw := range [...]float32{north, east} {
		rail := s.side(yaw).at(0, cornice-0.3, 0.55)
		pair := rail.place(scene.Node{Name: "banners", Shadows: scene.InsetShadow})
		for _, x := range [...]float32{-bay / 2.0, bay / 2.0} {
			rail.put(s.wood, oak, meshgen.Rod(6, vec{x - 0.55, 0, 0}, vec{x + 0.55, 0, 0}, 0.025))
			rail.put(s.metal, iron, meshgen.Rod(4, vec{x, 0, 0}, vec{x, 0.15, -0.6}, 0.015))
			rest := scene.Pose{Translation: vec{x, 0, 0}, Rotation: mgl32.QuatIdent(), Scale: white}
			id, _ := s.AddChild(pair, scene.Node{Name: "banner", Mesh: mesh, Transform: rest.Matrix()}) // The parent was just added.
			lag := s.jitter(0.5)
			tracks = append(tracks, scene.Track{Node: id, Rest: rest, Weights: curve.Keys(2, 32, func(phase float32) []float32 {
				return []float32{curve.Cos(phase + lag), curve.Sin(phase + lag)}
			})})
		}
	}
	s.animate("breeze", tracks...)
}

// banner has two morph targets: waves a quarter of a period apart, which weights that run round a circle make travel.
func banner() *scene.Mesh {
	const width, length = 0.88, 2.2
	cloth := func(wind, phase float32) scene.Primitive {
		return meshgen.Surface(12, 20, func(u, v float32) vec {
			wave := wind * v * curve.Sin(1.5*v+0.7*u-phase)
			return vec{(u-0.5)*width + 0.04*wave, -v * length, 0.09*wave + 0.022*curve.Sin(2.5*u+0.3*v)*vecmath.Smoothstep(-0.1, 0.4, v)}
		})
	}
	p := cloth(0, 0)
	for _, phase := range [...]float32{0, 0.25} {
		blown := cloth(1, phase)
		for i := range p.Positions {
			blown.Positions[i], blown.Normals[i] = blown.Positions[i].Sub(p.Positions[i]), blown.Normals[i].Sub(p.Normals[i])
		}
		p.Targets = append(p.Targets, scene.MorphTarget{Positions: blown.Positions, Normals: blown.Normals})
	}
	p.Material = paint.Banner()
	p.Material.Sway.Flutter = 0.5
	return &scene.Mesh{Name: "banner", Primitives: []scene.Primitive{p}, Weights: []float32{1, 0}}
}

// bunting strings pennants across the court, on wires that are drawn as lines.
func (s site) bunting() {
	const pennants = 30
	wires, silk := scene.Primitive{Topology: scene.Lines, Material: paint.Plain("wire", 0.6)}, paint.Plain("pennants", 0.8)
	wires.Material.BaseColor = mgl32.Vec4{0.05, 0.04, 0.03, 1}
	silk.DoubleSided, silk.Scattering, silk.ScatterColor = true, scene.FoliageScattering, vec{0.6, 0.4, 0.25}
	dyes := [...]vec{{0.4, 0.04, 0.03}, {0.65, 0.58, 0.45}, {0.62, 0.38, 0.07}}
	for _, from := range [...]vec{{-court, cornice + 0.1, 1.5}, {1.5, cornice + 0.1, court}} {
		along := func(i float32) vec {
			t := i / pennants
			return vecmath.Lerp3(from, vec{court - 0.2, 8.2, 0.2 - court}, t).Sub(vec{0, 4 * t * (1 - t), 0})
		}
		for i := range pennants {
			first, at, flutter := uint32(len(wires.Positions)), float32(i), vec{s.jitter(0.08), -0.32, s.jitter(0.12)}
			wires.Positions, wires.Indices = append(wires.Positions, along(at), along(at+1)), append(wires.Indices, first, first+1)
			s.piece(silk, dyes[i%len(dyes)], meshgen.Surface(1, 1, func(u, v float32) vec {
				return along(at + 0.5 + 0.42*(u-0.5)*(1-v)).Add(flutter.Mul(v))
			}))
		}
	}
	s.mesh.Primitives = append(s.mesh.Primitives, wires)
}

// motes is dust that catches the sun, drawn as points.
func (s site) motes(count int, reach vec) {
	dust := scene.Primitive{Topology: scene.Points, Material: paint.Plain("motes", 1)}
	dust.Material.BaseColor, dust.Material.AlphaMode = mgl32.Vec4{0.7, 0.65, 0.5, 0.5}, scene.AlphaBlend
	for i := range count {
		at := vec{s.jitter(reach[0]), s.jitter(reach[1]), s.jitter(reach[2])}
		dust.Positions, dust.Indices = append(dust.Positions, mgl32.TransformCoordinate(at, s.frame)), append(dust.Indices, uint32(i))
	}
	s.mesh.Primitives = append(s.mesh.Primitives, dust)
}
