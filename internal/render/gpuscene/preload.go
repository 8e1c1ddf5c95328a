package gpuscene

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Preloading says how to load beside the frames.
type Preloading struct {
	Settings      *settings.Settings
	BytesPerFrame int
	Progress      func(share float64)
}

// Preload puts on the device all that drawing a scene would. If its meshes fit only once
// some give up detail, it leaves them to the first frame that has them.
func (a *Assets) Preload(ctx context.Context, device *gpu.Device, s *scene.Scene, how Preloading) (*References, error) {
	var wanted requests
	limits, mostTriangles := limitsOf(how.Settings, device), a.triangleLimit()
	meshes, materials := map[modelKey]bool{}, map[*scene.Material]bool{}
	for id, n := range s.Nodes() {
		wanted.addPattern(lights.PatternOf(n.Light))
		if n.Decal != nil {
			wanted.addDecal(n.Decal, limits)
		}
		if n.Mesh == nil {
			continue
		}
		// A character may be given capsules at any time.
		if n.Skin != nil || shadowsOf(s, id)&scene.CapsuleShadow != 0 {
			wanted.add(capsulesKey{n.Mesh}, n.Mesh.Name)
		}
		key := modelKey{n.Mesh, s.Inherited(id).Appearance.Material}
		if meshes[key] {
			continue
		}
		meshes[key] = true
		for i := range n.Mesh.Primitives {
			m := key.materialOf(i)
			if wanted.add(primitiveKeyOf(n.Mesh, i, needsUnder(materialOf(&n.Mesh.Primitives[i]), key.override), mostTriangles), n.Mesh.Name); !materials[m] {
				materials[m] = true
				if err := wanted.addMaterial(m, limits, device); err != nil {
					return nil, err
				}
			}
		}
	}
	for _, bake := range s.Bakes() {
		wanted.add(bakeKeyOf(lightingOf(bake)), lightmapName)
	}
	wanted.add(skyKeyOf(s, how.Settings.BakedLighting, device), skyName)
	l := a.background(ctx, device, how)
	l.limitMiB = int(how.Settings.TextureMemoryMiB)
	var refs *References
	meshesWait := false
	err := a.makeRoom(device, func() (err error) {
		refs, err = l.load(ctx, wanted)
		return err
	}, func() int { return a.spareMeshBytes(l.hierarchies) * int(flagIf(!meshesWait, 1)) }, func() error {
		meshesWait, wanted.order = true, slices.DeleteFunc(wanted.order, func(k assetKey) bool { _, ok := k.(primitiveKey); return ok })
		return nil
	})
	if err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	refs.hierarchies = l.hierarchies
	put(&a.meshBudget.preloaded, refs, true)
	return refs, nil
}

// DefaultBytesPerFrame takes a fraction of a millisecond to cross the bus.
const DefaultBytesPerFrame = 8 << 20

// preparedTextures holds a scene's textures as other settings would have them.
type preparedTextures struct {
	refs   *References
	limits textureLimits
}

func (r *preparedTextures) release() {
	if r != nil {
		r.refs.Release()
	}
}

// Prepare makes the textures and samplers that the scene's materials would need under other
// settings, and keeps them until those come. It may be called beside any method but Close.
func (sc *Scene) Prepare(ctx context.Context, device *gpu.Device, with *settings.Settings) error {
	sc.assets.mu.Lock()
	copies := slices.Collect(maps.Values(sc.materialCopies))
	sc.assets.mu.Unlock()
	var wanted requests
	limits := limitsOf(with, device)
	for _, m := range copies {
		if err := wanted.addMaterial(m, limits, device); err != nil {
			return err
		}
	}
	refs, err := sc.assets.background(ctx, device, Preloading{BytesPerFrame: DefaultBytesPerFrame}).load(ctx, wanted)
	if err == nil {
		sc.ahead.Swap(&preparedTextures{refs, limits}).release()
	}
	return err
}

// addMaterial adds a material's textures, and makes its samplers.
func (rs *requests) addMaterial(m *scene.Material, limits textureLimits, device *gpu.Device) error {
	rs.addTextures(m, limits)
	for _, source := range mapsOf(m) {
		if source.Image == nil {
			continue
		}
		if _, err := device.Sampler(limits.sampler(source.Sampler)); err != nil {
			return err
		}
	}
	return nil
}

func (sc *Scene) publishCopy(m *Material, snapshot *scene.Material) {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	if sc.materialCopies[m] = snapshot; snapshot == nil {
		delete(sc.materialCopies, m)
	}
}

// background returns a loader that leaves cores and bandwidth for the frames.
func (a *Assets) background(ctx context.Context, device *gpu.Device, how Preloading) *loader {
	var frame, sent int
	return &loader{
		Assets: a, ctx: ctx, device: device, workers: max(runtime.GOMAXPROCS(0)/2, 1), progress: how.Progress,
		pace: func(bytes int) error {
			for ctx.Err() == nil {
				now, ago := device.LastFrame()
				if now != frame {
					frame, sent = now, 0
				}
				if sent == 0 || sent+bytes <= how.BytesPerFrame || ago > idleAfter {
					sent += bytes
					break
				}
				time.Sleep(time.Millisecond / 2)
			}
			return ctx.Err()
		},
	}
}

// idleAfter is how long without a frame it takes for loading to go at full speed.
const idleAfter = time.Second
