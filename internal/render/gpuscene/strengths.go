package gpuscene

import "github.com/keel/keel/settings"

// strengths are the settings that alter the light that a scene has.
type strengths struct {
	lights, environment, rotation float32
	baked                         bool
}

// adjust follows a change in those settings, and reports whether there was one.
func (sc *Scene) adjust(with *settings.Settings) bool {
	was := sc.strengths
	sc.strengths = strengths{with.LightStrength, with.EnvironmentStrength, with.EnvironmentRotation, with.BakedLighting && sc.lighting != nil}
	if sc.strengths.lights != was.lights {
		for id := range sc.source.Nodes() {
			sc.updateLight(id)
		}
	}
	if sc.strengths != was {
		sc.LightingRevision++
	}
	return sc.strengths != was
}
