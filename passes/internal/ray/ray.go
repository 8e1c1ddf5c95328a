package ray

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
)

// memoryShare is the part of the device's memory that trees may take, as a divisor.
const memoryShare = 4

const coarsened = "the scene is too large for rays to meet all its triangles, so they meet a coarser level of detail"

type state struct {
	constants spirv.RayScene
	lights    lights
	skyTable  gpu.Binding
	top       []spirv.Refit
	frame     int // The last that was prepared.
}

// Add returns the scene as it stands in this frame, or nothing for a view that traces no rays. The
// work is done once, for all views.
func Add(b *frame.Builder, m frame.Meshes) frame.Rays {
	c := b.View.Context
	trees, own := frame.PerScene[gpuscene.Trees](c), frame.PerScene[state](c)
	if !b.Reference && !b.HasGI() && !b.TracesShadows() {
		b.OnUpdate(func() { trees.CloseIfUnused(c.Scene) })
		return frame.Rays{}
	}
	return frame.Once(b, func() frame.Rays {
		b.OnUpdate(func() { c.Fail(own.update(c.Views[0], trees)) })
		rays := frame.Rays{
			Constants: frame.Uniform(b, "RayScene", &own.constants), Lights: frame.List(b, "SceneLights", 0, &own.lights.list),
			LampNodes: frame.List(b, "LampNodes", 0, &own.lights.nodes), SkyTable: graph.Table(&own.skyTable),
			Instances: b.Graph.Import("RayInstances", &trees.Leaves), Emitters: b.Graph.Import("Emitters", &trees.Emitters),
		}
		refit := func(name string, jobs *[]spirv.Refit) {
			p, push := b.Compute(name, graph.Async, refitShader{Meshes: m, Refits: frame.List(b, name, 0, jobs)}), new(refitPush)
			rays.Instances = p.At(5).StoreBuffer(rays.Instances, true)
			p.When(func() bool { return len(*jobs) > 0 }).Record(func(c *graph.Context) {
				const most = 1<<16 - 1 // Work groups in a column.
				for push.FirstJob = 0; int(push.FirstJob) < len(*jobs); push.FirstJob += most {
					c.Push(gpu.BytesOf(push))
					c.Dispatch(1, min(len(*jobs)-int(push.FirstJob), most))
				}
			})
		}
		refit("refit-meshes", &trees.Refits)
		queries := b.Device.HasRayQueries()
		p := b.Compute("place-instances", graph.Async, placeShader{Meshes: m, Rays: &rays, ForQueries: queries, Push: func() spirv.LeafRange { return trees.ToPlace }})
		p.When(func() bool { return trees.Fit }).Record(func(c *graph.Context) { c.Dispatch(int(trees.ToPlace.End-trees.ToPlace.First), 1) })
		if queries {
			rays.Instances = followWithStructures(b, rays.Instances, trees)
		} else {
			refit("refit-instances", &own.top)
		}
		return rays
	})
}

// followWithStructures has the driver bring its trees to the triangles and the instances.
func followWithStructures(b *frame.Builder, instances graph.Buffer, trees *gpuscene.Trees) graph.Buffer {
	bottom, top := b.Graph.Transfer("refit-structures", graph.Async), b.Graph.Transfer("refit-instances", graph.Async)
	bottom.When(func() bool { return len(trees.Deformed) > 0 }).Record(func(c *graph.Context) { c.Refit(trees.Deformed) })
	top.When(func() bool { return trees.Fit && trees.ToPlace.End > trees.ToPlace.First }).Record(func(c *graph.Context) {
		c.Rebuild(trees.LooseTop, int(trees.ToPlace.End-trees.ToPlace.First))
	})
	return top.Build(bottom.Build(instances))
}

func (s *state) update(v *frame.View, trees *gpuscene.Trees) error {
	continues := s.frame != 0 && s.frame == v.Counts.Frame-1
	if s.frame = v.Counts.Frame; !continues {
		trees.Forget()
	}
	waits := v.Reference || v.Settings.BudgetMS == 0
	options := gpuscene.TreeOptions{Room: cmp.Or(v.Debug.TreeRoom, int(v.Device.Capacity()/memoryShare)>>v.MemoryPressure), Wait: waits, Restart: waits && v.Age == 0}
	if err := trees.Follow(v.Scene, options); err != nil {
		return err
	}
	if v.Counts.BuildingTrees = trees.Building(); trees.Coarser > 0 {
		v.Warn(coarsened)
	}
	if s.top = slices.Grow(s.top[:0], 1); trees.Fit {
		s.top = append(s.top, trees.Above)
	}
	if v.Relit() || !continues {
		s.lights.follow(v.Scene.Lights, v.Settings.Shadows)
	}
	s.skyTable.Buffer = cmp.Or(v.Scene.Distribution, v.Zeros().Buffer)
	top, root := trees.Entry()
	s.constants = spirv.RayScene{
		Top: top, Grouped: trees.Grouped.Address, Root: root, Rounding: trees.Rounding, Emitters: uint32(trees.EmitterCount()),
		Suns: uint32(s.lights.suns), Lights: uint32(len(s.lights.list)), LampSpan: uint32(s.lights.span), HasSkyTable: frame.Bit(v.Scene.Distribution != nil),
	}
	return nil
}
