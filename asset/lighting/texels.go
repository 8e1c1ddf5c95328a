package lighting

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/base/vecmath"
)

// texel is a pixel of the lightmap that shows some surface.
type texel struct {
	tracer.Point
	pixel int32
	// links are the texels beside it on the surface, by steps, that it can see. Across a seam,
	// which seams has a bit for, they may lie in any direction.
	links [len(steps)]int32
	seams uint8
	// walled has a bit for each step that something stands in the way of.
	walled uint8
	// buried says that it is inside something, as the floor under a pillar is.
	buried bool
	// behind is the share of its view that is the backs of faces.
	behind float32
}

// steps lead to the pixels beside one. Each is followed by its opposite.
var steps = [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

// faceTexels is where a face's corners lie in its layout, in texels.
type faceTexels struct {
	corners [3]mgl32.Vec2
	sides   [2]*sheet // Front and back. Either may be nil.
}

// at returns the place in the lightmap of a point on the face, if it has one.
func (f *faceTexels) at(u, v float32, back bool) (mgl32.Vec2, bool) {
	s := f.sides[index(back)]
	if s == nil {
		return mgl32.Vec2{}, false
	}
	at := f.corners[0].Mul(1 - u - v).Add(f.corners[1].Mul(u)).Add(f.corners[2].Mul(v))
	return at.Add(mgl32.Vec2{float32(s.origin[0]), float32(s.origin[1])}), true
}

func index(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (b *baker) findTexels() error {
	b.onFace, b.atPixel = make([]faceTexels, len(b.world.Faces)), make([]int32, b.file.Lightmap.Width*b.file.Lightmap.Height)
	for i := range b.atPixel {
		b.atPixel[i] = none
	}
	b.texels = make([]texel, 0, len(b.atPixel))
	for _, s := range b.sheets {
		first, r := b.world.First[s.node], s.raster
		for i, face := range s.faces {
			if f := &b.world.Faces[first+face]; f.Normal != (vec3{}) && (!s.back || f.Material().DoubleSided) {
				on := &b.onFace[first+face]
				on.sides[index(s.back)] = s
				for k, uv := range s.uvs[i] {
					on.corners[k] = mgl32.Vec2{uv[0] * float32(r.Width), uv[1] * float32(r.Height)}
				}
			}
		}
		for i, at := range r.Texels {
			if at.Triangle < 0 || b.onFace[first+s.faces[at.Triangle]].sides[index(s.back)] == nil {
				continue
			}
			pixel := b.pixel(s.origin[0]+i%r.Width, s.origin[1]+i/r.Width)
			b.atPixel[pixel] = int32(len(b.texels))
			b.texels = append(b.texels, texel{Point: b.inside(first+s.faces[at.Triangle], at.U, at.V, s.back), pixel: int32(pixel)})
		}
	}
	b.report.Texels = len(b.texels)
	b.each(len(b.texels), 0.01, b.pushOut)
	b.each(len(b.texels), 0.01, b.link)
	b.linkSeams()
	return nil
}

// inside returns a point of a face, kept off its edges: from one in a corner, rays would start within the wall.
func (b *baker) inside(face int, u, v float32, back bool) tracer.Point {
	f, weights := &b.world.Faces[face], [3]float32{1 - u - v, u, v}
	span := f.Corners[1].Sub(f.Corners[0]).Cross(f.Corners[2].Sub(f.Corners[0])).Len()
	var sum float32
	for k := range weights {
		height := span / f.Corners[(k+1)%3].Sub(f.Corners[(k+2)%3]).Len()
		weights[k] = max(weights[k], min(0.05/b.Density/height, 0.2))
		sum += weights[k]
	}
	return f.At(weights[1]/sum, weights[2]/sum, back)
}

// pushOut slides a texel that is just inside something to its outside, since filtering shows it there.
func (b *baker) pushOut(i int) {
	const nested = 3 // Out of a wall may be into its skirting.
	for range nested {
		if !b.pushOnce(&b.texels[i]) {
			return
		}
	}
}

func (b *baker) pushOnce(t *texel) (moved bool) {
	const reach = 2 // In texels.
	from, nearest := t.Position, vecmath.Inf
	right, up := tracer.Across(t.Face)
	for _, direction := range [...]vec3{right, up, right.Mul(-1), up.Mul(-1)} {
		const rise = 0.01 // Keeps it clear of the faces beside its own.
		to, normal, inside := b.world.Exit(from, direction.Add(t.Face.Mul(rise)), reach/b.Density)
		// A face that looks the other way is the far side of a cloth, whose light is not this side's.
		if inside && normal.Dot(t.Face) > -0.3 && to.Sub(from).Len() < nearest {
			t.Position, nearest = to, to.Sub(from).Len()
		}
	}
	return t.Position != from
}

// beside returns the texel that a step from a pixel leads to, or none.
func (b *baker) beside(pixel int32, step [2]int) int32 {
	width := b.file.Lightmap.Width
	return b.atPixel[b.pixel(int(pixel)%width+step[0], int(pixel)/width+step[1])]
}

// adjoin reports whether two points lie on one smooth surface, within so many texels.
func (b *baker) adjoin(p, q *tracer.Point, texels float32) bool {
	return p.Normal.Dot(q.Normal) > 0.5 && p.Position.Sub(q.Position).Len()*b.Density < texels
}

// mutuallyVisible looks from a little above two points, so that a surface which curves between them is no wall.
func (b *baker) mutuallyVisible(p, q *tracer.Point) bool {
	lift := (0.02 + 0.5*p.Face.Sub(q.Face).Len()) / b.Density
	return b.world.Sees(p.Position.Add(p.Face.Mul(lift)), q.Position.Add(q.Face.Mul(lift)))
}

func (b *baker) link(i int) {
	t := &b.texels[i]
	for k, step := range steps {
		t.links[k] = none
		const stretched = 3
		if j := b.beside(t.pixel, step); j == none || !b.adjoin(&t.Point, &b.texels[j].Point, stretched) {
			continue
		} else if b.mutuallyVisible(&t.Point, &b.texels[j].Point) {
			t.links[k] = j
		} else {
			t.walled |= 1 << k
		}
	}
}

// linkSeams joins each texel at the edge of a chart to the nearest of another, so that
// denoising does not stop there.
func (b *baker) linkSeams() {
	const reach = 1 // In texels.
	freeStep := func(t *texel) int {
		for k, link := range t.links {
			if link == none && t.walled>>k&1 == 0 {
				return k
			}
		}
		return none
	}
	// A cell is twice the reach, so the eight around a corner hold all that is near that.
	cellOf := func(p vec3, shift float64) (cell [3]int32) {
		for axis, x := range p {
			cell[axis] = int32(math.Floor(float64(x*b.Density)/(2*reach) + shift))
		}
		return cell
	}
	var edges []int32
	cells := map[[3]int32][]int32{}
	for i := range b.texels {
		if t := &b.texels[i]; freeStep(t) != none {
			cell := cellOf(t.Position, 0)
			edges, cells[cell] = append(edges, int32(i)), append(cells[cell], int32(i))
		}
	}
	width := int32(b.file.Lightmap.Width)
	b.each(len(edges), 0.01, func(edge int) {
		const crowd = 256 // More than this in a cell are too fine for a lightmap to tell apart.
		t, nearest, best := &b.texels[edges[edge]], int32(none), float32(reach)
		low := cellOf(t.Position, -0.5)
		for corner := range int32(8) {
			others := cells[[3]int32{low[0] + corner&1, low[1] + corner>>1&1, low[2] + corner>>2}]
			for _, j := range others[:min(len(others), crowd)] {
				other := &b.texels[j]
				dx, dy := other.pixel%width-t.pixel%width, other.pixel/width-t.pixel/width
				if max(dx, -dx, dy, -dy) > 3 && t.Normal.Dot(other.Normal) > 0.8 && b.adjoin(&t.Point, &other.Point, best) {
					nearest, best = j, t.Position.Sub(other.Position).Len()*b.Density
				}
			}
		}
		if k := freeStep(t); nearest != none && b.mutuallyVisible(&t.Point, &b.texels[nearest].Point) {
			t.links[k], t.seams = nearest, 1<<k
		}
	})
}

// within returns point tap of so many, spread over a texel. None is behind a wall.
func (b *baker) within(i, tap, taps int) tracer.Point {
	t := &b.texels[i]
	at := t.Point
	_, turn := math.Modf((float64(tap) + 0.5) * math.Phi)
	for axis, share := range [2]float32{(float32(tap)+0.5)/float32(taps) - 0.5, float32(turn) - 0.5} {
		if k := 2*axis + index(share < 0); t.links[k] != none && t.seams>>k&1 == 0 {
			offset := b.texels[t.links[k]].Position.Sub(t.Position).Mul(mgl32.Abs(share))
			at.Position = at.Position.Add(offset.Sub(t.Face.Mul(min(offset.Dot(t.Face), 0))))
		}
	}
	return at
}
