package scene

import (
	"slices"
)

// Insert adds root, and under it a copy of all the nodes of model, in their order. The copies have
// skins of their own, and an [Animator] that plays the model's clips on them, so a model may be
// inserted many times and posed apart. Models that were inserted into model keep their animators.
//
// Meshes, cameras and the clips' tracks are shared, so leave the tracks unchanged. Only a camera or a
// material that a clip animates is copied, the material with the meshes that have it. The model's Files
// join the scene's; its environment and warnings are left behind. Its baked lighting goes with the
// copies, follows root's transform, and is removed with root. A nil model is an empty one.
func (s *Scene) Insert(model *Scene, root Node) NodeID {
	switch model {
	case nil:
		model = new(Scene)
	case s:
		model = &Scene{
			Name: s.Name, Bake: s.Bake, bakes: s.bakes, Animations: s.Animations, seconds: s.seconds, animators: s.animators,
			mark: s.mark, log: s.log, slots: slices.Clone(s.slots), contents: s.contents, adjustments: s.adjustments,
		}
	}
	top := s.Add(root)
	s.content(top.index).inserted = true
	c := copier{from: model, to: s, copies: make([]int32, max(len(model.slots), 1))}
	c.copies[0] = top.index
	c.nodes()
	c.deformations()
	earlier := len(s.animators)
	c.animators()
	c.properties(s.animators[earlier:])
	c.bakes()
	for _, path := range model.Files {
		if !slices.Contains(s.Files, path) {
			s.Files = append(s.Files, path)
		}
	}
	return top
}

type copier struct {
	from, to *Scene
	copies   []int32 // By slot in from: that in to.
}

func (c *copier) copyOf(id NodeID) NodeID {
	if !c.from.has(id) {
		return NodeID{}
	}
	return c.to.id(c.copies[id.index])
}

func (c *copier) nodes() {
	slots := c.from.slots
	var missing []int32 // A node may come before its ancestors.
	for i := range slots {
		missing = missing[:0]
		for at := int32(i); slots[at].alive && c.copies[at] == 0; at = slots[at].parent {
			missing = append(missing, at)
		}
		for _, at := range slices.Backward(missing) {
			c.copies[at] = c.to.add(c.copies[slots[at].parent], c.from.node(at)).index
			c.to.slots[c.copies[at]].overridden = slots[at].overridden
			c.to.content(c.copies[at]).tinted = c.from.content(at).tinted
			if slots[at].adjusted {
				c.to.adjust(c.copies[at], c.from.adjustments[at])
				c.to.place(c.copies[at])
			}
		}
	}
}

// deformations gives the copies skins and morph weights of their own.
func (c *copier) deformations() {
	skins := map[*Skin]*Skin{nil: nil}
	for id, n := range c.from.Nodes() {
		if _, ok := skins[n.Skin]; !ok {
			skin := *n.Skin
			skin.Joints = slices.Clone(skin.Joints)
			for i, joint := range skin.Joints {
				skin.Joints[i] = c.copyOf(joint)
			}
			skins[n.Skin] = &skin
		}
		to := c.to.content(c.copies[id.index])
		to.Skin, to.Weights = skins[n.Skin], slices.Clone(n.Weights)
	}
}

// animators copies those within the model, and makes one for its own clips.
// A node that both would move is left to the inner one, which in the model had the last word.
func (c *copier) animators() {
	taken := map[NodeID]bool{}
	add := func(root int32, a *animator) {
		for i := range a.joints {
			j := &a.joints[i]
			if j.node = c.copyOf(j.node); taken[j.node] {
				j.node = NodeID{}
			}
			taken[j.node] = true
		}
		c.to.addAnimator(c.copies[root], a)
	}
	for _, inner := range c.from.animators {
		a := inner.clone()
		if a.directed { // It goes on from where it stands, on another scene's clock.
			a.clock.since += c.to.seconds - c.from.seconds
		}
		add(inner.root, a)
	}
	if len(c.from.Animations) > 0 {
		add(0, newAnimator(c.from))
	}
}
