package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// shadows is all that hides light from the G-buffer.
type shadows struct {
	atlas, contact, capsules graph.Image
}

// shadowAtlas is one depth image: the sun's cascades in a 2×2 block, under them rows of small
// maps for point and spot lights, and beside them the inset maps. It lasts from frame to frame, as a cache.
type shadowAtlas struct {
	maps  []shadowMap
	views []spirv.ShadowView // What lighting knows of each map.

	due []int // The maps that this frame draws. Their viewpoints follow the camera's.
	// possible is the most that the scene could need at once, and that a buffer has room to list the work of.
	possible int
	// What the maps were drawn with.
	detailError float32
	twoSided    bool

	// sunMaps says, by caster, where its shadow from the sun is drawn.
	sunMaps      []uint32
	insets       int // The number in use.
	ranked       []rankedCaster
	withCapsules []*gpuscene.Caster
}

type shadowMap struct {
	area    image.Rectangle
	frustum frustum
	holds   mgl32.Mat4       // The view that its texels show, or zero.
	part    footprint        // The texels that show it.
	only    *gpuscene.Caster // The object of an inset map.
}

func (m *shadowMap) drawnArea() image.Rectangle { return m.part.window.Add(m.area.Min) }

const (
	cascades        = 4
	localsPerRow    = 8
	insetsPerColumn = 4
)

func (a *shadowAtlas) layOut(cascadeSize, locals, insets int) (size graph.Size) {
	add := func(x, y, side int) {
		a.maps = append(a.maps, shadowMap{area: image.Rect(x, y, x+side, y+side)})
		a.views = append(a.views, spirv.ShadowView{Origin: mgl32.Vec2{float32(x), float32(y)}, Size: float32(side)})
		size = graph.Size{Width: max(size.Width, x+side), Height: max(size.Height, y+side)}
	}
	for i := range cascades {
		add(i%2*cascadeSize, i/2*cascadeSize, cascadeSize)
	}
	side := 2 * cascadeSize / localsPerRow
	for i := range locals {
		add(i%localsPerRow*side, 2*cascadeSize+i/localsPerRow*side, side)
	}
	side = 2 * cascadeSize / insetsPerColumn
	for i := range insets {
		add(2*cascadeSize+i/insetsPerColumn*side, i%insetsPerColumn*side, side)
	}
	return size
}

// forget has every map drawn again.
func (a *shadowAtlas) forget() {
	for i := range a.maps {
		a.maps[i].holds = mgl32.Mat4{}
	}
}

func (f *frame) firstInset() int { return cascades + f.Settings.LocalShadows }

func (f *frame) mapCount() int { return f.firstInset() + f.Settings.InsetShadows }

// shows reports whether a map shows an object, or with nil the geometry that is part of none.
func (a *shadowAtlas) shows(i int, c *gpuscene.Caster) bool {
	if only := a.maps[i].only; only != nil {
		return c == only
	}
	return i >= cascades || c == nil || a.sunMaps[c.Index] == spirv.InCascades
}

func (a *shadowAtlas) allOf(i int) footprint {
	return footprint{window: image.Rectangle{Max: a.maps[i].area.Size()}}
}

// aim sets what a part of a map shows in this frame, from a point or a direction. Span is the width
// that the whole map covers, at a distance of 1.
func (f *frame) aim(i int, worldToClip mgl32.Mat4, part footprint, span float32, eye mgl32.Vec4) {
	a := &f.atlas
	m, view := &a.maps[i], &a.views[i]
	if view.WorldToClip, view.Texel = worldToClip, span/view.Size; m.holds == worldToClip && m.part == part {
		return
	}
	toWindow, sides := part.crop(view.Size)
	drawn, at := toWindow.Mul4(worldToClip), part.window.Add(m.area.Min)
	m.holds, m.part, m.frustum = worldToClip, part, frustumOf(drawn)
	view.Window = mgl32.Vec4{float32(at.Min.X), float32(at.Min.Y), float32(at.Max.X), float32(at.Max.Y)}
	v := spirv.CullView{
		WorldToClip: drawn, Sides: sides, Eye: eye, Origin: [2]int32{int32(at.Min.X), int32(at.Min.Y)}, Size: [2]int32{int32(at.Dx()), int32(at.Dy())},
		// A map's error stays within half a texel, which lighting's own offset covers.
		LODScale: f.sharpness(view.Texel / 2),
		// The bias keeps a surface behind its own depth across the whole filter.
		SlopeBias: float32(f.shadowFilterRadius()),
		Flags:     flag(f.Unculled) * spirv.CullNothing, Casters: spirv.InAnyMap,
	}
	if eye.W() == 0 { // A one-sided roof must still stop the sun, but a lamp must shine out of its bulb.
		v.Flags |= spirv.CullSun | flag(f.Settings.TwoSidedShadows)*spirv.CullTwoSided
	}
	if i < cascades {
		v.Casters = spirv.InCascades
	} else if m.only != nil {
		v.Casters = uint32(i)
	}
	a.due, f.viewpoints = append(a.due, i), append(f.viewpoints, v)
}

// shadowFilterRadius is in texels.
func (f *frame) shadowFilterRadius() int32 { return int32(f.Settings.ShadowQuality) + 1 }

