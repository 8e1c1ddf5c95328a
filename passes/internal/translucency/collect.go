package translucency

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

const (
	spanPixels    = 4         // LAYER_STRIDE in shaders/layers.glsl.
	mostFragments = 1<<26 - 1 // A list's word has room for no more.
	// leastPixels gives a small picture more layers for each pixel, since they take little memory.
	leastPixels = 512 * 512
)

// collector is what the three steps of rasterising work on.
type collector struct {
	*frame.Builder
	*items
	meshes   frame.Meshes
	surfaces frame.Surfaces
	layers   frame.Layers
	lists    lists
	totals   Totals
}

type lists struct {
	runs   graph.Buffer `glsl:"Runs"`
	counts graph.Buffer `glsl:"LayerCounts"`
	totals graph.Buffer `glsl:"LayerTotals"`
	// These are the compute rasteriser's.
	views  graph.Buffer `glsl:"CullViews"`
	bins   graph.Buffer `glsl:"RasterBins"`
	strips graph.Buffer `glsl:"Strips"`
}

// collect lists the fragments in each pixel, nearest first. It also clears the image of the strongest layer's motion.
func (c *collector) collect(strongest *graph.Image) {
	c.declareBuffers()
	c.rasterize(StepCount, "translucency-count")
	spans := func(g *graph.Context) {
		g.Dispatch((g.InUse(c.SceneSize).Dx()+spanPixels-1)/spanPixels, c.SceneSize.Height)
	}
	c.Compute("translucency-histogram", graph.Main, histogramShader{Lists: &c.lists}).When(c.some).Record(spans)
	c.Compute("translucency-allot", graph.Main, allotShader{
		Lists: &c.lists, Layers: &c.layers, Push: func() allotPush { return allotPush{uint32(c.poolSize())} },
	}).When(c.some).Record(spans)
	c.rasterize(StepSelect, "translucency-select")
	c.rasterize(StepStore, "translucency-store")
	c.Compute("translucency-sort", graph.Main, sortShader{Meshes: c.meshes, Surfaces: c.surfaces, Lists: c.lists, Layers: &c.layers, StrongestMotion: strongest}).When(c.some)
}

func (c *collector) pixels() int { return c.SceneSize.Width * c.SceneSize.Height }

// inSpans counts the pixels of a scene of some width, with those that fill its last spans.
func (c *collector) inSpans(width int) int {
	return (width + spanPixels - 1) / spanPixels * spanPixels * c.SceneSize.Height
}

func (c *collector) poolSize() int {
	return min(c.View.Settings.TranslucentLayers*max(c.inSpans(c.SceneSize.Width), leastPixels), c.Device.MaxBufferBytes()/fragmentBytes, mostFragments)
}

func (c *collector) stripRoom() int { return max(c.pixels()/16, 1<<13) }

// declareBuffers declares ones that take memory only in a scene that has something translucent.
func (c *collector) declareBuffers() {
	v := c.View
	ifNeeded := func(bytes func() int) func() int {
		return func() int { return bytes() * int(frame.Bit(v.Scene.HasTranslucent)) }
	}
	words := ifNeeded(func() int { return gpu.SizeOf[uint32](c.pixels()) })
	wordsInUse := func() int {
		return gpu.SizeOf[uint32](int(v.Constants.SceneSize[0]*v.Constants.SceneSize[1])) * int(frame.Bit(c.some()))
	}
	c.layers = frame.Layers{
		Lists: c.Growing("LayerLists", 0, words), Limits: c.Counters("LayerLimits", 0, words, wordsInUse),
		Pool: frame.PerView[pool](v).declare(c.Builder, c.poolSize),
	}
	c.lists = lists{
		runs: frame.List(c.Builder, "TranslucentRuns", 0, &c.runs), counts: c.Counters("LayerCounts", 0, words, wordsInUse),
		totals: frame.Uniform(c.Builder, "LayerTotals", &c.totals),
	}
	c.OnUpdate(func() {
		c.totals.EvenShare = uint32(min(c.poolSize()/c.inSpans(int(v.Constants.SceneSize[0])), MostLayers))
	})
	if !c.RasterizesInCompute() {
		return
	}
	views, bins := make([]spirv.CullView, 1), make([]spirv.RasterBin, Steps)
	c.OnUpdate(func() {
		views[0] = spirv.CullView{WorldToClip: v.Constants.WorldToClip, Sides: v.Sides(), Size: v.Constants.SceneSize}
		for step := range bins {
			bins[step].Clusters = uint32(c.firstRun[scene.Lines])
		}
	})
	c.lists.views, c.lists.bins = frame.List(c.Builder, "TranslucentView", 0, &views), frame.List(c.Builder, "TranslucentBins", 0, &bins)
	c.lists.strips = c.Growing("TranslucentStrips", 0, ifNeeded(func() int { return gpu.SizeOf[spirv.Strip](2 * c.stripRoom()) }))
}

// rasterize declares one step. Lines and points always take the hardware's rasteriser.
func (c *collector) rasterize(step uint32, name string) {
	first := scene.Triangles
	if c.RasterizesInCompute() {
		c.inCompute(step, name)
		first, name = scene.Lines, name+"-lines"
	}
	vertex, fragment := collectVert{Meshes: c.meshes, Lists: c.lists}, collectFrag{Meshes: c.meshes, Surfaces: c.surfaces, Lists: &c.lists, Layers: &c.layers}
	pipeline := c.Pipeline(gpu.PipelineDesc{Name: "translucency-collect"}, vertex, fragment)
	c.Raster(name, vertex, fragment).When(func() bool { return len(c.runs) > c.firstRun[first] }).Record(func(g *graph.Context) {
		g.BeginRaster(g.InUse(c.SceneSize), nil)
		g.Use(c.Variant(pipeline, nil))
		for topology := first; topology <= scene.Points; topology++ {
			if from, to, corners := c.firstRun[topology], c.firstRun[topology+1], 3-int(topology); from < to {
				vertices := 6 // Lines and points are quads.
				if topology == scene.Triangles {
					vertices = 3
				}
				g.Push(gpu.BytesOf(&CollectDraw{step, uint32(corners)}))
				g.DrawInstances(vertices*RunLength, from, to-from)
				g.Draws++
			}
		}
		g.EndRaster()
	})
}

// inCompute draws small triangles with one dispatch, and the strips of large ones with a second.
func (c *collector) inCompute(step uint32, name string) {
	strips := c.Pipeline(gpu.PipelineDesc{Name: "translucency-strips"}, collectShader{DrawsStrips: true})
	p := c.Compute(name, graph.Main, collectShader{Meshes: c.meshes, Surfaces: c.surfaces, Lists: &c.lists, Layers: &c.layers})
	p.When(func() bool { return c.firstRun[scene.Lines] > 0 }).Record(func(g *graph.Context) {
		work := spirv.Rasterizing{Bin: step, Strips: uint32(c.stripRoom()), Lanes: RunLength}
		g.Push(gpu.BytesOf(&work))
		g.Dispatch(min(c.firstRun[scene.Lines]*RunLength, c.Device.Threads()), 1)
		g.Iterate()
		g.Use(c.Variant(strips, nil))
		g.Push(gpu.BytesOf(&work))
		g.Dispatch(c.Device.Threads(), 1)
		g.Draws += 2
	})
}
