package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// levelSet is the nodes that stand for one thing under MSFT_lod, finest first, and the least of the screen that each covers.
type levelSet struct {
	nodes    []int
	coverage []float32
}

// linkLevels puts each coarser level beside its finest, so that it is placed as that is.
func (l *loader) linkLevels() error {
	var inScene []int
	placed, taken := make([]bool, len(l.nodes)), make([]bool, len(l.nodes))
	for _, top := range l.tops {
		for i := range l.tree(top) {
			placed[i], inScene = true, append(inScene, i)
		}
	}
	for _, i := range inScene {
		ids := l.doc.Nodes[i].Extensions.Levels.IDs
		if len(ids) == 0 || taken[i] {
			continue
		}
		set := levelSet{[]int{i}, l.coverageOf(i, len(ids)+1)}
		for _, r := range ids[:max(len(set.coverage)-1, 0)] {
			level, err := find(l.nodes, r, "node")
			if err != nil {
				return fmt.Errorf("%s: MSFT_lod: %w", l.nodeLabel(i), err)
			}
			if taken[i] = true; taken[r.index] || level.parent.set && !placed[r.index] {
				l.warn("%s: ignored its levels from %s on, which is a part of something else", l.nodeLabel(i), l.nodeLabel(r.index))
				set.coverage[len(set.nodes)-1] = 0
				break
			}
			if taken[r.index], set.nodes = true, append(set.nodes, r.index); !placed[r.index] {
				if err := l.placeBeside(r, i); err != nil {
					return err
				}
			}
		}
		if set.coverage != nil {
			l.levels = append(l.levels, set)
		}
	}
	return nil
}

// placeBeside makes the root of a tree that is not in the scene the sibling of a node that is.
func (l *loader) placeBeside(r ref, sibling int) error {
	parent := l.nodes[sibling].parent
	for i := range l.tree(r.index) {
		if l.nodes[i].depth += l.nodes[sibling].depth - 1; l.nodes[i].depth > limits.NodeDepth {
			return fmt.Errorf("%s: it lies over %d nodes deep", l.nodeLabel(i), limits.NodeDepth)
		}
	}
	if l.nodes[r.index].parent = parent; parent.set {
		l.doc.Nodes[parent.index].Children = append(l.doc.Nodes[parent.index].Children, r)
	} else {
		l.tops = append(l.tops, r.index)
	}
	return nil
}

// coverageOf returns a value for each of a node's levels that can show, or nil if it does not say when they do.
func (l *loader) coverageOf(i, levels int) []float32 {
	var extras struct {
		Coverage numbers `json:"MSFT_screencoverage"`
	}
	_ = unmarshal(l.doc.Nodes[i].Extras, &extras) // Extras need not be an object.
	coverage := append([]float32(extras.Coverage), 0)[:min(levels, len(extras.Coverage)+1)]
	for k, share := range coverage {
		if len(extras.Coverage) == 0 || !(share >= 0) || k > 0 && share >= coverage[k-1] {
			l.warn("%s: ignored its coarser levels, since it has no falling MSFT_screencoverage", l.nodeLabel(i))
			return nil
		} else if share == 0 {
			return coverage[:k+1]
		}
	}
	return coverage
}

// setRanges measures all the levels of a set by the sphere around its finest. With instances, each has its own.
func (l *loader) setRanges() error {
	known := map[*scene.Mesh]scene.Box{}
	for _, set := range l.levels {
		finest, whole := &l.nodes[set.nodes[0]], l.boundsUnder(set.nodes[0], known)
		for k, i := range set.nodes {
			r := scene.DrawRange{MinCoverage: set.coverage[k]}
			if k > 0 {
				r.MaxCoverage = set.coverage[k-1]
			}
			own := &l.nodes[i]
			if len(own.instances) == 0 || len(own.instances) != len(finest.instances) {
				l.setRange(own.id, r, whole)
				continue
			}
			for n, at := range own.instances {
				l.setRange(at.id, r, l.boundsAt(finest.instances[n].id, known))
			}
		}
	}
	return nil
}

func (l *loader) setRange(id scene.NodeID, r scene.DrawRange, inWorld scene.Box) {
	n, _ := l.scene.Node(id)
	toWorld := l.scene.World(id)
	r.Center, r.Radius = mgl32.TransformCoordinate(inWorld.Center(), vecmath.Inverse(toWorld)), inWorld.Radius()/mgl32.ExtractMaxScale(toWorld)
	if n.Range = &r; !allFinite(r.Center.Vec4(r.Radius)) {
		n.Range.Center, n.Range.Radius = mgl32.Vec3{}, 0
	}
	_ = l.scene.Set(id, n) // The node exists.
}

func (l *loader) boundsUnder(root int, known map[*scene.Mesh]scene.Box) (all scene.Box) {
	for i := range l.tree(root) {
		all = all.Union(l.boundsAt(l.nodes[i].id, known))
		for _, at := range l.nodes[i].instances {
			all = all.Union(l.boundsAt(at.id, known))
		}
	}
	return all
}

func (l *loader) boundsAt(id scene.NodeID, known map[*scene.Mesh]scene.Box) scene.Box {
	n, _ := l.scene.Node(id)
	box, ok := known[n.Mesh]
	for i := 0; !ok && n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
		box = box.Union(n.Mesh.Primitives[i].Bounds())
	}
	known[n.Mesh] = box
	return box.Transformed(l.scene.World(id))
}
