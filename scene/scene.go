// Package scene is the world that Keel draws, as plain Go data.
//
// A [Scene] is a tree of nodes. The meshes, materials and images that nodes point to may be
// shared freely. A renderer copies each when it first draws it, and must be told of a later change.
// Lengths are in metres, +Y is up, and colours are linear BT.709.
//
// Any number of goroutines may read a scene at once, while none changes it.
package scene

import (
	"cmp"
	"errors"
	"fmt"
	"iter"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/nodelog"
)

// ErrNoNode reports a NodeID that names nothing, because its node was removed, never added,
// or is another scene's.
var ErrNoNode = errors.New("scene: no such node")

// Scene is a world. The zero value is empty and dark. Renderers know a scene by its address,
// so do not copy one over another.
type Scene struct {
	Name        string
	Environment Environment
	Fog         Fog
	// Bake is the scene's own baked lighting, or nil. An inserted model keeps the one that it had.
	Bake *Bake
	// Wind moves particles, and the materials that sway.
	Wind fx.Wind
	// Animations are the scene's own clips. Those of an inserted model are with its [Animator].
	Animations []Animation
	// Warnings lists what a loader ignored or repaired, one line each.
	Warnings []string
	// Files lists the paths that a loader read, each once and its own file first, for a host
	// that reloads the scene when one of them is saved.
	Files []string

	// Both are by NodeID.Index. Slot 0 holds no node, so that a zero link means "none".
	slots    []slot
	contents []*[pageSize]content // In pages, so that growing copies nothing.

	mark *mark
	free []int32
	log  nodelog.Log
	// appearances has the inherited ones. It is by NodeID.Index too, and ends after the last that has not always been zero.
	appearances []Appearance
	// materialsChanged has the revision at which a clip last changed each.
	materialsChanged map[*Material]Revision

	seconds   float64
	own       rig // For Animations.
	animators []*animator
	frame     int         // Counts calls of Advance.
	turns     map[int]int // By interval: how many animators have been given it.
	// adjustments has those of AdjustPose, by slot.
	adjustments map[int32]mgl32.Mat4

	emitters     []attached[*fx.Player]
	effectsAdded uint32
	fluids       []attached[*fluid.Fluid]
	bakes        []insertedBake
}

// Environment is the light that arrives from far away, in cd/m². It is also the backdrop.
//
// A panorama's sun is lifted out into a directional light that casts shadows. That is what lies within 5° of the
// brightest texel, if it has 5% of all the light, a radius of at most 2.5°, and 16 times the luminance of its
// surroundings. So an overcast sky, a window or a second sun stays in the panorama. The settings
// EnvironmentStrength and EnvironmentRotation apply to that light, and LightStrength does not.
type Environment struct {
	// Panorama is an equirectangular image whose centre lies along -Z.
	Panorama *hdr.Image
	// Color is a uniform radiance, used when there is neither a Panorama nor a Sky.
	Color mgl32.Vec3
	// Sky is used when Panorama is nil.
	Sky Sky
}

// NodeID names a node of one scene. The zero NodeID names none.
type NodeID struct {
	scene      *mark
	index      int32
	generation uint32
}

// mark tells scenes apart by its address. Unlike a *Scene, it keeps no memory alive.
type mark byte

// Index is a small number that no other living node has, for keeping data beside a scene
// in a slice. A later node may reuse it.
func (id NodeID) Index() int { return int(id.index) }

// slot is all that moving a node needs beside the log: about two cache lines, with no pointers.
type slot struct {
	local mgl32.Mat4
	// far says that its position has a remainder.
	far, hasOrigin bool
	alive, skinned bool

	generation uint32

	parent, child, previous, next int32 // The tree: first child, and siblings.
	animator                      int32 // One more than its index in Scene.animators, or 0.

	// What it inherits.
	caster         int32
	coarseness     float32
	hidden, ranged bool

	overridden properties // What clips must leave alone.
	posed      bool       // The pose in the making has changed it, and it is yet to be placed.
	adjusted   bool       // It is in Scene.adjustments.
}

const pageSize = 104 // So many contents just fit in 40 KiB, to which Go rounds a page up.

// content is the rest of a node.
type content struct {
	Node                 // Its Transform is stale; the slot has the true one.
	ownWeights []float32 // Where the scene keeps Weights that it has set.
	inserted   bool      // Insert has made it the root of a model.
	tinted     bool      // Its light has been given a colour, so that zero is black.
}

// Add puts a node at the root of the scene.
func (s *Scene) Add(n Node) NodeID {
	return s.add(0, n)
}

// AddChild puts a node under parent, with which it then moves. The zero NodeID is the root of the scene.
func (s *Scene) AddChild(parent NodeID, n Node) (NodeID, error) {
	if !s.hasOrIsRoot(parent) {
		return NodeID{}, ErrNoNode
	}
	return s.add(parent.index, n), nil
}

// Node returns a copy of a node, and whether it exists.
func (s *Scene) Node(id NodeID) (Node, bool) {
	if !s.has(id) {
		return Node{}, false
	}
	return s.node(id.index), true
}

// Set replaces a node. Its children stay with it.
func (s *Scene) Set(id NodeID, n Node) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.content(id.index).replace(n)
	s.slots[id.index].local, s.slots[id.index].hasOrigin = n.Transform, n.Origin != mgl64.Vec3{}
	s.inherit(id.index)
	return nil
}

// Move replaces only a node's transform.
func (s *Scene) Move(id NodeID, transform mgl32.Mat4) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.slots[id.index].local = transform
	s.place(id.index)
	return nil
}

