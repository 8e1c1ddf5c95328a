package valley

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

type point = mgl32.Vec2

const cutoutSide = 256

// cutout is a grey picture of something that grows up from the middle of its bottom edge. Vertex colours tint it.
type cutout struct {
	*image.NRGBA
	randomStream
}

func newCutout(seed int) *cutout {
	c := &cutout{image.NewNRGBA(image.Rect(0, 0, cutoutSide, cutoutSide)), randomStream{seed: seed}}
	for i := range c.Pix {
		c.Pix[i] = [...]uint8{205, 205, 205, 0}[i%4] // Filtering then darkens no edge.
	}
	return c
}

// stroke draws a line whose radius goes from one to another, all as shares of the side.
func (c *cutout) stroke(from, to point, first, last, shade float32) {
	steps, grey := int(to.Sub(from).Len()*cutoutSide)+1, toByte(vecmath.Sqrt(shade))
	for step := range steps + 1 {
		t := float32(step) / float32(steps)
		at, radius := from.Add(to.Sub(from).Mul(t)).Mul(cutoutSide), vecmath.Lerp(first, last, t)*cutoutSide
		for y := int(at[1] - radius - 1); y <= int(at[1]+radius+1); y++ {
			for x := int(at[0] - radius - 1); x <= int(at[0]+radius+1); x++ {
				if cover := radius + 0.5 - curve.Hypot(float32(x)-at[0], float32(y)-at[1]); cover > 0 {
					c.SetNRGBA(x, y, color.NRGBA{grey, grey, grey, max(toByte(cover), c.NRGBAAt(x, y).A)})
				}
			}
		}
	}
}

// heading returns the direction that is some turns clockwise from up.
func heading(turns float32) point { return point{curve.Sin(turns), -curve.Cos(turns)} }

// needles draws a twig that forks so many more times.
func (c *cutout) needles(from point, turns, length float32, forks int, bushiness float32) {
	along := heading(turns)
	for i, shoots := 0, int(length*bushiness); forks > 0 && i < shoots; i++ {
		t := (float32(i) + c.between(0.5, 1.5)) / float32(shoots+1)
		c.needles(from.Add(along.Mul(t*length)), turns+float32(i%2*2-1)*c.between(0.1, 0.16), length*0.56*(1.08-t)*min(0.55+2*t, 1)*c.between(0.8, 1.1), forks-1, bushiness)
	}
	for t := float32(0); t < length; t += 0.005 {
		at := from.Add(along.Mul(t))
		c.stroke(at, at.Add(heading(turns+c.between(-0.17, 0.17)).Mul(0.024)), 0.003, 0.002, c.between(0.45, 0.7)+0.3*t/length)
	}
}

func (c *cutout) material(name string, sway scene.Sway, scatter vec) *scene.Material {
	m := paint.Plain(name, 0.75)
	m.BaseColorMap, m.Specular = scene.Map{Image: c.NRGBA, Sampler: clamped}, 0.15
	m.AlphaMode, m.DoubleSided, m.Sway = scene.AlphaMask, true, sway
	m.Scattering, m.ScatterColor = scene.FoliageScattering, scatter
	return m
}

// These bend alike, so that a crown stays on its trunk.
var (
	trunkSway = scene.Sway{Bend: 1.1, Height: 24}
	crownSway = scene.Sway{Bend: 1.1, Height: 24, Flutter: 0.25, Root: 1}
)

func bough(name string, bushiness float32, scatter vec) *scene.Material {
	c := newCutout(1)
	c.needles(point{0.5, 1}, 0, 0.96, 2, bushiness)
	return c.material(name, crownSway, scatter)
}

func leaves() *scene.Material {
	c := newCutout(2)
	for range 11 {
		turns, length := c.between(-0.2, 0.2), c.between(0.3, 0.42)
		from := point{0.5, c.between(0.45, 0.85)}
		c.stroke(point{0.5, 1}, from, 0.005, 0.003, 0.1)
		for range 17 {
			at := from.Add(heading(turns + c.between(-0.05, 0.05)).Mul(c.between(0.1, 1) * length))
			c.stroke(at, at.Add(heading(c.between(0, 1)).Mul(0.03)), 0.017, 0.004, c.between(0.5, 1))
		}
	}
	return c.material("leaves", crownSway, vec{0.8, 0.75, 0.4})
}

func blades() *scene.Material {
	c := newCutout(3)
	for range 70 {
		at, lean, length, shade := point{c.between(0.14, 0.86), 1}, c.between(-0.012, 0.012), c.between(0.06, 0.16), c.between(0.6, 1)
		for i := range 6 {
			next := at.Add(heading(lean * float32(i)).Mul(length))
			c.stroke(at, next, 0.0075-0.001*float32(i), 0.0065-0.001*float32(i), shade*(0.7+0.06*float32(i)))
			at = next
		}
	}
	return c.material("grass", scene.Sway{Flutter: 0.3, Root: 1}, vec{0.9, 0.9, 0.6})
}
