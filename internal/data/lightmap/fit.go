package lightmap

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// The share of a scaled bake's light that may be wrong.
const (
	// tolerance holds for the environment and the settings.
	tolerance = 0.05
	// lightTolerance holds for changes to single lights, so that a lamp can flicker.
	lightTolerance = 0.25
)

// settleFrames is how long lights must fit a bake that keeps going stale, before it is used again.
const settleFrames = 120

// Fit compares the lighting of a scene with what was baked. It scales the bake to match, or finds it stale.
type Fit struct {
	// Scale multiplies the baked light.
	Scale mgl32.Vec3
	// Stale says why the bake must not be used, or is empty.
	Stale string

	baked *Sources
	// The lighting now.
	sky, skyMisplaced mgl32.Vec3
	lightStrength     float32
	lights            []presentLight

	lightsChanged, settingsChanged bool
	// The frames before which going stale counts as flicker, and before which the bake stays stale.
	flickersUntil, heldUntil uint64
	flickers, waiting        bool
	frame                    uint64
	terms                    []term
}

type presentLight struct {
	color     mgl32.Vec3
	misplaced float32
}

// term is one source's share of one colour channel of the baked light: as it was, and as it would be now.
type term struct{ was, now, misplaced float32 }

// NewFit returns one for a scene that has no light yet.
func NewFit(baked *Sources) *Fit {
	return &Fit{baked: baked, settingsChanged: true, lights: make([]presentLight, len(baked.Lights)), terms: make([]term, 0, len(baked.Lights)+2)}
}

// SetSettings takes the environment, and what multiplies every light.
func (f *Fit) SetSettings(sky *Sky, lightStrength float32) {
	f.sky, f.skyMisplaced, f.lightStrength, f.settingsChanged = sky.Mean, sky.misplaced(&f.baked.Sky), lightStrength, true
}

// SetLight takes the colour of one of the baked lights, and the share of its light that now falls elsewhere.
func (f *Fit) SetLight(i int, color mgl32.Vec3, misplaced float32) {
	if now := (presentLight{color, misplaced}); now != f.lights[i] {
		f.lights[i], f.lightsChanged = now, true
	}
}

// Update brings Scale and Stale up to date, once a frame. It does next to nothing unless something was set.
func (f *Fit) Update() {
	f.frame++
	if !f.lightsChanged && !f.settingsChanged && (!f.waiting || f.frame < f.heldUntil) {
		return
	}
	scale, wrong := f.solve(true)
	bySettings := false
	if !(wrong <= tolerance) {
		_, wrongBySettings := f.solve(false)
		bySettings = !(wrongBySettings <= tolerance)
	}
	if f.settingsChanged {
		f.flickers, f.flickersUntil, f.heldUntil = false, 0, 0
	}
	f.waiting = false
	switch {
	case bySettings || !(wrong <= lightTolerance):
		if f.Stale == "" {
			f.Stale, f.flickers = f.explain(bySettings), f.frame < f.flickersUntil
		}
		if f.flickers {
			f.heldUntil = f.frame + settleFrames
		}
	case f.frame < f.heldUntil:
		f.waiting = true
	default:
		if f.Stale != "" && !f.settingsChanged {
			f.flickersUntil = f.frame + settleFrames
		}
		f.Scale, f.Stale = scale, ""
	}
	f.lightsChanged, f.settingsChanged = false, false
}

// solve returns the best scale, and the share of the light that is still wrong with it. It takes
// each source to light places of its own, which is the worst case. Without withLights, the lights
// are as they were baked, but for their strength.
func (f *Fit) solve(withLights bool) (scale mgl32.Vec3, wrong float32) {
	b := f.baked
	var apart, either float32
	for c := range scale {
		terms := f.terms[:0]
		terms = append(terms, term{b.SkyWeight * b.Sky.Mean[c], b.SkyWeight * f.sky[c], f.skyMisplaced[c]}, term{b.EmissiveShare / 3, b.EmissiveShare / 3, 0})
		for i := range b.Lights {
			was, now := &b.Lights[i], f.lights[i]
			if !withLights {
				now = presentLight{color: was.Color}
			}
			terms = append(terms, term{was.Weight * was.Color[c] * b.LightStrength, was.Weight * now.color[c] * f.lightStrength, now.misplaced})
		}
		scale[c] = medianFactor(terms)
		for _, t := range terms {
			scaled := scale[c] * t.was
			most := max(scaled, t.now)
			apart, either = apart+t.misplaced*most+(1-t.misplaced)*mgl32.Abs(scaled-t.now), either+most
		}
	}
	if either == 0 {
		return scale, 0
	}
	return scale, apart / either
}

// medianFactor returns the weighted median of the factors by which the sources have changed. It
// leaves the least light wrong, and unlike a mean does not let one weak lamp stir the whole bake.
// It reorders the terms.
func medianFactor(terms []term) float32 {
	factor := func(t term) float32 {
		if t.was > 0 {
			return t.now / t.was
		}
		return 0
	}
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(factor(a), factor(b)) })
	var all, below float32
	for _, t := range terms {
		all += t.was
	}
	for _, t := range terms {
		if below += t.was; t.was > 0 && below >= all/2 {
			return factor(t)
		}
	}
	return 1
}

func (f *Fit) explain(bySettings bool) string {
	b := f.baked
	cause := "the environment is not the one that was baked"
	sameSky := f.sky.Sub(b.Sky.Mean).Len() <= 1e-3*b.Sky.Mean.Len() && f.skyMisplaced.Len() <= 1e-3
	switch strength := fmt.Sprintf("light-strength is %g and was baked at %g", f.lightStrength, b.LightStrength); {
	case !bySettings && len(b.Lights) > 0:
		cause = fmt.Sprintf("light %q is not as it was baked", f.mostChanged().Name)
	case sameSky:
		cause = strength
	case f.lightStrength != b.LightStrength:
		cause += ", and " + strength
	}
	return "the baked lighting is stale, so the scene is lit live: " + cause + "; bake it again with this lighting"
}

func (f *Fit) mostChanged() *Light {
	found, most := 0, float32(0)
	for i, now := range f.lights {
		was := &f.baked.Lights[i]
		if change := was.Weight * (now.color.Sub(was.Color).Len() + now.misplaced*was.Color.Len()); change > most {
			found, most = i, change
		}
	}
	return &f.baked.Lights[found]
}
