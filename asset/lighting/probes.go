package lighting

import (
	"math"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/data/lightmap"
)

// axes are in the order of a probe's sides.
var axes = [...]vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}

// placeProbes fills the scene's box, and the room above it for someone who stands on top.
func (b *baker) placeProbes() error {
	// The grid starts off the box by an odd share of a cell, so that walls at round places miss its probes.
	const headroom, offset = 2, 0.43
	bounds, most := b.world.Bounds, min(bakefile.MaxProbes, 1e6*float64(b.MemoryMB)/8/lightmap.ProbeBytes)
	size := bounds.Max.Sub(bounds.Min).Add(vec3{0, headroom * b.ProbeSpacing, 0})
	for spacing := b.ProbeSpacing; ; spacing *= 1.02 {
		grid, probes := lightmap.Grid{Origin: bounds.Min.Sub(vec3{offset, offset, offset}.Mul(spacing)), Spacing: spacing}, 1.0
		longest := 0.0
		for axis := range size {
			count := math.Ceil(float64(size[axis]/spacing)+offset) + 1
			grid.Counts[axis], probes, longest = uint16(min(count, math.MaxUint16)), probes*count, max(longest, count)
		}
		if probes <= most && longest <= math.MaxUint16 {
			b.file.Grid = grid
			b.report.Probes, b.report.ProbeSpacing, b.report.ProbeBytes = grid.Size(), spacing, grid.Size()*lightmap.ProbeBytes
			return nil
		}
	}
}

func (b *baker) probePosition(i int) vec3 {
	g := &b.file.Grid
	columns, rows := int(g.Counts[0]), int(g.Counts[1])
	return g.Origin.Add(vec3{float32(i % columns), float32(i / columns % rows), float32(i / columns / rows)}.Mul(g.Spacing))
}

func (b *baker) lightProbes() error {
	g := b.file.Grid
	b.file.Probes = make([]lightmap.Probe, g.Size())
	insides := make([]float32, len(axes)*g.Size())
	sideOf := func(i int) tracer.Point {
		return tracer.Point{Position: b.probePosition(i / len(axes)), Normal: axes[i%len(axes)], Face: axes[i%len(axes)]}
	}
	const seed = 2 // The texels' rounds have those before.
	// No denoiser follows, so it takes more paths than a texel.
	err := b.gather(len(insides), sideOf, 4*b.Samples, seed, b.cached, 0.02, func(i int, found tracer.Gathered) {
		b.file.Probes[i/len(axes)].Light[i%len(axes)], insides[i] = lightmap.PackLight(found.Light), found.Inside
	})
	b.each(g.Size(), 0, func(i int) {
		p, position := &b.file.Probes[i], b.probePosition(i)
		var inside float32
		for side, axis := range axes {
			inside += insides[len(axes)*i+side] / float32(len(axes))
			reach := uint32(31)
			if distance := b.world.Distance(position, axis, g.Spacing); distance < g.Spacing {
				reach = uint32(30*distance/g.Spacing + 0.5)
			}
			p.Reach |= reach << (5 * side)
		}
		if inside > 0.3 {
			p.Reach |= lightmap.Buried
		}
		p.Shadows = packShadows(b.shadows(position, func(int, int) tracer.Point { return tracer.Point{Position: position} }))
	})
	return err
}
