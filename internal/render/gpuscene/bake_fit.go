package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// bakeFit follows how far the scene's lighting is from what was baked.
type bakeFit struct {
	fit *lightmap.Fit
	// stationary has the nodes that stand for baked lights, by their index.
	stationary map[int]stationaryLight
	// absent lists the baked lights that no node stands for. A light that is just like one takes its place.
	absent []int
	fitted fittedTo
}

type stationaryLight struct {
	id    scene.NodeID
	baked int // Its place in the bake's Lights.
}

// fittedTo is all but the lights that the fit has been told.
type fittedTo struct {
	sky       *lightmap.SkyMap
	color     mgl32.Vec3
	physical  lights.Sky
	strengths strengths
	told      bool
}

func newBakeFit(l *lightmap.Lighting) bakeFit {
	b := bakeFit{fit: lightmap.NewFit(&l.Sources), stationary: map[int]stationaryLight{}}
	for i := range slices.Backward(l.Lights) { // The first to be found is then the first to be tried.
		b.absent = append(b.absent, i)
	}
	return b
}

// StaleBake says why the scene is lit live although it has a bake that the settings ask for.
// It is empty otherwise.
func (sc *Scene) StaleBake() string {
	if !sc.strengths.baked || sc.fit == nil {
		return ""
	}
	return sc.fit.Stale
}

// BakeScale multiplies the baked light.
func (sc *Scene) BakeScale() mgl32.Vec3 {
	if sc.fit == nil {
		return mgl32.Vec3{}
	}
	return sc.fit.Scale
}

// fitBake comes after the lights and the environment are up to date.
func (sc *Scene) fitBake() {
	if sc.fit == nil || sc.sky == nil {
		return
	}
	with := sc.strengths
	physical := sc.physical.now
	physical.CloudOffset = mgl32.Vec2{}
	if now := (fittedTo{sc.sky.coarse, sc.shown.Color, physical, with, true}); now != sc.fitted {
		sky := lightmap.NewSky(now.sky, now.color, with.environment, with.rotation)
		if sc.fitted = now; sc.Sky.Present != 0 {
			sky = sc.physical.summarize(with.environment)
		}
		sc.fit.SetSettings(&sky, with.lights)
	}
	inUse := sc.Baked()
	if sc.fit.Update(); sc.Baked() != inUse && with.baked {
		sc.Changed = true
		sc.LightingRevision++
	}
}

// followBakedLight takes a node's light as the scene has it. If that stands where it was baked,
// it returns the channel of its baked shadows, and how far they reach.
func (sc *Scene) followBakedLight(id scene.NodeID, light scene.Light) (channel uint32, reach float32) {
	if sc.fit == nil {
		return 0, 0
	}
	known, ok := sc.stationary[id.Index()]
	if ok && (known.id != id || light.Kind == scene.NoLight) {
		sc.fit.SetLight(known.baked, mgl32.Vec3{}, 0)
		delete(sc.stationary, id.Index())
		sc.absent, ok = append(sc.absent, known.baked), false
	}
	toWorld := sc.source.World(id)
	if !ok {
		if known, ok = sc.findBakedLight(id, light, toWorld); !ok {
			return 0, 0
		}
	}
	was := &sc.lighting.Lights[known.baked]
	placed, sound := lights.Place(light, toWorld)
	if !sound || sc.source.Inherited(id).Hidden {
		sc.fit.SetLight(known.baked, mgl32.Vec3{}, 0)
		return 0, 0
	}
	if !standsAsBaked(was, light, toWorld) {
		sc.fit.SetLight(known.baked, placed.Color, sc.misplaced(was, light, toWorld))
		return 0, 0
	}
	if sc.fit.SetLight(known.baked, placed.Color, 0); light.NoShadow {
		return 0, 0
	}
	return was.Channel, was.Range
}

// findBakedLight gives a node the absent light that was its own, or else one whose node is gone and that it matches.
func (sc *Scene) findBakedLight(id scene.NodeID, light scene.Light, toWorld mgl32.Mat4) (stationaryLight, bool) {
	for at := len(sc.absent) - 1; at >= 0 && light.Kind != scene.NoLight; at-- {
		was := &sc.lighting.Lights[sc.absent[at]]
		owner, _ := was.Node.(scene.NodeID)
		if owner != id {
			if !standsAsBaked(was, light, toWorld) {
				continue
			}
			if n, _ := sc.source.Node(owner); n.Light.Kind != scene.NoLight {
				continue
			}
		}
		found, last := stationaryLight{id, sc.absent[at]}, len(sc.absent)-1
		sc.stationary[id.Index()], sc.absent[at] = found, sc.absent[last]
		sc.absent = sc.absent[:last]
		return found, true
	}
	return stationaryLight{}, false
}

func standsAsBaked(was *lightmap.Light, light scene.Light, toWorld mgl32.Mat4) bool {
	return was.OuterAngle == light.OuterAngle && !lightmap.Moved(was.ToWorld, toWorld) && was.Kind == lights.Form(light)
}

// misplaced estimates the share of a light that falls elsewhere than it was baked. That is all of
// it once it has turned by 60°, or moved by its range or by half the scene's diagonal.
func (sc *Scene) misplaced(was *lightmap.Light, light scene.Light, toWorld mgl32.Mat4) (share float32) {
	if was.Kind != lights.Form(light) {
		return 1
	}
	now, _ := lights.Place(light, toWorld)
	light.OuterAngle = was.OuterAngle
	then, _ := lights.Place(light, was.ToWorld)
	if light.Kind != scene.Point && light.Kind != scene.Sphere {
		share = now.Direction.Sub(then.Direction).Len() + mgl32.Abs(float32(now.OuterAngle/then.OuterAngle)-1)
	}
	if light.Kind == scene.Rectangle || now.Pattern != (lights.Pattern{}) {
		share = max(share, now.Across.Normalize().Sub(then.Across.Normalize()).Len())
	}
	if light.Kind != scene.Directional {
		g := sc.lighting.Grid
		diagonal := g.Spacing * mgl32.Vec3{float32(g.Counts[0] - 1), float32(g.Counts[1] - 1), float32(g.Counts[2] - 1)}.Len()
		share += now.Position.Sub(then.Position).Len() / max(min(was.Range, diagonal/2), 1e-6)
	}
	return min(share, 1)
}
