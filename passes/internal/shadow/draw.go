package shadow

import (
	"image"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/meshdraw"
)

// draw fills the maps that are due. The hardware has two stages, as for the camera: the first leaves out what was hidden from
// the sun in the last frame, and the second draws whatever of that now shows.
func (a *atlas) draw(b *frame.Builder, m frame.Meshes, candidates meshdraw.Candidates, l layout, image *graph.Image) {
	if candidates.Software {
		a.drawInSoftware(b, m, candidates.CullForShadows(b, m, b.Zeros()), image)
		return
	}
	if a.clearInHardware(b, image); !cascadesOcclude(&b.Settings) {
		a.drawInHardware(b, m, candidates.CullForShadows(b, m, b.Zeros()), image)
		return
	}
	last, hidden := b.Graph.BufferHistory("HiddenCasters", 1<<meshdraw.CasterHistoryBits/8)
	hidden = b.Fill(hidden, func(c *graph.Context, to *gpu.Buffer) { c.Fill(to, 0) })
	a.drawInHardware(b, m, candidates.CullForShadows(b, m, last), image)
	area := graph.Size{Width: l.blocks().Dx(), Height: l.blocks().Dy()}.Divided(2)
	a.drawInHardware(b, m, candidates.CullForShadowsLate(b, m, last, &hidden, a.reduce(b, candidates, *image, area), area), image)
}

// reduce returns the depth pyramid of the cascades that are due, at half their size. They come before the other maps.
func (a *atlas) reduce(b *frame.Builder, from meshdraw.Candidates, image graph.Image, area graph.Size) graph.Buffer {
	pyramid, cascadesDue := meshdraw.NewPyramid(b, "CascadePyramid", area), func() int {
		n, _ := slices.BinarySearch(a.due, a.firstLocal())
		return n
	}
	b.Compute("depth-pyramid-shadows", from.Queue, cascadePyramidShader{CullViews: from.CullViews, DrawnDepth: image, Pyramid: &pyramid, Push: func() cascadePyramidPush {
		return cascadePyramidPush{[2]int32{int32(area.Width), int32(area.Height)}}
	}}).When(func() bool { return cascadesDue() > 0 }).Record(func(c *graph.Context) {
		const tile = 1 << spirv.PyramidTile // A window may begin within one.
		var width, height int32
		for _, v := range a.cullViews[:cascadesDue()] {
			width, height = max(width, v.Origin[0]/2%tile+v.Size[0]/2), max(height, v.Origin[1]/2%tile+v.Size[1]/2)
		}
		c.Dispatch3D(int(width>>spirv.PyramidBase), int(height>>spirv.PyramidBase), cascadesDue())
	})
	return pyramid
}

func (a *atlas) drawInSoftware(b *frame.Builder, m frame.Meshes, from meshdraw.Lists, image *graph.Image) {
	b.Compute("shadows-clear", from.Queue, clearShadowsShader{CullViews: from.CullViews, Atlas: image}).Record(func(c *graph.Context) {
		const rowsPerThread = 8
		var largest int32
		for _, v := range a.cullViews {
			largest = max(largest, v.Size[0], v.Size[1], 2*rowsPerThread)
		}
		c.Push(gpu.BytesOf(&clearShadowsPush{largest}))
		c.Dispatch(int(largest), len(a.due)*int(largest)/rowsPerThread)
	})
	side := 2 * b.Settings.ShadowSize
	from.RasterizeShadows(b, m, image, graph.Size{Width: side, Height: side})
}

// clearInHardware has a pass of its own, because a clear makes a CPU's driver wait, which could
// otherwise set up one map while it fills another.
func (a *atlas) clearInHardware(b *frame.Builder, atlas *graph.Image) {
	p := b.Raster("shadows-clear")
	*atlas = p.Draw(*atlas, gpu.Keep)
	p.Record(func(c *graph.Context) {
		for _, i := range a.due {
			var room [clearBands]image.Rectangle
			m := &a.maps[i]
			c.BeginRaster(m.drawnArea(), c.Targets)
			bands := m.part.appendBands(room[:0], m.area.Min)
			if b.Settings.TracedShadows { // A ray toward the sun's rim may look anywhere in the window.
				bands = append(room[:0], m.drawnArea())
			}
			c.ClearDepth(bands)
			c.EndRaster()
		}
	})
}

func (a *atlas) drawInHardware(b *frame.Builder, m frame.Meshes, from meshdraw.Lists, atlas *graph.Image) {
	vertex, fragment := meshdraw.MeshVert{Meshes: m, Lists: from, Casts: true}, meshdraw.ShadowsCutoutFrag{Meshes: m}
	p := b.Raster(from.Name(), vertex, fragment).When(from.HasViews)
	from.Consume(p)
	*atlas = p.Draw(*atlas, gpu.Keep)
	desc := gpu.PipelineDesc{Name: "shadows", Targets: gpu.Targets{Depth: gpu.D32F}, DepthClamp: true, SlopeBias: float32(filterRadius(&b.Settings))}
	solid, cutout := b.Pipeline(desc, shadowsVert{}), b.Pipeline(desc, vertex, fragment)
	b.EvaluatesMaterials(func(k frame.MaterialKey) *gpu.Pipeline { return meshdraw.If(k.Casts() && k.Cutout(), cutout) })
	p.Record(func(c *graph.Context) {
		for view, i := range a.due {
			if !from.DrawsView(view) {
				continue
			}
			v := &a.cullViews[view]
			c.BeginRaster(a.maps[i].drawnArea(), c.Targets)
			draw := CasterDraw{WorldToClip: v.WorldToClip}
			for k, side := range v.Sides {
				draw.SideX[k], draw.SideY[k], draw.SideW[k] = side[0], side[1], side[3]
			}
			for _, batch := range a.Scene.Batches {
				switch {
				case !batch.Casts():
					continue
				case batch.Cutout():
					c.Use(b.Variant(cutout, batch))
					meshdraw.Push(c, batch, &v.WorldToClip)
				default:
					c.Use(b.Variant(solid, nil))
					c.Push(gpu.BytesOf(&draw))
				}
				from.Draw(c, view, batch, v.Flags&spirv.CullTwoSided != 0 && !batch.Is(spirv.BatchUnlit) || batch.Is(spirv.BatchDoubleSided))
			}
			c.EndRaster()
		}
	})
}
