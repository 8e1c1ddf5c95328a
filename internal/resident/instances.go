package resident

import (
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

const instanceBytes = int(unsafe.Sizeof(spirv.Instance{}))

func rowsOf(m mgl32.Mat4) [3]mgl32.Vec4 { return [3]mgl32.Vec4{m.Row(0), m.Row(1), m.Row(2)} }

func matrixOf(rows [3]mgl32.Vec4) mgl32.Mat4 {
	return mgl32.Mat4FromRows(rows[0], rows[1], rows[2], mgl32.Vec4{3: 1})
}

// settle stops the nodes that moved in the last frame. Those that still move start again.
func (w *World) settle() {
	for _, i := range w.moving {
		w.instances[i].PreviousToWorld = w.instances[i].ToWorld
		w.unsent.Set(uint(i))
		if g := w.nodes[i].group; g != nil {
			g.Moving = false
		}
	}
	w.moving = w.moving[:0]
}

func (w *World) updateInstance(id scene.NodeID, mesh *scene.Mesh) {
	i := id.Index()
	n := &w.nodes[i]
	if mesh == nil {
		w.stale = w.stale || n.shape.mesh != nil
		n.shape, n.group = shape{}, nil
		return
	}
	if missing := i + 1 - len(w.instances); missing > 0 {
		w.instances = append(w.instances, make([]spirv.Instance, missing)...)
	}
	toWorld, instance := w.source.MeshToWorld(id), &w.instances[i]
	isNew := n.id != id || n.shape.mesh == nil
	if now := (shape{mesh, toWorld.Mat3().Det() < 0}); isNew || now != n.shape {
		n.shape, n.group, w.stale = now, nil, true
	}
	if isNew {
		*instance = spirv.Instance{ToWorld: rowsOf(toWorld), PreviousToWorld: rowsOf(toWorld)}
		return
	}
	if rowsOf(toWorld) == instance.ToWorld {
		return
	}
	instance.ToWorld = rowsOf(toWorld)
	w.moving = append(w.moving, i)
	w.unsent.Set(uint(i))
	if g := n.group; g != nil {
		g.Moving = true
		w.Disturbed = w.Disturbed.Union(g.local.Transformed(matrixOf(instance.PreviousToWorld))).Union(g.local.Transformed(toWorld))
		w.enclose(g, toWorld)
	}
}

// SendInstances records the copies that bring Instances up to date.
func (w *World) SendInstances(c *gpu.Commands) {
	const gap = 8 // Sending this many unchanged instances is cheaper than starting another copy.
	for first, more := w.unsent.NextSet(0); more; {
		last := first
		next := first
		for ; more && next <= last+gap; next, more = w.unsent.NextSet(next + 1) {
			last = next
			w.unsent.Clear(next)
		}
		c.Write(w.Instances, int(first)*instanceBytes, gpu.Bytes(w.instances[first:last+1]))
		first = next
	}
}
