package gpuscene

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// node is what is remembered of a scene's node. Its instance has the same index.
type node struct {
	id      scene.NodeID
	model   *model
	dynamic *dynamicInstance
	groups  []int32 // Their places in their batches, submesh by submesh.
	place   int32   // Among its family's members.
	born    uint32  // The tick in which it got its first mesh.
	light   int32   // Its place in Lights, plus one.
	ranged  int32   // The same, among the instances that have draw ranges.
	traits

	mirrored, hidden bool
	// outOfRange hides it from all but rays, and standIn from those alone.
	outOfRange, standIn bool
	// fixture says that moving it concerns more than its mesh.
	fixture bool
	isBox   [3]bool // By its place in nodeLists.
}

// traits are an instance's fields on the device, but for its motion.
type traits struct {
	flags, caster uint32
	coarseness    float32
}

// instance is all that following a move takes, in one cache line. Its model and its state repeat its node's.
type instance struct {
	toWorld vecmath.Rows
	model   *model
	moved   uint32 // The tick of its last move.
	is      instanceState
}

var _ [vecmath.RowsStride]byte = [unsafe.Sizeof(instance{})]byte{}

type instanceState uint32

const (
	isMirrored = 1 << iota
	isHidden
	isDynamic
	isSkinned
	followedAlone // Even a move of it is left to one core.
)

// summarize follows a change in a node.
func (sc *Scene) summarize(i int) {
	n, in := &sc.nodes[i], &sc.instances[i]
	in.model, in.is = n.model, instanceState(flagIf(n.mirrored, isMirrored)|flagIf(n.hidden, isHidden)|flagIf(n.dynamic != nil, isDynamic)|
		flagIf(n.dynamic.skinOrNil() != nil, isSkinned)|flagIf(n.fixture || n.model != nil && n.model.outdated, followedAlone))
}

func (sc *Scene) addNodes(count int) {
	sc.nodes, sc.instances, sc.touched = lengthen(sc.nodes, count), lengthen(sc.instances, count), lengthen(sc.touched, count)
}

func (n *node) isTraced() bool { return n.model != nil && !n.hidden && !n.standIn }

const maxNodes = 1 << spirv.GroupBits

