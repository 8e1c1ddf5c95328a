package gpuscene

import (
	"slices"

	"github.com/bits-and-blooms/bitset"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// emitters is the emissive submeshes, which rays are aimed at.
type emitters struct {
	// Emitters has a spirv.Emitter for each.
	Emitters *gpu.Buffer
	list     []spirv.Emitter
	emissive bitset.BitSet // The instances that have some.
	relist   bool
}

// EmitterCount returns their number.
func (e *emitters) EmitterCount() int { return len(e.list) }

func (m *Material) emits() bool { return !m.Unlit && m.Emissive != mgl32.Vec3{} }

func (m *model) emits() bool {
	return slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.material.emits() })
}

func (e *emitters) noteEmitter(sc *Scene, i int) {
	n := &sc.nodes[i]
	emits := n.isTraced() && n.model.emits()
	e.relist = e.relist || emits || e.emissive.Test(uint(i))
	e.emissive.SetTo(uint(i), emits)
}

// findEmitters follows edits of materials.
func (t *Trees) findEmitters(sc *Scene) {
	t.emissive.ClearAll()
	t.relist = true
	for _, f := range sc.familiesWith((*model).emits) {
		for _, i := range f.members {
			t.followMaterial(sc, i)
		}
	}
}

// listEmitters weighs each as emitterWeight in shaders/emitters.glsl does.
func (e *emitters) listEmitters(sc *Scene) error {
	if !e.relist {
		return nil
	}
	var sum float64
	e.list, e.relist = e.list[:0], false
	for i := range e.emissive.EachSet() {
		n, toWorld := &sc.nodes[i], vecmath.MatrixOf(&sc.instances[i].toWorld)
		for j := range n.model.submeshes {
			p := &n.model.submeshes[j]
			if !p.material.emits() || p.triangles() == 0 {
				continue
			}
			index := p.index
			if n.dynamic.deformed() {
				index = n.dynamic.submeshes[j]
			}
			side := func(axis int) float32 { return sc.submeshes.items[index].Extent[axis] * toWorld.Col(axis).Len() }
			if weight := float64(p.material.Emissive.Len() * (side(0)*side(1) + side(1)*side(2) + side(2)*side(0))); weight > 0 && vecmath.Finite(weight) {
				sum += weight
				e.list = append(e.list, spirv.Emitter{Instance: uint32(i), Submesh: uint32(index), UpTo: float32(sum)})
			}
		}
	}
	if err := sc.device.Reserve(&e.Emitters, "the emitters", gpu.StorageRead|gpu.StorageWrite, gpu.SizeOf[spirv.Emitter](len(e.list))); err != nil {
		return err
	}
	return sc.device.Write(e.Emitters, 0, gpu.Bytes(e.list))
}
