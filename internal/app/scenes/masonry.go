package scenes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// Masonry stands in the frame's XY plane, and faces +Z.
const (
	course   = 0.3 // The height of a row of stones.
	archRing = 0.3 // The width of the band of voussoirs.
)

// opening is a hole in a wall, with a round head. Its sill lies between two courses.
type opening struct{ x, radius, sill, spring float32 }

// cut returns half the width that the course above y leaves free, at its bottom and at its top.
// The cut runs down the middle of the arch's ring, which hides how rough it is.
func (o opening) cut(y float32) (bottom, top float32) {
	radius := o.radius + archRing/2
	if middle := y + course/2; middle < o.sill || middle > o.spring+radius {
		return 0, 0
	}
	width := func(y float32) float32 {
		rise := max(y-o.spring, 0)
		return curve.Sqrt(radius*radius - rise*rise)
	}
	return width(y), width(y + course)
}

// wall lays courses of ashlar around openings, which are given from left to right.
func (s site) wall(left, right, bottom, top float32, openings ...opening) {
	for y := bottom; y < top-course/2; y += course {
		start := vec2{left, left}
		for _, o := range openings {
			if below, above := o.cut(y); below > 0 {
				s.row(s.stone, sandstone, start, vec2{o.x - below, o.x - above}, y, course)
				start = vec2{o.x + below, o.x + above}
			}
		}
		s.row(s.stone, sandstone, start, vec2{right, right}, y, course)
	}
}

// row lays stones of random lengths. Each end is an x at the bottom and an x at the top.
func (s site) row(material *scene.Material, tint vec, from, to vec2, y, height float32) {
	for from != to {
		x := max(from[0], from[1]) + 0.45 + height*(0.8+s.jitter(0.7))
		next := vec2{x, x}
		if x > min(to[0], to[1])-0.25 {
			next = to
		}
		s.piece(material, tint, s.slab([4]vec{{from[0], y}, {next[0], y}, {next[1], y + height}, {from[1], y + height}}))
		from = next
	}
}

// slab is the face of one stone: an uneven cushion that rises from the dark joint around it.
func (s site) slab(outline [4]vec) (p scene.Primitive) {
	center, proud := vecmath.Lerp3(outline[0], outline[2], 0.5), s.jitter(0.005)
	lean := vec{s.jitter(0.02), s.jitter(0.02), 1}.Normalize()
	for i, corner := range outline {
		out := vec{mgl32.Clamp(99*(corner[0]-center[0]), -1, 1), mgl32.Clamp(99*(corner[1]-center[1]), -1, 1), 0}
		face := corner.Sub(out.Mul(0.02)).Add(vec{s.jitter(0.011), s.jitter(0.011), proud})
		shade := 1 + s.jitter(0.12)
		p.Positions = append(p.Positions, corner.Sub(vec{0, 0, 0.016}), face)
		p.Normals = append(p.Normals, out.Add(vec{0, 0, 1.2}).Normalize(), lean)
		p.Colors = append(p.Colors, mgl32.Vec4{0.3, 0.31, 0.27, 1}, white.Mul(shade).Vec4(1))
		p.UV[0] = append(p.UV[0], corner.Vec2(), face.Vec2())
		here, next := uint32(2*i), uint32(2*(i+1)%8)
		p.Indices = append(p.Indices, here, next, next+1, here, next+1, here+1)
	}
	p.Indices = append(p.Indices, 1, 3, 5, 1, 5, 7)
	return p
}

// arch frames an opening with voussoirs and jambs that reach the given depth into the wall.
func (s site) arch(o opening, depth float32) {
	stones := 2*int(o.radius*3+1.2) + 1
	for i := range stones {
		const length = 0.4 // Before it is bent.
		stone, key := meshgen.BevelBox(vec{length, archRing, depth + 0.06}, 0.018), float32(0)
		if i == stones/2 {
			key = 0.25
		}
		for j, p := range stone.Positions {
			turn := mgl32.Rotate3DZ(mgl32.DegToRad(90 - 180*(float32(i)+0.5+p[0]/length)/float32(stones)))
			stone.Positions[j] = turn.Mul3x1(vec{0, o.radius + (p[1]+archRing/2)*(1.04+key), p[2] * (1 + key/2)})
			stone.Normals[j] = turn.Mul3x1(stone.Normals[j])
		}
		s.at(o.x, o.spring, s.jitter(0.006)-depth/2).piece(s.stone, limestone, stone)
	}
	if height := o.spring - o.sill; height > 0 {
		for _, side := range [...]float32{-1, 1} {
			s.at(o.x+side*(o.radius+archRing/2), o.sill+height/2, -depth/2).block(s.stone, limestone, vec{archRing, height, depth + 0.05})
		}
	}
}

// band lays blocks end to end along X, as a step or a cornice.
func (s site) band(length, height, depth float32) {
	n := float32(int(length / 1.4))
	for i := float32(0.5); i < n; i++ {
		s.at(length*(i/n-0.5), height/2, 0).block(s.stone, limestone.Mul(0.85), vec{length / n, height, depth})
	}
}

func (s site) column(height float32) {
	s.at(0, 0.09, 0).block(s.stone, limestone, vec{0.6, 0.18, 0.6})
	s.piece(s.stone, limestone, meshgen.Lathe(12, []vec2{
		{0.29, height - 0.14}, {0.2, height - 0.3}, {0.17, height - 0.42}, {0.2, height - 0.45}, {0.16, height - 0.49},
		{0.163, height - 0.55}, {0.19, 0.9}, {0.19, 0.4}, {0.2, 0.35}, {0.27, 0.27}, {0.27, 0.18},
	}...))
	s.at(0, height-0.07, 0).block(s.stone, limestone, vec{0.68, 0.14, 0.66})
}

// roof lays barrel tiles from an eave along X up to a ridge. Both are given by half their length.
func (s site) roof(eave, ridge, run, rise float32) {
	const spacing, exposed = 0.3, 0.62
	slope := vec{0, rise, -run}
	deck := s
	deck.frame = s.frame.Mul4(mgl32.Mat3FromCols(vec{1, 0, 0}, slope.Normalize(), vec{0, run, rise}.Normalize()).Mat4())
	for _, side := range [...]float32{1, -1} { // Both faces, for the eave is seen from below.
		deck.put(s.stone, terracotta.Mul(0.35), meshgen.Surface(1, 1, func(u, v float32) vec {
			return vec{side * (2*u - 1) * vecmath.Lerp(ridge, eave, v), (1 - v) * slope.Len(), 0}
		}))
	}
	tile := meshgen.Surface(3, 1, func(u, v float32) vec {
		radius := vecmath.Lerp(0.085, 0.125, v)
		return vec{-radius * curve.Cos(u/2), (1-v)*exposed*1.1 - 0.05, radius * curve.Sin(u/2)}
	})
	for y := float32(0); y < slope.Len()-exposed/2; y += exposed {
		reach := float32(int(vecmath.Lerp(eave, ridge, (y+exposed/2)/slope.Len())/spacing)) * spacing
		for x := -reach; x < reach+0.01; x += spacing {
			deck.at(x, y+s.jitter(0.03), 0).turned(0, 0, s.jitter(2)).piece(s.stone, terracotta.Mul(1+s.jitter(0.2)), tile)
		}
	}
}
