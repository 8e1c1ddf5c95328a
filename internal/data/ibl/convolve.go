package ibl

import (
	"math"

	"github.com/keel/keel/internal/base/vecmath"
)

// A convolution sums over a cut through the light tree: small patches where the lobe bends
// or the light is strong, and large ones elsewhere. Nothing is sampled at random, so a sun
// leaves no noise.

// A tolerance bounds the share of the result that one patch may get wrong. Under a narrow
// lobe the errors of neighbours mostly cancel, and there are many more texels to fill.
const (
	roughTolerance = 0.0005
	draftTolerance = 0.1
)

// lobe weighs light by D(h)·(n·l), for a viewer along the normal.
type lobe struct {
	alpha2    float32
	slope     float32
	area      float32 // Roughly the integral of weight over the sphere.
	tolerance float32
}

func newLobe(roughness float64) lobe {
	alpha := float32(roughness * roughness)
	alpha2 := alpha * alpha
	return lobe{alpha2, (1 - alpha2) / 2, 4 * math.Pi / (alpha2 * (1 + 3*alpha)), roughTolerance / float32(math.Pow(roughness, 1.3))}
}

// falloff is the term that GGX divides by the square of. Since (n·h)² = (1 + n·l)/2, it is
// linear in the versine, 1 - n·l.
func (l lobe) falloff(versine float32) float32 { return l.alpha2 + l.slope*versine }

// weight is that of a bundle whose mean makes the given cosine with the normal.
func (l lobe) weight(cos float32, b *bundle) float32 {
	f := l.falloff(b.length - cos)
	if cos <= b.spread { // Part of it is below the horizon.
		if cos += b.spread; cos <= 0 {
			return 0
		}
		cos *= cos / (4 * b.spread)
	}
	return cos / (f * f)
}

// mean returns the radiance under the lobe about a normal. Dividing by the weights as they
// were summed, and not by their true integral, cancels most of the cut's error, and all of
// it for a uniform panorama.
func (l lobe) mean(cut []patch, normal vec) vec {
	var power vec
	var solidAngle float32
	for i := range cut {
		p := &cut[i]
		power = power.Add(p.power.Mul(l.weight(normal.Dot(p.hotspot.mean), &p.hotspot)))
		solidAngle += p.solidAngle * l.weight(normal.Dot(p.center.mean), &p.center)
	}
	return power.Mul(1 / solidAngle)
}

// tile is a block of neighbouring texels, which share one cut.
type tile struct {
	corners [4]vec
	center  vec
	radius  float32
}

func newTile(face, left, top, side, size int) (t tile) {
	for i := range t.corners {
		t.corners[i] = texelNormal(face, left+i%2*(side-1), top+i/2*(side-1), size)
		t.center = t.center.Add(t.corners[i])
	}
	t.center = t.center.Unit()
	for _, corner := range t.corners {
		t.radius = max(t.radius, corner.Sub(t.center).Len())
	}
	return t
}

func texelNormal(face, x, y, size int) vec {
	return cubeDirection(face, float32(x)+0.5, float32(y)+0.5, size).Unit()
}

// appendCut appends the largest patches that keep within tolerance all over a tile, where
// the channels of the result are expected to sum to brightness.
func (l lobe) appendCut(cut []patch, tree lightTree, t *tile, brightness, tolerance float32) []patch {
	perBrightness, allowed := 1/brightness, tolerance*l.area
	for i := int32(0); int(i) < len(tree); {
		n := &tree[i]
		distance, reach := n.center.mean.Sub(t.center).Len(), n.radius+t.radius
		cos, gap := n.center.mean.Dot(t.center), distance-reach
		if cos < -reach {
			i = n.next
			continue
		}
		if gap < 0 {
			gap = 0
		}
		// A patch errs where the GGX term curves across it, and where its three colours lie
		// on different sides of their one hotspot.
		f := l.falloff(gap * gap / 2)
		bend := (l.slope*n.radius + f/8) * n.radius
		load := n.power.Sum() * perBrightness
		if load < n.solidAngle {
			load = n.solidAngle
		}
		if n.next == i+1 || load*bend <= allowed*f*f*f {
			cut = append(cut, n.patch)
			i = n.next
		} else {
			i++
		}
	}
	return cut
}

// convolve returns a cube of the mean radiance under a lobe.
func convolve(tree lightTree, l lobe, size int) []uint16 {
	level := make([]uint16, 4*6*size*size)
	side := min(size/8, 4)
	// Detail that is this much darker than the panorama's mean is not worth refining for.
	darkest := 1e-4*tree[0].power.Sum()/tree[0].solidAngle + 1e-20
	inParallel(6*size/side, func(strip int) {
		face, top := strip*side/size, strip*side%size
		cut := make([]patch, 0, 512)
		for left := 0; left < size; left += side {
			t := newTile(face, left, top, side, size)
			brightness := vecmath.Inf
			cut = l.appendCut(cut[:0], tree, &t, brightness, draftTolerance)
			for _, corner := range t.corners {
				brightness = min(brightness, l.mean(cut, corner).Sum())
			}
			cut = l.appendCut(cut[:0], tree, &t, max(brightness, darkest), l.tolerance)
			for y := top; y < top+side; y++ {
				for x := left; x < left+side; x++ {
					store(level, (face*size+y)*size+x, l.mean(cut, texelNormal(face, x, y, size)))
				}
			}
		}
	})
	return level
}
