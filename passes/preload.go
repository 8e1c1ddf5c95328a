package passes

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/scenekit/lights"
	"github.com/keel/keel/scene"
)

// expected is the variants that a new plan must be able to draw from its start: those that are
// being drawn, and those that are preloaded.
type expected struct {
	sync.Mutex
	drawn     []frame.MaterialKey
	preloaded map[*[]frame.MaterialKey]bool
	materials *frame.Materials // Those of the plan in use.
}

func (e *expected) keys() []frame.MaterialKey {
	e.Lock()
	defer e.Unlock()
	keys := slices.Clone(e.drawn)
	for some := range e.preloaded {
		keys = append(keys, *some...)
	}
	return keys
}

func (e *expected) follow(m *frame.Materials) {
	e.Lock()
	defer e.Unlock()
	e.materials = m
}

func (e *expected) noteDrawn(m *frame.Materials) {
	e.Lock()
	defer e.Unlock()
	e.drawn = slices.AppendSeq(slices.Delete(e.drawn, 0, len(e.drawn)), m.InUse())
}

// PreloadShaders compiles a scene's custom materials, and until release also for each new config. It
// follows the loading of the meshes, which has checked them. It may be called beside any other call,
// with a handle of its own on the device.
func (r *Renderer) PreloadShaders(ctx context.Context, device *gpu.Device, world *scene.Scene) (release func(), err error) {
	keys, err := keysIn(world, r.Scene.Assets().Streams())
	if err != nil {
		return nil, err
	}
	e := &r.expected
	e.Lock()
	if e.preloaded == nil {
		e.preloaded = map[*[]frame.MaterialKey]bool{}
	}
	keys = withDrawn(keys, e.drawn)
	e.preloaded[&keys] = true
	current, next := e.materials, r.prepared.Load()
	e.Unlock()
	release = func() {
		e.Lock()
		defer e.Unlock()
		delete(e.preloaded, &keys)
	}
	if err = current.Compile(ctx, device, keys...); err == nil && next != nil {
		err = next.Materials.Compile(ctx, device, keys...)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// withDrawn adds the variants that a model and the scene being drawn need once they are one.
func withDrawn(keys, drawn []frame.MaterialKey) []frame.MaterialKey {
	both, traits := slices.Concat(keys, drawn), frame.Traits(0)
	for _, key := range both {
		traits |= key.Traits
	}
	for _, key := range both {
		if key.Traits = traits; !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func traitsOf(world *scene.Scene, streamed bool) frame.Traits {
	shaped, lobes := false, false
	for _, n := range world.Nodes() {
		shaped = shaped || lights.Shaped(n.Light)
	}
	for p := range gpuscene.Primitives(world) {
		lobes = lobes || gpuscene.NeedsLobeShaders(p.Material)
	}
	return frame.TraitsOf(gpuscene.HasBake(world), shaped, lobes, streamed, gpuscene.HasCrowds(world))
}

func keysIn(world *scene.Scene, streamed bool) ([]frame.MaterialKey, error) {
	keys := map[frame.MaterialKey]bool{}
	traits := traitsOf(world, streamed)
	if traits != 0 {
		keys[frame.MaterialKey{Traits: traits}] = true
	}
	for p := range gpuscene.Primitives(world) {
		if p.Material.Shader != nil {
			if err := gpuscene.CheckShader(p.Material); err != nil {
				return nil, err
			}
			if batch := gpuscene.BatchKeyFor(p); batch.Program != nil {
				keys[frame.KeyOf(batch, traits)] = true
			}
			if program := gpuscene.VertexProgramOf(p.Material); program != nil {
				keys[frame.VertexKey(program)] = true
			}
		}
	}
	for key := range keys { // A crowd needs its variants only from the first wind on.
		if key.Traits &^= frame.Sways; key != (frame.MaterialKey{}) {
			keys[key] = true
		}
	}
	return slices.Collect(maps.Keys(keys)), nil
}
