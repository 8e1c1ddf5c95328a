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
func (w *Scene) StaleBake() string {
	if !w.strengths.baked || w.fit == nil {
		return ""
	}
	return w.fit.Stale
}

// BakeScale multiplies the baked light.
func (w *Scene) BakeScale() mgl32.Vec3 {
	if w.fit == nil {
		return mgl32.Vec3{}
	}
	return w.fit.Scale
}

// fitBake comes after the lights and the environment are up to date.
func (w *Scene) fitBake() {
	if w.fit == nil || w.sky == nil {
		return
	}
	with := w.strengths
	if now := (fittedTo{w.sky.coarse, w.shown.Color, with, true}); now != w.fitted {
		sky := lightmap.NewSky(now.sky, now.color, with.environment, with.rotation)
		w.fitted = now
		w.fit.SetSettings(&sky, with.lights)
	}
	inUse := w.Baked()
	if w.fit.Update(); w.Baked() != inUse && with.baked {
		w.Changed = true
		w.LightingRevision++
	}
}

// followBakedLight takes a node's light as the scene has it. If that stands where it was baked,
// it returns the channel of its baked shadows, and how far they reach.
func (w *Scene) followBakedLight(id scene.NodeID, light scene.Light) (channel uint32, reach float32) {
	if w.fit == nil {
		return 0, 0
	}
	known, ok := w.stationary[id.Index()]
	if ok && (known.id != id || light.Kind == scene.NoLight) {
		w.fit.SetLight(known.baked, mgl32.Vec3{}, 0)
		delete(w.stationary, id.Index())
		w.absent, ok = append(w.absent, known.baked), false
	}
	toWorld := w.source.World(id)
	if !ok {
		if known, ok = w.findBakedLight(id, light, toWorld); !ok {
			return 0, 0
		}
	}
	was := &w.lighting.Lights[known.baked]
	placed, sound := lights.Place(light, toWorld)
	if !sound || w.source.Inherited(id).Hidden {
		w.fit.SetLight(known.baked, mgl32.Vec3{}, 0)
		return 0, 0
	}
	if !standsAsBaked(was, light, toWorld) {
		w.fit.SetLight(known.baked, placed.Color, w.misplaced(was, light, toWorld))
		return 0, 0
	}
	if w.fit.SetLight(known.baked, placed.Color, 0); light.NoShadow {
		return 0, 0
	}
	return was.Channel, was.Range
}

// findBakedLight gives a node the absent light that was its own, or else one whose node is gone and that it matches.
func (w *Scene) findBakedLight(id scene.NodeID, light scene.Light, toWorld mgl32.Mat4) (stationaryLight, bool) {
	for at := len(w.absent) - 1; at >= 0 && light.Kind != scene.NoLight; at-- {
		was := &w.lighting.Lights[w.absent[at]]
		owner, _ := was.Node.(scene.NodeID)
		if owner != id {
			if !standsAsBaked(was, light, toWorld) {
				continue
			}
			if n, _ := w.source.Node(owner); n.Light.Kind != scene.NoLight {
				continue
			}
		}
		found, last := stationaryLight{id, w.absent[at]}, len(w.absent)-1
		w.stationary[id.Index()], w.absent[at] = found, w.absent[last]
		w.absent = w.absent[:last]
		return found, true
	}
	return stationaryLight{}, false
}

func standsAsBaked(was *lightmap.Light, light scene.Light, toWorld mgl32.Mat4) bool {
	return was.Kind == uint32(light.Kind) && was.OuterAngle == light.OuterAngle && !lightmap.Moved(was.ToWorld, toWorld)
}

// misplaced estimates the share of a light that falls elsewhere than it was baked. That is all of
// it once it has turned by 60°, or moved by its range or by half the scene's diagonal.
func (w *Scene) misplaced(was *lightmap.Light, light scene.Light, toWorld mgl32.Mat4) (share float32) {
	then, _ := lights.Place(scene.Light{Kind: scene.LightKind(was.Kind), OuterAngle: was.OuterAngle}, was.ToWorld)
	now, _ := lights.Place(light, toWorld)
	if was.Kind != uint32(light.Kind) {
		return 1
	}
	if light.Kind != scene.Point {
		share = now.Direction.Sub(then.Direction).Len() + mgl32.Abs(float32(now.OuterAngle/then.OuterAngle)-1)
	}
	if light.Kind != scene.Directional {
		g := w.lighting.Grid
		diagonal := g.Spacing * mgl32.Vec3{float32(g.Counts[0] - 1), float32(g.Counts[1] - 1), float32(g.Counts[2] - 1)}.Len()
		share += now.Position.Sub(then.Position).Len() / max(min(was.Range, diagonal/2), 1e-6)
	}
	return min(share, 1)
}
