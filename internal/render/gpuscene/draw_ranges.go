package gpuscene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// drawRanges leaves out the instances that the camera is too near to, or too far from. The CPU does
// that, so that cached shadows and translucent surfaces follow.
type drawRanges struct {
	ranged  []rangedInstance
	from    viewpoints // Where they were last measured from.
	measure func(first, end int)
}

// viewpoint is what ranges depend on.
type viewpoint struct {
	eye mgl32.Vec3
	// pictureArea is that at a distance of 1, or for an orthographic camera at any.
	pictureArea  float32
	orthographic bool
}

type viewpoints struct {
	each  [spirv.MaxViews]viewpoint
	count int
}

func (sc *Scene) viewpointsOf(by *Observer) (all viewpoints) {
	add := func(c scene.Camera) {
		p := c.Projection(by.Aspect)
		all.each[all.count] = viewpoint{sc.Local(c).Eye, mgl32.Abs(4 / (p[0] * p[5])), c.OrthoHeight != 0}
		all.count++
	}
	add(by.Camera)
	for _, c := range by.Others {
		add(c)
	}
	return all
}

type rangedInstance struct {
	node     int
	ranges   []ownedRange
	outside  bool
	measured bool // Outside is news to the node.
}

type ownedRange struct {
	scene.DrawRange
	owner scene.NodeID
}

// setRanges notes those above an instance, from the nearest on. With the zero NodeID it has none.
func (sc *Scene) setRanges(i int, nearest scene.NodeID) {
	n, all := &sc.nodes[i], &sc.drawRanges.ranged
	if last := len(*all) - 1; n.ranged != 0 {
		(*all)[n.ranged-1], sc.nodes[(*all)[last].node].ranged = (*all)[last], n.ranged
		*all, n.ranged = slices.Delete(*all, last, last+1), 0
	}
	if nearest == (scene.NodeID{}) {
		sc.setOutOfRange(i, false)
		return
	}
	r := rangedInstance{node: i}
	for id := nearest; id != (scene.NodeID{}); id = sc.source.Inherited(sc.source.Parent(id)).Range {
		owner, _ := sc.source.Node(id)
		r.ranges = append(r.ranges, ownedRange{*owner.Range, id})
	}
	*all = append(*all, r)
	n.ranged = int32(len(*all))
}

func (sc *Scene) setOutOfRange(i int, outside bool) {
	n := &sc.nodes[i]
	if n.outOfRange == outside {
		return
	}
	n.outOfRange, sc.Changed, sc.Invalidated = outside, true, sc.Invalidated.Union(sc.boxOf(i))
	if n.dynamic != nil && n.dynamic.caster != nil {
		n.dynamic.caster.Regrouped = true
	}
	sc.setFlag(i, spirv.InstanceHidden, n.hidden || outside)
}

// followRanges comes after the instances' moves and poses.
func (sc *Scene) followRanges(from viewpoints) {
	d := &sc.drawRanges
	if from == d.from && !sc.Changed {
		return
	}
	const grain = 2048
	d.from = from
	parallel.For(len(d.ranged), grain, d.measure)
	for i := range d.ranged {
		if r := &d.ranged[i]; r.measured {
			sc.setOutOfRange(r.node, r.outside)
		}
	}
}

func (sc *Scene) measureRanges(first, end int) {
	for i := first; i < end; i++ {
		r := &sc.drawRanges.ranged[i]
		r.outside = false
		for k := 0; k < len(r.ranges) && !r.outside; k++ {
			r.outside = !sc.drawRanges.from.isWithin(&r.ranges[k].DrawRange, sc.sphereOf(&r.ranges[k], r.node))
		}
		r.measured = r.outside != sc.nodes[r.node].outOfRange
	}
}

// sphereOf returns a centre in the world, and a radius.
func (sc *Scene) sphereOf(r *ownedRange, instance int) mgl32.Vec4 {
	if r.Radius == 0 {
		box := sc.boxOf(instance)
		return box.Center().Vec4(box.Radius())
	}
	toWorld := sc.World(r.owner)
	return toWorld.Mul4x1(r.Center.Vec4(1)).Vec3().Vec4(r.Radius * mgl32.ExtractMaxScale(toWorld))
}

func (v *viewpoint) measure(sphere mgl32.Vec4) (gap, coverage float32) {
	distance, radius := sphere.Vec3().Sub(v.eye).Len(), sphere.W()
	if coverage = math.Pi * radius * radius / v.pictureArea; !v.orthographic {
		coverage /= distance * distance
	}
	return max(distance-radius, 0), coverage
}

// isWithin goes by the least distance and the most coverage, so that ranges which take turns still do.
func (all *viewpoints) isWithin(r *scene.DrawRange, sphere mgl32.Vec4) bool {
	gap, coverage := all.each[0].measure(sphere)
	for i := 1; i < all.count; i++ {
		otherGap, otherCoverage := all.each[i].measure(sphere)
		gap, coverage = min(gap, otherGap), max(coverage, otherCoverage)
	}
	// What is no number counts as near.
	return !(r.MaxDistance > 0 && gap >= r.MaxDistance) && !(coverage < r.MinCoverage) &&
		(r.MinDistance <= 0 || gap >= r.MinDistance) && (r.MaxCoverage <= 0 || coverage < r.MaxCoverage)
}
