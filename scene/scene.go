// Package scene is the world that Keel draws, as plain Go data.
//
// A [Scene] is a tree of nodes. The meshes, materials and images that nodes point to may be
// shared freely. A renderer copies each when it first draws it, and must be told of a later change.
// Lengths are in metres, +Y is up, and colours are linear BT.709.
//
// A scene is not safe for concurrent use while it is being changed.
package scene

import (
	"cmp"
	"errors"
	"iter"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
)

// ErrNoNode reports a NodeID that names nothing, because its node was removed or never added.
var ErrNoNode = errors.New("scene: no such node")

// Scene is a world. The zero value is empty and dark. Renderers know a scene by its address,
// so do not copy one over another.
type Scene struct {
	Name        string
	Environment Environment
	Animations  []Animation
	// Warnings lists what a loader ignored or repaired, one line each.
	Warnings []string
	// Files lists the paths that a loader read, each once and its own file first, for a host
	// that reloads the scene when one of them is saved.
	Files []string

	slots    []slot // Slot 0 holds no node, so that a zero link means "none".
	free     []int32
	newest   int32 // The end of the list of changes; see touch.
	revision Revision
	player   player
}

// Environment is the light that arrives from far away, in cd/m². It is also the backdrop.
type Environment struct {
	// Panorama is an equirectangular image whose centre lies along -Z.
	Panorama *hdr.Image
	// Color is a uniform radiance, used when Panorama is nil.
	Color mgl32.Vec3
}

// Node is a place in the world, and what stands there.
type Node struct {
	Name string
	// Transform takes the node's space to its parent's. Zero means the identity.
	Transform mgl32.Mat4
	// Hidden leaves out the node and everything under it: meshes, shadows, lights and decals.
	// Their memory on the device is kept, so showing them again costs nothing.
	Hidden bool
	Mesh   *Mesh
	// Coarseness multiplies the error that meshes at and under the node may show, when a level of
	// detail is picked for them. Zero means that of the parent, and at the root 1.
	Coarseness float32
	// Light shines along the node's -Z. The zero Light is none.
	Light Light
	// Camera is given in the node's space.
	Camera *Camera
	// Skin binds Mesh to joints. The node's own transform then does not move it.
	Skin *Skin
	// Weights are the weights of Mesh's morph targets. Nil means the mesh's own. An animation
	// puts a slice of the scene's here, and overwrites it with each pose: copy it to keep it.
	Weights []float32
	// Shadows makes the node and everything under it one character or prop, with shadows of its own.
	Shadows Shadows
	// Decal is a material that is projected along -Z onto the surfaces in the node's box, which runs
	// from -0.5 to 0.5 on each axis. It gives them its base colour, roughness and metallic, and
	// its normals if it has a map of them, as far as its alpha says. Hair and unlit surfaces take none.
	Decal *Material
	// Probe makes the surfaces in the node's box take their ambient light and reflections from a
	// picture of the scene, and not from the environment. The picture is taken from the box's
	// centre, when the node is first drawn, whenever it is set or moved, and with a new panorama.
	// Taking it waits for the device.
	Probe bool
}

// Shadows is a set of the shadows that an object can have besides the lights' own maps.
type Shadows uint8

// The kinds of shadow.
const (
	// InsetShadow is a map of the sun's that is fitted to the object. It is sharper, and
	// the object can move without the cascades being drawn again.
	InsetShadow Shadows = 1 << iota
	// ContactShadow is traced toward the sun on the screen, and catches detail too fine for a map.
	ContactShadow
	// CapsuleShadow is cast by capsules fitted to the object's skeleton. They hide ambient light,
	// and the sun too if the object has no inset map.
	CapsuleShadow
)

// NodeID names a node of one scene. The zero NodeID names none.
type NodeID struct {
	index      int32
	generation uint32
}

// Index is a small number that no other living node has, for keeping data beside a scene
// in a slice. A later node may reuse it.
func (id NodeID) Index() int { return int(id.index) }

type slot struct {
	node       Node
	world      mgl32.Mat4
	generation uint32
	alive      bool
	weights    []float32 // Where an animation puts node.Weights.

	parent, child, previous, next int32 // The tree: first child, and siblings.
	older, newer                  int32 // The list of changes.
	changed                       Revision
	replaced                      Revision // The last change that was more than a move.

	// What it inherits.
	caster     int32
	hidden     bool
	coarseness float32
}

// Add puts a node at the root of the scene.
func (s *Scene) Add(n Node) NodeID {
	return s.add(0, n)
}

// AddChild puts a node under parent, with which it then moves.
func (s *Scene) AddChild(parent NodeID, n Node) (NodeID, error) {
	if !s.has(parent) {
		return NodeID{}, ErrNoNode
	}
	return s.add(parent.index, n), nil
}

