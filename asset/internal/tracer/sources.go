package tracer

import (
	"math"
	"slices"
	"sort"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// cdf picks items by weight. It holds their running sum.
type cdf []float64

func (l cdf) total() float64 {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1]
}

func (l *cdf) add(weight float32) { *l = append(*l, l.total()+float64(weight)) }

// pick takes a number from 0 to 1, and returns an item and another such number.
func (l cdf) pick(u float32) (int, float32) {
	x, before := float64(u)*l.total(), 0.0
	i := min(sort.Search(len(l), func(i int) bool { return l[i] > x }), len(l)-1)
	if i > 0 {
		before = l[i-1]
	}
	return i, float32(min((x-before)/(l[i]-before), 1))
}

// emitters are the faces that give light, by their power.
type emitters struct {
	faces  []*Face
	powers cdf
}

func newEmitters(faces []Face) (e emitters) {
	const taps = 16
	for i := range faces {
		f := &faces[i]
		if f.Normal == (vec3{}) || !f.emits() {
			continue
		}
		for tap := range taps {
			f.chance += Luminance(f.emission(inTriangle(lattice(tap, taps)))) / taps
		}
		if f.chance > 0 { // If the taps missed its light, rays that meet it by chance still find that.
			e.faces = append(e.faces, f)
			e.powers.add(f.chance * f.span().Len() / 2)
		}
	}
	for _, f := range e.faces {
		f.chance /= float32(e.powers.total())
	}
	return e
}

// sky is the environment in two parts. Rays that miss everything find the even part. The peaks
// above that, such as windows, are aimed at.
type sky struct {
	width, height int
	even          []vec3
	peaks         []peak
	powers        cdf
	dark          bool
	// turn is the share of a full turn from a direction of the world to that in the panorama.
	turn float64
}

type peak struct {
	x, y  int
	color vec3 // With a luminance of 1.
}

const (
	widestSky = 512
	// evenSky is how many times the mean radiance the even part may have.
	evenSky = 4
)

// withoutSun lifts a panorama's sun out as the renderer does, which draws its direct light live.
func withoutSun(e scene.Environment, strength, degrees float32) (scene.Environment, []Lamp) {
	if e.Panorama == nil {
		return e, nil
	}
	e.Panorama = &hdr.Image{Width: e.Panorama.Width, Height: e.Panorama.Height, Pix: slices.Clone(e.Panorama.Pix)}
	sun := ibl.LiftSun(e.Panorama)
	light := lights.Light{Direction: sun.Turned(degrees).Mul(-1), Color: sun.Lux.Mul(strength), Extent: sun.Radius}
	if !(light.Strength() > 0) {
		return e, nil
	}
	light.Across, _ = Across(light.Direction)
	return e, []Lamp{{Light: light, Sun: true, CastsShadow: true}}
}

func newSky(e scene.Environment, strength, degrees float32) sky {
	m := e.Panorama
	if m == nil || m.Width*m.Height == 0 {
		return sky{width: 1, height: 1, even: []vec3{e.Color.Mul(strength)}, dark: e.Color.Mul(strength) == vec3{}}
	}
	s := sky{width: min(m.Width, widestSky), height: min(m.Height, widestSky/2), turn: float64(degrees) / 360}
	s.even = make([]vec3, s.width*s.height)
	var mean float64
	for i := range s.even {
		x, y := i%s.width, i/s.width
		left, right, top, bottom := x*m.Width/s.width, (x+1)*m.Width/s.width, y*m.Height/s.height, (y+1)*m.Height/s.height
		count := (right - left) * (bottom - top)
		for k := range count {
			s.even[i] = s.even[i].Add(vec3(m.At(left+k%(right-left), top+k/(right-left))).Mul(strength / float32(count)))
		}
		mean += float64(Luminance(s.even[i])*s.solidAngle(y)) / (4 * math.Pi)
	}
	s.dark = mean == 0
	for i, c := range s.even {
		if luminance, ceiling := Luminance(c), evenSky*float32(mean); luminance > ceiling {
			s.even[i], s.peaks = c.Mul(ceiling/luminance), append(s.peaks, peak{i % s.width, i / s.width, c.Mul(1 / luminance)})
			s.powers.add((luminance - ceiling) * s.solidAngle(i/s.width))
		}
	}
	return s
}

func (s *sky) rowCosine(y int) float32 {
	return float32(math.Cos(math.Pi * float64(y) / float64(s.height)))
}

func (s *sky) solidAngle(y int) float32 {
	return 2 * math.Pi / float32(s.width) * (s.rowCosine(y) - s.rowCosine(y+1))
}

func (s *sky) radiance(d vec3) vec3 {
	if len(s.even) == 1 {
		return s.even[0]
	}
	u, v := 0.5+math.Atan2(float64(d[0]), float64(-d[2]))/(2*math.Pi), math.Acos(float64(min(max(d[1], -1), 1)))/math.Pi
	u += s.turn - math.Floor(u+s.turn)
	return s.even[min(int(v*float64(s.height)), s.height-1)*s.width+min(int(u*float64(s.width)), s.width-1)]
}

// samplePeaks returns a direction to a peak, and the lux that all the peaks would give from there.
func (s *sky) samplePeaks(u, v float32) (direction, lux vec3) {
	i, u := s.powers.pick(u)
	p := s.peaks[i]
	y := s.rowCosine(p.y)*(1-v) + s.rowCosine(p.y+1)*v
	sin, cos := math.Sincos(2 * math.Pi * ((float64(p.x)+float64(u))/float64(s.width) - 0.5 - s.turn))
	across := vecmath.Sqrt(max(1-y*y, 0))
	return vec3{across * float32(sin), y, -across * float32(cos)}, p.color.Mul(float32(s.powers.total()))
}
