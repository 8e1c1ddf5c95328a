package ktx2

import (
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/bc7"
)

// ramp is a BC7 line through some of a palette's colours.
type ramp struct {
	ends   [2][3]uint8
	steps  [4]uint8 // Each colour's.
	fitted bool
}

type rampKind int

const (
	fineRamp   rampKind = iota // Mode 6's.
	coarseRamp                 // Mode 5's.
	alphaRamp                  // Mode 5's, through green alone.
	rampKinds
)

// fitRamp gives each colour in use the nearest step between the darkest and the brightest. It then
// moves the ends by least squares, since a channel that is clamped bends the palette.
func fitRamp(kind rampKind, p palette, used int) ramp {
	weights := bc7.Weights(5)
	switch kind {
	case fineRamp:
		weights = bc7.Weights(6)
	case alphaRamp:
		for i, color := range p {
			p[i] = [3]uint8{color[1], color[1], color[1]}
		}
	}
	r := ramp{ends: [2][3]uint8{p[bits.TrailingZeros(uint(used))], p[bits.Len(uint(used))-1]}, fitted: true}
	if r.ends[0] == r.ends[1] {
		return r
	}
	start := vector(r.ends[0])
	axis := vector(r.ends[1]).Sub(start)
	var count, sum, squares float32
	var colors, weighted mgl32.Vec3
	for i, color := range p {
		if used>>i&1 == 0 {
			continue
		}
		r.steps[i] = nearestStep(weights, 64*vector(color).Sub(start).Dot(axis)/axis.LenSqr())
		along := float32(weights[r.steps[i]]) / 64
		count, sum, squares = count+1, sum+along, squares+along*along
		colors, weighted = colors.Add(vector(color)), weighted.Add(vector(color).Mul(along))
	}
	slope := weighted.Mul(count).Sub(colors.Mul(sum)).Mul(1 / (count*squares - sum*sum))
	start = colors.Sub(slope.Mul(sum)).Mul(1 / count)
	for e, end := range [...]mgl32.Vec3{start, start.Add(slope)} {
		if alpha := r.ends[e][1]; kind == alphaRamp && (alpha == 0 || alpha == 255) {
			continue // Clear stays clear, and opaque opaque.
		}
		for c, value := range end {
			r.ends[e][c] = uint8(min(max(value+0.5, 0), 255))
		}
	}
	return r
}

func vector(c [3]uint8) mgl32.Vec3 { return mgl32.Vec3{float32(c[0]), float32(c[1]), float32(c[2])} }
