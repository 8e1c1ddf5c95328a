package shadow

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/meshdraw"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// atlas is one depth image, which lasts from frame to frame as a cache.
type atlas struct {
	*frame.Context
	layout
	maps  []shadowMap
	views []spirv.ShadowView // What lighting knows of each map.

	unmapped []cells // For each map.

	// due lists the maps that this frame draws, and cullViews what from.
	due       []int
	cullViews []spirv.CullView
	// possible is the most that the scene could need at once, and that a buffer has room to list the work of.
	possible  int
	drawnWith drawnWith
	frame     int // The latest that was begun.

	sun         int // Among the scene's lights, or -1.
	toSun       mgl32.Vec3
	sunFaces    [frame.MaxViews]int
	lamps       []lamp // For each of the scene's lights.
	localsInUse int
	byRank      []int // The lamps that could have maps.

	// sunMaps says, by caster, where its shadow from the sun is drawn.
	sunMaps     []uint32
	insetsInUse int
	ranked      []rankedCaster
	capsules    []frame.CapsuleCaster
}

type drawnWith struct {
	detailError float32
	twoSided    bool
	filter      int32
}

type shadowMap struct {
	area    image.Rectangle
	frustum frame.Frustum
	holds   mgl32.Mat4       // The view that its texels show, or zero.
	part    footprint        // The texels that show it.
	only    *gpuscene.Caster // The object of an inset map.
	ignored uint32           // The layers that its light shines through.
	// detailError is what it was drawn with.
	detailError float32
	// borrows says that its view is that of another camera's cascade.
	borrows bool
}

func (m *shadowMap) blankView() spirv.ShadowView {
	return spirv.ShadowView{Origin: mgl32.Vec2{float32(m.area.Min.X), float32(m.area.Min.Y)}, Size: float32(m.area.Dx())}
}

func (m *shadowMap) drawnArea() image.Rectangle { return m.part.window.Add(m.area.Min) }

func (a *atlas) layOut(l layout) {
	n := l.mapCount()
	a.layout, a.maps, a.views = l, make([]shadowMap, n), make([]spirv.ShadowView, n)
	a.unmapped = make([]cells, n)
	a.due, a.cullViews, a.sunMaps = make([]int, 0, n), make([]spirv.CullView, 0, n), a.sunMaps[:0]
	for i := range n {
		a.maps[i].area = l.area(i)
		a.views[i] = a.maps[i].blankView()
	}
}

// filterRadius is in texels.
func filterRadius(s *settings.Settings) int32 { return int32(s.ShadowQuality) + 1 }

// cascadesOcclude is false for the compute rasteriser, which draws a hidden caster as fast as it could test one.
func cascadesOcclude(s *settings.Settings) bool {
	return s.OcclusionCulling && s.Geometry != settings.ComputeGeometry
}

// update decides what each map shows in this frame, and which must be drawn.
func (a *atlas) update(c *frame.Context, l layout, lost bool) {
	if a.Context = c; lost || l != a.layout {
		a.layOut(l)
	}
	s, with := c.Scene, drawnWith{c.Settings.DetailError, c.Settings.TwoSidedShadows, filterRadius(&c.Settings)}
	neverDrawn := a.frame == c.Counts.Frame // The last try at this frame failed.
	allOutdated := !c.Settings.ShadowCache || s.Replaced || s.Rebased || with != a.drawnWith || neverDrawn
	a.due, a.cullViews, a.drawnWith, a.frame = a.due[:0], a.cullViews[:0], with, c.Counts.Frame
	a.sunMaps = append(a.sunMaps, make([]uint32, max(s.CasterSlots-len(a.sunMaps), 0))...)[:s.CasterSlots]
	a.possible = a.possibleMaps()
	a.assignSunShadows()
	a.refineOne()
	for i := range a.maps {
		m := &a.maps[i]
		outdated := allOutdated || m.frustum.Touches(s.Invalidated) && (m.only == nil || m.only.Regrouped)
		if outdated || s.Changed && m.holds != (mgl32.Mat4{}) && a.castersInvalidate(i) {
			m.holds = mgl32.Mat4{}
		}
	}
	a.chooseSun()
	for _, v := range c.Views {
		if v.Constants.ShadowFilter = with.filter; a.sun >= 0 {
			v.Constants.ToSun, v.Constants.FirstInset, v.Constants.Insets = a.toSun, uint32(a.firstInset()), uint32(a.insetsInUse)
			a.sunFaces[v.Index] = a.aimCascades(v)
		}
	}
	a.aimInsets()
	a.aimLamps()
	a.markUnmapped()
	c.Counts.ShadowMaps = len(a.due)
}

