package significance

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

const (
	// lingerFrames is how long a character counts as seen after it last was. It outlasts the
	// frames that a renderer takes to tell, and a walk behind a pillar.
	lingerFrames = 15
	// reach widens a character's sphere for the frustum, to hold its other poses and a short shadow.
	reach = 2
)

// look is what a character's root is given.
type look struct {
	coarseness float32
	shadows    scene.Shadows
}

type character struct {
	Character
	root       scene.NodeID
	coarseness float32 // At its best, with what it inherits.
	best, look look

	// Its bounding sphere, in the anchor's space.
	center   mgl32.Vec3
	radius   float32
	measured bool

	inFrustum bool
	seenFor   int // Frames to come.
	score     float32
	rungs     [kinds]int
}

// exists is cheaper than Scene.Node, which copies the node.
func exists(s *scene.Scene, id scene.NodeID) bool { return s.Inherited(id) != scene.Inherited{} }

// observe scores the character, and notes whether it is seen.
func (c *character) observe(s *scene.Scene, v *view, visible func(scene.NodeID) bool) {
	if s.Inherited(c.root).Hidden {
		c.inFrustum, c.seenFor = false, 0
		return
	}
	if !exists(s, c.Anchor) {
		c.Anchor, c.measured = c.root, false
	}
	world := s.WorldFrom(c.Anchor, v.origin)
	scale := vecmath.Sqrt(max(world.Col(0).LenSqr(), world.Col(1).LenSqr(), world.Col(2).LenSqr()))
	if !c.measured && scale > 0 {
		box := s.BoundsFrom(c.root, v.origin)
		c.center, c.radius, c.measured = world.Inv().Mul4x1(box.Center().Vec4(1)).Vec3(), box.Radius()/scale, true
	}
	center, radius := world.Mul4x1(c.center.Vec4(1)).Vec3(), c.radius*scale
	c.score = c.Priority * v.prominence(center, radius)

	// What was drawn lately says nothing of one that was out of view.
	newcomer := !c.inFrustum || v.cut
	switch c.inFrustum = v.touches(center, reach*radius); {
	case c.inFrustum && (newcomer || visible == nil || visible(c.root)):
		c.seenFor = lingerFrames
	case v.cut:
		c.seenFor = 0
	case c.seenFor > 0:
		c.seenFor--
	}
}

// competes reports whether the character has a use for a budget.
func (c *character) competes(kind int) bool {
	needs := [kinds]scene.Shadows{insets: scene.InsetShadow, capsules: scene.CapsuleShadow}[kind]
	return (c.Player || c.seenFor > 0) && c.best.shadows&needs == needs
}

// dealt returns the look that the character's rungs stand for.
func (c *character) dealt(maxCoarseness int) look {
	l := c.best
	if rung := c.rungs[detail]; rung > 0 {
		l.coarseness = c.coarseness * float32(min(1<<rung, maxCoarseness))
	}
	if c.rungs[insets] > 0 {
		l.shadows &^= scene.InsetShadow
	}
	if c.rungs[capsules] > 0 {
		l.shadows &^= scene.CapsuleShadow
	}
	return l
}

// give can fail only for a node that is gone, which needs nothing.
func (c *character) give(s *scene.Scene, l look, interval int) {
	_ = s.Animator(c.root).SetInterval(interval)
	if l != c.look {
		n, _ := s.Node(c.root)
		c.look, n.Coarseness, n.Shadows = l, l.coarseness, l.shadows
		_ = s.Set(c.root, n)
	}
}
