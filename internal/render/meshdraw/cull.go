package meshdraw

import (
	"cmp"
	"strings"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
)

// Stage is one round of culling and drawing.
type Stage struct {
	// Suffix ends the names of its passes and buffers.
	Suffix string
	// Shadows says that it draws shadow maps, and Software that compute shaders rasterise it.
	Shadows, Software bool
	Queue             gpu.Queue
	// Views are those that it draws from in this frame, and MostViews returns how many it could ever have.
	Views     *[]spirv.CullView
	MostViews func() int

	onlyOccluding bool
}

// Candidates is the clusters that a stage's views may need, as chunks.glsl explains.
type Candidates struct {
	Stage
	CullViews   graph.Buffer `glsl:"CullViews"`
	Rooms       graph.Buffer `glsl:"Rooms"`
	ChunkCounts graph.Buffer `glsl:"ChunkCounts"`
	Chunks      graph.Buffer `glsl:"Chunks"`
	Ends        graph.Buffer `glsl:"CandidateEnds"`

	scene *gpuscene.Scene
	rooms *rooms
	// The early stage's lists. The late one comes after they are drawn, and fills them again.
	wanted, draws graph.Buffer
}

// Lists is what a stage is to draw: bins of clusters for the compute rasteriser, or else indirect
// draws, and the counts of either.
type Lists struct {
	Candidates
	Counts graph.Buffer `glsl:"DrawCounts RasterBins"`
	Wanted graph.Buffer `glsl:"Wanted BinnedClusters"`
	Draws  graph.Buffer `glsl:"Draws"`
	Strips graph.Buffer `glsl:"Strips"`
	Large  graph.Buffer `glsl:"LargeTriangles"`
}

// History has a bit for each cluster that the camera saw in the last frame, and gets those of this one.
type History struct {
	Last graph.Buffer `glsl:"LastSeenClusters"`
	This graph.Buffer `glsl:"SeenClusters"`
}

// CullInstances finds a stage's candidates. SunMaps says, by caster, which of the sun's maps shows it.
func CullInstances(b *frame.Builder, stage Stage, m frame.Meshes, sunMaps graph.Buffer) Candidates {
	v, s, r := b.View, b.View.Scene, new(rooms)
	b.OnUpdate(func() {
		views := max(stage.MostViews(), 1)
		v.Fail(r.divide(s, views, v.MemoryPressure, min(maxChunks, b.Device.MaxBufferBytes()/chunkBytes(stage.Software)/views), b.Debug.ClusterRoom))
	})
	counts := func(views int) int {
		const dispatchWords = 4
		return gpu.SizeOf[uint32](dispatchWords + views*((blocksOf(s.GroupSlots)+SpanBlocks-1)/SpanBlocks+s.BatchSlots*Coarsenings))
	}
	c := Candidates{
		Stage: stage, scene: s, rooms: r,
		CullViews: frame.List(b, "CullViews"+stage.Suffix, 0, stage.Views), Rooms: frame.List(b, "Rooms"+stage.Suffix, 0, &r.byBatch),
		ChunkCounts: b.Counters("ChunkCounts"+stage.Suffix, gpu.Indirect, func() int { return counts(stage.MostViews()) }, func() int { return counts(len(*stage.Views)) }),
		Chunks:      b.Growing("Chunks"+stage.Suffix, 0, func() int { return gpu.SizeOf[Chunk](stage.MostViews() * r.chunks) }),
		Ends:        b.Growing("CandidateEnds"+stage.Suffix, 0, func() int { return gpu.SizeOf[uint32](stage.MostViews() * s.GroupSlots) }),
	}
	push := new(Culling)
	b.Compute("cull-instances"+stage.Suffix, stage.Queue, cullInstancesShader{Meshes: m, Candidates: &c, SunMaps: sunMaps}).When(stage.HasViews).Record(func(commands *graph.Context) {
		for *push = c.constants(); ; push.Measures = 0 {
			commands.Push(gpu.BytesOf(push))
			if commands.Dispatch(s.GroupSlots, len(*stage.Views)); push.Measures == 0 {
				return
			}
			commands.Iterate()
		}
	})
	return c
}

// Name is that of the pass that draws it.
func (s Stage) Name() string {
	if s.Shadows {
		return strings.TrimPrefix(s.Suffix, "-")
	}
	return "visibility" + s.Suffix
}

// HasViews reports whether this frame needs the stage.
func (s Stage) HasViews() bool {
	for i := range *s.Views {
		if s.DrawsView(i) {
			return true
		}
	}
	return false
}

// DrawsView reports whether the stage may have anything to draw in one of its views.
func (s Stage) DrawsView(i int) bool {
	return !s.onlyOccluding || (*s.Views)[i].Flags&spirv.CullOccludes != 0
}

func (c *Candidates) constants() Culling {
	return Culling{
		Views: uint32(len(*c.Views)), Blocks: uint32(blocksOf(c.scene.GroupSlots)), Batches: uint32(c.scene.BatchSlots),
		Chunks: uint32(c.rooms.chunks), Measures: frame.Bit(c.rooms.tight), BatchWords: uint32(c.batchWords()),
	}
}

