package gpuscene

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// unpacked returns a primitive's positions as shaders/vertices.glsl finds them, and how many are on its grid.
func unpacked(t *testing.T, p scene.Primitive) (positions []mgl32.Vec3, onGrid int) {
	h := meshlet.Build(meshlet.Mesh{Indices: p.Indices, Positions: p.Positions, UV: p.UV}, meshlet.Options{Simplify: true, Rigid: true})
	s := &shape{rig: rig{rest: p.Bounds()}}
	s.setGeometry(h, positionsOf(&p, h))
	o := orderVertices(s, false)
	s.Vertices, s.vertices = o.layout(0), o.count
	l, words := s.Vertices, packPositions(s, o.order, &o.grid)
	for v := range p.Positions {
		place := valueOr(o.places, v, uint32(v))
		w, x, y := words[2*place+min(place, l.Exact):], l.Format>>spirv.VertexBitsShiftX&31, l.Format>>spirv.VertexBitsShiftY&31
		cell := mgl32.Vec3{float32(w[0] & (1<<x - 1)), float32(w[1] & (1<<y - 1)), float32(w[0]>>x | w[1]>>y<<(32-x))}
		at := l.Origin.Add(cell.Mul(l.Step))
		if place < l.Exact {
			at = mgl32.Vec3{math.Float32frombits(w[0]), math.Float32frombits(w[1]), math.Float32frombits(w[2])}
		}
		if positions = append(positions, at); at != s.positions[v] {
			t.Fatalf("vertex %d is drawn at %v, and traced at %v", v, at, s.positions[v])
		}
	}
	return positions, o.count - o.exact
}

func hills(side float32, corner mgl32.Vec3, height func(u, v float32) float32) scene.Primitive {
	return meshgen.Surface(48, 48, func(u, v float32) mgl32.Vec3 { return corner.Add(mgl32.Vec3{u, height(u, v), v}.Mul(side)) })
}

func rolling(u, v float32) float32 {
	return 0.03 * float32(math.Sin(float64(9*u+1))*math.Cos(float64(7*v+u)))
}

func TestPositionsMoveLittleAndBordersNotAtAll(t *testing.T) {
	for _, c := range []struct {
		side   float32
		corner mgl32.Vec3
	}{{1.3, mgl32.Vec3{-0.7, 0, -0.6}}, {0.001, mgl32.Vec3{}}, {2000, mgl32.Vec3{-1000, 0, -1000}}, {3, mgl32.Vec3{-9000, 70, 4000}}} {
		p := hills(c.side, c.corner, rolling)
		positions, onGrid := unpacked(t, p)
		if onGrid < len(positions)*3/4 {
			t.Errorf("%v: %d of %d positions are on the grid", c, onGrid, len(positions))
		}
		for v, was := range p.Positions {
			most := min(was.Len()*0x1p-19, 0x1p-12)
			if uv := p.UV[0][v]; min(uv[0], uv[1]) == 0 || max(uv[0], uv[1]) == 1 {
				most = 0
			}
			if d := positions[v].Sub(was); max(mgl32.Abs(d[0]), mgl32.Abs(d[1]), mgl32.Abs(d[2])) > most {
				t.Fatalf("%v: %v has moved by %v", c, was, d)
			}
		}
	}
}

func TestSmallDetailsAndLevelFloorsStayInALargeMesh(t *testing.T) {
	const floor = 0.0123
	mesh, white := meshgen.Mesh(nil), mgl32.Vec3{1, 1, 1}
	land := hills(2000, mgl32.Vec3{-1000, 0, -1000}, func(u, v float32) float32 { return min(rolling(u, v), floor) })
	meshgen.Merge(mesh, nil, land, mgl32.Ident4(), white)
	p := meshgen.Merge(mesh, nil, meshgen.Sphere(0.002, 12), mgl32.Translate3D(900.1, 20.1, -800.1), white)
	positions, onGrid := unpacked(t, *p)
	level := map[uint32]bool{}
	for corners := p.Indices; len(corners) > 0; corners = corners[3:] {
		if a, b, c := p.Positions[corners[0]], p.Positions[corners[1]], p.Positions[corners[2]]; a[1] == b[1] && b[1] == c[1] {
			level[corners[0]], level[corners[1]], level[corners[2]] = true, true, true
		}
	}
	for v, was := range p.Positions {
		if (v >= len(land.Positions) || level[uint32(v)]) && positions[v] != was {
			t.Fatalf("%v has moved to %v", was, positions[v])
		}
	}
	if len(level) < 100 || onGrid < len(land.Positions)/2 {
		t.Errorf("%d positions are on the floor, and %d on the grid", len(level), onGrid)
	}
}

func TestBothSidesOfASeamMoveAlike(t *testing.T) {
	p := meshgen.Sphere(1, 32)
	for i := 0; i < len(p.Indices); i += 3 * 7 { // Each of these triangles gets a corner of its own, in a sliver.
		v, own := p.Indices[i], uint32(len(p.Positions))
		p.Positions, p.UV[0] = append(p.Positions, p.Positions[v]), append(p.UV[0], p.UV[0][v])
		if p.Indices[i] = own; i%5 == 0 {
			p.Indices = append(p.Indices, own, own, own)
		}
	}
	positions, onGrid := unpacked(t, p)
	moved := map[mgl32.Vec3]mgl32.Vec3{}
	for v, was := range p.Positions {
		if other, ok := moved[was]; ok && other != positions[v] {
			t.Fatalf("%v has become both %v and %v", was, other, positions[v])
		}
		moved[was] = positions[v]
	}
	if onGrid < len(positions)/2 {
		t.Errorf("%d of %d positions are on the grid", onGrid, len(positions))
	}
}
