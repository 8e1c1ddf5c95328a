package gpuscene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/atmosphere"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// physicalSky is the scene's, or zero if it has none.
type physicalSky struct {
	now lights.Sky
	// pictured is what it was when it last outdated the pictures of the scene.
	pictured lights.Sky
	// These are for comparing it with a bake's.
	model      *atmosphere.Model
	summary    *lightmap.SkyMap
	summarized lights.Sky
}

// followSkySun gives the sky's sun its colour through the air, and a sun that was the sky's its own again.
func (sc *Scene) followSkySun(was, now *scene.Environment) {
	if *was == *now {
		return
	}
	for _, id := range [...]scene.NodeID{was.Sky.Sun, now.Sky.Sun} {
		if sc.source.Light(id).Kind == scene.Directional {
			sc.updateLight(id)
		}
	}
}

// followPhysicalSky overrules what syncEnvironment has found, if the scene has one.
func (sc *Scene) followPhysicalSky() {
	e, p := &sc.Environment, &sc.physical
	if p.now, e.Sky = (lights.Sky{}), (spirv.Sky{}); lights.HasSky(&e.shown) {
		p.now = lights.SkyOf(sc.source)
		lux := p.now.Lux.Mul(sc.strengths.environment)
		e.Sky, e.Tint, e.Turn, e.UniformLuminance = p.now.Constants(), lux.Mul(1.0/spirv.SkyGain), mgl32.Vec2{1, 0}, -1
		for c, share := range p.now.Sunlight() {
			e.Sky.Sunlight[c] = share * lux[c]
		}
		if !e.shown.Sky.NoAerialPerspective {
			e.Sky.Aerial = 1
		}
	}
	if looksDifferent(&p.now, &p.pictured) {
		p.pictured = p.now
		sc.LightingRevision++
	}
}

// looksDifferent lets a sky change a little, since probes are too costly to take in every frame of a sunset.
func looksDifferent(a, b *lights.Sky) bool {
	const radians, share = 0.05, 0.2
	differ := func(x, y float32) bool { return mgl32.Abs(x-y) > share*max(x, y) }
	return a.ToSun.Sub(b.ToSun).Len() > radians || a.Lux.Sub(b.Lux).Len() > share*b.Lux.Len() || a.Ground.Sub(b.Ground).Len() > share*b.Ground.Len() ||
		mgl32.Abs(a.Clouds-b.Clouds) > share/2 || differ(a.Haze, b.Haze) || differ(a.NightGlow, b.NightGlow) || differ(a.Altitude+1000, b.Altitude+1000)
}

// summarize returns a sky's map, as a bake compares it.
func (p *physicalSky) summarize(s lights.Sky) *lightmap.SkyMap {
	if p.model == nil {
		p.model, p.summary = new(atmosphere.Model), new(lightmap.SkyMap)
	}
	if s != p.summarized {
		p.summarized = s
		p.model.Set(s.Sky)
		p.model.Summarize(s.Lux, p.summary)
	}
	return p.summary
}