// batchWords is how many counts each batch has in each view, as draws.comp says.
func (s Stage) batchWords() int { return 1 + 2*DepthBuckets*int(frame.Bit(s.Shadows)) }

// room is how many candidates all the views may have.
func (c *Candidates) room() int { return c.MostViews() * c.rooms.chunks * spirv.ChunkClusters }

// NewVisibility declares what CullForCamera fills.
func (c Candidates) NewVisibility(b *frame.Builder) frame.Visibility {
	counters, states := c.scene.CounterBytes, func() int { return gpu.SizeOf[uint32](c.scene.GroupSlots) }
	return frame.Visibility{
		Listed: b.Growing("ListedClusters", 0, func() int { return gpu.SizeOf[spirv.ListedCluster](c.room()) }), Chunks: c.ChunkCounts,
		States: b.Counters("States", 0, states, states), Counters: b.Counters("Counters", gpu.CopySource, counters, counters),
	}
}

// CullForCamera lists the clusters that a view draws, each at its level of detail. Only the late stage has occluders.
func (c *Candidates) CullForCamera(b *frame.Builder, m frame.Meshes, seen *frame.Visibility, history *History, drawn Occluders) Lists {
	stage, late := *c, drawn != Occluders{}
	if late {
		stage.Suffix += "-late"
	}
	drawn = Occluders{cmp.Or(drawn.Pyramid, b.Zeros()), cmp.Or(drawn.Packed, b.Zeros()), cmp.Or(drawn.Depth, b.White())}
	l := stage.newLists(b)
	l.cull(b, m, cullShader{Late: late, InSoftware: l.Software, Meshes: m, Candidates: stage, Lists: &l, Visibility: seen, History: history, Occluders: drawn, Push: stage.constants})
	c.wanted, c.draws = l.Wanted, l.Draws
	return l
}

// CullForShadows is the same for shadow maps. Those that occlude leave out what the last frame found hidden.
func (c *Candidates) CullForShadows(b *frame.Builder, m frame.Meshes, lastHidden graph.Buffer) Lists {
	l := c.newLists(b)
	l.cull(b, m, cullShadowsShader{InSoftware: l.Software, Meshes: m, Candidates: *c, Lists: &l, LastHiddenCasters: lastHidden, Push: c.constants})
	c.wanted, c.draws = l.Wanted, l.Draws
	return l
}

// CullForShadowsLate lists, for the hardware, what was left out and is no longer hidden, and notes all that is.
func (c Candidates) CullForShadowsLate(b *frame.Builder, m frame.Meshes, lastHidden graph.Buffer, hidden *graph.Buffer, pyramid graph.Buffer, of graph.Size) Lists {
	c.Suffix, c.onlyOccluding = c.Suffix+"-late", true
	l := c.newLists(b)
	l.cull(b, m, cullShadowsLateShader{
		Meshes: m, Candidates: c, Lists: &l, LastHiddenCasters: lastHidden, HiddenCasters: hidden, Occluders: Occluders{Pyramid: pyramid},
		Push: func() Culling {
			constants := c.constants()
			constants.OccluderWidth, constants.OccluderHeight = int32(of.Width), int32(of.Height)
			return constants
		},
	})
	return l
}

func (c Candidates) newLists(b *frame.Builder) Lists {
	s, l := c.scene, Lists{Candidates: c, Wanted: c.wanted, Draws: c.draws}
	if c.Software {
		bins := func() int { return gpu.SizeOf[spirv.RasterBin](len(s.RasterBins)) }
		l.Counts = b.Counters("Counts"+c.Suffix, 0, bins, bins)
	} else {
		counts := func() int { return gpu.SizeOf[uint32](c.MostViews() * (s.BatchSlots*c.batchWords() + c.rooms.chunks)) }
		l.Counts = b.Counters("Counts"+c.Suffix, gpu.Indirect, counts, func() int { return gpu.SizeOf[uint32](len(*c.Views) * s.BatchSlots * c.batchWords()) })
	}
	switch {
	case l.Wanted != graph.Buffer{}:
	case c.Software:
		l.Wanted = b.Growing("Wanted"+c.Suffix, 0, func() int { return gpu.SizeOf[[2]uint32](c.room()) })
	default:
		l.Wanted = b.Growing("Wanted"+c.Suffix, 0, func() int { return gpu.SizeOf[MergedDraw](c.room()) })
		l.Draws = b.Growing("Draws"+c.Suffix, gpu.Indirect, func() int { return c.room() * gpu.DrawBytes })
	}
	return l
}

func (l *Lists) cull(b *frame.Builder, m frame.Meshes, shader frame.Shader) {
	overChunks := func(name string, shader frame.Shader) {
		p, chunks := b.Compute(name+l.Suffix, l.Queue, shader), l.ChunkCounts
		p.Consume(gpu.Indirect, chunks)
		p.When(l.HasViews).Record(func(c *graph.Context) { c.DispatchIndirect(c.Buffer(chunks), 0) })
	}
	if overChunks("cull", shader); !l.Software {
		overChunks("draws", drawsShader{ForShadowMaps: l.Shadows, Meshes: m, Candidates: l.Candidates, Lists: l, Push: l.constants})
	}
}
