package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/resident"
	"github.com/keel/keel/internal/spirv"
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

	insets               int // The number in use.
	ranked, withCapsules []*resident.Caster
}

type shadowMap struct {
	area    image.Rectangle
	frustum frustum
	holds   mgl32.Mat4       // The view that its texels show, or zero.
	due     bool             // Whether this frame draws it.
	only    *resident.Caster // The object of an inset map.
}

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

func (f *frame) firstInset() int { return cascades + f.Settings.LocalShadows }

// shows reports whether a map shows an object, or with nil the geometry that is part of none.
func (a *shadowAtlas) shows(i int, c *resident.Caster) bool {
	if only := a.maps[i].only; only != nil {
		return c == only
	}
	return i >= cascades || c == nil || c.SunShadow == 0
}

// aim sets what a map shows in this frame. span is the width that it covers, at a distance of 1.
func (a *shadowAtlas) aim(i int, worldToClip mgl32.Mat4, span float32) {
	m, view := &a.maps[i], &a.views[i]
	view.WorldToClip, view.Texel = worldToClip, span/view.Size
	if m.due = m.holds != worldToClip; m.due {
		m.holds, m.frustum = worldToClip, frustumOf(worldToClip)
	}
}

// shadowFilterRadius is in texels.
func (f *frame) shadowFilterRadius() int32 { return int32(f.Settings.ShadowQuality) + 1 }

func (f *frame) prepareShadows() {
	f.constants.ToSun, f.constants.Insets = mgl32.Vec3{}, 0
	if !f.Settings.Shadows {
		return
	}
	f.assignSunShadows()
	for i := range f.atlas.maps {
		m := &f.atlas.maps[i]
		outdated := !f.Settings.ShadowCache || m.only == nil && m.frustum.touches(f.world.Disturbed)
		for _, c := range f.world.Casters {
			outdated = outdated || f.atlas.shows(i, c) && m.frustum.touches(c.Disturbed)
		}
		if m.due = false; outdated {
			m.holds = mgl32.Mat4{}
		}
	}
	f.constants.ShadowFilter = f.shadowFilterRadius()
	f.aimCascades()
	f.aimInsets()
	f.aimLocalShadows()
}

// shadowMaps draws the maps that are out of date.
func (f *frame) shadowMaps() graph.Image {
	if !f.Settings.Shadows {
		return graph.Image{}
	}
	size := f.atlas.layOut(f.Settings.ShadowSize, f.Settings.LocalShadows, f.Settings.InsetShadows)
	p := f.graph.Raster("shadows")
	f.bindMeshes(p)
	atlas := p.Draw(f.graph.Image("ShadowAtlas", gpu.D32F, size, graph.Persistent), gpu.Keep)

	// The bias keeps a surface behind its own depth across the whole filter.
	desc := gpu.PipelineDesc{
		Name: "shadows", Vertex: spirv.DepthVert,
		Targets: gpu.Targets{Depth: gpu.D32F}, DepthClamp: true, SlopeBias: float32(f.shadowFilterRadius()),
	}
	solid := f.pipeline(desc)
	desc.Vertex, desc.Fragment = spirv.ShadowsCutoutVert, spirv.ShadowsCutoutFrag
	pipelines := [...]*gpu.Pipeline{solid, f.pipeline(desc)}

	p.Record(func(c *graph.Context) {
		c.Targets[0].Load = gpu.Clear // Each map clears only its own area.
		c.UseIndices(f.world.Indices.Buffer)
		for i := range f.atlas.maps {
			m := &f.atlas.maps[i]
			if !m.due {
				continue
			}
			c.BeginRaster(m.area, c.Targets)
			for _, batches := range [...][]*resident.Batch{f.world.Batches, f.world.Translucent} {
				for _, b := range batches {
					if b.Triangles() == 0 || b.Material.Transmits() || !f.atlas.shows(i, b.Caster) || !m.frustum.touches(b.Bounds) {
						continue
					}
					// A one-sided roof must still stop the sun, but a lamp must shine out of its bulb.
					c.Use(pipelines[flag(b.Material.AlphaMode != scene.AlphaOpaque)])
					f.bindBatch(c, b, &m.holds, cullFor(i < cascades || m.only != nil || b.Material.DoubleSided))
					b.Draw(c.Commands, 0, b.Instances())
				}
			}
			c.EndRaster()
			f.counts.ShadowMaps++
		}
	})
	return atlas
}
