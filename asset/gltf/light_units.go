package gltf

import (
	"math"
	"regexp"
	"strconv"

	"github.com/keel/keel/internal/scenekit/lights"
)

// lightingMode is how Blender's exporter turned watts into intensities. It leaves emissives alone in
// every mode, so only Unitless keeps the two in proportion.
//
// A file does not name its mode, but its digits show it. Blender keeps a light's power as a 32-bit number and
// writes a 64-bit product, so only the right mode leads back to 32 bits. Where two modes do, the rounder power
// wins: 100 W in Standard, over 68,300 W in Unitless.
type lightingMode int

const (
	unitless lightingMode = iota // Also that of every file that is not Blender's.
	standard
	raw // Also that of every exporter before 3.4.
)

// excess is how many times too strong the mode makes a light.
func (m lightingMode) excess(light *lightJSON) float64 {
	switch m {
	case standard:
		return lights.LumensPerWatt
	case raw:
		return light.steradians()
	}
	return 1
}

// steradians are those over which Blender spreads a light's power. A spot counts as a point.
func (light *lightJSON) steradians() float64 {
	if light.Type == "directional" {
		return 1
	}
	return 4 * math.Pi
}

// watts returns the power that a light had, if it was exported in this mode, and whether it can have been.
// Blender keeps power as a float32, and the exporter writes all the digits of a float64 product. So the
// wrong mode gives a float32 only by a chance of one in millions, or if the two differ by a whole factor.
func (m lightingMode) watts(light *lightJSON) (power float32, fits bool) {
	exact := or(light.Intensity, 1) * light.steradians() / m.excess(light)
	return float32(exact), math.Abs(float64(float32(exact))-exact) <= 1e-14*exact
}

// evidence is what the intensities of a file say of its mode.
type evidence struct {
	fits             [raw + 1]int // How many lights fit each mode.
	explained, lamps int          // The lights that fit some mode, and those of them that are not suns.
	unexplained      int
	digits           [raw + 1]int // How long their watts are to type, in each mode.
	brightest        float64
}

func (e *evidence) add(light *lightJSON) {
	explained := false
	for mode := range raw + 1 {
		power, fits := mode.watts(light)
		if e.digits[mode] += len(strconv.FormatFloat(float64(power), 'e', -1, 32)); fits {
			e.fits[mode], explained = e.fits[mode]+1, true
		}
	}
	if e.brightest = max(e.brightest, or(light.Intensity, 1)); !explained {
		e.unexplained++
	} else if e.explained++; light.steradians() > 1 {
		e.lamps++
	}
}

func (e *evidence) allows(m lightingMode) bool { return e.explained > 0 && e.fits[m] == e.explained }

// favoursStandard takes 100 W in Standard over 68,300 W in Unitless.
func (e *evidence) favoursStandard() bool {
	return e.allows(standard) && (!e.allows(unitless) || e.digits[standard] < e.digits[unitless])
}

// A file that was edited by hand usually says so after the version.
var (
	anyBlender          = regexp.MustCompile(`^Khronos glTF Blender I/O v\d+\.\d+\.\d+$`)
	blenderWithoutModes = regexp.MustCompile(` v([0-2]|3\.[0-3])\.`)
)

// findLightingMode warns where it has to guess.
func (l *loader) findLightingMode() error {
	var e evidence
	for i := range l.doc.Extensions.Punctual.Lights {
		if light := &l.doc.Extensions.Punctual.Lights[i]; or(light.Intensity, 1) > 0 {
			e.add(light)
		}
	}
	generator, _ := l.doc.Asset.Generator.(string)
	fromBlender := anyBlender.MatchString(generator)
	hasModes := fromBlender && !blenderWithoutModes.MatchString(generator)
	const (
		brightestUnitless = 200 // A lamp of 2,500 W, which in Standard would be one of 4 W.
		assumedStandard   = "its lights were taken to be in Blender's Standard mode, and divided by 683; light-strength=683 undoes that"
	)
	switch {
	// A lamp's 683/4π shows even after another tool has put its own name on the file.
	case e.favoursStandard() && (hasModes || e.lamps > 0 && e.unexplained == 0):
		if l.lightingMode = standard; e.lamps == 0 && e.allows(unitless) {
			l.warn(assumedStandard)
		}
	case !fromBlender || e.allows(unitless) || e.brightest == 0:
	case e.allows(raw):
		l.lightingMode = raw
		l.warn("its lamps were taken to be in Blender's watts, and divided by 4π; light-strength=12.57 undoes that, and multiplies suns too")
	case hasModes && e.brightest > brightestUnitless:
		l.lightingMode = standard
		l.warn(assumedStandard)
	case hasModes:
		l.warn("its lights were taken to be in Blender's Unitless mode; if it was exported in Standard, set light-strength=0.001464")
	}
	return nil
}