func (f *frame) prepareShadows() {
	a := &f.atlas
	f.constants.ToSun, f.constants.Insets, a.due = mgl32.Vec3{}, 0, a.due[:0]
	a.sunMaps = append(a.sunMaps, make([]uint32, max(f.world.CasterSlots-len(a.sunMaps), 0))...)[:f.world.CasterSlots]
	if !f.Settings.Shadows {
		return
	}
	a.possible = f.possibleMaps()
	f.assignSunShadows()
	for i := range a.maps {
		m := &a.maps[i]
		outdated := !f.Settings.ShadowCache || f.world.Replaced || a.detailError != f.Settings.DetailError || a.twoSided != f.Settings.TwoSidedShadows ||
			m.frustum.touches(f.world.Invalidated) && (m.only == nil || m.only.Regrouped)
		if outdated || f.world.Changed && m.holds != (mgl32.Mat4{}) && f.castersDisturb(i) {
			m.holds = mgl32.Mat4{}
		}
	}
	f.constants.ShadowFilter, a.detailError, a.twoSided = f.shadowFilterRadius(), f.Settings.DetailError, f.Settings.TwoSidedShadows
	f.aimCascades()
	f.aimInsets()
	f.aimLocalShadows()
	f.counts.ShadowMaps = len(a.due)
}

func (f *frame) castersDisturb(i int) bool {
	for _, c := range f.world.Casters {
		if !c.Invalidated.Empty() && f.atlas.shows(i, c) && f.atlas.maps[i].frustum.touches(c.Invalidated) {
			return true
		}
	}
	return false
}

func (f *frame) possibleMaps() int {
	locals := 0
	for i := 0; i < len(f.world.Lights) && locals < f.Settings.LocalShadows; i++ {
		if l := &f.world.Lights[i]; l.CastsShadow && l.Kind != scene.Directional {
			locals += facesOf(l)
		}
	}
	wanted := cascades + min(locals, f.Settings.LocalShadows) + min(len(f.world.Casters), f.Settings.InsetShadows)
	return max(min(wanted, f.device.MaxBufferBytes()/max(f.workBytes(spirv.StageShadows), 1)), cascades)
}

// shadowMaps draws the maps that are out of date.
func (f *frame) shadowMaps() graph.Image {
	if !f.Settings.Shadows {
		return graph.Image{}
	}
	size := f.atlas.layOut(f.Settings.ShadowSize, f.Settings.LocalShadows, f.Settings.InsetShadows)
	f.atlas.due, f.viewpoints = make([]int, 0, f.mapCount()), make([]spirv.CullView, 0, 1+f.mapCount())
	from := f.cull(spirv.StageShadows, f.shadowQueue(), graph.Buffer{})
	if f.queued(spirv.StageShadows) {
		return f.rasterizeShadows(from, f.graph.Image("ShadowAtlas", gpu.FloatBits, size, graph.Persistent))
	}
	return f.drawShadows(from, f.clearShadows(f.graph.Image("ShadowAtlas", gpu.D32F, size, graph.Persistent)))
}

// clearShadows empties what is about to be drawn. It is a pass of its own because a clear makes
// lavapipe wait, which could otherwise set up one map while it fills another.
func (f *frame) clearShadows(atlas graph.Image) graph.Image {
	p := f.graph.Raster("shadows-clear")
	p.Record(func(c *graph.Context) {
		for _, i := range f.atlas.due {
			var room [clearBands]image.Rectangle
			m := &f.atlas.maps[i]
			c.BeginRaster(m.drawnArea(), c.Targets)
			c.ClearDepth(m.part.appendBands(room[:0], m.area.Min))
			c.EndRaster()
		}
	})
	return p.Draw(atlas, gpu.Keep)
}

// drawShadows uses the hardware's rasteriser.
func (f *frame) drawShadows(from culled, atlas graph.Image) graph.Image {
	p := f.graph.Raster("shadows")
	f.bindMeshes(p)
	p.Long()
	p.Consume(gpu.Indirect, from.counts, from.work)
	desc := gpu.PipelineDesc{
		Name: "shadows", Vertex: spirv.ShadowsVert,
		Targets: gpu.Targets{Depth: gpu.D32F}, DepthClamp: true, SlopeBias: float32(f.shadowFilterRadius()),
	}
	solid := f.pipeline(desc)
	desc.Vertex, desc.Fragment = spirv.MeshVert, spirv.ShadowsCutoutFrag
	cutout := f.pipeline(desc)
	slot := f.materialSlot(func(l look) *gpu.Pipeline { return pipelineIf(l.casts && l.cutout, cutout) })

	p.Record(func(c *graph.Context) {
		c.UseIndices(f.world.Topology.Buffer)
		for view, i := range f.atlas.due {
			m, v := &f.atlas.maps[i], &f.viewpoints[1+view]
			c.BeginRaster(m.drawnArea(), c.Targets)
			draw := spirv.ShadowDraw{WorldToClip: v.WorldToClip}
			for k, side := range v.Sides {
				draw.SideX[k], draw.SideY[k], draw.SideW[k] = side[0], side[1], side[3]
			}
			for _, b := range f.world.Batches {
				if !b.Is(spirv.BatchCasts) {
					continue
				}
				cull := cullFor(v.Flags&spirv.CullTwoSided != 0 && !b.Is(spirv.BatchUnlit) || b.Material.DoubleSided)
				if b.Cutout() {
					c.Use(f.pipelineFor(slot, b.Material, b.Topology, cutout))
					f.drawBin(c, from, view, b, &v.WorldToClip, cull)
				} else {
					c.Use(solid)
					c.Push(gpu.BytesOf(&draw))
					f.drawJobs(c, from, view, b, cull)
				}
			}
			c.EndRaster()
		}
	})
	return p.Draw(atlas, gpu.Keep)
}
