package ibl

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
)

// Sun is a directional light that was lifted out of a panorama. The zero Sun is none.
type Sun struct {
	// Toward points at it.
	Toward mgl32.Vec3
	Lux    mgl32.Vec3
	// Radius is in radians.
	Radius float32

	disc []sunTexel
}

// sunTexel is what was lifted from one texel.
type sunTexel struct {
	x, y            int
	direction       vec
	radiance        vec
	luminance, flux float32 // The latter is times the solid angle.
}

// What it takes for the brightest region to be a sun.
const (
	searchRadius = 5 * math.Pi / 180 // It has room for a lens's glare.
	largestSun   = 2.5 * math.Pi / 180
	// leastShare is of all the panorama's light.
	leastShare = 0.05
	// leastContrast is to the sky around it. The corner of a window has less.
	leastContrast = 16
)

// LiftSun takes the sun out of a panorama, if that has one. The two together keep its energy.
func LiftSun(m *hdr.Image) Sun {
	if !hasPixels(m) {
		return Sun{}
	}
	g := newGrid(m.Width, m.Height)
	peak, total := brightest(m, g)
	reach := max(searchRadius, 2*math.Pi/float64(min(m.Height, m.Width/2+1)))
	around := meanLuminance(m, g, g.between(peak, reach, 1.5*reach))

	var s Sun
	var flux float32
	var center, lux vec
	ceiling := 2 * around
	for x, y := range g.between(peak, 0, reach) {
		if c := usablePixel(m, x, y); luminance(c) > ceiling {
			above := luminance(c) - ceiling
			t := sunTexel{x, y, g.direction(x, y), c.Mul(above / luminance(c)), above, above * g.solidAngle[y]}
			s.disc, flux, lux = append(s.disc, t), flux+t.flux, lux.Add(t.radiance.Mul(g.solidAngle[y]))
		}
	}
	if !(flux > leastShare*total) || !vecmath.Finite(lux.Sum()) {
		return Sun{}
	}
	for _, t := range s.disc {
		center = center.Add(t.direction.Mul(t.flux / flux))
	}
	center = center.Unit()
	s.Toward, s.Lux, s.Radius = mgl32.Vec3{center.X, center.Y, center.Z}, mgl32.Vec3{lux.X, lux.Y, lux.Z}, radiusOf(s.disc, center, flux)
	if s.Radius > largestSun || flux < leastContrast*around*math.Pi*s.Radius*s.Radius {
		return Sun{}
	}
	for _, t := range s.disc {
		setPixel(m, t.x, t.y, usablePixel(m, t.x, t.y).Mul(ceiling/(ceiling+t.luminance)))
	}
	return s
}

// Turned returns the direction to the sun once its panorama has turned about +Y.
func (s *Sun) Turned(degrees float32) mgl32.Vec3 {
	return mgl32.Rotate3DY(mgl32.DegToRad(degrees)).Mul3x1(s.Toward)
}

// Hue returns its colour at a luminance of 1.
func (s *Sun) Hue() mgl32.Vec3 {
	return s.Lux.Mul(1 / max(luminance(vec{X: s.Lux[0], Y: s.Lux[1], Z: s.Lux[2]}), 1e-30))
}

// brightest returns the direction of the brightest texel, and the luminance summed over the sphere.
func brightest(m *hdr.Image, g *grid) (toward vec, total float32) {
	type row struct {
		at        int
		peak, sum float32
	}
	rows := make([]row, m.Height)
	inParallel(m.Height, func(y int) {
		var r row
		for x := range m.Width {
			l := luminance(usablePixel(m, x, y))
			if r.sum += l; l > r.peak {
				r.at, r.peak = x, l
			}
		}
		rows[y] = r
	})
	best := 0
	for y, r := range rows {
		if total += r.sum * g.solidAngle[y]; r.peak > rows[best].peak {
			best = y
		}
	}
	return g.direction(rows[best].at, best), total
}

// between yields the texels whose angle from an axis is in a range.
func (g *grid) between(axis vec, from, to float64) iter.Seq2[int, int] {
	chord := func(angle float64) float32 { return float32(2 * math.Sin(min(angle, math.Pi)/2)) }
	near, far := chord(from), chord(to)
	return func(yield func(x, y int) bool) {
		for y, row := range g.rows {
			for x := 0; x < len(g.columns) && vecmath.Abs(row.cos-axis.Y) < far; x++ {
				if gap := g.direction(x, y).Sub(axis).Len(); gap >= near && gap < far && !yield(x, y) {
					return
				}
			}
		}
	}
}

func meanLuminance(m *hdr.Image, g *grid, texels iter.Seq2[int, int]) float32 {
	var flux, solidAngle float32
	for x, y := range texels {
		flux, solidAngle = flux+luminance(usablePixel(m, x, y))*g.solidAngle[y], solidAngle+g.solidAngle[y]
	}
	return flux / max(solidAngle, 1e-30)
}

// radiusOf is that of an even disc that has half of its light in the same solid angle. Unlike a
// variance, that is not swayed by glare. It sorts the texels.
func radiusOf(disc []sunTexel, center vec, flux float32) float32 {
	slices.SortStableFunc(disc, func(a, b sunTexel) int {
		return cmp.Compare(a.direction.Sub(center).Len(), b.direction.Sub(center).Len())
	})
	var solidAngle, gap float32
	for left, i := flux/2, 0; left > 0 && i < len(disc); i++ {
		solidAngle += min(left, disc[i].flux) / disc[i].luminance
		left, gap = left-disc[i].flux, disc[i].direction.Sub(center).Len()
	}
	return max(vecmath.Sqrt(2*solidAngle/math.Pi), gap) // The gap counts where the light is in several spots.
}

func luminance(c vec) float32 { return 0.2126*c.X + 0.7152*c.Y + 0.0722*c.Z }
