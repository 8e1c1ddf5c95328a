package passes

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/graph"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// shadowAtlas is one depth image: the sun's cascades in a 2×2 block, and under them rows of
// smaller maps for point and spot lights. It lasts from frame to frame, as a cache.
type shadowAtlas struct {
	maps  []shadowMap
	views []spirv.ShadowView // What lighting knows of each map.
}

type shadowMap struct {
	area    image.Rectangle
	frustum frustum
	holds   mgl32.Mat4 // The view that its texels show, or zero.
	due     bool       // Whether this frame draws it.
}

const (
	cascades     = 4
	localsPerRow = 8
)

func (a *shadowAtlas) layOut(cascadeSize, locals int) (size graph.Size) {
	add := func(x, y, side int) {
		a.maps = append(a.maps, shadowMap{area: image.Rect(x, y, x+side, y+side)})
		a.views = append(a.views, spirv.ShadowView{Origin: mgl32.Vec2{float32(x), float32(y)}, Size: float32(side)})
		size = graph.Size{Width: 2 * cascadeSize, Height: y + side}
	}
	for i := range cascades {
		add(i%2*cascadeSize, i/2*cascadeSize, cascadeSize)
	}
	side := 2 * cascadeSize / localsPerRow
	for i := range locals {
		add(i%localsPerRow*side, 2*cascadeSize+i/localsPerRow*side, side)
	}
	return size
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
	if !f.Settings.Shadows {
		return
	}
	for i := range f.atlas.maps {
		m := &f.atlas.maps[i]
		if m.due = false; !f.Settings.ShadowCache || m.frustum.touches(f.world.Disturbed) {
			m.holds = mgl32.Mat4{}
		}
	}
	f.constants.ShadowFilter = f.shadowFilterRadius()
	f.aimCascades()
	f.aimLocalShadows()
}

// shadowMaps draws the maps that are out of date.
func (f *frame) shadowMaps() graph.Image {
	if !f.Settings.Shadows {
		return graph.Image{}
	}
	size := f.atlas.layOut(f.Settings.ShadowSize, f.Settings.LocalShadows)
	p := f.graph.Raster("shadows")
	f.bindMeshes(p)
	atlas := p.Draw(f.graph.Image("ShadowAtlas", gpu.D32F, size, graph.Persistent), gpu.Keep)

	// The bias keeps a surface behind its own depth across the whole filter.
	desc := gpu.PipelineDesc{
		Name: "shadows", Vertex: spirv.ShadowsVert,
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
			for _, b := range f.world.Batches {
				if m.frustum.touches(b.Bounds) {
					// A one-sided roof must still stop the sun, but a lamp must shine out of its bulb.
					c.Use(pipelines[flag(b.Material.AlphaMode != scene.AlphaOpaque)])
					f.drawBatch(c, b, &m.holds, i < cascades || b.Material.DoubleSided)
				}
			}
			c.EndRaster()
			f.counts.ShadowMaps++
		}
	})
	return atlas
}
