package passes

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// lightList is the lights that reach the view, directional ones first.
type lightList struct {
	sources []*gpuscene.Light
	packed  []spirv.Light
	ranked  []int // Those of the above that could cast shadows.
}

func (l *lightList) reserve(n int) {
	l.sources, l.packed, l.ranked = make([]*gpuscene.Light, 0, n), make([]spirv.Light, 0, n), make([]int, 0, n)
}

// lightCapacity is spirv.MaxLights, unless the scene is so large that its tiles' bits would not fit a buffer.
func (f *frame) lightCapacity() int {
	return min(spirv.MaxLights, 32*max(f.device.MaxBufferBytes()/gpu.SizeOf[uint32](f.tileCount()), 1))
}

// importance estimates a light's share of the image: its illuminance at the camera, which
// is taken to be no closer than a part of its reach.
func (f *frame) importance(l *gpuscene.Light) float32 {
	if l.Kind == scene.Directional {
		return math.MaxFloat32
	}
	offset := l.Position.Sub(f.eye.position)
	importance := l.Strength() / max(offset.Dot(offset), min(l.Range*l.Range/16, 1))
	if l.Shadowed {
		importance *= 1.5 // So that two lights of equal rank do not keep trading a shadow.
	}
	return importance
}

func (f *frame) prepareLights() {
	list := &f.lights
	list.sources, list.packed = list.sources[:0], list.packed[:0]
	for i := range f.world.Lights {
		if l := &f.world.Lights[i]; l.Kind == scene.Directional {
			list.sources = append(list.sources, l)
		}
	}
	suns := len(list.sources)
	lamps := [...][]gpuscene.Light{f.world.Lights, f.world.ParticleLights}
	for _, lights := range lamps[:1+flag(f.Settings.Particles)] { // A probe's picture has no particles.
		for i := range lights {
			if l := &lights[i]; l.Kind != scene.Directional && f.eye.frustum.touchesSphere(l.Center, l.Radius) {
				list.sources = append(list.sources, l)
			}
		}
	}
	if capacity := cap(list.packed); len(list.sources) > capacity {
		slices.SortStableFunc(list.sources, func(a, b *gpuscene.Light) int { return cmp.Compare(f.importance(b), f.importance(a)) })
		f.counts.DroppedLights, list.sources = len(list.sources)-capacity, list.sources[:capacity]
		f.warn(tooManyLights)
	}
	for _, l := range list.sources {
		packed := l.Light
		packed.ViewSphere = f.eye.view.Mul4x1(l.Center.Vec4(1)).Vec3().Vec4(l.Radius)
		list.packed = append(list.packed, packed)
	}
	f.counts.Lights = len(list.packed)
	f.constants.Suns, f.constants.Lights = uint32(min(suns, len(list.packed))), uint32(len(list.packed))
}

// cubeFaces are in the order that localShadow expects.
var cubeFaces = [...]mgl32.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}

// facesOf returns how many shadow maps a light takes. One cannot cover a wide spot well.
func facesOf(l *gpuscene.Light) int {
	if l.OuterAngle > math.Pi/2.8 {
		return len(cubeFaces)
	}
	return 1
}

// aimLocalShadows deals the atlas's small maps out to the most important point and spot lights.
func (f *frame) aimLocalShadows() {
	list := &f.lights
	list.ranked = list.ranked[:0]
	for i := int(f.constants.Suns); i < len(list.sources); i++ {
		if list.sources[i].CastsShadow {
			list.ranked = append(list.ranked, i)
		}
	}
	slices.SortFunc(list.ranked, func(a, b int) int {
		return cmp.Or(cmp.Compare(f.importance(list.sources[b]), f.importance(list.sources[a])), a-b)
	})
	left := min(f.Settings.LocalShadows, f.atlas.possible-cascades-f.atlas.insets)
	for _, i := range list.ranked {
		l := list.sources[i]
		if l.Shadowed = facesOf(l) <= left; l.Shadowed {
			left -= facesOf(l)
		}
	}
	// Maps go out in the lights' own order, so that a change of rank alone redraws none.
	next := cascades
	for i, l := range list.sources {
		if l.Shadowed && l.CastsShadow && l.Kind != scene.Directional {
			list.packed[i].Shadow, list.packed[i].Faces = int32(next), uint32(facesOf(l))
			f.aimLight(l, next)
			next += facesOf(l)
		}
	}
}

func (f *frame) aimLight(l *gpuscene.Light, first int) {
	directions, slope := cubeFaces[:], float32(1)
	if facesOf(l) == 1 {
		directions, slope = []mgl32.Vec3{l.Direction}, float32(math.Tan(l.OuterAngle))
	}
	size := f.atlas.views[first].Size
	slope *= size / (size - 2*float32(f.shadowFilterRadius()+2)) // Room for the filter at the edges.

	for i, direction := range directions {
		f.aim(first+i, lightToClip(l, direction, slope), f.atlas.allOf(first), 2*slope, l.Position.Vec4(1))
	}
}

// lightToClip has reversed depth that ends at the light's range, so that the frustum leaves out what lies beyond.
func lightToClip(l *gpuscene.Light, direction mgl32.Vec3, slope float32) mgl32.Mat4 {
	near := min(l.Range/1000, 0.001)
	a := near / (l.Range - near)
	view := scene.Camera{Target: direction}.View().Mul4(mgl32.Translate3D(l.Position.Mul(-1).Elem()))
	return mgl32.Mat4{0: 1 / slope, 5: -1 / slope, 10: a, 11: -1, 14: a * l.Range}.Mul4(view)
}