// Teleport is [Scene.Move] for a jump: the node did not pass through the places in between, so it
// has no motion blur in that frame, and leaves no ghost. If the camera goes along, set [Camera.Cut].
func (s *Scene) Teleport(id NodeID, transform mgl32.Mat4) error {
	err := s.Move(id, transform)
	if err == nil {
		s.markTeleported(id.index)
	}
	return err
}

// SetHidden hides or shows a node and everything under it; see [Node.Hidden].
func (s *Scene) SetHidden(id NodeID, hidden bool) error {
	if !s.has(id) {
		return ErrNoNode
	}
	if n := s.content(id.index); n.Hidden != hidden {
		n.Hidden = hidden
		s.inherit(id.index)
	}
	return nil
}

// SetParent puts a node under another, or under the zero NodeID, which is the root of the scene.
// It keeps its Transform, which is then relative to the new parent.
func (s *Scene) SetParent(id, parent NodeID) error {
	if !s.has(id) || !s.hasOrIsRoot(parent) {
		return ErrNoNode
	}
	for i := parent.index; i != 0; i = s.slots[i].parent {
		if i == id.index {
			return fmt.Errorf("scene: node %q cannot go under itself, or under a node that is under it", s.content(i).Name)
		}
	}
	s.detach(id.index)
	s.attach(id.index, parent.index)
	return nil
}

// Parent returns the node that another is under. It is the zero NodeID at the root, or if there is no such node.
func (s *Scene) Parent(id NodeID) NodeID {
	if !s.has(id) {
		return NodeID{}
	}
	return s.id(s.slots[id.index].parent)
}

// Children yields the nodes directly under one, in the order that they were put there. Those of the
// zero NodeID are at the root of the scene. The child in hand may be removed, or given another parent.
func (s *Scene) Children(id NodeID) iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		if !s.hasOrIsRoot(id) || s.slots == nil {
			return
		}
		i := s.slots[id.index].child // The newest.
		for i != 0 && s.slots[i].next != 0 {
			i = s.slots[i].next
		}
		for i != 0 {
			child := s.id(i)
			if i = s.slots[i].previous; !yield(child) {
				return
			}
		}
	}
}

// ModelRoot returns the nearest node at or above id that [Scene.Insert] returned, or id itself if there
// is none. So it leads from a picked mesh to its model. It is zero if there is no such node.
func (s *Scene) ModelRoot(id NodeID) NodeID {
	if !s.has(id) {
		return NodeID{}
	}
	for i := id.index; i != 0; i = s.slots[i].parent {
		if s.content(i).inserted {
			return s.id(i)
		}
	}
	return id
}

// Remove takes a node and everything under it out of the scene, with their animators.
func (s *Scene) Remove(id NodeID) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.detach(id.index)
	for i := id.index; i != 0; i = s.after(i, id.index) {
		s.dropAnimator(i)
		s.adjust(i, mgl32.Mat4{})
		*s.content(i), s.slots[i].alive, s.slots[i].overridden = content{}, false, 0
		s.free = append(s.free, i)
		s.markReplaced(i)
	}
	s.dropRemovedBakes()
	return nil
}

// Find returns a node of the given name that is under root, at any depth, and whether there is one.
// Under the zero NodeID is the whole scene. It searches, so keep the result.
func (s *Scene) Find(root NodeID, name string) (NodeID, bool) {
	if s.hasOrIsRoot(root) && s.slots != nil {
		for i := s.after(root.index, root.index); i != 0; i = s.after(i, root.index) {
			if s.content(i).Name == name {
				return s.id(i), true
			}
		}
	}
	return NodeID{}, false
}

// World returns the transform from a node's space to the world's, or the identity if
// there is no such node. Far from the world's origin, [Scene.WorldFrom] is more precise.
func (s *Scene) World(id NodeID) mgl32.Mat4 {
	if !s.has(id) {
		return mgl32.Ident4()
	}
	return s.log.Worlds[id.index]
}

// Inherited is what holds for a node because of it or of those above it.
type Inherited struct {
	// Caster is the nearest node that has Shadows, or the zero NodeID.
	Caster     NodeID
	Hidden     bool
	Coarseness float32
	// Range is the nearest node that has one, or the zero NodeID.
	Range NodeID
	// Appearance has the product of all tints, with an alpha of 1, or zero if there is none.
	Appearance Appearance
}

// Inherited returns what holds for a node. It is zero if there is no such node.
func (s *Scene) Inherited(id NodeID) Inherited {
	if !s.has(id) {
		return Inherited{}
	}
	at := &s.slots[id.index]
	all := Inherited{Caster: s.id(at.caster), Hidden: at.hidden, Coarseness: at.coarseness, Appearance: *s.appearanceOf(id.index)}
	for i := id.index; s.slots[i].ranged && all.Range == (NodeID{}); i = s.slots[i].parent {
		if s.content(i).Range != nil {
			all.Range = s.id(i)
		}
	}
	return all
}

// Nodes yields every node, in the order of [NodeID.Index].
func (s *Scene) Nodes() iter.Seq2[NodeID, Node] {
	return func(yield func(NodeID, Node) bool) {
		for i := range s.slots {
			if s.slots[i].alive && !yield(s.id(int32(i)), s.node(int32(i))) {
				return
			}
		}
	}
}

// Meshes yields the nodes at and under root that have a mesh, parents first. Under the zero
// NodeID is the whole scene.
func (s *Scene) Meshes(root NodeID) iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		if !s.hasOrIsRoot(root) || s.slots == nil {
			return
		}
		for i := cmp.Or(root.index, s.after(0, 0)); i != 0; i = s.after(i, root.index) {
			if s.content(i).Mesh != nil && !yield(s.id(i)) {
				return
			}
		}
	}
}
