package lighting

import (
	"math"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/base/parallel"
)

// adjoin reports whether two points lie on one smooth surface, within so many texels.
func (b *baker) adjoin(p, q *tracer.Point, texels float32) bool {
	return dot(&p.Normal, &q.Normal) > 0.5 && distance(&p.Position, &q.Position)*b.Density < texels
}

// mutuallyVisible looks from a little above two points, so that a surface which curves between them is no wall.
// Near is a run that both may be in the room of, or nil.
func (b *baker) mutuallyVisible(p, q *tracer.Point, near *run) bool {
	from, to, lift := p.Position, q.Position, (0.02+0.5*distance(&p.Face, &q.Face))/b.Density
	advance(&from, &p.Face, lift)
	advance(&to, &q.Face, lift)
	return near != nil && near.holds(&from) && near.holds(&to) || b.world.Sees(from, to)
}

func (b *baker) link(r *run) {
	const stretched = 3
	for i := range r.texels {
		t := &r.texels[i]
		for k, step := range &steps {
			t.links[k] = none
			if j := b.beside(t, step[0], step[1]); j == none || !b.adjoin(&t.Point, &b.texels[j].Point, stretched) {
				continue
			} else if b.mutuallyVisible(&t.Point, &b.texels[j].Point, r) {
				t.links[k] = j
			} else {
				t.walled |= 1 << k
			}
		}
	}
}

// freeStep returns one that leads to neither a texel nor a wall, or none.
func (t *texel) freeStep() int {
	for k, link := range &t.links {
		if link == none && t.walled>>k&1 == 0 {
			return k
		}
	}
	return none
}

// seamReach is how far a link may go across a seam, in texels.
const seamReach = 1

// cell is a cube of twice seamReach, so the eight around a corner hold all that is near that.
type cell [3]int32

func (b *baker) cellOf(p vec3, shift float64) (c cell) {
	for axis, x := range p {
		c[axis] = int32(math.Floor(float64(x*b.Density)/(2*seamReach) + shift))
	}
	return c
}

// edgeTexel is one at the edge of a chart.
type edgeTexel struct {
	index int32
	cell  cell
}

// edgeGrid lists the texels in each cell. It is in shards, which cores can fill side by side.
type edgeGrid [16]map[cell][]int32

func (c cell) shard() int { return int(uint32(c[0]+3*c[1]+5*c[2]) % uint32(len(edgeGrid{}))) }

func newEdgeGrid(edges []edgeTexel) *edgeGrid {
	const crowd = 256 // More than this in a cell are too fine for a lightmap to tell apart.
	grid := new(edgeGrid)
	parallel.For(len(grid), 1, func(shard, _ int) {
		cells := map[cell][]int32{}
		for _, e := range edges {
			if e.cell.shard() == shard && len(cells[e.cell]) < crowd {
				cells[e.cell] = append(cells[e.cell], e.index)
			}
		}
		grid[shard] = cells
	})
	return grid
}

// linkSeams joins each texel at the edge of a chart to the nearest of another, so that
// denoising does not stop there.
func (b *baker) linkSeams() {
	edges := collect(b, len(b.texels), func(found []edgeTexel, i int) []edgeTexel {
		if t := &b.texels[i]; t.freeStep() != none {
			return append(found, edgeTexel{int32(i), b.cellOf(t.Position, 0)})
		}
		return found
	})
	grid := newEdgeGrid(edges)
	b.spans(len(edges), 0.01, func(first, end int) {
		for _, e := range edges[first:end] {
			t := &b.texels[e.index]
			if j, k := b.acrossSeam(t, grid), t.freeStep(); j != none && b.mutuallyVisible(&t.Point, &b.texels[j].Point, nil) {
				t.links[k], t.seams = j, 1<<k
			}
		}
	})
}

// acrossSeam returns the nearest texel that is beside one on the surface and not in the lightmap, or none.
func (b *baker) acrossSeam(t *texel, grid *edgeGrid) int32 {
	nearest, best, low := int32(none), float32(seamReach), b.cellOf(t.Position, -0.5)
	for corner := range int32(8) {
		c := cell{low[0] + corner&1, low[1] + corner>>1&1, low[2] + corner>>2}
		for _, j := range grid[c.shard()][c] {
			other := &b.texels[j]
			apart := distance(&t.Position, &other.Position) * b.Density
			if !(apart < best && dot(&t.Normal, &other.Normal) > 0.8) {
				continue
			}
			if dx, dy := int(other.x)-int(t.x), int(other.y)-int(t.y); max(dx, -dx, dy, -dy) > 3 {
				nearest, best = j, apart
			}
		}
	}
	return nearest
}
