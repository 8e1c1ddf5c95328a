package colorref

import (
	"math"

	"github.com/keel/keel/hdr"
)

// brightest bounds a curve's input, so that infinity comes out white and not NaN.
const brightest = 1e30

// toneMap maps exposed, linear BT.709 light to linear display values from 0 to 1.
// A negative or NaN channel counts as 0, and an unknown ToneMap as ACES.
func toneMap(t hdr.ToneMap, rgb [3]float64) [3]float64 {
	rgb = each(rgb, func(v float64) float64 { return limit(v, brightest) })
	switch t {
	case hdr.AgX:
		rgb = agx(rgb)
	case hdr.PBRNeutral:
		rgb = pbrNeutral(rgb)
	default:
		rgb = aces(rgb)
	}
	return each(rgb, func(v float64) float64 { return limit(v, 1) })
}

var (
	acesInput  = matrix{{.59719, .35458, .04823}, {.076, .90834, .01566}, {.0284, .13383, .83777}}
	acesOutput = matrix{{1.60475, -.53108, -.07367}, {-.10208, 1.10813, -.00605}, {-.00327, -.07276, 1.07602}}

	agxInset  = matrix{{.85663, .09512, .04825}, {.13732, .76124, .10144}, {.1119, .0768, .8113}}
	agxOutset = matrix{{1.1271, -.11061, -.01649}, {-.14133, 1.15782, -.01649}, {-.14133, -.11061, 1.25194}}
)

func aces(rgb [3]float64) [3]float64 {
	return acesOutput.times(each(acesInput.times(rgb), func(v float64) float64 {
		v /= 0.6
		return (v*(v+.0245786) - .000090537) / (v*(.983729*v+.432951) + .238081)
	}))
}

func agx(rgb [3]float64) [3]float64 {
	encoded := each(agxInset.times(ToBT2020(rgb)), func(v float64) float64 {
		x := limit((math.Log2(v)+12.47393)/16.5, 1)
		return (((((15.5*x-40.14)*x+31.96)*x-6.868)*x+.4298)*x+.1191)*x - .00232
	})
	return bt2020To709.times(each(agxOutset.times(encoded), func(v float64) float64 {
		return math.Pow(max(v, 0), 2.2)
	}))
}

func pbrNeutral(rgb [3]float64) [3]float64 {
	offset := 0.04 // What a dielectric's Fresnel reflection adds to its base colour.
	if x := min(rgb[0], rgb[1], rgb[2]); x < 0.08 {
		offset = x - 6.25*x*x
	}
	rgb = each(rgb, func(v float64) float64 { return v - offset })
	peak := max(rgb[0], rgb[1], rgb[2])
	if peak < 0.76 {
		return rgb
	}
	compressed := 1 - 0.0576/(peak-0.52)
	saturation := 1 / (0.15*(peak-compressed) + 1)
	return each(rgb, func(v float64) float64 { return compressed * (1 + (v/peak-1)*saturation) })
}
