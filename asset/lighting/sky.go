package lighting

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/internal/data/atmosphere"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// surroundings is what both tracers are given, and what the file records of the environment.
type surroundings struct {
	survey      *bakefile.Survey
	environment scene.Environment
	recorded    lightmap.Sky
}

// surroundingsOf turns a physical sky into a panorama, and colours its sun. Such a sky follows its
// sun alone, so the baker's settings then lose their rotation.
func (b *baker) surroundingsOf(world *scene.Scene) surroundings {
	with := *b.Settings
	if !lights.HasSky(&world.Environment) {
		return surroundings{b.survey, world.Environment, bakefile.SkyOf(world.Environment, with.EnvironmentStrength, with.EnvironmentRotation)}
	}
	with.EnvironmentRotation, b.Settings = 0, &with
	survey := *b.survey
	survey.Lights = slices.Clone(survey.Lights)
	for i, p := range survey.Lights {
		survey.Lights[i].Light = lights.ThroughAir(world, p.ID, p.Light)
	}
	sky, model, summary := lights.SkyOf(world), new(atmosphere.Model), new(lightmap.SkyMap)
	model.Set(sky.Sky)
	model.Summarize(sky.Lux, summary)
	return surroundings{&survey, scene.Environment{Panorama: model.Panorama(sky.Lux)}, lightmap.NewSky(summary, mgl32.Vec3{}, with.EnvironmentStrength, 0)}
}
