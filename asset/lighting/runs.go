package lighting

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/base/vecmath"
)

// run is some texels that follow each other.
type run struct {
	texels []texel
	// open says that they face one way, and that room holds nothing. Most rays on a wide floor are spared so.
	open bool
	// room holds them, and pushReach around them, just above their surface.
	room vecmath.AABB
}

// eachRun calls work for all texels, on all cores, which is a share of the whole bake.
func (b *baker) eachRun(share float64, work func(*run)) {
	const length = 32
	b.spans(len(b.texels), share, func(first, end int) {
		r := new(run)
		for r.texels = range slices.Chunk(b.texels[first:end], length) {
			r.room, r.open = b.roomAround(r.texels)
			work(r)
		}
	})
}

func (b *baker) roomAround(texels []texel) (room vecmath.AABB, open bool) {
	const beyond, rise = 1.1 * pushReach, 0.1 // In texels.
	bounds, face := vecmath.EmptyAABB, texels[0].Face
	for i := range texels {
		if texels[i].Face != face {
			return room, false
		}
		bounds.AddPoint(texels[i].Position)
	}
	right, up := tracer.Across(face)
	for axis := range face {
		across := beyond * max(mgl32.Abs(right[axis]), mgl32.Abs(up[axis]))
		room.Min[axis] = bounds.Min[axis] + (min(rise*face[axis], 0)-across)/b.Density
		room.Max[axis] = bounds.Max[axis] + (max(rise*face[axis], 0)+across)/b.Density
	}
	return room, b.world.Empty(&room)
}

// holds reports whether a point is in a run's empty room.
func (r *run) holds(p *vec3) bool {
	low, high := &r.room.Min, &r.room.Max
	return r.open && p[0] >= low[0] && p[1] >= low[1] && p[2] >= low[2] && p[0] <= high[0] && p[1] <= high[1] && p[2] <= high[2]
}
