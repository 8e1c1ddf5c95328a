// Package light finds the directional, point and spot lights that reach a view.
package light

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

type list struct {
	sources []source
	packed  []spirv.Light
	casting frame.Casting
}

// source is a light, and its place among the scene's. That is -1 if a particle carries it.
type source struct {
	*gpuscene.Light
	index int
}

// leastSimple is how many simple lamps are worth a pass of their own.
const leastSimple = 48

const tooMany = "more lights reach the view than can be drawn, so the least important are dropped; give lamps shorter ranges"

// Add lists the lights of a view.
func Add(b *frame.Builder, shadows frame.Shadows) frame.Lights {
	// There may be fewer, where the tiles' bits would not fit a buffer.
	capacity := min(spirv.MaxLights, 32*max(b.Device.MaxBufferBytes()/gpu.SizeOf[uint32](b.TileCount()), 1))
	l := frame.PerView[list](b.View)
	b.OnUpdate(func() { l.update(b.View, shadows, capacity) })
	return frame.Lights{
		List: frame.List(b, "Lights", 0, &l.packed), Casting: &l.casting, Capacity: capacity,
		ShadowViews: shadows.Views, ShadowAtlas: shadows.Atlas, Unmapped: shadows.Unmapped, ShadowVolume: b.WhiteVolume(),
	}
}

func (l *list) update(v *frame.View, shadows frame.Shadows, capacity int) {
	l.sources, l.packed = slices.Grow(l.sources[:0], capacity), slices.Grow(l.packed[:0], capacity)
	all := v.Scene.Lights
	for i := range all {
		if all[i].Kind == scene.Directional {
			l.sources = append(l.sources, source{&all[i], i})
		}
	}
	suns := len(l.sources)
	addLamp := func(light *gpuscene.Light, index int) {
		if light.Kind != scene.Directional && v.Frustum.TouchesSphere(light.Center, light.Radius) {
			l.sources = append(l.sources, source{light, index})
		}
	}
	for i := range all {
		addLamp(&all[i], i)
	}
	for i := 0; v.Settings.Particles && i < len(v.Scene.ParticleLights); i++ { // A probe's picture has no particles.
		addLamp(&v.Scene.ParticleLights[i], -1)
	}
	if len(l.sources) > capacity {
		slices.SortStableFunc(l.sources, func(a, b source) int { return cmp.Compare(v.Importance(b.Light), v.Importance(a.Light)) })
		v.Counts.DroppedLights, l.sources = v.Counts.DroppedLights+len(l.sources)-capacity, l.sources[:capacity]
		v.Warn(tooMany)
	}
	l.casting = frame.Casting{}
	l.pack(v, shadows, false)
	others := len(l.packed)
	if l.pack(v, shadows, true); len(l.packed)-others < leastSimple {
		others = len(l.packed)
	}
	v.Constants.FirstSimple = uint32(others)
	v.Counts.Lights += len(l.packed)
	v.Constants.Suns, v.Constants.Lights = uint32(min(suns, len(l.packed))), uint32(len(l.packed))
}

// isSimple reports whether a light is a bare point that shines on everything, and casts no shadow.
func (s source) isSimple() bool {
	return s.Kind == scene.Point && !s.CastsShadow && s.Shape == spirv.ShapePoint && s.Pattern|s.Channel|s.IgnoredLayers == 0
}

// pack appends the simple lights, or the others.
func (l *list) pack(v *frame.View, shadows frame.Shadows, simple bool) {
	for _, s := range l.sources {
		if s.isSimple() != simple {
			continue
		}
		packed := s.Light.Light
		if packed.ViewSphere = v.Constants.WorldToView.Mul4x1(s.Center.Vec4(1)).Vec3().Vec4(s.Radius); s.index >= 0 {
			first, count := shadows.MapsOf(s.index)
			packed.Shadow, packed.Faces = int32(first), uint32(count)
		}
		if s.CastsShadow {
			packed.Caster = uint32(s.index + 1)
			l.count(s.Kind, packed.Faces > 0 && (s.Kind != scene.Directional || shadows.Complete()))
		}
		l.packed = append(l.packed, packed)
	}
}

func (l *list) count(kind scene.LightKind, mapped bool) {
	if l.casting.PastMaps = l.casting.PastMaps || !mapped; kind == scene.Directional {
		l.casting.Suns++
	} else {
		l.casting.Lamps++
	}
}
