package gpuscene

import (
	"fmt"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// node is what is remembered of a scene's node. Its instance has the same index.
type node struct {
	id      scene.NodeID
	model   *model
	dynamic *dynamicInstance
	groups  []int32 // Their places in their bins, part by part.
	place   int32   // Among its model's instances.
	born    uint32  // The tick in which it got its first mesh.
	light   int32   // Its place in Lights, plus one.

	mirrored, hidden bool
	// fixture says that moving it concerns more than its mesh.
	fixture bool
	isBox   [3]bool // By its place in nodeLists.
}

const maxNodes = 1 << spirv.GroupBits

// updateInstance follows a node whose mesh, if it has one, is among the world's models.
func (w *Scene) updateInstance(s *workerResult, id scene.NodeID, source *scene.Node, inherited scene.Inherited) error {
	i := id.Index()
	n, m := &w.nodes[i], w.models[source.Mesh]
	skin := m.skinOf(source)
	continues := n.model != nil && n.id == id && n.dynamic.skinOrNil() == nil && skin == nil
	if n.model == nil || n.id != id {
		n.born = w.Tick
	}
	if n.model != nil && (n.id != id || n.model != m || !n.dynamic.hasSkin(skin)) {
		w.removeInstance(i)
	}
	if m == nil {
		return nil
	}
	if i >= maxNodes {
		return fmt.Errorf("it has over %d nodes, which is the limit", maxNodes)
	}
	if n.id = id; n.model == nil {
		if err := w.addInstance(i, m, skin, continues); err != nil {
			return err
		}
	}
	if w.setTraits(i, inherited); continues {
		w.move(s, id)
	}
	return nil
}

// addInstance adds one that is hidden. If it continues another, it starts where that was.
func (w *Scene) addInstance(i int, m *model, skin *scene.Skin, continues bool) error {
	n := &w.nodes[i]
	instance := spirv.Instance{ToWorld: vecmath.Rows{{0: 1}, {1: 1}, {2: 1}}} // Joints place a skinned mesh.
	switch {
	case continues:
		instance.ToWorld = w.instances.items[i].ToWorld
	case skin == nil:
		instance.ToWorld = vecmath.RowsOf(w.source.World(n.id))
	}
	w.instances.set(i, instance)
	n.model, n.hidden, n.mirrored = m, true, vecmath.Mirrors(&instance.ToWorld)
	if w.deforms(m, skin) {
		if err := w.addDeformed(i, skin); err != nil {
			n.model = nil
			return err
		}
	}
	n.place, m.instances = int32(len(m.instances)), append(m.instances, i)
	w.addGroups(i)
	return nil
}

func (w *Scene) removeInstance(i int) {
	n := &w.nodes[i]
	w.invalidate(i)
	w.Vanished = w.Vanished.Union(w.boxOf(i))
	w.removeGroups(i)
	if n.dynamic != nil {
		w.removeDynamic(n.dynamic)
	}
	others, last := n.model.instances, len(n.model.instances)-1
	others[n.place], w.nodes[others[last]].place = others[last], n.place
	if n.model.instances = others[:last]; last == 0 {
		w.unused = append(w.unused, n.model)
	}
	n.model, n.groups = nil, nil
	w.loosen(afterLoss)
}

func (w *Scene) setTraits(i int, inherited scene.Inherited) {
	n, instance := &w.nodes[i], &w.instances.items[i]
	if n.hidden != inherited.Hidden {
		w.invalidate(i)
		w.Vanished = w.Vanished.Union(w.boxOf(i))
		if n.hidden = inherited.Hidden; n.dynamic != nil {
			n.dynamic.fresh = true
		}
		if w.invalidate(i); n.hidden {
			w.loosen(afterLoss)
		}
	}
	was := *instance
	instance.Flags, instance.Caster, instance.Coarseness = w.lightmapPlace(n)|was.Flags&spirv.InstanceSkyDome, 0, inherited.Coarseness
	if n.hidden {
		instance.Flags |= spirv.InstanceHidden
	}
	if c := w.setCaster(i, inherited.Caster); c != nil {
		if instance.Caster = uint32(c.Index); c.Shadows&scene.ContactShadow != 0 {
			instance.Flags |= spirv.InstanceContactShadow
		}
	}
	if was.Flags != instance.Flags || was.Caster != instance.Caster || was.Coarseness != instance.Coarseness {
		w.instances.touch(i)
	}
}

// setMirrored moves an instance's jobs to the bins for its winding.
func (w *Scene) setMirrored(i int, mirrored bool) {
	if n := &w.nodes[i]; n.mirrored != mirrored {
		w.removeGroups(i)
		n.mirrored = mirrored
		w.addGroups(i)
		n.model.noteMove(w.Tick)
	}
}

// NodeAt returns the node that an instance stood for in the frame of some tick, if it still lives.
func (w *Scene) NodeAt(instance int, tick uint32) (scene.NodeID, bool) {
	if instance >= len(w.nodes) || w.nodes[instance].model == nil || w.nodes[instance].born > tick {
		return scene.NodeID{}, false
	}
	return w.nodes[instance].id, true
}
