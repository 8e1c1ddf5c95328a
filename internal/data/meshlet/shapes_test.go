package meshlet

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// sheet is a grid over the unit square, which is also its UV.
func sheet(columns, rows int, surface func(u, v float64) (position, normal vector)) Mesh {
	var m Mesh
	for y := range rows + 1 {
		for x := range columns + 1 {
			u, v := float64(x)/float64(columns), float64(y)/float64(rows)
			p, n := surface(u, v)
			m.Positions, m.Normals = append(m.Positions, p.Vec3()), append(m.Normals, n.Unit().Vec3())
			m.UV[0] = append(m.UV[0], mgl32.Vec2{float32(u), float32(v)})
			if x < columns && y < rows {
				i, up := uint32(y*(columns+1)+x), uint32(columns+1)
				m.Indices = append(m.Indices, i, i+1, i+up+1, i, i+up+1, i+up)
			}
		}
	}
	return m
}

func turn(share float64) (sin, cos float64) { return math.Sincos(2 * math.Pi * math.Mod(share, 1)) }

func plane(size int) Mesh {
	return sheet(size, size, func(u, v float64) (vector, vector) { return vector{X: u, Y: v, Z: 0}, vector{X: 0, Y: 0, Z: 1} })
}

// torus is closed, with two seams that cross.
func torus(columns, rows int) Mesh {
	return sheet(columns, rows, func(u, v float64) (vector, vector) {
		su, cu := turn(u)
		sv, cv := turn(v)
		n := vector{X: cu * cv, Y: su * cv, Z: sv}
		return vector{X: cu, Y: su, Z: 0}.Add(n.Mul(0.4)), n
	})
}

// sphere is closed, with one seam, and triangles of no area at its poles.
func sphere(columns, rows int) Mesh {
	return sheet(columns, rows, func(u, v float64) (vector, vector) {
		su, cu := turn(u)
		radius := math.Sin(math.Pi * min(v, 1-v))
		p := vector{X: cu * radius, Y: su * radius, Z: -math.Cos(math.Pi * v)}
		return p, p
	})
}

func terrain(size int, noise float64, seed uint64) Mesh {
	random := rand.New(rand.NewPCG(seed, 0))
	m := sheet(size, size, func(u, v float64) (vector, vector) {
		return vector{X: u, Y: v, Z: 0.1*math.Sin(7*u)*math.Cos(5*v) + noise*random.Float64()}, vector{}
	})
	m.Normals = nil
	return m
}

// faceted gives each triangle vertices of its own, with its normal.
func faceted(smooth Mesh) (m Mesh) {
	for v := range slices.Chunk(smooth.Indices, 3) {
		a, b, c := smooth.Positions[v[0]], smooth.Positions[v[1]], smooth.Positions[v[2]]
		n, first := b.Sub(a).Cross(c.Sub(a)).Normalize(), uint32(len(m.Positions))
		m.Indices, m.Positions, m.Normals = append(m.Indices, first, first+1, first+2), append(m.Positions, a, b, c), append(m.Normals, n, n, n)
	}
	return m
}