// updateInstance follows a node whose mesh, if it has one, is among the scene's models.
func (sc *Scene) updateInstance(id scene.NodeID, source *scene.Node, inherited scene.Inherited) error {
	i := id.Index()
	n, m := &sc.nodes[i], sc.models[modelKey{source.Mesh, inherited.Appearance.Material}]
	skin := m.skinOf(source)
	continues := n.model != nil && n.id == id && n.dynamic.skinOrNil() == nil && skin == nil
	if n.model == nil || n.id != id {
		n.born = sc.Tick
	}
	if n.model != nil && (n.id != id || !n.dynamic.hasSkin(skin) || n.model != m && !sc.trySwap(i, m)) {
		sc.removeInstance(i)
	}
	if m == nil {
		sc.restyle(i, &defaultAppearance)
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
	packAppearance(&appearance, &inherited.Appearance, m)
	sc.restyle(i, &appearance)
	if sc.setTraits(i, inherited); continues {
		sc.move(i)
	}
	return nil
}

// addInstance adds one that is hidden. If it continues another, it starts where that was.
func (sc *Scene) addInstance(i int, m *model, skin *scene.Skin, continues bool) error {
	n, in := &sc.nodes[i], &sc.instances[i]
	switch {
	case continues:
	case skin == nil:
		in.moved = 0
		sc.readRows(&in.toWorld, i)
	default: // Joints place a skinned mesh.
		*in = instance{toWorld: vecmath.Rows{{0: 1}, {1: 1}, {2: 1}}}
	}
	sc.unsent.Set(uint(i))
	n.model, n.traits, n.hidden, n.mirrored, sc.nodeSlots = m, traits{}, true, vecmath.Mirrors(&in.toWorld), max(sc.nodeSlots, i+1)
	if sc.deforms(m, skin) {
		if err := sc.addDeformed(i, skin); err != nil {
			n.model = nil
			return err
		}
	}
	n.place, m.members = int32(len(m.members)), append(m.members, i)
	m.count(1, sc.Tick)
	m.addDome(i)
	sc.addGroups(i)
	sc.summarize(i)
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
	others, last := n.model.members, len(n.model.members)-1
	others[n.place], sc.nodes[others[last]].place = others[last], n.place
	if n.model.members = others[:last]; last == 0 {
		sc.unused = append(sc.unused, n.model.family)
	}
	n.model.count(-1, sc.Tick)
	n.model.removeDome(i)
	n.model, n.groups = nil, nil
	sc.summarize(i)
	sc.loosen(afterLoss)
}

func (sc *Scene) setTraits(i int, inherited scene.Inherited) {
	n := &sc.nodes[i]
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
	sc.setRanges(i, inherited.Range)
	if standIn := n.ranged != 0 && sc.opened.StandsIn(n.id); n.standIn != standIn {
		n.standIn, sc.altered = standIn, append(sc.altered, i)
	}
	now := traits{flags: sc.lightmapPlace(n) | n.flags&spirv.InstanceSkyDome | flagIf(n.hidden || n.outOfRange, spirv.InstanceHidden), coarseness: inherited.Coarseness}
	if c := sc.setCaster(i, inherited.Caster); c != nil {
		now.caster = uint32(c.Index)
		now.flags |= flagIf(c.Shadows&scene.ContactShadow != 0 && sc.castsShadows(i), spirv.InstanceContactShadow)
	}
	if sc.summarize(i); now != n.traits {
		n.traits = now
		sc.unsent.Set(uint(i))
	}
}

// setFlag is for one of package spirv's flags of an instance.
func (sc *Scene) setFlag(i int, flag uint32, on bool) {
	sc.nodes[i].flags = sc.nodes[i].flags&^flag | flagIf(on, flag)
	sc.unsent.Set(uint(i))
}

// setMirrored moves an instance's cluster groups to the batches for its winding.
func (sc *Scene) setMirrored(i int, mirrored bool) {
	if n := &sc.nodes[i]; n.mirrored != mirrored {
		sc.removeGroups(i)
		n.mirrored, sc.altered = mirrored, append(sc.altered, i)
		sc.addGroups(i)
		sc.summarize(i)
	}
}

// NodeAt returns the node that an instance stood for in the frame of some tick, if it still lives.
func (sc *Scene) NodeAt(instance int, tick uint32) (scene.NodeID, bool) {
	if instance >= len(sc.nodes) || sc.nodes[instance].model == nil || sc.nodes[instance].born > tick {
		return scene.NodeID{}, false
	}
	return sc.nodes[instance].id, true
}

// commitInstances sends those that are new, or have other traits. Only the device knows where one was in the
// last frame, so one that has moved in this frame is never sent whole.
func (sc *Scene) commitInstances() error {
	if err := sc.device.Extend(&sc.Instances, "the scene's instances", gpu.SizeOf[spirv.Instance](sc.nodeSlots)); err != nil {
		return err
	}
	const gap, longest = 8, 4096 // Sending so many is cheaper than starting another copy.
	hasMoved := func(in instance) bool { return in.moved == sc.Tick }
	first, end := 0, 0
	for next, more := sc.unsent.NextSet(0); more; next, more = sc.unsent.NextSet(next + 1) {
		i := int(next)
		if n := &sc.nodes[i]; sc.instances[i].moved == sc.Tick {
			sc.moves.rest = append(sc.moves.rest, spirv.InstanceChange{Instance: uint32(i) | spirv.ChangeOfTraits, Flags: n.flags, Caster: n.caster, Coarseness: n.coarseness})
			continue
		}
		if first == end || i > end+gap || i-first >= longest || slices.ContainsFunc(sc.instances[end:i], hasMoved) {
			if err := sc.sendInstances(first, end); err != nil {
				return err
			}
			first = i
		}
		end = i + 1
	}
	sc.unsent.ClearAll()
	return sc.sendInstances(first, end)
}

func (sc *Scene) sendInstances(first, end int) error {
	sc.packed = sc.packed[:0]
	for i := first; i < end; i++ {
		n := &sc.nodes[i]
		sc.packed = append(sc.packed, spirv.Instance{ToWorld: sc.instances[i].toWorld, Flags: n.flags, Caster: n.caster, Coarseness: n.coarseness})
	}
	return sc.device.Write(sc.Instances, gpu.SizeOf[spirv.Instance](first), gpu.Bytes(sc.packed))
}
