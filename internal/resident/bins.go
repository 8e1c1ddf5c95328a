package resident

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// BinKey is what surfaces must have in common to be drawn together.
type BinKey struct {
	Material *Material
	Topology scene.Topology
	// Mirrored says that its triangles wind clockwise, and Unlit that it has no normals.
	Mirrored, Unlit bool
}

// Bin is the jobs of all such surfaces. On the device they lie together, with room to grow.
type Bin struct {
	BinKey
	spirv.Bin
	Index int

	jobs mirror[spirv.Job]
	gaps []int32
	room span // In groups of jobs.

	clusters, triangles int
}

// Queue is the work that the compute rasteriser does with one shader and one set of maps.
type Queue struct {
	// Cutout is the material whose alpha is tested. It is nil in the first queue, of solid surfaces.
	Cutout *Material
	// Deferred says that it holds work for the camera, and not only for shadow maps.
	Deferred bool
	// Start counts the clusters of the queues before it.
	Start, Clusters, Triangles int
}

// Layout is how a world's geometry is divided among draws and threads.
type Layout struct {
	// Bins has solid surfaces first, to hide as much as they can from the costlier cut-outs.
	Bins   []*Bin
	Queues []Queue
	// BinSlots is more than any bin's Index, and JobSlots is more than any job's. Clusters is
	// how many there are in all the queues.
	BinSlots, JobSlots, Clusters int
	// Models has a bit for the shading model of each bin that goes into the G-buffer.
	Models uint32
	// HasUnlit says that some bin is unlit, in the G-buffer or not.
	HasUnlit bool

	binsByKey   map[BinKey]*Bin
	binTable    table[spirv.Bin]
	groups      gpu.Ranges
	binsChanged bool
}

func (p *part) binKey(mirrored bool) BinKey { return BinKey{p.material, p.topology, mirrored, p.unlit} }

func (w *World) binOf(p *part, mirrored bool) *Bin {
	key := p.binKey(mirrored)
	b := w.binsByKey[key]
	if b == nil {
		b = &Bin{BinKey: key, Index: w.binTable.add(spirv.Bin{})}
		w.binsByKey[key], w.Bins = b, append(w.Bins, b)
	}
	w.binsChanged = true
	return b
}

// addJobs has an instance drawn.
func (w *World) addJobs(instance int) {
	n := &w.nodes[instance]
	for i := range n.model.parts {
		p := &n.model.parts[i]
		b, job := w.binOf(p, n.mirrored), spirv.Job{Instance: uint32(instance), Part: uint32(p.index)}
		if n.actor.deformed() {
			job.Part = uint32(n.actor.parts[i])
		}
		for j := range p.jobs() {
			place := int32(len(b.jobs.items))
			if last := len(b.gaps) - 1; last >= 0 {
				place, b.gaps = b.gaps[last], b.gaps[:last]
			}
			job.FirstCluster, job.Bin = uint32(j*spirv.JobClusters), uint32(b.Index)
			b.jobs.set(int(place), job)
			n.jobs = append(n.jobs, place)
		}
		b.clusters, b.triangles = b.clusters+p.clusters, b.triangles+p.triangles()
	}
	w.InstanceCount += len(n.model.parts)
}

func (w *World) removeJobs(instance int) {
	n := &w.nodes[instance]
	left := n.jobs
	for i := range n.model.parts {
		p := &n.model.parts[i]
		b := w.binOf(p, n.mirrored)
		for _, place := range slices.Backward(left[:p.jobs()]) {
			b.jobs.set(int(place), spirv.Job{Bin: uint32(b.Index)})
			b.gaps = append(b.gaps, place)
		}
		left, b.clusters, b.triangles = left[p.jobs():], b.clusters-p.clusters, b.triangles-p.triangles()
	}
	n.jobs = n.jobs[:0]
	w.InstanceCount -= len(n.model.parts)
}

func (b *Bin) flags() (flags uint32) {
	m, triangles := b.Material, b.Topology == scene.Triangles
	for _, f := range [...]struct {
		flag  uint32
		holds bool
	}{
		{spirv.BinDeferred, triangles && !isTranslucent(&m.Material)}, {spirv.BinCasts, triangles && !m.Transmits()},
		{spirv.BinDoubleSided, m.DoubleSided}, {spirv.BinMirrored, b.Mirrored}, {spirv.BinUnlit, b.Unlit || m.Unlit},
	} {
		if f.holds {
			flags |= f.flag
		}
	}
	return flags
}

// Is reports whether the bin has one of package spirv's flags.
func (b *Bin) Is(flag uint32) bool { return b.Flags&flag != 0 }

