package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"github.com/keel/keel/internal/gpu"
)

// FramesInFlight is how many frames the CPU may be ahead of the device.
const FramesInFlight = 2

// Runner owns the resources of a plan, and runs its frames.
type Runner struct {
	*Plan
	device    *gpu.Device
	heaps     map[uint32]gpu.Memory
	objects   []gpu.Binding   // The image or buffer of each resource.
	pipelines []*gpu.Pipeline // Of each compute step.

	inherited   bitset.BitSet // The resources that began with what another runner left.
	inheritedAt uint64        // The value on the graphics timeline that says that they have it.

	frames    int // The number submitted.
	inFlight  [FramesInFlight]frameInFlight
	signalled [settledFrames][]uint64 // By frame and step, the timeline value that says it is over.

	serial, spread schedule
	schedule       *schedule            // That of the latest frame.
	contexts       []Context            // One for each of its runs.
	recordRange    func(first, end int) // recordSome, bound once.
}

// frameInFlight is a frame that the device may still be working on.
type frameInFlight struct {
	*gpu.Recorder
	stamps [][2]int // The timestamps around each step.
}

// NewRunner makes what a plan needs on a device. Its passes may come to use the given pipelines.
func NewRunner(device *gpu.Device, plan *Plan, pipelines ...*gpu.Pipeline) (*Runner, error) {
	r := &Runner{Plan: plan, device: device, heaps: map[uint32]gpu.Memory{}, objects: make([]gpu.Binding, len(plan.placements))}
	r.serial, r.spread, r.schedule, r.recordRange = plan.divide(false), plan.divide(true), &r.serial, r.recordSome
	r.contexts = make([]Context, len(r.spread.runs))
	for i := range r.signalled {
		r.signalled[i] = make([]uint64, len(plan.steps))
	}
	for _, create := range []func() error{r.createPipelines, r.createResources, func() error { return r.createRecorders(pipelines) }, r.clearPersistent} {
		if err := create(); err != nil {
			r.Close()
			return nil, err
		}
	}
	return r, nil
}

// Close waits for the device and frees the runner's resources. It does nothing to nil.
func (r *Runner) Close() {
	if r == nil {
		return
	}
	_ = r.device.WaitIdle() // A lost device is as good as an idle one here.
	r.Free()
}

// Free is Close for a runner that the device has finished with. Any goroutine may call it.
func (r *Runner) Free() {
	for _, f := range r.inFlight {
		f.Close()
	}
	r.FreeResources()
}

// FreeResources is Free for the images and the buffers alone. The runner can still give the timings of its last frames, and run no more.
func (r *Runner) FreeResources() {
	for i, object := range r.objects {
		if r.placements[i].lifetime != imported {
			object.Image.Close()
			object.Buffer.Close()
		}
	}
	for _, heap := range r.heaps {
		r.device.Free(heap)
	}
	r.objects, r.heaps = nil, nil
}

// MoveTo hands the runner to another handle on its device.
func (r *Runner) MoveTo(device *gpu.Device) {
	r.device = device
	for _, f := range r.inFlight {
		f.MoveTo(device)
	}
}

// StartPipelines starts compiling, and returns the pipeline of each step, or nil if it is not compute.
func (p *Plan) StartPipelines(device *gpu.Device) []*gpu.Pipeline {
	pipelines := make([]*gpu.Pipeline, len(p.steps))
	for i, s := range p.steps {
		if s.shader.Compute != "" {
			pipelines[i] = device.StartPipeline(s.shader)
		}
	}
	return pipelines
}

func (r *Runner) createPipelines() error {
	r.pipelines = r.StartPipelines(r.device)
	for i, s := range r.steps {
		if s.shader.Compute == "" {
			continue
		}
		if err := r.pipelines[i].Wait(); err != nil {
			return err
		}
		for b, wanted := range r.pipelines[i].Bindings {
			var given binding
			if at := slices.IndexFunc(s.bindings, func(given binding) bool { return given.number == b }); at >= 0 {
				given = s.bindings[at]
			}
			if wanted != gpu.Unbound && given.fixed == nil && given.kind != wanted {
				return fmt.Errorf("render graph: %s gives binding %d %v, and its shader wants %v", s.name, b, given.kind, wanted)
			}
		}
	}
	return nil
}

func (r *Runner) createResources() (err error) {
	for kind, needs := range r.Plan.heaps {
		if r.heaps[kind], err = r.device.Allocate("the frame's targets", needs); err != nil {
			return err
		}
	}
	for i, at := range r.placements {
		var memory gpu.Memory
		if at.aliasable() {
			memory = r.heaps[at.needs.Type].At(at.offset)
		}
		switch {
		case at.usage == 0 || at.lifetime == imported:
		case at.isImage():
			if r.objects[i].Image, err = r.device.NewImage(at.imageDesc(), memory); err == nil {
				err = r.prepareParts(i, r.objects[i].Image)
			}
		default:
			r.objects[i].Buffer, err = r.device.NewBuffer(at.bufferDesc(), memory)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prepareParts gives a resource's image each part that the steps use, so that recording only looks them up.
func (r *Runner) prepareParts(resource int, m *gpu.Image) error {
	takesTurnAs := func(i int) bool { return i == resource || i == r.placements[resource].pair }
	for _, s := range r.steps {
		for _, b := range s.barriers {
			if takesTurnAs(b.resource) {
				m.Part(b.part)
			}
		}
		for _, a := range s.accesses {
			if takesTurnAs(a.index()) {
				if err := r.device.CreateViews(m.Part(a.part)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *Runner) object(resource int, part gpu.Part) gpu.Binding {
	object := r.objects[resource]
	object.Image = object.Image.Part(part) // A buffer's is the zero part of nil, which is nil.
	return object
}

func (r *Runner) createRecorders(pipelines []*gpu.Pipeline) (err error) {
	for i := range r.inFlight {
		r.inFlight[i].stamps = make([][2]int, len(r.steps))
		if r.inFlight[i].Recorder, err = r.device.NewRecorder(2 * len(r.steps)); err != nil {
			return err
		}
		for q := range gpu.Queue(gpu.MaxQueues) {
			if err := r.inFlight[i].ReserveCommands(q, r.spread.runsOn(q), pipelines); err != nil {
				return err
			}
		}
		if err := r.inFlight[i].Reserve(); err != nil {
			return err
		}
	}
	return nil
}

// clearPersistent leaves each lasting resource as a frame expects to find it, and full of zeros.
func (r *Runner) clearPersistent() error {
	err := r.device.Setup(func(c *gpu.Commands) {
		for i, at := range r.placements {
			switch object := r.objects[i]; {
			case at.lifetime == Transient:
			case object.Image != nil:
				for _, region := range regions(&at.ImageDesc, func(s int) gpu.Layout { return at.layouts[s] }) {
					c.ClearFor(object.Image.Part(region.part), 0, region.value)
				}
			case object.Buffer != nil:
				c.Fill(object.Buffer, 0)
			}
		}
	})
	return cmp.Or(err, r.device.Flush())
}

// Result returns the image that holds the latest frame's output, and the layout that the frame left it
// in. Since each subresource has its own layout, that is only the first that the handle selects.
func (r *Runner) Result(m Image) (*gpu.Image, gpu.Layout) {
	i := r.placements[m.index()].pair // A history pair has swapped since it was written.
	at, image := &r.placements[i], r.objects[i].Image
	if at.subresourceCount() > 1 {
		image = image.Part(m.Level(m.part.Level).Layer(m.part.Layer).part)
	}
	return image, cmp.Or(at.exit, at.layouts[m.part.Level*at.layerCount()+m.part.Layer])
}
