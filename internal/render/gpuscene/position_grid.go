package gpuscene

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/scene"
)

const (
	// coarsestStep is half a millimetre, if a mesh is in metres. One too large for that has no grid.
	coarsestStep, finestStep = 0x1p-11, 0x1p-60
	// mostShift is how far a coordinate may move, as a share of the vertex's largest.
	mostShift = 0x1p-19
	// leastHeight, in steps, is that of a triangle whose corners may move. It then turns by under mostTilt radians.
	leastHeight, mostTilt = 256, 1.0 / 64
)

// positionGrid is the points that take 64 bits in place of three floats. They are multiples of a
// power of two, so unpacking one rounds nothing. The zero value is no grid.
type positionGrid struct {
	step, perUnit float64
	origin        [3]int64 // In steps.
	bits          [3]int
}

// gridOver returns the finest that covers a box.
func gridOver(box scene.Box) (finest positionGrid) {
	for step := coarsestStep; step >= finestStep; step /= 2 {
		g := positionGrid{step: step, perUnit: 1 / step}
		for axis := range 3 {
			low, high := math.Floor(float64(box.Min[axis])/step), math.Ceil(float64(box.Max[axis])/step)
			if !(high-low < 1<<24 && math.Abs(low) < 1<<62) {
				return finest
			}
			g.origin[axis], g.bits[axis] = int64(low), max(bits.Len(uint(high-low)), 1)
		}
		if g.bits[0]+g.bits[1]+g.bits[2] > 64 {
			break
		}
		finest = g
	}
	return finest
}

func (g *positionGrid) steps(x float32) int64 { return int64(math.RoundToEven(float64(x) * g.perUnit)) }

func (g *positionGrid) length(steps int64) float32 { return float32(float64(steps) * g.step) }

func (g *positionGrid) round(x float32) float32 { return g.length(g.steps(x)) }

// pack is what unpackPosition in GLSL undoes. Z takes the bits that x and y leave of their words.
func (g *positionGrid) pack(p *mgl32.Vec3) (first, second uint32) {
	x, y, z := uint32(g.steps(p[0])-g.origin[0]), uint32(g.steps(p[1])-g.origin[1]), uint32(g.steps(p[2])-g.origin[2])
	return x | z<<g.bits[0], y | z>>(32-g.bits[0])<<g.bits[1]
}

// exactCells is the cells of a grid whose vertices stay where they are, by their hashes. So the vertices
// of a seam all stay or all move, and a collision only keeps some more.
type exactCells struct {
	*positionGrid
	words []atomic.Uint32
}

func (e *exactCells) bitOf(p *mgl32.Vec3) (word *atomic.Uint32, bit uint32) {
	hash := uint64(e.steps(p[0]))*0x9e3779b97f4a7c15 + uint64(e.steps(p[1]))*0xc2b2ae3d27d4eb4f + uint64(e.steps(p[2]))*0xd6e8feb86659fd93
	index, _ := bits.Mul64((hash^hash>>32)*0x9e3779b97f4a7c15, uint64(32*len(e.words)))
	return &e.words[index/32], 1 << (index % 32)
}

func (e *exactCells) add(p *mgl32.Vec3) {
	word, bit := e.bitOf(p)
	word.Or(bit)
}

func (e *exactCells) has(p *mgl32.Vec3) bool {
	word, bit := e.bitOf(p)
	return word.Load()&bit != 0
}

// snap moves onto the grid those positions for which that cannot show, and says which they are.
//
// The corners of the coarsest clusters stay. Every open border is among those, so meshes that meet
// still do, whatever their grids and transforms.
func (g *positionGrid) snap(positions []mgl32.Vec3, h *meshlet.Hierarchy, box scene.Box) (snapped []bool) {
	exact := exactCells{g, make([]atomic.Uint32, len(positions)/4+1)}
	parallel.For(len(h.Clusters), clusterGrain, func(first, end int) {
		for i := first; i < end; i++ {
			root := h.Clusters[i].Parent.Error == meshlet.NoParent
			for t := h.IndicesOf(&h.Clusters[i]); len(t) >= 3; t = t[3:] {
				if a, b, c := &positions[t[0]], &positions[t[1]], &positions[t[2]]; root || g.disturbs(a, b, c) {
					exact.add(a)
					exact.add(b)
					exact.add(c)
				}
			}
		}
	})
	parallel.For(len(positions), vertexGrain, func(first, end int) {
		for i := first; i < end; i++ {
			if !g.isNear(&positions[i], &box) {
				exact.add(&positions[i])
			}
		}
	})
	snapped = make([]bool, len(positions))
	parallel.For(len(positions), vertexGrain, func(first, end int) {
		for i := first; i < end; i++ {
			if p := &positions[i]; !exact.has(p) {
				snapped[i], p[0], p[1], p[2] = true, g.round(p[0]), g.round(p[1]), g.round(p[2])
			}
		}
	})
	return snapped
}

// disturbs reports whether a triangle is too fine for the grid, or lies between two of its planes, where a decal may lie on it.
func (g *positionGrid) disturbs(a, b, c *mgl32.Vec3) bool {
	for axis := range 3 {
		if x := a[axis]; x == b[axis] && b[axis] == c[axis] && g.round(x) != x {
			return true
		}
	}
	ab, ac := vecmath.Widen(b).Sub(vecmath.Widen(a)), vecmath.Widen(c).Sub(vecmath.Widen(a))
	normal, bc, least := ab.Cross(ac), ac.Sub(ab), leastHeight*g.step
	longest := normal.Dot(normal) / (least * least) // The square of the longest side that leaves it so high.
	return !(ab.Dot(ab) < longest && ac.Dot(ac) < longest && bc.Dot(bc) < longest)
}

// isNear reports whether a position is near enough to a point of the grid, within a box.
func (g *positionGrid) isNear(p *mgl32.Vec3, box *scene.Box) bool {
	most := mostShift * max(vecmath.Abs(p[0]), vecmath.Abs(p[1]), vecmath.Abs(p[2]))
	for axis, x := range p {
		if to := g.round(x); !(vecmath.Abs(to-x) <= most && box.Min[axis] <= to && to <= box.Max[axis]) {
			return false
		}
	}
	return true
}
