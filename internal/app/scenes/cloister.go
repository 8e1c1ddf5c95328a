package scenes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// The court is a square about the origin, with north along -Z.
const (
	bay     = 3
	court   = 2.5 * bay // From the centre to an arcade.
	walk    = 3.3       // From an arcade to the wall behind it.
	grounds = court + walk
	podium  = course
	spring  = 8 * course
	cornice = 14 * course
	eaves   = 25 * course
)

// The yaws of the court's sides.
const north, west, south, east = 0, 90, 180, 270

// side returns the frame at the foot of an arcade, facing the court.
func (s site) side(yaw float32) site { return s.turned(0, yaw, 0).at(0, 0, -court) }

// cloister is three ranges of rooms behind covered walks. The west arcade stands free, to let the sun in.
func (s site) cloister() {
	s.turned(-90, 0, 0).pave(court, court)
	for _, yaw := range [...]float32{north, west, south, east} {
		s.side(yaw).arcade()
	}
	s.side(north).wing(-court, grounds)
	s.side(east).wing(-grounds, grounds)
	s.side(south).wing(-grounds, court)
	for _, z := range [...]float32{-1, 1} {
		s.at(-court-0.25, 0, z*(court+walk/2+0.2)).turned(0, west, 0).screen(walk/2+0.2, 20*course)
		s.at(-court-walk/2, 0, z*grounds).screen(walk/2, 4*course)
	}
	s.at(-grounds-0.25, 0, 0).turned(0, west, 0).screen(grounds, 4*course)
	s.side(west).at(court+walk/2, podium, -walk/2-0.25).turned(-90, 0, 0).pave(walk/2, walk/2-0.25)
	s.at(court+1.9, 0, -court-1.9).tower()
}

func (s site) pave(halfWidth, halfDepth float32) {
	for y := -halfDepth; y < halfDepth; {
		depth := 0.55 + s.jitter(0.15)
		if y+depth > halfDepth-0.2 {
			depth = halfDepth - y + 0.001
		}
		s.row(s.paving, vec{0.5, 0.42, 0.31}, vec2{-halfWidth, -halfWidth}, vec2{halfWidth, halfWidth}, y, depth)
		y += depth
	}
}

func (s site) arcade() {
	const thickness = 0.5
	var arches []opening
	for x := float32(bay/2.0 - court); x < court; x += bay {
		arches = append(arches, opening{x, bay/2.0 - archRing, spring, spring})
		s.arch(arches[len(arches)-1], thickness)
		if len(arches) > 1 {
			s.at(x-bay/2.0, podium, -thickness/2).column(spring - podium)
		}
	}
	s.wall(-court, court, spring, cornice, arches...)
	s.at(0, 0, -thickness).turned(0, 180, 0).wall(-court, court, spring, cornice, arches...)
	for y := float32(podium + course); y < cornice; y += 2 * course {
		s.at(court+0.15, y, -0.15).block(s.stone, limestone, vec{0.9, 2 * course, 0.9})
	}
	s.at(0, cornice, -thickness/2).band(2*court+1, 0.16, thickness+0.24)
	s.at(0, 0, 0.3).band(2*court, podium/2, 0.5)
	s.at(0, podium/2, -0.2).band(2*court, podium/2+0.01, 0.76)
	s.at(-walk/2, podium, -walk/2-0.25).turned(-90, 0, 0).pave(court+walk/2, walk/2-0.25)
}

// wing roofs a walk, and builds the two storeys behind it.
func (s site) wing(left, right float32) {
	middle, half := (left+right)/2, (right-left)/2
	s.at(middle, cornice+0.05, -walk/2-0.2).put(s.wood, oak, meshgen.BevelBox(vec{2 * half, 0.1, walk}, 0.01))
	for x := left + 0.5; x < right; x++ {
		s.at(x, cornice-0.1, 0.1-walk/2).block(s.wood, oak, vec{0.16, 0.2, walk + 0.4})
	}
	s.at(middle, cornice+0.16, 0.45).roof(half, half, walk+0.45, 1.55)

	back := s.at(0, 0, -walk)
	doors := []opening{{-bay, 0.7, podium, 7 * course}, {2 * bay, 0.7, podium, 7 * course}}
	back.wall(left, right, podium, cornice, doors...)
	for _, o := range doors {
		back.door(o)
	}
	var windows []opening
	for x := float32(bay/2.0 - court); x < court; x += bay {
		windows = append(windows, opening{x, 0.33, 20 * course, 22.3 * course})
		back.window(windows[len(windows)-1])
	}
	back.wall(left, right, 19*course, eaves, windows...)
	back.at(middle, eaves/2, -2.3).put(s.stone, sandstone, meshgen.Box(2*half, eaves, 4))
	back.at(middle, eaves-0.26, 0.45).roof(half+0.3, half+0.3, 2.4, 1.3)
}

