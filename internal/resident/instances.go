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

// shapeOf returns a node's shape, and the transform of its instance.
func (w *World) shapeOf(id scene.NodeID, n *scene.Node) (shape, mgl32.Mat4) {
	toWorld := w.source.MeshToWorld(id)
	s := shape{mesh: n.Mesh, mirrored: toWorld.Mat3().Det() < 0, caster: w.source.Inherited(id).Caster}
	caster, _ := w.source.Node(s.caster)
	s.shadows = caster.Shadows
	skinned, morphed := deformationsOf(n)
	if skinned {
		s.skin, toWorld = n.Skin, mgl32.Ident4() // Its joints place it.
	}
	if s.deformed = skinned || morphed; s.deformed || s.shadows != 0 {
		s.alone = id
	}
	return s, toWorld
}

func (w *World) updateInstance(id scene.NodeID, source *scene.Node) {
	i := id.Index()
	n := &w.nodes[i]
	if source.Mesh == nil {
		w.stale = w.stale || n.shape.mesh != nil
		n.shape, n.group = shape{}, nil
		return
	}
	if missing := i + 1 - len(w.instances); missing > 0 {
		w.instances = append(w.instances, make([]spirv.Instance, missing)...)
	}
	now, toWorld := w.shapeOf(id, source)
	instance, isNew := &w.instances[i], n.id != id || n.shape.mesh == nil
	if isNew || now != n.shape {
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
		w.disturb(g, matrixOf(instance.PreviousToWorld))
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
