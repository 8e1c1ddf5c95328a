package ibl

import (
	"math"

	"github.com/keel/keel/hdr"
)

// grid holds the geometry of a panorama's texels.
type grid struct {
	columns    []sinCos  // Azimuth, from -Z towards +X.
	rows       []sinCos  // Angle from the zenith.
	solidAngle []float32 // Of one texel of each row.
}

type sinCos struct{ sin, cos float32 }

func newGrid(width, height int) *grid {
	g := &grid{make([]sinCos, width), make([]sinCos, height), make([]float32, height)}
	for x := range width {
		sin, cos := math.Sincos(2 * math.Pi * ((float64(x)+0.5)/float64(width) - 0.5))
		g.columns[x] = sinCos{float32(sin), float32(cos)}
	}
	for y := range height {
		top, step := float64(y)/float64(height), 1/float64(height)
		sin, cos := math.Sincos(math.Pi * (top + step/2))
		g.rows[y] = sinCos{float32(sin), float32(cos)}
		g.solidAngle[y] = float32(4 * math.Pi * (shareAbove(top+step) - shareAbove(top)) / float64(width))
	}
	return g
}

func (g *grid) direction(x, y int) vec {
	column, row := g.columns[x], g.rows[y]
	return vec{X: row.sin * column.sin, Y: row.cos, Z: -row.sin * column.cos}
}

// shareAbove is how much of the sphere lies above v.
func shareAbove(v float64) float64 { return (1 - math.Cos(math.Pi*v)) / 2 }

func pixel(m *hdr.Image, x, y int) vec {
	i := 3 * (y*m.Width + x)
	p := m.Pix[i : i+3]
	return vec{X: p[0], Y: p[1], Z: p[2]}
}

func usablePixel(m *hdr.Image, x, y int) vec {
	p := pixel(m, x, y)
	return vec{X: usable(p.X), Y: usable(p.Y), Z: usable(p.Z)}
}

func hasPixels(m *hdr.Image) bool {
	return m != nil && m.Width > 0 && m.Height > 0 && len(m.Pix)/3/m.Width >= m.Height
}

func setPixel(m *hdr.Image, x, y int, rgb vec) {
	i := 3 * (y*m.Width + x)
	p := m.Pix[i : i+3]
	p[0], p[1], p[2] = rgb.X, rgb.Y, rgb.Z
}

// resize returns a copy of a panorama that is multiplied by gain and free of unusable
// values. Each texel is the mean over its solid angle, so energy is kept.
func resize(src *hdr.Image, width, height int, gain float32) *hdr.Image {
	columns := footprints(src.Width, width, func(u float64) float64 { return u })
	rows := footprints(src.Height, height, shareAbove)
	dst := hdr.NewImage(width, height)
	inParallel(height, func(y int) {
		line := make([]vec, src.Width)
		for _, t := range rows[y] {
			for x := range line {
				line[x] = line[x].Add(usablePixel(src, x, t.index).Mul(gain).Mul(t.weight))
			}
		}
		for x, taps := range columns {
			var mean vec
			for _, t := range taps {
				mean = mean.Add(line[t.index].Mul(t.weight))
			}
			setPixel(dst, x, y, mean)
		}
	})
	return dst
}

type tap struct {
	index  int
	weight float32
}

// footprints lists the old texels that each new one overlaps, along one axis. measure gives
// the area from the axis' start to a point on it.
func footprints(from, to int, measure func(float64) float64) [][]tap {
	at := func(i, n int) float64 { return measure(float64(i) / float64(n)) }
	all := make([][]tap, to)
	for i := range all {
		start, end := at(i, to), at(i+1, to)
		for j := i * from / to; j*to < (i+1)*from; j++ {
			shared := min(end, at(j+1, from)) - max(start, at(j, from))
			all[i] = append(all[i], tap{j, float32(shared / (end - start))})
		}
	}
	return all
}
