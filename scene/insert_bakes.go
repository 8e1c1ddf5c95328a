package scene

import (
	"cmp"
	"iter"
	"slices"

	"github.com/keel/keel/internal/data/lightmap"
)

// insertedBake is the baked lighting of the copies under a root.
type insertedBake struct {
	root NodeID
	bake *Bake
	// sample is one of its lightmapped nodes. A bake of the whole scene that has it takes this one's place.
	sample NodeID
}

func (b *Bake) lighting() *lightmap.Lighting { return (*lightmap.Sealed)(b).Open() }

// Bakes yields the scene's own Bake with the zero NodeID, and then that of each inserted model with
// its root. It leaves out those of models that the scene's own has since taken in.
func (s *Scene) Bakes() iter.Seq2[NodeID, *Bake] {
	return func(yield func(NodeID, *Bake) bool) {
		own := s.Bake.lighting()
		if own != nil && !yield(NodeID{}, s.Bake) {
			return
		}
		for _, b := range s.bakes {
			if (own == nil || own.Nodes[b.sample].Mesh == nil) && !yield(b.root, b.bake) {
				return
			}
		}
	}
}

func (s *Scene) dropRemovedBakes() {
	s.bakes = slices.DeleteFunc(s.bakes, func(b insertedBake) bool { return !s.has(b.root) })
}

// bakes gives the copies the model's lightmaps and probes. It comes after their meshes are final.
func (c *copier) bakes() {
	for root, bake := range c.from.Bakes() {
		from := bake.lighting()
		to, inserted := *from, insertedBake{root: c.to.id(c.copies[root.index])}
		to.CopyOf, to.Name = cmp.Or(from.CopyOf, from), cmp.Or(c.to.content(inserted.root.index).Name, from.Name, c.from.Name, "a model")
		to.Nodes, to.Lights = make(map[any]lightmap.Node, len(from.Nodes)), slices.Clone(from.Lights)
		for key, baked := range from.Nodes {
			id, _ := key.(NodeID)
			if !c.from.has(id) {
				continue
			}
			copied := c.copyOf(id)
			if baked.Mesh == any(c.from.content(id.index).Mesh) {
				baked.Mesh = c.to.content(copied.index).Mesh
			}
			if to.Nodes[copied] = baked; copied.index > inserted.sample.index {
				inserted.sample = copied
			}
		}
		for i := range to.Lights {
			id, _ := to.Lights[i].Node.(NodeID)
			to.Lights[i].Node = c.copyOf(id)
		}
		inserted.bake = (*Bake)(lightmap.Seal(&to))
		c.to.bakes = append(c.to.bakes, inserted)
	}
}
