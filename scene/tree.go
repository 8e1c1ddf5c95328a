package scene

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/vecmath"
)

func (s *Scene) id(i int32) NodeID {
	if i == 0 {
		return NodeID{}
	}
	return NodeID{s.mark, i, s.slots[i].generation}
}

func (s *Scene) has(id NodeID) bool {
	return id.scene == s.mark && id.index != 0 && s.slots[id.index].alive && s.slots[id.index].generation == id.generation
}

func (s *Scene) hasOrIsRoot(id NodeID) bool { return id == NodeID{} || s.has(id) }

func (s *Scene) content(i int32) *content { return &s.contents[i/pageSize][i%pageSize] }

func (s *Scene) node(i int32) Node {
	n := s.content(i).Node
	n.Transform = s.slots[i].local
	return n
}

func (c *content) replace(n Node) {
	c.Node, c.tinted = n, n.Light.Kind != NoLight && (c.tinted || n.Light.Color != mgl32.Vec3{})
}

func (s *Scene) add(parent int32, n Node) NodeID {
	if s.slots == nil {
		s.mark, s.slots = new(mark), []slot{{coarseness: 1}}
		s.log.Admit(0)
		s.contents, s.log.Worlds[0] = append(s.contents, new([pageSize]content)), mgl32.Ident4()
	}
	i := int32(len(s.slots))
	if last := len(s.free) - 1; last >= 0 {
		i, s.free = s.free[last], s.free[:last]
	} else {
		if len(s.slots) == cap(s.slots) {
			// Append's own steps would copy four times as much. While the waste is small, the steps are longer still.
			s.slots = append(make([]slot, 0, max(2*len(s.slots), min(4*len(s.slots), 1<<14))), s.slots...)
		}
		s.slots = append(s.slots, slot{})
		if i%pageSize == 0 {
			s.contents = append(s.contents, new([pageSize]content))
		}
	}
	at := &s.slots[i]
	at.generation++
	s.log.Admit(int(i))
	at.alive, at.child, at.local, at.hasOrigin = true, 0, n.Transform, n.Origin != mgl64.Vec3{}
	s.content(i).replace(n)
	s.attach(i, parent)
	return s.id(i)
}

func (s *Scene) attach(i, parent int32) {
	at := &s.slots[i]
	at.parent, at.previous, at.next = parent, 0, s.slots[parent].child
	s.slots[at.next].previous = i
	s.slots[parent].child = i
	s.inherit(i)
}

func (s *Scene) detach(i int32) {
	at := &s.slots[i]
	if at.previous == 0 {
		s.slots[at.parent].child = at.next
	} else {
		s.slots[at.previous].next = at.next
	}
	s.slots[at.next].previous = at.previous
}

// place brings the world transforms of a subtree up to date.
func (s *Scene) place(root int32) {
	for i := root; i != 0; i = s.after(i, root) {
		s.compose(i)
		s.touch(i)
	}
}

// compose sets a slot's world transform from its parent's.
func (s *Scene) compose(i int32) {
	if at := &s.slots[i]; at.adjusted {
		s.composeAdjusted(i)
	} else {
		s.composeWith(i, &at.local)
	}
}

func (s *Scene) composeWith(i int32, local *mgl32.Mat4) {
	at, parent := &s.slots[i], &s.slots[s.slots[i].parent]
	world, a, b := &s.log.Worlds[i], &s.log.Worlds[at.parent], local
	switch {
	case b[15] == 0 && *b == mgl32.Mat4{}:
		*world = *a
	case at.parent == 0:
		*world = *b
	default: // Mat4.Mul4 would copy all three.
		for c := 0; c <= 12; c += 4 {
			x, y, z, w := b[c], b[c+1], b[c+2], b[c+3]
			world[c] = a[0]*x + a[4]*y + a[8]*z + a[12]*w
			world[c+1] = a[1]*x + a[5]*y + a[9]*z + a[13]*w
			world[c+2] = a[2]*x + a[6]*y + a[10]*z + a[14]*w
			world[c+3] = a[3]*x + a[7]*y + a[11]*z + a[15]*w
		}
	}
	x, y, z, wasFar := world[12], world[13], world[14], at.far
	if at.far = at.hasOrigin || at.parent != 0 && (parent.far || x*x+y*y+z*z > 3*vecmath.NearMetres*vecmath.NearMetres); at.far {
		s.composeTranslation(i, mgl32.Vec3(local[12:]))
	} else if wasFar {
		s.log.Remainders[i] = mgl32.Vec3{}
	}
}

// inherit places a subtree whose root is new or has been replaced.
func (s *Scene) inherit(root int32) {
	for i := root; i != 0; i = s.after(i, root) {
		s.compose(i)
		s.markReplaced(i)
		at, n := &s.slots[i], s.content(i)
		parent := &s.slots[at.parent]
		at.skinned = n.Skin != nil
		at.hidden, at.coarseness = parent.hidden || n.Hidden, cmp.Or(n.Coarseness, parent.coarseness)
		if at.caster = parent.caster; n.Shadows != 0 {
			at.caster = i
		}
		at.ranged = parent.ranged || n.Range != nil
		s.inheritAppearance(i)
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
