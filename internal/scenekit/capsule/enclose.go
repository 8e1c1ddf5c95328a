package capsule

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
)

// enclose fits a capsule along the points' principal axis, so that its surface passes among them.
func enclose(points []mgl64.Vec3) Capsule {
	center, covariance := moments(points)
	axis := principalAxis(covariance)
	outline := make([]axialPoint, len(points))
	low, high := math.Inf(1), math.Inf(-1)
	for i, p := range points {
		offset := p.Sub(center)
		along := offset.Dot(axis)
		outline[i] = axialPoint{along, offset.Sub(axis.Mul(along)).Len()}
		low, high = min(low, along), max(high, along)
	}

	// A limb is open at its joints, where no point would hold a capsule back, so tips that
	// pass the last points cost something too.
	const steps, overshootCost = 32, 0.05
	var inset, radius float64
	least := math.Inf(1)
	for step := range steps + 1 {
		in := (high - low) / 2 * float64(step) / steps
		mean, variance := distances(outline, low+in, high-in)
		overshoot := max(mean-in, 0)
		if cost := variance + overshootCost*overshoot*overshoot; cost < least {
			least, inset, radius = cost, in, mean
		}
	}
	// A capsule as wide as a flat part, such as a hand or a cape, would stand far out of it.
	radius = mgl64.Clamp(2*thinnest(covariance, axis), radius/4, radius)
	return Capsule{A: vecmath.To32(center.Add(axis.Mul(low + inset))), B: vecmath.To32(center.Add(axis.Mul(high - inset))), Radius: float32(radius)}
}

// axialPoint is a point as seen from an axis.
type axialPoint struct{ along, across float64 }

// distances measures how far the points are from a stretch of their axis.
func distances(outline []axialPoint, from, to float64) (mean, variance float64) {
	var sum, squares float64
	for _, s := range outline {
		beyond := max(from-s.along, s.along-to, 0)
		squared := beyond*beyond + s.across*s.across
		sum, squares = sum+math.Sqrt(squared), squares+squared
	}
	mean = sum / float64(len(outline))
	return mean, squares/float64(len(outline)) - mean*mean
}

func moments(points []mgl64.Vec3) (center mgl64.Vec3, covariance mgl64.Mat3) {
	share := 1 / float64(len(points))
	for _, p := range points {
		center = center.Add(p.Mul(share))
	}
	for _, p := range points {
		offset := p.Sub(center)
		covariance = covariance.Add(offset.OuterProd3(offset.Mul(share)))
	}
	return center, covariance
}

// principalAxis squares a covariance until all its columns lie along its greatest eigenvector.
func principalAxis(m mgl64.Mat3) mgl64.Vec3 {
	if m.Trace() == 0 {
		return mgl64.Vec3{1, 0, 0}
	}
	for range 16 {
		m = m.Mul(1 / m.Trace())
		m = m.Mul3(m)
	}
	longest := 0
	for i := range 3 {
		if m.At(i, i) > m.At(longest, longest) {
			longest = i
		}
	}
	return m.Col(longest).Normalize()
}

// thinnest returns the least standard deviation in any direction, given the principal axis.
func thinnest(covariance mgl64.Mat3, axis mgl64.Vec3) float64 {
	greatest := axis.Dot(covariance.Mul3x1(axis))
	if greatest == 0 {
		return 0
	}
	// The other two eigenvalues have this mean and this product.
	mean, product := (covariance.Trace()-greatest)/2, covariance.Det()/greatest
	return math.Sqrt(max(mean-math.Sqrt(max(mean*mean-product, 0)), 0))
}
