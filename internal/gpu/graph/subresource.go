package graph

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// A subresource is one layer of one level. They are numbered by level, and then by layer.
// A buffer has one.

func (d *ImageDesc) layerCount() int {
	if d.Cube {
		return 6 * max(d.Layers, 1)
	}
	return max(d.Layers, 1)
}

func (d *ImageDesc) subresourceCount() int { return d.Levels * d.layerCount() }

// resolve fills in the counts that a part leaves at zero.
func (d *ImageDesc) resolve(p gpu.Part) gpu.Part {
	p.Levels, p.Layers = cmp.Or(p.Levels, d.Levels-p.Level), cmp.Or(p.Layers, d.layerCount()-p.Layer)
	return p
}

func (d *ImageDesc) has(p gpu.Part) bool {
	if d.Depth > 0 && p.Layers != 0 {
		return false
	}
	p = d.resolve(p)
	return min(p.Level, p.Layer) >= 0 && p.Levels > 0 && p.Level+p.Levels <= d.Levels && p.Layer+p.Layers <= d.layerCount()
}

func (d *ImageDesc) subresources(p gpu.Part) (all []int) {
	p = d.resolve(p)
	for level := range p.Levels {
		for layer := range p.Layers {
			all = append(all, (p.Level+level)*d.layerCount()+p.Layer+layer)
		}
	}
	return all
}

func (d *ImageDesc) partsOverlap(a, b gpu.Part) bool {
	a, b = d.resolve(a), d.resolve(b)
	return a.Level < b.Level+b.Levels && b.Level < a.Level+a.Levels && a.Layer < b.Layer+b.Layers && b.Layer < a.Layer+a.Layers
}

// region is a part whose subresources have something in common.
type region[T comparable] struct {
	part  gpu.Part
	value T
}

// regions gathers neighbouring subresources that have equal values, and leaves out those whose
// value is zero. A count that spans the image is left at zero, so that the whole is the zero part.
func regions[T comparable](d *ImageDesc, value func(subresource int) T) (all []region[T]) {
	var zero T
	layers := d.layerCount()
	for level := range d.Levels {
		for first, end := 0, 0; first < layers; first = end {
			v := value(level*layers + first)
			for end = first + 1; end < layers && value(level*layers+end) == v; {
				end++
			}
			run := gpu.Part{Level: level, Levels: 1, Layer: first, Layers: (end - first) % layers}
			above := slices.IndexFunc(all, func(r region[T]) bool {
				return r.value == v && r.part.Level+r.part.Levels == level && r.part.Layer == run.Layer && r.part.Layers == run.Layers
			})
			if above >= 0 {
				all[above].part.Levels++
			} else if v != zero {
				all = append(all, region[T]{run, v})
			}
		}
	}
	for i := range all {
		all[i].part.Levels %= d.Levels
	}
	return all
}
