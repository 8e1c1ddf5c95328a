package meshgen

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Field is the signed distance to a solid: negative inside it.
type Field func(mgl32.Vec3) float32

// Normal returns the direction in which the field rises at p, judged over the given reach.
func (f Field) Normal(p mgl32.Vec3, reach float32) (n mgl32.Vec3) {
	for _, corner := range [...]mgl32.Vec3{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}} {
		n = n.Add(corner.Mul(f(p.Add(corner.Mul(reach)))))
	}
	return unit(n)
}

// Isosurface meshes a solid by surface nets. The grid lists the rising coordinates of its planes
// on each axis, so it can be finer where the detail is. The mesh is open where it leaves the grid.
func Isosurface(grid [3][]float32, field Field) (p scene.Primitive) {
	stride := [3]int{1, len(grid[0]), len(grid[0]) * len(grid[1])}
	point := func(i int) mgl32.Vec3 {
		return mgl32.Vec3{grid[0][i%stride[1]], grid[1][i%stride[2]/stride[1]], grid[2][i/stride[2]]}
	}
	values := sample(grid, field)
	vertices := map[int]uint32{} // By the cell's lowest corner.
	var crossings []float32
	for i, here := range values {
		for axis, step := range stride {
			if i+step >= len(values) || here < 0 == (values[i+step] < 0) {
				continue
			}
			u, v := (axis+1)%3, (axis+2)%3
			index := func(axis int) int { return i / stride[axis] % len(grid[axis]) }
			if index(axis) == len(grid[axis])-1 || index(u) == 0 || index(v) == 0 {
				continue
			}
			// The four cells around an edge that the surface crosses make a quad.
			crossing := point(i).Add(point(i + step).Sub(point(i)).Mul(here / (here - values[i+step])))
			var quad [4]uint32
			for j, cell := range [...]int{i - stride[u] - stride[v], i - stride[v], i, i - stride[u]} {
				vertex, ok := vertices[cell]
				if !ok {
					vertex, vertices[cell] = uint32(len(crossings)), uint32(len(crossings))
					p.Positions, crossings = append(p.Positions, mgl32.Vec3{}), append(crossings, 0)
				}
				quad[j], p.Positions[vertex] = vertex, p.Positions[vertex].Add(crossing)
				crossings[vertex]++
			}
			if here >= 0 {
				quad[1], quad[3] = quad[3], quad[1]
			}
			p.Indices = append(p.Indices, quad[0], quad[1], quad[2], quad[0], quad[2], quad[3])
		}
	}
	reach := (grid[0][1] - grid[0][0]) / 8
	for i, sum := range p.Positions {
		mean := sum.Mul(1 / crossings[i])
		normal := field.Normal(mean, reach)
		p.Positions[i] = mean.Sub(normal.Mul(field(mean)))
		p.Normals, p.UV[0] = append(p.Normals, normal), append(p.UV[0], mgl32.Vec2{mean[0], mean[2] - mean[1]})
	}
	return p
}

// sample reads a field over a grid, x first. Far from the surface only the sign matters,
// so one reading stands for those that lie well within its distance.
func sample(grid [3][]float32, field Field) []float32 {
	values := make([]float32, 0, len(grid[0])*len(grid[1])*len(grid[2]))
	for _, z := range grid[2] {
		for _, y := range grid[1] {
			value, trusted := float32(0), grid[0][0]
			for _, x := range grid[0] {
				if x >= trusted {
					value = field(mgl32.Vec3{x, y, z})
					trusted = x + mgl32.Abs(value)/2
				}
				values = append(values, value)
			}
		}
	}
	return values
}