// refineOne has a map drawn again that is coarser than it need be, from a time when work was shed.
func (a *atlas) refineOne() {
	for i := range a.maps {
		if m := &a.maps[i]; m.detailError > a.DetailError() && a.DetailError() == a.Settings.DetailError {
			m.holds, m.detailError = mgl32.Mat4{}, 0
			return
		}
	}
}

// shows reports whether a map shows an object, or with nil the geometry that is part of none.
func (a *atlas) shows(i int, c *gpuscene.Caster) bool {
	if only := a.maps[i].only; only != nil {
		return c == only
	}
	return i >= a.firstLocal() || c == nil || a.sunMaps[c.Index] == spirv.InCascades
}

func (a *atlas) allOf(i int) footprint {
	return footprint{window: image.Rectangle{Max: a.maps[i].area.Size()}}
}

// aim sets what a part of a map shows in this frame, from a point or a direction. Span is the width
// that the whole map covers, at a distance of 1.
func (a *atlas) aim(i int, worldToClip mgl32.Mat4, part footprint, span float32, eye mgl32.Vec4, light *gpuscene.Light) {
	m, view := &a.maps[i], &a.views[i]
	if view.WorldToClip, view.Texel = worldToClip, span/view.Size; m.holds == worldToClip && m.part == part && m.ignored == light.IgnoredLayers {
		return
	}
	toWindow, sides := part.crop(view.Size)
	drawn, at := toWindow.Mul4(worldToClip), part.window.Add(m.area.Min)
	m.holds, m.part, m.ignored, m.frustum = worldToClip, part, light.IgnoredLayers, frame.FrustumOf(drawn)
	m.detailError = a.DetailError()
	view.Window = mgl32.Vec4{float32(at.Min.X), float32(at.Min.Y), float32(at.Max.X), float32(at.Max.Y)}
	v := spirv.CullView{
		WorldToClip: drawn, Sides: sides, Eye: eye, Origin: [2]int32{int32(at.Min.X), int32(at.Min.Y)}, Size: [2]int32{int32(at.Dx()), int32(at.Dy())},
		// A map's error stays within half a texel, which lighting's own offset covers.
		Pixel: view.Texel / 2, PixelsOff: a.DetailError(),
		// The bias keeps a surface behind its own depth across the whole filter.
		SlopeBias: float32(filterRadius(&a.Settings)),
		Flags:     spirv.CullShadows | frame.Bit(a.Debug.Unculled)*spirv.CullNothing, Casters: spirv.InAnyMap, IgnoredLayers: m.ignored,
	}
	if eye.W() == 0 { // A one-sided roof must still stop the sun, but a lamp must shine out of its bulb.
		v.Flags |= spirv.CullSun | frame.Bit(a.Settings.TwoSidedShadows)*spirv.CullTwoSided
	}
	if i < a.firstLocal() {
		v.Casters = spirv.InCascades
		v.Flags |= frame.Bit(cascadesOcclude(&a.Settings) && !a.Debug.Unculled) * spirv.CullOccludes
	} else if m.only != nil {
		v.Casters = uint32(i)
	}
	a.due, a.cullViews = append(a.due, i), append(a.cullViews, v)
}

func (a *atlas) castersInvalidate(i int) bool {
	for _, c := range a.Scene.Casters {
		if !c.Invalidated.Empty() && a.shows(i, c) && a.maps[i].frustum.Touches(c.Invalidated) {
			return true
		}
	}
	return false
}

func (a *atlas) possibleMaps() int {
	locals := 0
	for i := 0; i < len(a.Scene.Lights) && locals < a.Settings.LocalShadows; i++ {
		if l := &a.Scene.Lights[i]; l.CastsShadow && l.Kind != scene.Directional {
			locals += facesOf(l)
		}
	}
	wanted := a.firstLocal() + min(locals, a.Settings.LocalShadows) + min(len(a.Scene.Casters), a.Settings.InsetShadows)
	return max(min(wanted, a.Device.MaxBufferBytes()/max(meshdraw.BytesPerView(a.Scene, a.Settings.Geometry == settings.ComputeGeometry), 1)), a.firstLocal())
}
