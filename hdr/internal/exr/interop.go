package exr

import (
	"fmt"
	"math"
	"regexp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/data/colorspace"
)

// interopID matches the Color Interop Forum's names, such as lin_ap1_scene: a transfer function and
// primaries. A studio's namespace before one does not change its meaning.
var interopID = regexp.MustCompile(`^(?:[^:]*:)?([a-z0-9]+)_([a-z0-9]+)_(?:scene|display)$`)

var (
	interopPrimaries = map[string]colorspace.Primaries{
		"rec709":    colorspace.BT709,
		"ap0":       {{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, colorspace.AP1[3]},
		"ap1":       colorspace.AP1,
		"p3d65":     colorspace.P3,
		"rec2020":   colorspace.BT2020,
		"adobergb":  {{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, colorspace.D65},
		"ciexyzd65": {{1, 0}, {0, 1}, {0, 0}, colorspace.D65},
	}
	interopTransfers = map[string]func(float32) float32{
		"lin": nil, "srgb": decodeSRGB, "g18": gamma(1.8), "g22": gamma(2.2), "g24": gamma(2.4), "g26": gamma(2.6),
	}
)

// readInteropID comes after readChromaticities, and overrules it.
func (h *header) readInteropID(in *cursor) error {
	id := string(in.rest)
	switch id {
	case "", "unknown":
		return nil
	case "data":
		h.toBT709 = nil
		return nil
	}
	var transfer, gamut string
	if parts := interopID.FindStringSubmatch(id); parts != nil {
		transfer, gamut = parts[1], parts[2]
	}
	toLinear, knownTransfer := interopTransfers[transfer]
	primaries, knownGamut := interopPrimaries[gamut]
	switch {
	case transfer == "lin" && !knownGamut && h.hasChromaticities:
		return nil
	case !knownTransfer || !knownGamut:
		return fmt.Errorf("its colorInteropID is %.80q, a colour space that Keel does not convert; save it as lin_rec709_scene or lin_ap1_scene", id)
	case transfer == "g22" && gamut == "adobergb":
		toLinear = gamma(563.0 / 256)
	}
	h.toLinear = toLinear
	if err := h.setPrimaries(primaries); err != nil {
		return err
	}
	if grey := h.rgb[0] == h.rgb[1]; gamut == "ciexyzd65" && !grey { // Its white is D65's XYZ, and not 1, 1, 1.
		d65 := colorspace.D65
		*h.toBT709 = h.toBT709.Mul3(colorspace.Narrowed(mgl64.Diag3(d65.Vec3(1 - d65.X() - d65.Y()).Mul(1 / d65.Y())).Inv()))
	}
	return nil
}

func gamma(exponent float64) func(float32) float32 {
	return func(v float32) float32 { return float32(math.Pow(float64(max(v, 0)), exponent)) }
}

func decodeSRGB(v float32) float32 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return float32(math.Pow((float64(v)+0.055)/1.055, 2.4))
}
