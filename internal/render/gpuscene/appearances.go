package gpuscene

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
)

// appearances is by instance. A scene in which none has one keeps only the default.
type appearances struct {
	// Outlined and Unshadowed count such instances.
	Outlined, Unshadowed int

	appearanceTable table[spirv.Appearance]
}

var defaultAppearance = spirv.Appearance{Tint: mgl32.Vec3{1, 1, 1}, Flags: spirv.DefaultAppearance}

func packAppearance(packed *spirv.Appearance, a *scene.Appearance, m *model) {
	layers, untinted := uint32(a.Layers)|flagIf(a.Layers == 0, 1), 1-a.Tint[3]
	packed.Tint[0], packed.Tint[1], packed.Tint[2] = a.Tint[0]+untinted, a.Tint[1]+untinted, a.Tint[2]+untinted
	packed.Flags = layers | flagIf(!a.NoShadow, layers<<spirv.CastingShift) | flagIf(a.Unshadowed, spirv.AppearanceUnshadowed)
	c := &a.Outline
	packed.Parameters, packed.Outline = a.Parameters, flagIf(c.A != 0, uint32(c.R)|uint32(c.G)<<8|uint32(c.B)<<16|uint32(c.A)<<24)
	packed.Override = m.packedOverride
}

// IgnoredLayers returns those that a camera's or a light's mask leaves out.
func IgnoredLayers(selected scene.LayerMask) uint32 {
	return flagIf(selected != 0, uint32(^selected))
}

func (sc *Scene) appearanceOf(i int) *spirv.Appearance {
	if i < len(sc.appearanceTable.items) {
		return &sc.appearanceTable.items[i]
	}
	return &defaultAppearance
}

func (sc *Scene) castsShadows(i int) bool {
	return sc.appearanceOf(i).Flags>>spirv.CastingShift&spirv.AllLayers != 0
}

// appearanceScratch is what a worker keeps from one change of appearance to the next.
type appearanceScratch struct {
	list changeBuffer[spirv.Appearance]
	overrideScratch
}

func (r *appearanceScratch) finish(sc *Scene) {
	r.list.flush(&sc.restyles)
	r.overrideScratch.finish(sc.Tick)
}

// restyleChunk follows some nodes that have another appearance, on any core.
func (sc *Scene) restyleChunk(s *workerResult, r *appearanceScratch, c *changedChunk, restyled nodelog.Mask) {
	if restyled == 0 {
		return
	}
	all, list, count := sc.opened.Appearances(), r.list.room(&sc.restyles), 0
	for i := range restyled.In(c.index) {
		in, now := &sc.instances[i], &list[count]
		if in.is&followedAlone != 0 {
			c.deferred |= nodelog.Bit(i)
			continue
		}
		if in.model == nil || all[i].Material != in.model.override && !sc.followOverride(s, &r.overrideScratch, c, i, all[i].Material) {
			continue
		}
		if packAppearance(now, &all[i], in.model); in.is&isDynamic != 0 && sc.nodes[i].dynamic.caster != nil && sc.changesShadows(i, now) {
			c.deferred |= nodelog.Bit(i)
		} else if sc.setAppearance(s, i, now) {
			now.Instance, count = uint32(i), count+1
		}
	}
	r.list.count += count
}

// restyleWaitingChunks comes once the scene has the models that they were waiting for.
func (sc *Scene) restyleWaitingChunks(first, end int) {
	var r appearanceScratch
	for k := first; k < end; k++ {
		sc.restyleChunk(&sc.results[first/sc.grain], &r, &sc.chunks[k], sc.chunks[k].waiting)
	}
	r.finish(sc)
}

// restyle is for one core.
func (sc *Scene) restyle(i int, now *spirv.Appearance) {
	if !looksAlike(now, sc.appearanceOf(i)) {
		sc.reserveAppearances(i + 1)
		sc.setAppearance(sc.ownResult(), i, now)
		sc.appearanceTable.touch(i)
	}
}

func (sc *Scene) reserveAppearances(count int) {
	for t := &sc.appearanceTable; len(t.items) < count; {
		t.set(len(t.items), defaultAppearance)
	}
}

func looksAlike(a, b *spirv.Appearance) bool {
	return a.Override == b.Override && a.Tint == b.Tint && a.Flags == b.Flags && a.Parameters == b.Parameters && a.Outline == b.Outline
}

// changesShadows reports whether another appearance may give an instance another shadow.
func (sc *Scene) changesShadows(i int, now *spirv.Appearance) bool {
	was, m := &sc.appearanceTable.items[i], sc.instances[i].model
	return (now.Flags^was.Flags)>>spirv.CastingShift&spirv.AllLayers != 0 ||
		now.Parameters != was.Parameters && m != nil && slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.material.Shader != nil })
}

// setAppearance reports whether it is another. The table must have room for it.
func (sc *Scene) setAppearance(s *workerResult, i int, now *spirv.Appearance) bool {
	was := &sc.appearanceTable.items[i]
	if looksAlike(now, was) {
		return false
	}
	if sc.changesShadows(i, now) {
		sc.addBox(&s.was, i)
	}
	s.outlined += int(flagIf(now.Outline != 0, 1)) - int(flagIf(was.Outline != 0, 1))
	s.unshadowed += int(now.Flags/spirv.AppearanceUnshadowed&1) - int(was.Flags/spirv.AppearanceUnshadowed&1)
	was.Tint, was.Flags, was.Parameters, was.Outline, was.Override = now.Tint, now.Flags, now.Parameters, now.Outline, now.Override
	return true
}
