package lighting

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/data/lightmap"
)

// value is a texel as it will be stored: its light, the lean of that, and its shadows.
type value [shadowsAt + lightmap.Channels]float32

const leanAt, shadowsAt = 3, 6

func (v *value) luminance() float32 { return tracer.Luminance(vec3(v[:])) }

func (v *value) add(other *value, weight float32) {
	for c := range v {
		v[c] += other[c] * weight
	}
}

// paint makes the lightmap, such that filtering it finds nothing foreign.
func (b *baker) paint() error {
	values := make([]value, len(b.texels))
	b.each(len(values), 0.02, func(i int) {
		e, v := &b.indirect[i], &values[i]
		shadows := b.shadows(b.texels[i].Position, func(tap, taps int) tracer.Point { return b.within(i, tap, taps) })
		lean := e.lean.Mul(1 / max(tracer.Luminance(e.light), e.lean.Len(), 1e-30))
		copy(v[:], e.light[:])
		copy(v[leanAt:], lean[:])
		copy(v[shadowsAt:], shadows[:])
	})
	b.buryCavities(values)
	b.stopLeaks(values)
	b.fillBuried(values)
	b.stitch(values)

	m := &b.file.Lightmap
	m.Pix = make([]byte, len(b.atPixel)*lightmap.TexelBytes)
	nearest := b.nearestTexels()
	b.each(len(nearest), 0, func(pixel int) {
		if i := nearest[pixel]; i != none {
			for plane, packed := range values[i].pack() {
				copy(m.Pix[4*(plane*len(b.atPixel)+pixel):], packed[:])
			}
		}
	})
	return nil
}

func (v *value) pack() (planes [lightmap.Planes][4]byte) {
	planes[lightmap.PlaneLight] = lightmap.PackLight(vec3(v[:]))
	for c, x := range v[leanAt:shadowsAt] {
		planes[lightmap.PlaneLean][c] = byte(mgl32.Clamp(128.5+64*x, 0, 255))
	}
	planes[lightmap.PlaneShadows] = packShadows([lightmap.Channels]float32(v[shadowsAt:]))
	return planes
}

func packShadows(shares [lightmap.Channels]float32) (packed [lightmap.Channels]byte) {
	for c, x := range shares {
		packed[c] = byte(mgl32.Clamp(0.5+255*x, 0, 255))
	}
	return packed
}

// contrast is how many times brighter than its neighbour a texel must be for a wall to lie between.
const contrast = 8

// buryCavities finds the texels in a hollow, such as that behind a skirting. They see only some
// backs of faces, and would otherwise pass for a dark room, which the texels outside must not light.
func (b *baker) buryCavities(values []value) {
	b.each(len(values), 0, func(i int) {
		t := &b.texels[i]
		for around := 0; t.behind > 0.1 && !t.buried && around < 9; around++ {
			j := b.beside(t.pixel, [2]int{around%3 - 1, around/3 - 1})
			t.buried = j != none && values[j].luminance() > contrast*values[i].luminance()
		}
	})
}

// stopLeaks darkens the texels on the bright side of a wall that is thinner than they are,
// since filtering carries them under it.
func (b *baker) stopLeaks(values []value) {
	before := slices.Clone(values)
	b.each(len(values), 0, func(i int) {
		t, v := &b.texels[i], &values[i]
		for around := 0; !t.buried && around < 9; around++ {
			j := b.beside(t.pixel, [2]int{around%3 - 1, around/3 - 1})
			if j == none || b.texels[j].buried || !(v.luminance() > contrast*before[j].luminance()) {
				continue
			}
			dark := &b.texels[j].Point
			if _, _, unseen := b.world.Exit(dark.Position, t.Position.Sub(dark.Position), 1); unseen || b.mutuallyVisible(&t.Point, dark) {
				continue
			}
			dimming := contrast * before[j].luminance() / v.luminance()
			for c := range leanAt {
				v[c] *= dimming
			}
			for c := shadowsAt; c < len(v); c++ {
				v[c] = min(v[c], before[j][c])
			}
		}
	})
}

// fillBuried gives the texels just inside something the light of those outside. The darker count
// for more, so that one side of a wall does not light the other.
func (b *baker) fillBuried(values []value) {
	const depth = 2
	for range depth {
		var found []int
		for i := range b.texels {
			var sum value
			var weights float32
			for around := 0; b.texels[i].buried && around < 9; around++ {
				j := b.beside(b.texels[i].pixel, [2]int{around%3 - 1, around/3 - 1})
				if j == none || b.texels[j].buried {
					continue
				}
				weight := 1 / (values[j].luminance() + 1e-12)
				sum.add(&values[j], weight)
				weights += weight
			}
			if weights > 0 {
				values[i], found = value{}, append(found, i)
				values[i].add(&sum, 1/weights)
			}
		}
		for _, i := range found {
			b.texels[i].buried = false
		}
	}
}

// nearestTexels returns one for each pixel. A simpler level of detail may stray from its charts.
func (b *baker) nearestTexels() []int32 {
	nearest, width := slices.Clone(b.atPixel), b.file.Lightmap.Width
	queue := make([]int32, len(b.texels), len(nearest))
	for i := range queue {
		queue[i] = b.texels[i].pixel
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, step := range steps {
			if to := b.pixel(int(queue[0])%width+step[0], int(queue[0])/width+step[1]); nearest[to] == none {
				nearest[to], queue = nearest[queue[0]], append(queue, int32(to))
			}
		}
	}
	return nearest
}
