package lighting

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/lightmap"
)

type vec3 = mgl32.Vec3

// baker is the state of one Bake. Its steps fill it from the top down.
type baker struct {
	Options
	ctx    context.Context
	survey *bakefile.Survey
	world  *tracer.World
	device lightmap.Gatherer // Nil without one.
	file   *bakefile.File
	report Report

	sheets   []*sheet
	channels [lightmap.Channels][]*tracer.Lamp
	texels   []texel
	// atPixel is the texel in each pixel of the lightmap, or none.
	atPixel []int32
	// onFace is where each of the world's faces lies in the lightmap.
	onFace []faceTexels
	// direct is each texel's light from the lamps' own rays, and indirect the rest.
	direct   []vec3
	indirect []estimate

	done float64
}

const none = -1

// each calls work for each of n costly items, on all cores, which is a share of the whole bake.
// It stops early if the bake is cancelled.
func (b *baker) each(n int, share float64, work func(i int)) {
	const batch, grain = 1 << 14, 32
	from := b.done
	for start := 0; start < n && b.ctx.Err() == nil; start += batch {
		parallel.For(min(batch, n-start), grain, func(first, end int) {
			for i := first; i < end && b.ctx.Err() == nil; i++ {
				work(start + i)
			}
		})
		if share > 0 {
			b.reportProgress(from + share*float64(min(start+batch, n))/float64(n))
		}
	}
}

// spanLength keeps spans long, so that a core finds a texel's neighbours in its own cache.
func spanLength(n int) int { return max(n/1024, 512) }

// spans is like each, for items that cost little. It gives work those from first up to end.
func (b *baker) spans(n int, share float64, work func(first, end int)) {
	parallel.For(n, spanLength(n), func(first, end int) {
		if b.ctx.Err() == nil {
			work(first, end)
		}
	})
	if share > 0 {
		b.reportProgress(b.done + share)
	}
}

// collect calls find for each of n items, on all cores, and returns all that it appends, in the items' order.
func collect[T any](b *baker, n int, find func(found []T, i int) []T) []T {
	parts := make([][]T, n/spanLength(n)+1)
	b.spans(n, 0, func(first, end int) {
		var found []T
		for i := first; i < end; i++ {
			found = find(found, i)
		}
		parts[first/spanLength(n)] = found
	})
	return slices.Concat(parts...)
}

func (b *baker) reportProgress(done float64) {
	if b.done = done; b.Progress != nil {
		b.Progress(done)
	}
}

// trace lights the texels. Without a device, that takes two rounds. The first follows a few whole paths
// from each. The second follows many, and each ends on the first's smoothed result, so that it takes one ray.
func (b *baker) trace() error {
	smoothing := min(int(160/math.Sqrt(float64(b.Samples))), 32)
	if b.device != nil {
		return b.round(b.Samples, 1, nil, 0.8, smoothing)
	}
	b.direct, b.indirect = make([]vec3, len(b.texels)), make([]estimate, len(b.texels))
	b.each(len(b.texels), 0.03, func(i int) {
		const taps = 4
		for tap := range taps {
			b.direct[i] = b.direct[i].Add(b.world.Direct(b.within(i, tap, taps), (float32(tap)+float32(i%61)/61)/taps).Mul(1.0 / taps))
		}
	})
	// The second round averages the first's noise away, and would keep its blur.
	return cmp.Or(b.round(max(b.Samples/32, 2), 0, nil, 0.12, 3), b.round(b.Samples, 1, b.cached, 0.77, smoothing))
}

// round replaces the indirect light, after so many passes of the denoiser.
func (b *baker) round(paths int, seed uint32, cache tracer.Cache, share float64, smoothing int) error {
	next := make([]estimate, len(b.texels))
	err := b.gather(len(b.texels), func(i int) tracer.Point { return b.texels[i].Point }, paths, seed, cache, share, func(i int, g tracer.Gathered) {
		next[i], b.texels[i].behind = estimate{g.Light, g.Lean, g.Variance}, g.Inside
	})
	b.spans(len(b.texels), 0, func(first, end int) { // The cache has read these until now.
		for i := first; i < end; i++ {
			b.texels[i].buried = b.texels[i].behind > 0.6
		}
	})
	b.indirect = b.denoise(next, smoothing)
	return err
}

// cached is a tracer.Cache. It knows nothing beside a wall, where the nearest texel may be behind that.
func (b *baker) cached(face int, u, v float32, back bool) (vec3, bool) {
	at, ok := b.onFace[face].at(u, v, back)
	if !ok {
		return vec3{}, false
	}
	i := b.atPixel[b.pixel(int(at[0]), int(at[1]))]
	if i == none || b.texels[i].buried || b.texels[i].walled != 0 {
		return vec3{}, false
	}
	return b.direct[i].Add(b.indirect[i].light), true
}

// pixel returns the index of the nearest pixel of the lightmap.
func (b *baker) pixel(x, y int) int {
	m := &b.file.Lightmap
	return min(max(y, 0), m.Height-1)*m.Width + min(max(x, 0), m.Width-1)
}
