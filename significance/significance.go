// Package significance spends a frame's time on the characters that matter most.
//
// A [Manager] scores characters by their size on the screen, their distance, whether they are seen,
// and the host's priority. It then deals out fixed budgets of mesh detail, animation rate, inset
// shadows and capsule shadows, best first.
//
// A score is priority × share of the screen's height / (1 + distance / 50 m). A character is seen while twice its
// bounding sphere touches the frustum and [Options.Visible] agrees, and for 15 frames after. The sphere is measured
// once. The budget for poses needs [scene.Scene.Advance], since SetTime poses everything.
package significance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// Options are a manager's budgets. In each count, zero means the default and a negative number
// means none. Players are served first, and even beyond a budget.
type Options struct {
	// FullDetail is how many characters keep their meshes' detail; the default is 16. Twice as
	// many more get twice the [scene.Node.Coarseness], and so on.
	FullDetail int
	// MaxCoarseness is the factor at which that ends, and that of the unseen. Zero means 4.
	MaxCoarseness int
	// FullRate is how many characters are posed in every frame; the default is 16. Twice as many
	// more are posed in every second frame, and so on, so that each step costs the same.
	FullRate int
	// MaxInterval is the number of frames at which that ends. Zero means 8.
	MaxInterval int
	// UnseenInterval is the number of frames between poses of a character that is not seen.
	// Zero means 32, and a negative number never, which suits only clips that stay in place.
	UnseenInterval int
	// InsetShadows is how many characters keep their [scene.InsetShadow]; the default is 4.
	InsetShadows int
	// CapsuleShadows is how many characters keep their [scene.CapsuleShadow]; the default is 16.
	CapsuleShadows int
	// Hysteresis is the share by which a character must outscore another to take its place.
	// Zero means 0.25, and a negative number none.
	Hysteresis float32
	// Visible reports whether a character in the camera's frustum was drawn lately, or is hidden
	// behind something. Nil means that all of those are seen.
	Visible func(root scene.NodeID) bool
}

// Character is what the host knows of one.
type Character struct {
	// Player gives it the best of everything, seen or not.
	Player bool
	// Priority multiplies its score. Zero means 1.
	Priority float32
	// Anchor is the node that it moves with, if its clips carry it away from its root.
	// Zero means the root.
	Anchor scene.NodeID
}

// Manager deals out the budgets among the characters of one scene. Its methods change the scene.
type Manager struct {
	scene      *scene.Scene
	options    Options
	characters []*character
	byRoot     map[scene.NodeID]*character
	ladders    [kinds]ladder
}

// New returns a manager with no characters.
func New(s *scene.Scene, o Options) *Manager {
	o.MaxCoarseness, o.MaxInterval = max(cmp.Or(o.MaxCoarseness, 4), 1), max(cmp.Or(o.MaxInterval, 8), 1)
	if o.UnseenInterval = cmp.Or(o.UnseenInterval, 32); o.UnseenInterval < 0 {
		o.UnseenInterval = 0
	} else {
		o.UnseenInterval = max(o.UnseenInterval, o.MaxInterval)
	}
	o.Hysteresis = vecmath.Clamp(cmp.Or(o.Hysteresis, 0.25), 0, vecmath.Inf)
	return &Manager{scene: s, options: o, byRoot: map[scene.NodeID]*character{}, ladders: [kinds]ladder{
		detail:   newLadder(cmp.Or(o.FullDetail, 16), o.MaxCoarseness),
		rate:     newLadder(cmp.Or(o.FullRate, 16), o.MaxInterval),
		insets:   newLadder(cmp.Or(o.InsetShadows, 4), 2),
		capsules: newLadder(cmp.Or(o.CapsuleShadows, 16), 2),
	}}
}

// Set makes a node and all under it a character, or changes what is known of one. The Coarseness
// and Shadows that the node has at first are its best. From then on the manager owns those,
// and its animator's interval. A character that leaves the scene is forgotten.
func (m *Manager) Set(root scene.NodeID, about Character) error {
	about.Anchor, about.Priority = cmp.Or(about.Anchor, root), cmp.Or(about.Priority, 1)
	n, found := m.scene.Node(root)
	if !found || !exists(m.scene, about.Anchor) {
		return scene.ErrNoNode
	}
	if !(about.Priority > 0 && about.Priority <= math.MaxFloat32) {
		return fmt.Errorf("significance: node %q has priority %v; give a finite number above 0", n.Name, about.Priority)
	}
	c := m.byRoot[root]
	if c == nil {
		c = &character{root: root, best: look{n.Coarseness, n.Shadows}, coarseness: m.scene.Inherited(root).Coarseness}
		c.look = c.best
		for kind := range m.ladders {
			c.rungs[kind] = m.ladders[kind].bottom
		}
		m.byRoot[root], m.characters = c, append(m.characters, c)
	}
	c.measured = c.measured && c.Anchor == about.Anchor
	c.Character = about
	return nil
}

// Remove gives a character back its best, and forgets it. Any other node is left alone.
func (m *Manager) Remove(root scene.NodeID) {
	if c := m.byRoot[root]; c != nil {
		c.give(m.scene, c.best, 1)
		m.forget(func(other *character) bool { return other == c })
	}
}

// Update deals out the budgets for a camera, on a screen of the given width over height. Call it in
// each frame before [scene.Scene.Advance], in which those that have come into view then catch up.
// A camera's Cut starts afresh. Update changes only the nodes whose share has changed, and in
// a steady frame allocates nothing.
func (m *Manager) Update(camera scene.Camera, aspect float32) {
	m.forget(func(c *character) bool { return !exists(m.scene, c.root) })
	v := newView(camera, aspect)
	for _, c := range m.characters {
		c.observe(m.scene, &v, m.options.Visible)
	}
	hysteresis := m.options.Hysteresis
	if camera.Cut {
		hysteresis = 0
	}
	for kind := range m.ladders {
		m.ladders[kind].deal(m.characters, kind, hysteresis)
	}
	for _, c := range m.characters {
		interval := min(1<<c.rungs[rate], m.options.MaxInterval)
		if !c.competes(rate) {
			interval = m.options.UnseenInterval
		}
		c.give(m.scene, c.dealt(m.options.MaxCoarseness), interval)
	}
}

func (m *Manager) forget(gone func(*character) bool) {
	m.characters = slices.DeleteFunc(m.characters, func(c *character) bool {
		if !gone(c) {
			return false
		}
		delete(m.byRoot, c.root)
		return true
	})
}
