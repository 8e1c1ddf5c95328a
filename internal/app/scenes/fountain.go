package scenes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// fountain is an octagonal basin, into which a bowl on a baluster spills.
func (s site) fountain() {
	const radius, level, lip = 1.4, 0.52, 1.62
	spray := paint.Plain("spray", 0.1)
	spray.BaseColor, spray.AlphaMode = mgl32.Vec4{0.75, 0.85, 0.9, 0.35}, scene.AlphaBlend
	for yaw := float32(0); yaw < 360; yaw += 45 {
		face := s.turned(0, yaw, 0)
		face.octant(radius+0.2, 0.06, 0.13, 0.6)
		face.octant(radius, 0.36, 0.48, 0.2)
		face.octant(radius, 0.65, 0.11, 0.34)
		face.turned(0, 22.5, 0).at(0, 0.37, radius+0.14).block(s.stone, limestone, vec{0.2, 0.48, 0.2})
		face.put(spray, white, meshgen.Tube(5, 8, func(t float32) (vec, float32) {
			return vec{0, vecmath.Lerp(lip-0.05, level, t*t), 0.7 + 0.3*t}, 0.014 - 0.006*t
		}))
	}
	s.put(s.stone, limestone, meshgen.Lathe(20, []vec2{
		{0, 2.5}, {0.07, 2.42}, {0.11, 2.3}, {0.05, 2.2}, {0.27, 2.17}, {0.3, 2.13}, {0.22, 2.04}, {0.07, 1.97}, {0.08, 1.85},
		{0.13, 1.7}, {0.1, lip - 0.1}, {0.62, lip - 0.05}, {0.66, lip}, {0.73, lip}, {0.74, lip - 0.06}, {0.68, lip - 0.1},
		{0.56, 1.38}, {0.3, 1.27}, {0.14, 1.22}, {0.18, 1.16}, {0.13, 1.1}, {0.19, 0.95}, {0.27, 0.78}, {0.2, 0.64}, {0.34, 0.58}, {0.36, 0.4},
	}...))
	pool := meshgen.Lathe(16, vec2{0, level}, vec2{radius + 0.03, level})
	for i, p := range pool.Positions {
		pool.UV[0][i] = vec2{0.5 + p[0]/3, 0.5 + p[2]/3}
	}
	s.put(paint.Water(), vec{0.025, 0.06, 0.05}, pool)
}

// octant is a block that is mitred to form an eighth of a ring.
func (s site) octant(radius, y, height, depth float32) {
	const tan = 0.4142 // Of 22.5 degrees.
	stone := meshgen.BevelBox(vec{2 * radius * tan, height, depth}, 0.02)
	for i, p := range stone.Positions {
		stone.Positions[i][0] *= 1 + p[2]/radius
	}
	s.at(0, y, radius).piece(s.stone, limestone, stone)
}
