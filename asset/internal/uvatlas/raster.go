// Package uvatlas gives each triangle a place of its own in a texture, and each texel its triangle.
package uvatlas

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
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
	const bandRows = 32
	r := &Raster{Width: width, Height: height, Texels: make([]Texel, width*height), intruders: map[int]bool{}}
	bands := make([]tally, (height+bandRows-1)/bandRows)
	parallel.For(height, bandRows, func(top, end int) { bands[top/bandRows] = r.fill(uvs, top, end) })
	for _, b := range bands {
		r.Covered, r.Contested = r.Covered+b.covered, r.Contested+len(b.losers)
		for _, triangle := range b.losers {
			r.intruders[triangle] = true
		}
	}
	return r
}

// tally is what was counted in some rows of a Raster.
type tally struct {
	covered int
	losers  []int // A triangle for each contest.
}

// fill rasterizes the rows from top up to end.
func (r *Raster) fill(uvs [][3]mgl32.Vec2, top, end int) (counted tally) {
	for i := top * r.Width; i < end*r.Width; i++ {
		r.Texels[i] = Texel{Triangle: -1, distance: reach}
	}
	width, height := float32(r.Width), float32(r.Height)
	for index, c := range uvs {
		first, last := within(min(c[0][1], c[1][1], c[2][1])*height, max(c[0][1], c[1][1], c[2][1])*height, height)
		for k := range c {
			c[k][0], c[k][1] = c[k][0]*width, c[k][1]*height
		}
		for y := max(first, top); y <= min(last, end-1); y++ {
			low, high := extentNear(&c, float32(y)+0.5)
			left, right := within(low, high, width)
			for x := max(left, 0); x <= right; x++ {
				next, texel := nearest(&c, float32(x)+0.5, float32(y)+0.5), &r.Texels[y*r.Width+x]
				const edge = 1e-3 // Neighbours share theirs.
				if texel.distance == 0 && min(next.U, next.V, 1-next.U-next.V) > edge {
					counted.losers = append(counted.losers, index)
				}
				if next.distance < texel.distance {
					if next.Triangle = int32(index); next.distance == 0 {
						counted.covered++
					}
					*texel = next
				}
			}
		}
	}
	return counted
}

// within returns the first and last of size texels that an interval may reach.
func within(low, high, size float32) (first, last int) {
	return int(mgl32.Clamp(low-reach, 0, size)), int(mgl32.Clamp(high+reach, -1, size-1))
}

// extentNear returns the least and greatest x of the part of a triangle that may reach a row.
func extentNear(c *[3]mgl32.Vec2, y float32) (low, high float32) {
	const slack = reach + 1
	low, high = vecmath.Inf, -vecmath.Inf
	for k := range c {
		from, to := &c[k], &c[(k+1)%3]
		if mgl32.Abs(from[1]-y) <= slack {
			low, high = min(low, from[0]), max(high, from[0])
		}
		for _, side := range [...]float32{y - slack, y + slack} {
			if (from[1] < side) != (to[1] < side) {
				x := from[0] + (to[0]-from[0])*(side-from[1])/(to[1]-from[1])
				low, high = min(low, x), max(high, x)
			}
		}
	}
	return low, high
}

// nearest is in scalars, since Go keeps no array in registers.
func nearest(c *[3]mgl32.Vec2, x, y float32) Texel {
	ax, ay, bx, by := c[1][0]-c[0][0], c[1][1]-c[0][1], c[2][0]-c[0][0], c[2][1]-c[0][1]
	px, py, area := x-c[0][0], y-c[0][1], ax*by-ay*bx
	if u, v := (px*by-py*bx)/area, (ax*py-ay*px)/area; u >= 0 && v >= 0 && u+v <= 1 {
		return Texel{U: u, V: v}
	}
	best := Texel{distance: math.MaxFloat32}
	for from := range 3 {
		to := (from + 1) % 3
		startX, startY := c[from][0], c[from][1]
		edgeX, edgeY := c[to][0]-startX, c[to][1]-startY
		along := mgl32.Clamp(((x-startX)*edgeX+(y-startY)*edgeY)/max(edgeX*edgeX+edgeY*edgeY, 1e-20), 0, 1)
		dx, dy := startX+edgeX*along-x, startY+edgeY*along-y
		if squared := dx*dx + dy*dy; squared < best.distance {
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
