package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// bakeFit follows how far the scene's lighting is from what one level was baked in.
type bakeFit struct {
	fit *lightmap.Fit
	// stationary has the nodes that stand for baked lights, by their index.
	stationary map[int]stationaryLight
	// absent lists the baked lights that no node stands for. A light that is just like one takes its place.
	absent   []int
	channels uint32 // A bit for each that has shadows.
	fitted   fitInputs
	warning  string
}

type stationaryLight struct {
	id    scene.NodeID
	baked int // Its place in the bake's Lights.
}

// fitInputs is all but the lights that the fit has been told.
type fitInputs struct {
	sky       *lightmap.SkyMap
	color     mgl32.Vec3
	physical  lights.Sky
	strengths strengths
	turn      mgl32.Mat3 // The level's.
}

func newBakeFit(l *lightmap.Lighting) bakeFit {
	b := bakeFit{fit: lightmap.NewFit(&l.Sources), stationary: map[int]stationaryLight{}}
	for i, light := range slices.Backward(l.Lights) { // The first to be found is then the first to be tried.
		b.absent, b.channels = append(b.absent, i), b.channels|1<<light.Channel
	}
	return b
}

// StaleBakes yields why each level is lit live although the settings ask for its bake.
func (sc *Scene) StaleBakes(yield func(string) bool) {
	for _, l := range sc.levels {
		if sc.strengths.baked && !l.hidden && l.warning != "" && !yield(l.warning) {
			return
		}
	}
}

// fitBakes comes after the lights and the environment are up to date.
func (sc *Scene) fitBakes() {
	with := sc.strengths
	now := fitInputs{sky: sc.sky.coarse, color: sc.shown.Color, physical: sc.physical.now, strengths: with}
	now.physical.CloudOffset = mgl32.Vec2{}
	for _, l := range sc.levels {
		if l.hidden { // So are its lights, which must not count as flicker.
			continue
		}
		if now.turn = l.toWorld.Mat3(); now != l.fitted {
			coarse, rotation := now.sky, with.rotation
			if sc.Sky.Present != 0 {
				coarse, rotation = sc.physical.summarize(now.physical), 0
			}
			sky := lightmap.NewTurnedSky(coarse, now.color, with.environment, rotation, now.turn)
			l.fit.SetSettings(&sky, with.lights)
			l.fitted = now
		}
		was := l.fit.Stale
		if l.fit.Update(); l.fit.Stale == was {
			continue
		}
		if l.warning = l.fit.Stale; l.warning != "" && l.Name != "" {
			l.warning = l.Name + ": " + l.warning
		}
		if with.baked {
			sc.Changed = true
			sc.LightingRevision++
		}
	}
}

// followBakedLight takes a node's light as the scene has it. If that stands where it was baked, it
// returns a spirv.Light's Channel and ChannelRange. A sun may be that of any number of levels.
func (sc *Scene) followBakedLight(id scene.NodeID, light scene.Light) (channel uint32, reach float32) {
	known, stands, tags := sc.stationary.Test(uint(id.Index())), false, uint32(0)
	for _, l := range sc.levels {
		if !known && len(l.absent) == 0 {
			continue
		}
		was, asBaked := sc.followLightIn(l, id, light)
		if stands = stands || was != nil; asBaked && !light.NoShadow && was.Channel != 0 && (channel == 0 || channel == was.Channel) {
			channel, reach, tags = was.Channel, was.Range*l.size(), tags|1<<l.tag
		}
	}
	if stands != known {
		sc.stationary.SetTo(uint(id.Index()), stands)
	}
	if channel == 0 || len(sc.levels) == 1 {
		return channel, reach
	}
	for i := 0; light.Kind == scene.Directional && i < len(sc.levels); i++ { // It also reaches the far levels that share a tag.
		l := sc.levels[i]
		if own, has := l.stationary[id.Index()]; l.channels>>channel&1 != 0 && (!has || l.Lights[own.baked].Channel != channel) {
			tags &^= 1 << l.tag
		}
	}
	if tags == 0 {
		return 0, 0
	}
	return channel | tags<<spirv.ChannelTagShift, reach
}

