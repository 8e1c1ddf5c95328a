package meshmap

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	pointsPerRadius = 6
	maxPoints       = 1 << 25
)

// cloud is the surface as weighted points, in cells one radius wide. Unlike a measure at vertices,
// one over points sees a hard edge and a smooth bend alike, however the mesh is divided.
type cloud struct {
	radius float32
	origin mgl32.Vec3
	cells  map[[3]int32][]point
}

type point struct {
	position, normal mgl32.Vec3
	area             float32
}

func (c *cloud) cell(p mgl32.Vec3) (cell [3]int32) {
	for axis := range p {
		cell[axis] = int32((p[axis] - c.origin[axis]) / c.radius)
	}
	return cell
}

// scatter lays rows of points along each triangle's longest edge, so that slivers cost little.
func (c *cloud) scatter(triangles []Triangle, radius float32, origin mgl32.Vec3) error {
	*c = cloud{radius, origin, map[[3]int32][]point{}}
	steps := func(length float32) float64 {
		return max(1, math.Ceil(float64(length)*pointsPerRadius/float64(radius)))
	}
	total := 0.0
	for _, t := range triangles {
		apex, base := longestEdge(t.Positions)
		if total += steps(t.Face().Len()/base)*steps(base)/2 - 1; !(total < maxPoints) || apex < 0 {
			return errors.New("the radius is too small for a model of this area; raise it")
		}
	}
	for _, t := range triangles {
		apex, base := longestEdge(t.Positions)
		rows := int(steps(t.Face().Len() / base))
		for row := range rows {
			near, far := float32(row)/float32(rows), float32(row+1)/float32(rows) // From the apex.
			depth := 2 * (far*far*far - near*near*near) / (3 * (far*far - near*near))
			count := int(steps(base * depth))
			for i := range count {
				var w [3]float32
				across := (float32(i) + 0.5) / float32(count)
				w[apex], w[(apex+1)%3], w[(apex+2)%3] = 1-depth, depth*(1-across), depth*across
				p := point{Blend(t.Positions, w[1], w[2]), t.Normal(w[1], w[2]), t.Face().Len() / 2 * (far*far - near*near) / float32(count)}
				cell := c.cell(p.position)
				c.cells[cell] = append(c.cells[cell], p)
			}
		}
	}
	return nil
}

func longestEdge(corners [3]mgl32.Vec3) (opposite int, length float32) {
	opposite = -1
	for k := range corners {
		if l := corners[(k+1)%3].Sub(corners[(k+2)%3]).Len(); l > length {
			opposite, length = k, l
		}
	}
	return opposite, length
}

// around fits how fast normals turn with position, which is the mean curvature, and also returns the
// length of the mean normal. Weights fall as 1 - d²/r². A right-angled edge then has 8/(5πr).
func (c *cloud) around(position, normal mgl32.Vec3) (curvature, meanNormal float32) {
	var turn, spread, total, x, y, z float64
	centre, reach := c.cell(position), c.radius*c.radius
	for i := range int32(27) {
		points := c.cells[[3]int32{centre[0] + i%3 - 1, centre[1] + i/3%3 - 1, centre[2] + i/9 - 1}]
		for j := range points {
			p, n := &points[j].position, &points[j].normal
			dx, dy, dz := p[0]-position[0], p[1]-position[1], p[2]-position[2]
			squared := dx*dx + dy*dy + dz*dz
			if squared >= reach || n.Dot(normal) < -0.8 { // The back of a thin sheet is no bend in it.
				continue
			}
			weight := float64(points[j].area * (1 - squared/reach))
			turn += weight * float64((n[0]-normal[0])*dx+(n[1]-normal[1])*dy+(n[2]-normal[2])*dz)
			spread += weight * float64(squared)
			total, x, y, z = total+weight, x+weight*float64(n[0]), y+weight*float64(n[1]), z+weight*float64(n[2])
		}
	}
	if spread == 0 {
		return 0, 1
	}
	return float32(turn / spread), float32(math.Sqrt(x*x+y*y+z*z) / total)
}
