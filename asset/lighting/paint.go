package lighting

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/data/lightmap"
)

// value is a texel as it will be stored: its light, the lean of that, and its shadows.
type value [shadowsAt + lightmap.Channels]float32

const leanAt, shadowsAt = 3, 6

func (v *value) luminance() float32 { return tracer.LuminanceOf(v[0], v[1], v[2]) }

func (v *value) add(other *value, weight float32) {
	for c := range v {
		v[c] += other[c] * weight
	}
}

// paint makes the lightmap, such that filtering it finds nothing foreign.
func (b *baker) paint() error {
	values := make([]value, len(b.texels))
	b.spans(len(values), 0.02, func(first, end int) {
		for i := first; i < end; i++ {
			e, v := &b.indirect[i], &values[i]
			shadows := b.shadows(b.texels[i].Position, func(tap, taps int) tracer.Point { return b.within(i, tap, taps) })
			lean := e.lean.Mul(1 / max(tracer.Luminance(e.light), e.lean.Len(), 1e-30))
			copy(v[:], e.light[:])
			copy(v[leanAt:], lean[:])
			copy(v[shadowsAt:], shadows[:])
		}
	})
	b.buryCavities(values)
	b.stopLeaks(values)
	b.fillBuried(values)
	b.stitch(values)

	m := &b.file.Lightmap
	m.Pix = make([]byte, len(b.atPixel)*lightmap.TexelBytes)
	b.flood()
	b.spans(len(b.atPixel), 0, func(first, end int) {
		for pixel := first; pixel < end; pixel++ {
			if i := b.atPixel[pixel]; i != none {
				for plane, packed := range values[i].pack() {
					copy(m.Pix[4*(plane*len(b.atPixel)+pixel):], packed[:])
				}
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
	b.spans(len(values), 0, func(first, end int) {
		for i := first; i < end; i++ {
			t := &b.texels[i]
			for around := 0; t.behind > 0.1 && !t.buried && around < 9; around++ {
				j := b.beside(t, around%3-1, around/3-1)
				t.buried = j != none && values[j].luminance() > contrast*values[i].luminance()
			}
		}
	})
}

// pendingValue is a texel's new value. It waits until its neighbours have read the old one.
type pendingValue struct {
	texel int
	value value
}

// stopLeaks darkens the texels on the bright side of a wall that is thinner than they are,
// since filtering carries them under it.
func (b *baker) stopLeaks(values []value) {
	pending := collect(b, len(values), func(found []pendingValue, i int) []pendingValue {
		t, v, dimmed := &b.texels[i], values[i], false
		for around := 0; !t.buried && around < 9; around++ {
			j := b.beside(t, around%3-1, around/3-1)
			if j == none || !(v.luminance() > contrast*values[j].luminance()) || b.texels[j].buried {
				continue
			}
			dark := &b.texels[j].Point
			if _, _, unseen := b.world.Exit(dark.Position, t.Position.Sub(dark.Position), 1); !unseen && !b.mutuallyVisible(&t.Point, dark, nil) {
				v.dimTo(&values[j])
				dimmed = true
			}
		}
		if dimmed {
			return append(found, pendingValue{i, v})
		}
		return found
	})
	for _, p := range pending {
		values[p.texel] = p.value
	}
}

// dimTo leaves no more than contrast times another's light, and no less than its shadows.
func (v *value) dimTo(dark *value) {
	dimming := contrast * dark.luminance() / v.luminance()
	for c := range leanAt {
		v[c] *= dimming
	}
	for c := shadowsAt; c < len(v); c++ {
		v[c] = min(v[c], dark[c])
	}
}

// fillBuried gives the texels just inside something the light of those outside. The darker count
// for more, so that one side of a wall does not light the other.
func (b *baker) fillBuried(values []value) {
	const depth = 2
	for range depth {
		filled := collect(b, len(values), func(found []int, i int) []int {
			var sum value
			var weights float32
			for around := 0; b.texels[i].buried && around < 9; around++ {
				j := b.beside(&b.texels[i], around%3-1, around/3-1)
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
			return found
		})
		for _, i := range filled {
			b.texels[i].buried = false
		}
	}
}

// flood gives each pixel that has no texel the nearest. A simpler level of detail may stray from its charts.
func (b *baker) flood() {
	type pixel struct{ x, y uint16 }
	front := collect(b, len(b.texels), func(found []pixel, i int) []pixel {
		t := &b.texels[i]
		for _, step := range &steps {
			if b.beside(t, step[0], step[1]) == none {
				return append(found, pixel{t.x, t.y})
			}
		}
		return found
	})
	for next := []pixel(nil); len(front) > 0; front, next = next, front[:0] {
		for _, from := range front {
			nearest := b.atPixel[b.pixel(int(from.x), int(from.y))]
			for _, step := range &steps {
				x, y := int(from.x)+step[0], int(from.y)+step[1]
				if to := &b.atPixel[b.pixel(x, y)]; *to == none { // Never past the border, which leads back to from.
					*to, next = nearest, append(next, pixel{uint16(x), uint16(y)})
				}
			}
		}
	}
}
