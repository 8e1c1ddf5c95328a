package passes

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// expected is the looks that a new frame must be able to draw from its start: those that are
// being drawn, and those that are preloaded.
type expected struct {
	sync.Mutex
	drawn     []look
	preloaded map[*[]look]bool
	slots     *materialSlots // Those of the frame in use.
}

func (e *expected) looks() []look {
	e.Lock()
	defer e.Unlock()
	looks := slices.Clone(e.drawn)
	for some := range e.preloaded {
		looks = append(looks, *some...)
	}
	return looks
}

func (e *expected) follow(f *frame) {
	e.Lock()
	defer e.Unlock()
	e.slots = &f.materials.materialSlots
}

// followMaterials is the frame's, and notes what it drew.
func (r *renderer) followMaterials(seconds float64) (waiting int, err error) {
	waiting, err = r.frame.followMaterials(seconds)
	if r.stoodIn && waiting == 0 {
		r.world.RetakeProbes()
	}
	r.stoodIn = waiting > 0
	e := &r.expected
	e.Lock()
	defer e.Unlock()
	e.drawn = slices.Delete(e.drawn, 0, len(e.drawn))
	for l := range r.frame.materials.looks {
		e.drawn = append(e.drawn, l)
	}
	if r.frame.baked() {
		e.drawn = append(e.drawn, bakedLook)
	}
	return waiting, err
}

// PreloadShaders follows the loading of the meshes, which has checked them.
func (r *renderer) PreloadShaders(ctx context.Context, device *gpu.Device, world *scene.Scene) (release func(), err error) {
	looks, err := looksIn(world)
	if err != nil {
		return nil, err
	}
	e := &r.expected
	e.Lock()
	if e.preloaded == nil {
		e.preloaded = map[*[]look]bool{}
	}
	e.preloaded[&looks] = true
	slots, next := e.slots, r.prepared.Load()
	e.Unlock()
	release = func() {
		e.Lock()
		defer e.Unlock()
		delete(e.preloaded, &looks)
	}
	if err = slots.compile(ctx, device, looks); err == nil && next != nil {
		err = next.materials.compile(ctx, device, looks)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func looksIn(world *scene.Scene) ([]look, error) {
	looks, seen := map[look]bool{}, map[*scene.Mesh]bool{nil: true}
	if gpuscene.HasBake(world) {
		looks[bakedLook] = true
	}
	for _, n := range world.Nodes() {
		if seen[n.Mesh] {
			continue
		}
		seen[n.Mesh] = true
		for i := range n.Mesh.Primitives {
			if p := &n.Mesh.Primitives[i]; p.Material != nil && p.Material.Shader != nil {
				b := gpuscene.BatchFor(p)
				if err := b.Material.CheckShader(); err != nil {
					return nil, err
				}
				looks[lookOf(b, gpuscene.HasBake(world))] = true
			}
		}
	}
	return slices.Collect(maps.Keys(looks)), nil
}
