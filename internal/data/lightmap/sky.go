package lightmap

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// A sky is compared in bands of equal solid angle, each cut into sectors about +Y.
const (
	skyBands, skySectors = 8, 16
	// A SkyMap has this many columns to a sector, so that it can be turned by less than one.
	sectorColumns = 8
	skyColumns    = skySectors * sectorColumns
)

// SkyMap is a coarse copy of a panorama.
type SkyMap [skyBands][skyColumns]mgl32.Vec3

// NewSkyMap takes the red, green and blue of an equirectangular image.
func NewSkyMap(width, height int, pix []float32) *SkyMap {
	m := new(SkyMap)
	if width < 1 || height < 1 || len(pix)/3/width < height {
		return m
	}
	var sums [skyBands][skyColumns][3]float64
	for y := range height {
		var row [skyColumns][3]float64
		for column := range row {
			// In these units a pixel is skyColumns wide, and a column is width wide.
			from, to := column*width, (column+1)*width
			for x := from / skyColumns; x*skyColumns < to; x++ {
				share := float64(min(to, (x+1)*skyColumns)-max(from, x*skyColumns)) / float64(width)
				for c, radiance := range pix[3*(y*width+x):][:3] {
					if radiance > 0 && radiance <= math.MaxFloat32 {
						row[column][c] += share * float64(radiance)
					}
				}
			}
		}
		band := func(y int) float64 { return skyBands * (1 - math.Cos(math.Pi*float64(y)/float64(height))) / 2 }
		top, bottom := band(y), band(y+1)
		for b := int(top); b < skyBands && float64(b) < bottom; b++ {
			share := min(bottom, float64(b+1)) - max(top, float64(b))
			for column := range row {
				for c, radiance := range row[column] {
					sums[b][column][c] += share * radiance
				}
			}
		}
	}
	for b := range m {
		for column, sum := range sums[b] {
			m[b][column] = mgl32.Vec3{float32(sum[0]), float32(sum[1]), float32(sum[2])}
		}
	}
	return m
}

// Sky is an environment as it lights the world. Unlike a checksum, it survives another
// processor's rounding, and says how far two environments differ.
type Sky struct {
	// Mean is the radiance over all directions.
	Mean mgl32.Vec3
	// Shape is that of each sector of each band, as a multiple of the mean.
	Shape [skyBands][skySectors]mgl32.Vec3
}

// NewSky takes a panorama's map, or with nil a uniform colour, and the settings that multiply and turn it.
func NewSky(m *SkyMap, color mgl32.Vec3, strength, degrees float32) (s Sky) {
	turn := float64(degrees) / 360
	shift, part := math.Modf(skyColumns * (turn - math.Floor(turn)))
	for b := range s.Shape {
		for sector := range s.Shape[b] {
			radiance := color
			if m != nil {
				radiance = mgl32.Vec3{}
				for i := range sectorColumns {
					column := sector*sectorColumns + i + int(shift)
					here, next := m[b][column%skyColumns], m[b][(column+1)%skyColumns]
					radiance = radiance.Add(here.Mul(float32(1-part) / sectorColumns)).Add(next.Mul(float32(part) / sectorColumns))
				}
			}
			s.Shape[b][sector], s.Mean = radiance, s.Mean.Add(radiance.Mul(1.0/(skyBands*skySectors)))
		}
	}
	for b := range s.Shape {
		for sector := range s.Shape[b] {
			for c, mean := range s.Mean {
				if cell := &s.Shape[b][sector][c]; mean > 0 {
					*cell /= mean
				} else {
					*cell = 1
				}
			}
		}
	}
	s.Mean = s.Mean.Mul(strength)
	return s
}

// misplaced returns the share of a sky's light that comes from where another's does not, whatever their strengths.
func (s *Sky) misplaced(other *Sky) (share mgl32.Vec3) {
	for c := range share {
		var apart, either float32
		for b := range s.Shape {
			for sector := range s.Shape[b] {
				x, y := s.Shape[b][sector][c], other.Shape[b][sector][c]
				apart, either = apart+mgl32.Abs(x-y), either+max(x, y)
			}
		}
		if either > 0 {
			share[c] = apart / either
		}
	}
	return share
}

// NewTurnedSky is NewSky as a model sees it whose directions a transform takes to the world's.
func NewTurnedSky(m *SkyMap, color mgl32.Vec3, strength, degrees float32, toWorld mgl32.Mat3) Sky {
	if m == nil || toWorld == mgl32.Ident3().Mul(mgl32.Abs(toWorld[0])) {
		return NewSky(m, color, strength, degrees)
	}
	var seen SkyMap
	for b := range seen {
		y := 1 - (2*float64(b)+1)/skyBands
		for column := range seen[b] {
			sin, cos := math.Sincos(2 * math.Pi * ((float64(column)+0.5)/skyColumns - 0.5))
			d := toWorld.Mul3x1(mgl32.Vec3{float32(sin * math.Sqrt(1-y*y)), float32(y), float32(-cos * math.Sqrt(1-y*y))}).Normalize()
			turn := 0.5 + math.Atan2(float64(d[0]), float64(-d[2]))/(2*math.Pi) + float64(degrees)/360
			seen[b][column] = m[min(max(int((1-d[1])/2*skyBands), 0), skyBands-1)][int((turn-math.Floor(turn))*skyColumns)&(skyColumns-1)]
		}
	}
	return NewSky(&seen, color, strength, 0)
}