func (s *Scene) add(parent int32, n Node) NodeID {
	if s.slots == nil {
		s.slots = []slot{{world: mgl32.Ident4(), coarseness: 1}}
	}
	i := int32(len(s.slots))
	if last := len(s.free) - 1; last >= 0 {
		i, s.free = s.free[last], s.free[:last]
	} else {
		s.slots = append(s.slots, slot{})
	}
	at := &s.slots[i]
	at.node, at.alive = n, true
	at.generation++
	at.parent, at.child, at.previous, at.next = parent, 0, 0, s.slots[parent].child
	s.slots[at.next].previous = i
	s.slots[parent].child = i
	s.inherit(i)
	return s.id(i)
}

// Node returns a copy of a node, and whether it exists.
func (s *Scene) Node(id NodeID) (Node, bool) {
	if !s.has(id) {
		return Node{}, false
	}
	return s.slots[id.index].node, true
}

// Set replaces a node. Its children stay with it.
func (s *Scene) Set(id NodeID, n Node) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.slots[id.index].node = n
	s.inherit(id.index)
	return nil
}

// Move replaces only a node's transform.
func (s *Scene) Move(id NodeID, transform mgl32.Mat4) error {
	if !s.has(id) {
		return ErrNoNode
	}
	s.slots[id.index].node.Transform = transform
	s.place(id.index)
	return nil
}

// Remove takes a node and everything under it out of the scene.
func (s *Scene) Remove(id NodeID) error {
	if !s.has(id) {
		return ErrNoNode
	}
	at := &s.slots[id.index]
	if at.previous == 0 {
		s.slots[at.parent].child = at.next
	} else {
		s.slots[at.previous].next = at.next
	}
	s.slots[at.next].previous = at.previous
	for i := id.index; i != 0; i = s.after(i, id.index) {
		s.slots[i].node, s.slots[i].weights, s.slots[i].alive = Node{}, nil, false
		s.free = append(s.free, i)
		s.touch(i)
	}
	return nil
}

// World returns the transform from a node's space to the world's, or the identity if
// there is no such node.
func (s *Scene) World(id NodeID) mgl32.Mat4 {
	if !s.has(id) {
		return mgl32.Ident4()
	}
	return s.slots[id.index].world
}

// Inherited is what holds for a node because of it or of those above it.
type Inherited struct {
	// Caster is the nearest node that has Shadows, or the zero NodeID.
	Caster     NodeID
	Hidden     bool
	Coarseness float32
}

// Inherited returns what holds for a node. It is zero if there is no such node.
func (s *Scene) Inherited(id NodeID) Inherited {
	if !s.has(id) {
		return Inherited{}
	}
	at := &s.slots[id.index]
	return Inherited{s.id(at.caster), at.hidden, at.coarseness}
}

// Nodes yields every node, in the order of [NodeID.Index].
func (s *Scene) Nodes() iter.Seq2[NodeID, Node] {
	return func(yield func(NodeID, Node) bool) {
		for i := range s.slots {
			if s.slots[i].alive && !yield(s.id(int32(i)), s.slots[i].node) {
				return
			}
		}
	}
}

func (s *Scene) id(i int32) NodeID { return NodeID{i, s.slots[i].generation} }

func (s *Scene) has(id NodeID) bool {
	return int(id.index) < len(s.slots) && s.slots[id.index].alive && s.slots[id.index].generation == id.generation
}

// place brings the world transforms of a subtree up to date.
func (s *Scene) place(root int32) {
	for i := root; i != 0; i = s.after(i, root) {
		at := &s.slots[i]
		at.world = s.slots[at.parent].world
		if at.node.Transform != (mgl32.Mat4{}) {
			at.world = at.world.Mul4(at.node.Transform)
		}
		s.touch(i)
	}
}

// inherit places a subtree whose root is new or has been replaced.
func (s *Scene) inherit(root int32) {
	s.place(root)
	for i := root; i != 0; i = s.after(i, root) {
		at := &s.slots[i]
		parent := &s.slots[at.parent]
		at.replaced, at.hidden, at.coarseness = at.changed, parent.hidden || at.node.Hidden, cmp.Or(at.node.Coarseness, parent.coarseness)
		if at.caster = parent.caster; at.node.Shadows != 0 {
			at.caster = i
		}
	}
}

// after steps through root's subtree, parents first, and returns 0 at its end.
// It needs no stack, so a tree may be of any depth.
func (s *Scene) after(i, root int32) int32 {
	if child := s.slots[i].child; child != 0 {
		return child
	}
	for ; i != root; i = s.slots[i].parent {
		if next := s.slots[i].next; next != 0 {
			return next
		}
	}
	return 0
}
