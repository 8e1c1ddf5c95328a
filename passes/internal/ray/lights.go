package ray

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// lights is all of a scene's: the suns, and then the lamps in the order of a complete four-wide tree.
type lights struct {
	list       []spirv.Light
	nodes      []spirv.LampNode
	suns, span int
	keys       []uint64
}

func (l *lights) follow(all []gpuscene.Light, shadows bool) {
	add := func(light *gpuscene.Light) {
		l.list = append(l.list, light.Light)
		l.list[len(l.list)-1].Faces = frame.Bit(light.CastsShadow && shadows)
	}
	bounds := vecmath.EmptyAABB
	l.list, l.keys = slices.Grow(l.list[:0], cap(all)), slices.Grow(l.keys[:0], cap(all))
	for i := range all {
		if all[i].Kind == scene.Directional {
			add(&all[i])
		} else {
			bounds.AddPoint(all[i].Position)
			l.keys = append(l.keys, uint64(i))
		}
	}
	for k, i := range l.keys {
		l.keys[k] |= uint64(bounds.MortonCode(all[i].Position)) << 32
	}
	slices.Sort(l.keys)
	l.suns = len(l.list)
	for _, key := range l.keys {
		add(&all[uint32(key)])
	}
	count := 1
	for l.span = spirv.LeafLamps; l.span < len(l.keys); l.span *= 4 {
		count = 4*count + 1
	}
	l.nodes = slices.Grow(l.nodes[:0], count)[:count]
	l.fit(0, l.list[l.suns:], l.span)
}

// fit bounds a node that has room for so many lamps, and those under it.
func (l *lights) fit(node int, lamps []spirv.Light, span int) {
	n, box := spirv.LampNode{}, vecmath.EmptyAABB
	for i := 0; span == spirv.LeafLamps && i < len(lamps); i++ {
		extent := mgl32.Vec3{1, 1, 1}.Mul(lamps[i].Extent)
		box.Add(&vecmath.AABB{Min: lamps[i].Position.Sub(extent), Max: lamps[i].Position.Add(extent)})
		n.Strength, n.Range = n.Strength+slices.Max(lamps[i].Color[:]), max(n.Range, lamps[i].Range)
	}
	for k := 0; span > spirv.LeafLamps && k < 4; k++ {
		l.fit(4*node+1+k, lamps[min(k*span/4, len(lamps)):min((k+1)*span/4, len(lamps))], span/4)
		child := &l.nodes[4*node+1+k]
		box.Add(&vecmath.AABB{Min: child.Low, Max: child.High})
		n.Strength, n.Range = n.Strength+child.Strength, max(n.Range, child.Range)
	}
	n.Low, n.High = box.Min, box.Max
	l.nodes[node] = n
}
