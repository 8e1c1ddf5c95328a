// Package uvatlas gives each triangle a place of its own in a texture, and each texel its triangle.
package uvatlas

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// reach is how far outside a triangle a texel's centre may be, in texels, and still be one that
// bilinear filtering reads for it.
const reach = 1.5

// Texel is the point of the surface that a texel shows.
type Texel struct {
	// Triangle is -1 for a texel that is near none.
	Triangle int32
	// U and V are the weights of the second and third corners.
	U, V float32

	distance float32 // From the centre to the triangle.
}

// Raster is a rectangle of texels, row by row from the top.
type Raster struct {
	Width, Height int
	Texels        []Texel
	// Covered counts the centres that are inside a triangle, and Contested those times that one
	// was inside another as well.
	Covered, Contested int

	intruders map[int]bool // The triangles that lost those contests.
}

// Rasterize gives each texel the nearest point of the nearest triangle, if one is within reach.
// So a triangle that covers no centre still gets texels.
func Rasterize(uvs [][3]mgl32.Vec2, width, height int) *Raster {
	r := &Raster{Width: width, Height: height, Texels: make([]Texel, width*height), intruders: map[int]bool{}}
	for i := range r.Texels {
		r.Texels[i] = Texel{Triangle: -1, distance: reach}
	}
	scale := mgl32.Vec2{float32(width), float32(height)}
	for index, c := range uvs {
		for k := range c {
			c[k] = mgl32.Vec2{c[k][0] * scale[0], c[k][1] * scale[1]}
		}
		span := func(axis int) (first, last int) {
			low, high := min(c[0][axis], c[1][axis], c[2][axis])-reach, max(c[0][axis], c[1][axis], c[2][axis])+reach
			return int(mgl32.Clamp(low, 0, scale[axis])), int(mgl32.Clamp(high, -1, scale[axis]-1))
		}
		left, right := span(0)
		top, bottom := span(1)
		for y := max(top, 0); y <= bottom; y++ {
			for x := max(left, 0); x <= right; x++ {
				next, texel := nearest(c, mgl32.Vec2{float32(x) + 0.5, float32(y) + 0.5}), &r.Texels[y*width+x]
				const edge = 1e-3 // Neighbours share theirs.
				if texel.distance == 0 && min(next.U, next.V, 1-next.U-next.V) > edge {
					r.Contested++
					r.intruders[index] = true
				}
				if next.distance < texel.distance {
					if next.Triangle = int32(index); next.distance == 0 {
						r.Covered++
					}
					*texel = next
				}
			}
		}
	}
	return r
}

func cross(a, b mgl32.Vec2) float32 { return a[0]*b[1] - a[1]*b[0] }

func nearest(c [3]mgl32.Vec2, p mgl32.Vec2) Texel {
	edge1, edge2, offset := c[1].Sub(c[0]), c[2].Sub(c[0]), p.Sub(c[0])
	area := cross(edge1, edge2)
	if u, v := cross(offset, edge2)/area, cross(edge1, offset)/area; u >= 0 && v >= 0 && u+v <= 1 {
		return Texel{U: u, V: v}
	}
	best := Texel{distance: math.MaxFloat32}
	for from := range 3 {
		to := (from + 1) % 3
		edge := c[to].Sub(c[from])
		along := mgl32.Clamp(p.Sub(c[from]).Dot(edge)/max(edge.LenSqr(), 1e-20), 0, 1)
		if squared := c[from].Add(edge.Mul(along)).Sub(p).LenSqr(); squared < best.distance {
			var weights [3]float32
			weights[from], weights[to] = 1-along, along
			best = Texel{U: weights[1], V: weights[2], distance: squared}
		}
	}
	best.distance = vecmath.Sqrt(best.distance)
	return best
}

// Sources returns for each texel the index of a nearest one that has a triangle, or -1 if none has.
// Copying from there fills the gaps, so that mips take in no foreign colour.
func (r *Raster) Sources() []int32 {
	sources, queue := make([]int32, len(r.Texels)), make([]int32, 0, len(r.Texels))
	for i, texel := range r.Texels {
		if sources[i] = -1; texel.Triangle >= 0 {
			sources[i], queue = int32(i), append(queue, int32(i))
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		x, y := int(queue[0])%r.Width, int(queue[0])/r.Width
		for _, to := range [...][2]int{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}} {
			if i := to[1]*r.Width + to[0]; min(to[0], to[1]) >= 0 && to[0] < r.Width && to[1] < r.Height && sources[i] < 0 {
				sources[i], queue = sources[queue[0]], append(queue, int32(i))
			}
		}
	}
	return sources
}