func (s site) door(o opening) {
	s.arch(o, 0.3)
	const plank = 0.2
	for x := plank/2 - o.radius; x < o.radius; x += plank {
		s.at(o.x+x, 1.6, -0.22).block(s.wood, oak, vec{plank, 2.6, 0.06})
	}
	for _, y := range [...]float32{0.8, 2} {
		s.at(o.x, y, -0.18).block(s.metal, iron, vec{2 * o.radius, 0.08, 0.02})
	}
}

func (s site) window(o opening) {
	s.arch(o, 0.3)
	s.at(o.x, o.sill, -0.08).block(s.stone, limestone, vec{2*o.radius + 0.75, 0.1, 0.42})
	height := o.spring + o.radius - o.sill
	glazing := s.at(o.x, o.sill+height/2, -0.2)
	glazing.put(s.pane, vec{0.02, 0.025, 0.03}, meshgen.Quad(vec{}, vec{o.radius, 0, 0}, vec{0, height / 2, 0}))
	glazing.put(s.wood, oak, meshgen.Box(0.05, height, 0.05))
	glazing.at(0, height/2-o.radius, 0).put(s.wood, oak, meshgen.Box(2*o.radius, 0.05, 0.04))
}

// screen is a free-standing wall with a coping.
func (s site) screen(half, height float32) {
	for _, yaw := range [...]float32{0, 180} {
		s.turned(0, yaw, 0).at(0, 0, 0.25).wall(-half, half, podium, height)
	}
	s.at(0, height/2, 0).put(s.stone, sandstone, meshgen.Box(2*half, height, 0.46))
	s.at(0, height, 0).band(2*half, 0.12, 0.62)
}

func (s site) tower() {
	const half, belfry, top = 2.1, 28 * course, 38 * course
	s.at(0, (cornice+top)/2+0.05, 0).put(s.stone, sandstone.Mul(0.1), meshgen.Box(2*half-0.7, top-cornice, 2*half-0.7))
	for _, yaw := range [...]float32{north, west, south, east} {
		face := s.turned(0, yaw, 0).at(0, 0, half)
		face.at(0, top-0.35, 0.45).roof(half+0.45, 0, half+0.45, 1.9)
		if yaw == west || yaw == south { // These face away from the court.
			face.at(0, (cornice+top)/2, -0.1).put(s.stone, sandstone, meshgen.Box(2*half, top-cornice, 0.16))
			continue
		}
		lights := []opening{{-0.75, 0.45, belfry + course, belfry + 5*course}, {0.75, 0.45, belfry + course, belfry + 5*course}}
		face.wall(-half, half, cornice, top, lights...)
		face.arch(lights[0], 0.34)
		face.arch(lights[1], 0.34)
		face.at(0, belfry+course-0.1, -0.12).band(2*half+0.24, 0.16, 0.5)
	}
}

// wetness is how much of the rain is still on the floor, over the square of the grounds.
func wetness(u, v float32) float32 {
	open := vecmath.Smoothstep(court+0.9, court-0.6, 2*grounds*max(vecmath.Abs(u-0.5), vecmath.Abs(v-0.5)))
	return vecmath.Smoothstep(0.3, 0.56, curve.Noise(u, v, 8, 8, 5)) * vecmath.Lerp(0.35, 1, open)
}

// weather stains the stone: damp and moss creep up from the ground, and soot runs down in streaks.
func (s site) weather() {
	for i := range s.mesh.Primitives {
		p := &s.mesh.Primitives[i]
		switch p.Material {
		case s.paving:
			for j, at := range p.Positions {
				uv := vec2{at[0]/(2*grounds) + 0.5, at[2]/(2*grounds) + 0.5}
				p.UV[1] = append(p.UV[1], uv)
				stain(p, j, vec{0.55, 0.56, 0.58}, wetness(uv.Elem()))
			}
		case s.stone:
			for j, at := range p.Positions {
				along, up := (at[0]+at[2])/32, at[1]/32
				blotch := curve.Noise(along, up, 16, 16, 3)
				stain(p, j, vec{0.55, 0.57, 0.47}, vecmath.Smoothstep(2.4*blotch, 0, at[1]))
				stain(p, j, vec{0.5, 0.5, 0.52}, vecmath.Smoothstep(0.48, 0.75, curve.Noise(along, up, 32, 8, 3)))
			}
		}
	}
}

func stain(p *scene.Primitive, vertex int, color vec, amount float32) {
	p.Colors[vertex] = mgl32.Diag4(vecmath.Lerp3(white, color, amount).Vec4(1)).Mul4x1(p.Colors[vertex])
}
