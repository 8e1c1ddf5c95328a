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
	groups  []int32 // Their places in their batches, submesh by submesh.
	place   int32   // Among its model's instances.
	born    uint32  // The tick in which it got its first mesh.
	light   int32   // Its place in Lights, plus one.
	ranged  int32   // The same, among the instances that have draw ranges.

	mirrored, hidden bool
	// outOfRange hides it from all but rays, and standIn from those alone.
	outOfRange, standIn bool
	// fixture says that moving it concerns more than its mesh.
	fixture bool
	isBox   [3]bool // By its place in nodeLists.
}

func (n *node) isTraced() bool { return n.model != nil && !n.hidden && !n.standIn }

const maxNodes = 1 << spirv.GroupBits

// updateInstance follows a node whose mesh, if it has one, is among the scene's models.
func (sc *Scene) updateInstance(s *workerResult, id scene.NodeID, source *scene.Node, inherited scene.Inherited) error {
	i := id.Index()
	n, m := &sc.nodes[i], sc.models[modelKey{source.Mesh, inherited.Appearance.Material}]
	skin := m.skinOf(source)
	continues := n.model != nil && n.id == id && n.dynamic.skinOrNil() == nil && skin == nil
	if n.model == nil || n.id != id {
		n.born = sc.Tick
	}
	if n.model != nil && (n.id != id || n.model != m || !n.dynamic.hasSkin(skin)) {
		sc.removeInstance(i)
	}
	if m == nil {
		sc.setAppearance(s, i, &defaultAppearance)
		return nil
	}
	if i >= maxNodes {
		return fmt.Errorf("it has over %d nodes, which is the limit", maxNodes)
	}
	if n.id = id; n.model == nil {
		if err := sc.addInstance(i, m, skin, continues); err != nil {
			return err
		}
	}
	var appearance spirv.Appearance
	packAppearance(&appearance, &inherited.Appearance)
	sc.setAppearance(s, i, &appearance)
	if sc.setTraits(i, inherited); continues {
		sc.move(s, id)
	}
	return nil
}

// addInstance adds one that is hidden. If it continues another, it starts where that was.
func (sc *Scene) addInstance(i int, m *model, skin *scene.Skin, continues bool) error {
	n := &sc.nodes[i]
	instance := spirv.Instance{ToWorld: vecmath.Rows{{0: 1}, {1: 1}, {2: 1}}} // Joints place a skinned mesh.
	switch {
	case continues:
		instance.ToWorld = sc.instances.items[i].ToWorld
	case skin == nil:
		instance.ToWorld = vecmath.RowsOf(sc.World(n.id))
	}
	sc.instances.set(i, instance)
	n.model, n.hidden, n.mirrored = m, true, vecmath.Mirrors(&instance.ToWorld)
	if !m.numerous && skin == nil && m.morphs == 0 && !m.cached && isNumerous(m.source, len(m.instances)+1) && !m.isDisplaced() {
		m.numerous, sc.Sway.recast = true, sc.Sway.recast || m.sways()
	}
	if sc.deforms(m, skin) {
		if err := sc.addDeformed(i, skin); err != nil {
			n.model = nil
			return err
		}
	}
	n.place, m.instances = int32(len(m.instances)), append(m.instances, i)
	sc.addGroups(i)
	return nil
}

func (sc *Scene) removeInstance(i int) {
	n := &sc.nodes[i]
	sc.invalidate(i)
	sc.Vanished = sc.Vanished.Union(sc.boxOf(i))
	sc.removeGroups(i)
	sc.setRanges(i, scene.NodeID{})
	if n.dynamic != nil {
		sc.removeDynamic(n.dynamic)
	}
	others, last := n.model.instances, len(n.model.instances)-1
	others[n.place], sc.nodes[others[last]].place = others[last], n.place
	if n.model.instances = others[:last]; last == 0 {
		sc.unused = append(sc.unused, n.model)
	}
	n.model, n.groups = nil, nil
	sc.loosen(afterLoss)
}

func (sc *Scene) setTraits(i int, inherited scene.Inherited) {
	n, instance := &sc.nodes[i], &sc.instances.items[i]
	if n.hidden != inherited.Hidden {
		sc.invalidate(i)
		sc.Vanished = sc.Vanished.Union(sc.boxOf(i))
		if n.hidden = inherited.Hidden; n.dynamic != nil {
			n.dynamic.fresh = true
		}
		if sc.invalidate(i); n.hidden {
			sc.loosen(afterLoss)
		}
	}
	if sc.setRanges(i, inherited.Range); n.standIn != inherited.StandIn {
		n.standIn, sc.altered = inherited.StandIn, append(sc.altered, i)
	}
	was := *instance
	instance.Flags, instance.Caster, instance.Coarseness = sc.lightmapPlace(n)|was.Flags&spirv.InstanceSkyDome, 0, inherited.Coarseness
	if n.hidden || n.outOfRange {
		instance.Flags |= spirv.InstanceHidden
	}
	if c := sc.setCaster(i, inherited.Caster); c != nil {
		if instance.Caster = uint32(c.Index); c.Shadows&scene.ContactShadow != 0 && sc.castsShadows(i) {
			instance.Flags |= spirv.InstanceContactShadow
		}
	}
	if was.Flags != instance.Flags || was.Caster != instance.Caster || was.Coarseness != instance.Coarseness {
		sc.instances.touch(i)
	}
}

// setMirrored moves an instance's cluster groups to the batches for its winding.
func (sc *Scene) setMirrored(i int, mirrored bool) {
	if n := &sc.nodes[i]; n.mirrored != mirrored {
		sc.removeGroups(i)
		n.mirrored, sc.altered = mirrored, append(sc.altered, i)
		sc.addGroups(i)
		n.model.noteMove(sc.Tick)
	}
}

// NodeAt returns the node that an instance stood for in the frame of some tick, if it still lives.
func (sc *Scene) NodeAt(instance int, tick uint32) (scene.NodeID, bool) {
	if instance >= len(sc.nodes) || sc.nodes[instance].model == nil || sc.nodes[instance].born > tick {
		return scene.NodeID{}, false
	}
	return sc.nodes[instance].id, true
}
