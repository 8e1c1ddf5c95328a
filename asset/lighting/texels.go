package lighting

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/asset/internal/uvatlas"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
)

// texel is a pixel of the lightmap that shows some surface.
type texel struct {
	tracer.Point
	x, y uint16 // In the lightmap.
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
	b.placeFaces()
	b.placeTexels()
	b.report.Texels = len(b.texels)
	b.eachRun(0.01, b.pushOut)
	b.eachRun(0.01, b.link)
	b.linkSeams()
	return nil
}

func (b *baker) placeFaces() {
	b.onFace = make([]faceTexels, len(b.world.Faces))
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
	}
}

// sheetRow is a row of a sheet's pixels. So many of them are texels, numbered from first.
type sheetRow struct {
	*sheet
	y, first, count int
}

func (r *sheetRow) pixels() []uvatlas.Texel {
	return r.raster.Texels[r.y*r.raster.Width:][:r.raster.Width]
}

// placeTexels numbers them sheet by sheet, and row by row.
func (b *baker) placeTexels() {
	const grain = 8
	var rows []sheetRow
	for _, s := range b.sheets {
		for y := range s.raster.Height {
			rows = append(rows, sheetRow{sheet: s, y: y})
		}
	}
	parallel.For(len(rows), grain, func(first, end int) {
		for i := first; i < end; i++ {
			for _, at := range rows[i].pixels() {
				rows[i].count += index(b.faceOf(rows[i].sheet, at.Triangle) != none)
			}
		}
	})
	count := 0
	for i := range rows {
		rows[i].first, count = count, count+rows[i].count
	}
	b.texels, b.atPixel = make([]texel, count), make([]int32, b.file.Lightmap.Width*b.file.Lightmap.Height)
	parallel.For(len(b.atPixel), spanLength(len(b.atPixel)), func(first, end int) {
		for i := first; i < end; i++ {
			b.atPixel[i] = none
		}
	})
	parallel.For(len(rows), grain, func(first, end int) {
		for i := first; i < end; i++ {
			b.placeRow(&rows[i])
		}
	})
}

// faceOf returns the face of the world that a triangle of a sheet's raster is, or none if it lacks that side.
func (b *baker) faceOf(s *sheet, triangle int32) int {
	if triangle >= 0 {
		if face := b.world.First[s.node] + s.faces[triangle]; b.onFace[face].sides[index(s.back)] != nil {
			return face
		}
	}
	return none
}

func (b *baker) placeRow(row *sheetRow) {
	var in interior
	next := row.first
	for x, at := range row.pixels() {
		face := b.faceOf(row.sheet, at.Triangle)
		if face == none {
			continue
		}
		if in.face != &b.world.Faces[face] {
			in = b.interiorOf(face)
		}
		t := &b.texels[next]
		t.Point, t.x, t.y = in.at(at.U, at.V, row.back), uint16(row.origin[0]+x), uint16(row.origin[1]+row.y)
		b.atPixel[b.pixel(int(t.x), int(t.y))] = int32(next)
		next++
	}
}

// interior is a face without its edges: from a point in a corner, rays would start within the wall.
type interior struct {
	face  *tracer.Face
	least [3]float32 // Of each corner's weight.
}

func (b *baker) interiorOf(face int) interior {
	f := &b.world.Faces[face]
	in, span := interior{face: f}, f.Corners[1].Sub(f.Corners[0]).Cross(f.Corners[2].Sub(f.Corners[0])).Len()
	for k := range in.least {
		height := span / distance(&f.Corners[(k+1)%3], &f.Corners[(k+2)%3])
		in.least[k] = min(0.05/b.Density/height, 0.2)
	}
	return in
}

func (in *interior) at(u, v float32, back bool) tracer.Point {
	w, u, v := max(1-u-v, in.least[0]), max(u, in.least[1]), max(v, in.least[2])
	return in.face.At(u/(w+u+v), v/(w+u+v), back)
}

// pushReach is how far pushOut looks, in texels.
const pushReach = 2

// pushOut slides each texel that is just inside something to its outside, since filtering shows it there.
func (b *baker) pushOut(r *run) {
	const nested = 3 // Out of a wall may be into its skirting.
	for i := 0; i < len(r.texels) && !r.open; i++ {
		for range nested {
			if !b.pushOnce(&r.texels[i]) {
				break
			}
		}
	}
}

func (b *baker) pushOnce(t *texel) (moved bool) {
	from, nearest := t.Position, vecmath.Inf
	right, up := tracer.Across(t.Face)
	for _, direction := range [...]vec3{right, up, right.Mul(-1), up.Mul(-1)} {
		const rise = 0.01 // Keeps it clear of the faces beside its own.
		to, normal, inside := b.world.Exit(from, direction.Add(t.Face.Mul(rise)), pushReach/b.Density)
		// A face that looks the other way is the far side of a cloth, whose light is not this side's.
		if inside && normal.Dot(t.Face) > -0.3 && to.Sub(from).Len() < nearest {
			t.Position, nearest = to, to.Sub(from).Len()
		}
	}
	return t.Position != from
}

// beside returns the texel that is so many pixels from one, or none.
func (b *baker) beside(t *texel, dx, dy int) int32 {
	return b.atPixel[b.pixel(int(t.x)+dx, int(t.y)+dy)]
}

// within returns point tap of so many, spread over a texel. None is behind a wall.
func (b *baker) within(i, tap, taps int) tracer.Point {
	t := &b.texels[i]
	at := t.Point
	turns := (float64(tap) + 0.5) * math.Phi
	for axis, share := range [2]float32{(float32(tap)+0.5)/float32(taps) - 0.5, float32(turns-math.Floor(turns)) - 0.5} {
		if k := 2*axis + index(share < 0); t.links[k] != none && t.seams>>k&1 == 0 {
			var offset vec3
			addChange(&offset, &t.Position, &b.texels[t.links[k]].Position, mgl32.Abs(share))
			advance(&offset, &t.Face, -min(dot(&offset, &t.Face), 0))
			advance(&at.Position, &offset, 1)
		}
	}
	return at
}
