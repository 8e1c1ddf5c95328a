package gpuscene

import "github.com/keel/keel/settings"

// strengths are the settings that alter the light that a scene has.
type strengths struct {
	lights, environment, rotation float32
	baked                         bool
}

// adjust follows a change in those settings, and reports whether there was one.
func (w *Scene) adjust(with *settings.Settings) bool {
	was := w.strengths
	w.strengths = strengths{with.LightStrength, with.EnvironmentStrength, with.EnvironmentRotation, with.BakedLighting && w.lighting != nil}
	if w.strengths.lights != was.lights {
		w.replaceLights()
	}
	if w.strengths != was {
		w.LightingRevision++
	}
	return w.strengths != was
}

func (w *Scene) replaceLights() {
	for id := range w.source.Nodes() {
		w.updateLight(id)
	}
}