// followLightIn returns the light of a level that a node stands for, or nil, and whether it shines from where that did.
func (sc *Scene) followLightIn(l *level, id scene.NodeID, light scene.Light) (was *lightmap.Light, asBaked bool) {
	known, ok := l.stationary[id.Index()]
	if ok && (known.id != id || light.Kind == scene.NoLight) {
		l.fit.SetLight(known.baked, mgl32.Vec3{}, 0)
		delete(l.stationary, id.Index())
		l.absent, ok, sc.matchesLight = append(l.absent, known.baked), false, true
	}
	toWorld := sc.source.World(id)
	if !ok {
		if known, ok = sc.findBakedLight(l, id, light, toWorld); !ok {
			return nil, false
		}
	}
	was = &l.Lights[known.baked]
	placed, sound := lights.Place(light, toWorld)
	if !sound || l.hidden || sc.source.Inherited(id).Hidden {
		l.fit.SetLight(known.baked, mgl32.Vec3{}, 0)
		return was, false
	}
	if light.Kind != scene.Directional { // In a larger copy, it has more to light.
		placed.Color = placed.Color.Mul(1 / (l.size() * l.size()))
	}
	if !l.standsAsBaked(was, light, toWorld) {
		l.fit.SetLight(known.baked, placed.Color, l.misplaced(was, light, toWorld))
		return was, false
	}
	l.fit.SetLight(known.baked, placed.Color, 0)
	return was, true
}

// findBakedLight gives a node the absent light that was its own, or else one whose node is gone and that it matches.
func (sc *Scene) findBakedLight(l *level, id scene.NodeID, light scene.Light, toWorld mgl32.Mat4) (stationaryLight, bool) {
	for at := len(l.absent) - 1; at >= 0 && light.Kind != scene.NoLight; at-- {
		was := &l.Lights[l.absent[at]]
		if owner, _ := was.Node.(scene.NodeID); owner != id && (sc.source.Light(owner).Kind != scene.NoLight || !l.standsAsBaked(was, light, toWorld)) {
			continue
		}
		found, last := stationaryLight{id, l.absent[at]}, len(l.absent)-1
		l.stationary[id.Index()], l.absent[at] = found, l.absent[last]
		l.absent = l.absent[:last]
		return found, true
	}
	return stationaryLight{}, false
}

func (l *level) standsAsBaked(was *lightmap.Light, light scene.Light, toWorld mgl32.Mat4) bool {
	if was.OuterAngle != light.OuterAngle || was.Kind != lights.Form(light) {
		return false
	}
	then := l.toWorld.Mul4(was.ToWorld)
	if light.Kind == scene.Directional {
		return then.Col(2).Normalize().Sub(toWorld.Col(2).Normalize()).Len() <= 1e-4
	}
	return !lightmap.Moved(then, toWorld)
}

// misplaced estimates the share of a light that falls elsewhere than it was baked. That is all of
// it once it has turned by 60°, or moved by its range or by half the level's diagonal.
func (l *level) misplaced(was *lightmap.Light, light scene.Light, toWorld mgl32.Mat4) (share float32) {
	if was.Kind != lights.Form(light) {
		return 1
	}
	now, _ := lights.Place(light, toWorld)
	light.OuterAngle = was.OuterAngle
	then, _ := lights.Place(light, l.toWorld.Mul4(was.ToWorld))
	if light.Kind != scene.Point && light.Kind != scene.Sphere {
		share = now.Direction.Sub(then.Direction).Len() + mgl32.Abs(float32(now.OuterAngle/then.OuterAngle)-1)
	}
	if light.Kind == scene.Rectangle || now.Pattern != (lights.Pattern{}) {
		share = max(share, now.Across.Normalize().Sub(then.Across.Normalize()).Len())
	}
	if light.Kind != scene.Directional {
		g := l.Grid
		diagonal := g.Spacing * mgl32.Vec3{float32(g.Counts[0] - 1), float32(g.Counts[1] - 1), float32(g.Counts[2] - 1)}.Len()
		share += now.Position.Sub(then.Position).Len() / max(min(was.Range, diagonal/2)*l.size(), 1e-6)
	}
	return min(share, 1)
}