// Cutout reports whether the bin's surfaces have holes.
func (b *Bin) Cutout() bool { return b.Material.AlphaMode != scene.AlphaOpaque }

// arrange brings the layout, and the device's bins and jobs, up to date.
func (w *World) arrange() error {
	if !w.binsChanged {
		return nil
	}
	w.Bins = slices.DeleteFunc(w.Bins, w.dropIfEmpty)
	slices.SortStableFunc(w.Bins, func(a, b *Bin) int { return cmp.Compare(a.Material.AlphaMode, b.Material.AlphaMode) })
	for _, b := range w.Bins {
		if err := w.house(b); err != nil {
			return err
		}
	}
	w.Queues, w.Clusters, w.Models = append(slices.Delete(w.Queues, 0, len(w.Queues)), Queue{Deferred: true}), 0, 0
	w.HasUnlit = false
	for _, b := range w.Bins {
		b.Bin = spirv.Bin{FirstJob: uint32(b.room.first * spirv.JobGroup), Jobs: uint32(len(b.jobs.items)), Flags: b.flags()}
		if w.HasUnlit = w.HasUnlit || b.Is(spirv.BinUnlit); b.Is(spirv.BinDeferred) {
			w.Models |= 1 << b.Material.Model
		}
		if b.Is(spirv.BinCasts) {
			w.enqueue(b)
		}
		if w.binTable.items[b.Index] != b.Bin {
			w.binTable.set(b.Index, b.Bin)
		}
		start := gpu.SizeOf[spirv.Job](int(b.FirstJob))
		if err := b.jobs.send(func(offset int, data []byte) error { return w.device.Write(w.Jobs.Buffer, start+offset, data) }); err != nil {
			return err
		}
	}
	w.BinSlots, w.JobSlots, w.binsChanged = len(w.binTable.items), w.groups.End()*spirv.JobGroup, false
	return w.binTable.commit(w.device, &w.BinTable.Buffer, "the scene's bins")
}

func (w *World) dropIfEmpty(b *Bin) bool {
	if len(b.gaps) < len(b.jobs.items) {
		return false
	}
	w.groups.Give(b.room.first, b.room.count)
	w.binTable.remove(b.Index)
	delete(w.binsByKey, b.BinKey)
	return true
}

func (w *World) enqueue(b *Bin) {
	if b.Cutout() {
		w.Queues = append(w.Queues, Queue{Cutout: b.Material, Deferred: b.Is(spirv.BinDeferred), Start: w.Clusters})
	}
	q := &w.Queues[len(w.Queues)-1]
	b.Queue, b.QueueStart = uint32(len(w.Queues)-1), uint32(q.Start)
	q.Clusters, q.Triangles, w.Clusters = q.Clusters+b.clusters, q.Triangles+b.triangles, w.Clusters+b.clusters
}

const maxGroups = 65535 // Vulkan guarantees no longer a dispatch.

// house moves a bin that has outgrown its room, and takes along what was last seen of it.
func (w *World) house(b *Bin) error {
	groups := (len(b.jobs.items) + spirv.JobGroup - 1) / spirv.JobGroup
	if groups <= b.room.count {
		return nil
	}
	was, room := b.room, span{count: groups + min(groups, b.room.count)/4}
	if end := w.groups.End() + room.count; end > maxGroups {
		return fmt.Errorf("its instances make %d jobs of up to %d triangles, and the limit is %d",
			end*spirv.JobGroup, spirv.JobClusters<<spirv.TriangleBits, maxGroups*spirv.JobGroup)
	} else if err := w.reserveJobs(end); err != nil {
		return err
	}
	room.first, _ = w.groups.Take(room.count)
	w.groups.Give(was.first, was.count)
	b.room = room
	b.jobs.touchAll()
	if was.count == 0 {
		return nil
	}
	const groupBytes = spirv.JobGroup * wordBytes
	return w.device.Setup(func(c *gpu.Commands) {
		c.CopyPart(w.States, room.first*groupBytes, w.States, was.first*groupBytes, was.count*groupBytes)
		c.Fence()
	})
}

// reserveJobs makes room for groups of jobs. What lies between bins must be zeros, or jobs that once were.
func (w *World) reserveJobs(groups int) error {
	if groups <= w.groups.Size() {
		return nil
	}
	groups += groups / 4
	err := cmp.Or(
		w.device.Extend(&w.Jobs.Buffer, "the scene's jobs", gpu.SizeOf[spirv.Job](groups*spirv.JobGroup)),
		w.device.Extend(&w.States, "what was seen of the scene", groups*spirv.JobGroup*wordBytes),
	)
	if err == nil {
		w.groups.Resize(groups)
	}
	return err
}
