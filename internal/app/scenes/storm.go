package scenes

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes/effects"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// stormyShowcase holds its storm at a percentage, and may take some seconds over each day. With
// neither, it is a calm afternoon until a benchmark changes that.
func stormyShowcase(counts ...int) *playback.Content {
	s := &storm{site: showcase()}
	if len(counts) == 0 {
		return &playback.Content{World: s.Scene, Storm: s.setStrength, Nightfall: s.nightfall}
	}
	if s.setStrength(float32(counts[0]) / 100); len(counts) > 1 {
		s.turnDays(float32(counts[1]))
	}
	return &playback.Content{World: s.Scene}
}

// storm is a squall from the south-west.
type storm struct {
	site
	rain     *fx.Player
	heaviest float32
	oldWall  scene.NodeID
}

// The old wall gives way once a storm of this strength has blown for so long.
const wallStrength, wallSeconds = 0.5, 0.5

// setStrength sets the strength, from 0 to 1. The first call brings the weather into the scene.
func (s *storm) setStrength(strength float32) {
	if s.rain == nil {
		s.Wind = fx.Wind{Gusts: 0.7, Shelter: s.Shelter(scene.Box{Min: vec{-28, 0, -28}, Max: vec{28, 0, 28}})}
		s.rain = s.at(-7, 14, 4).play("rain")
		s.heaviest = s.rain.Emitter.Rate
		s.at(0, 2.5, 0).play("spray")
		s.at(-3.7, 0, -0.6).brazier()
		s.oldWall = s.at(-1.1, 0, -6.2).ruin()
	}
	if wall, _ := s.Node(s.oldWall); strength >= wallStrength && wall.CacheTiming.StartSeconds > s.Time()+wallSeconds {
		wall.CacheTiming.StartSeconds = s.Time() + wallSeconds
		_ = s.Set(s.oldWall, wall) // It was just found.
	}
	s.Wind.Velocity, s.rain.Emitter.Rate = vec{10, 0, -5.5}.Mul(strength), s.heaviest*strength
	s.Fog.Density, s.Fog.Falloff = calmFog.Density*(1+1.5*strength), calmFog.Falloff*(1+3*strength)
	s.Environment.Sky.Clouds = fairClouds + 0.42*strength
}

func (s site) play(effect string) *fx.Player {
	player, _ := s.AddEffect(s.place(scene.Node{Name: effect}), effects.Load(effect)) // Loading has checked it.
	return player
}

func (s site) brazier() {
	s.place(scene.Node{Name: "brazier", Mesh: s.prop("brazier", func(s site) {
		s.put(s.metal, iron, meshgen.Lathe(12, []vec2{{0, 0.56}, {0.2, 0.6}, {0.27, 0.72}, {0.29, 0.71}, {0.22, 0.56}, {0, 0.5}}...))
		for yaw := float32(0); yaw < 360; yaw += 120 {
			s.turned(0, yaw, 0).put(s.metal, iron, meshgen.Rod(5, vec{0, 0.56, 0.15}, vec{0, 0, 0.3}, 0.014))
		}
		coals := *s.flame
		coals.Name, coals.BaseColor, coals.Emissive = "coals", mgl32.Vec4{0.02, 0.02, 0.02, 1}, vec{6, 0.9, 0.1}
		for range 14 {
			s.at(s.jitter(0.14), 0.68+s.jitter(0.03), s.jitter(0.14)).put(&coals, white.Mul(0.6+s.jitter(0.4)), meshgen.Sphere(0.045, 4))
		}
	})})
	s.at(0, 0.72, 0).play("embers")
	s.at(0, 0.85, 0).play("smoke")
}

// foliage takes the leaves out of the mesh, so that the wind has only them to move.
func (s site) foliage() *scene.Mesh {
	i := slices.IndexFunc(s.mesh.Primitives, func(p scene.Primitive) bool { return p.Material == s.leaves })
	leaves := &scene.Mesh{Name: "foliage", Primitives: []scene.Primitive{s.mesh.Primitives[i]}}
	s.mesh.Primitives = slices.Delete(s.mesh.Primitives, i, i+1)
	return leaves
}

// pliant gives a mesh materials of its own, which bend alike.
func pliant(mesh *scene.Mesh, bend, height float32) *scene.Mesh {
	for i := range mesh.Primitives {
		m := *mesh.Primitives[i].Material
		m.Sway.Bend, m.Sway.Height, mesh.Primitives[i].Material = bend, height, &m
	}
	return mesh
}
