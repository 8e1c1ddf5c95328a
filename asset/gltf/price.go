package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/keel/keel/internal/base/limits"
)

// bytesPerNode is about what a node costs in a scene, with the slack of a growing slice.
const bytesPerNode = 512

// count returns an accessor's, or 0 if there is none; whatever reads it will say so.
func (l *loader) count(r ref) int {
	if a, err := find(l.doc.Accessors, r, "accessor"); err == nil {
		return int(a.Count)
	}
	return 0
}

// priceScene holds the whole scene to the limits and the budget before any of it is made, so
// that a model is refused at once, and not when it has taken all the memory that it may.
func (l *loader) priceScene() error {
	nodes, lights := len(l.nodes), 0
	for _, top := range l.tops {
		for i := range l.tree(top) {
			source := &l.doc.Nodes[i]
			if source.Extensions.Punctual.Light.set {
				if lights++; lights > limits.Lights {
					return fmt.Errorf("it has over %d lights", limits.Lights)
				}
			}
			if !source.Mesh.set {
				continue
			}
			parts := source.Extensions.Instancing.Attributes
			copies := l.count(cmp.Or(parts["TRANSLATION"], parts["ROTATION"], parts["SCALE"]))
			if nodes += copies; nodes > limits.Nodes {
				return fmt.Errorf("%s: with its %d instances, the model has over %d nodes", l.nodeLabel(i), copies, limits.Nodes)
			}
			if err := l.budget.spend(copies, bytesPerNode); err != nil {
				return fmt.Errorf("%s: instances: %w", l.nodeLabel(i), err)
			}
			l.nodes[i].copies = copies
			if _, err := l.mesh(source.Mesh); err != nil {
				return located(l.nodeLabel(i), err)
			}
		}
	}
	return nil
}

func (l *loader) priceAnimations() error {
	paid := map[ref]bool{}
	for i, animation := range l.doc.Animations {
		var err error
		for _, sampler := range animation.Samplers {
			for _, r := range [...]ref{sampler.Input, sampler.Output} {
				if a, absent := find(l.doc.Accessors, r, "accessor"); absent == nil && !paid[r] {
					paid[r] = true
					err = cmp.Or(err, l.budget.spend(int(a.Count), 4*shapes[a.Type].rows))
				}
			}
		}
		for _, channel := range animation.Channels {
			// Each instance gets a track of its own.
			if at, absent := find(l.nodes, channel.Target.Node, "node"); absent == nil && channel.Target.Path == "weights" {
				err = cmp.Or(err, l.budget.spend(at.copies, bytesPerNode))
			}
		}
		if err != nil {
			return located(label("animation", i, animation.Name), err)
		}
	}
	return nil
}

// claimedSize returns the vertices and indices that a primitive's accessors say it has.
func (l *loader) claimedSize(source *primitiveJSON) (vertices, corners int) {
	return l.count(source.Attributes["POSITION"]), l.count(cmp.Or(source.Indices, source.Attributes["POSITION"]))
}

// priceGeometry pays for the most that reading and completing a primitive of some size can take.
func (l *loader) priceGeometry(source *primitiveJSON, needs requirements, vertices, corners int) error {
	if vertices > limits.Vertices {
		return fmt.Errorf("a primitive has %d vertices, and the limit is %d; split it", vertices, limits.Vertices)
	}
	mode := source.mode()
	if mode != modeTriangles {
		corners *= 3 // As a list.
	}
	if err := l.budget.spend(corners, 4); err != nil {
		return err
	}
	if source.Indices.set && source.Extensions.Draco == nil && vertices > corners {
		vertices = min(vertices, l.reach(source.Indices))
	}
	surface := surfaceOffsetBytes(source, needs)
	stored := 16*len(source.Attributes) + surface
	for _, target := range source.Targets {
		stored += 12 * len(target)
	}
	if err := l.budget.spend(vertices, stored); err != nil || mode < modeTriangles {
		return err
	}
	// Generating may unshare every corner, or copy every vertex twice.
	whole, flat := 96+16*len(source.Attributes)+36*len(source.Targets)+surface, !source.Attributes["NORMAL"].set
	generated := 0
	if flat {
		vertices, generated = corners, corners
	}
	if needs.tangents && (flat || !source.Attributes["TANGENT"].set) {
		generated += 2 * vertices
	}
	return l.budget.spend(generated, whole)
}

// reach returns the length of the run of vertices that some indices span, or 0 if they are broken.
func (l *loader) reach(indices ref) int {
	a, err := l.open(indices, "SCALAR")
	if err != nil || !a.unsigned() {
		return 0
	}
	first, last := uint32(math.MaxUint32), uint32(0)
	if a.data == nil {
		first = 0
	}
	for _, data := range a.stored() {
		first, last = min(first, a.uint(data)), max(last, a.uint(data))
	}
	return int(last-min(first, last)) + 1
}
