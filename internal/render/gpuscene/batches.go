package gpuscene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// BatchKey is what surfaces must have in common to be drawn together.
type BatchKey struct {
	Material *Material
	Topology scene.Topology
	// Mirrored says that its triangles wind clockwise, and Unlit that it has no normals.
	Mirrored, Unlit bool
}

// Batch is the jobs of all such surfaces. On the device they lie together, with room to grow.
type Batch struct {
	BatchKey
	spirv.Batch
	Index int

	groups mirror[spirv.ClusterGroup]
	gaps   []int32
	room   span // In groups of jobs.

	clusters, triangles int
}

// RasterBin is the work that the compute rasteriser does with one shader and one set of maps.
type RasterBin struct {
	// Cutout is the material whose alpha is tested. It is nil in the first queue, of solid surfaces.
	Cutout *Batch
	// Deferred says that it holds work for the camera, and not only for shadow maps.
	Deferred bool
	// Start counts the clusters of the queues before it.
	Start, Clusters, Triangles int
}

// Layout is how a world's geometry is divided among draws and threads.
type Layout struct {
	// Batches has solid surfaces first, to hide as much as they can from the costlier cut-outs.
	Batches    []*Batch
	RasterBins []RasterBin
	// BatchSlots is more than any bin's Index, and JobSlots is more than any job's. Clusters is
	// how many there are in all the queues.
	BatchSlots, GroupSlots, Clusters int
	// Models has a bit for the shading model of each bin that goes into the G-buffer.
	Models uint32
	// HasUnlit says that some bin is unlit, in the G-buffer or not.
	HasUnlit bool
	// HasTranslucent says that some batch is not in the G-buffer.
	HasTranslucent bool

	batchesByKey   map[BatchKey]*Batch
	batchTable     table[spirv.Batch]
	blocks         gpu.Ranges
	batchesChanged bool
	relocations    []relocation
}

func (p *submesh) batchKey(mirrored bool) BatchKey {
	return BatchKey{p.material, p.topology, mirrored, p.unlit}
}

func (w *Scene) batchOf(p *submesh, mirrored bool) *Batch {
	key := p.batchKey(mirrored)
	b := w.batchesByKey[key]
	if b == nil {
		b = &Batch{BatchKey: key, Index: w.batchTable.add(spirv.Batch{})}
		w.batchesByKey[key], w.Batches = b, append(w.Batches, b)
	}
	w.batchesChanged = true
	return b
}

// addGroups has an instance drawn.
func (w *Scene) addGroups(instance int) {
	n := &w.nodes[instance]
	for i := range n.model.submeshes {
		p := &n.model.submeshes[i]
		b, job := w.batchOf(p, n.mirrored), spirv.ClusterGroup{Instance: uint32(instance), Submesh: uint32(p.index)}
		if n.dynamic.deformed() {
			job.Submesh = uint32(n.dynamic.submeshes[i])
		}
		for j := range p.groups() {
			place := int32(len(b.groups.items))
			if last := len(b.gaps) - 1; last >= 0 {
				place, b.gaps = b.gaps[last], b.gaps[:last]
			}
			job.FirstCluster, job.Batch = uint32(j*spirv.GroupClusters), uint32(b.Index)
			b.groups.set(int(place), job)
			n.groups = append(n.groups, place)
		}
		b.clusters, b.triangles = b.clusters+p.clusters, b.triangles+p.triangles()
	}
	w.InstanceCount += len(n.model.submeshes)
}

func (w *Scene) removeGroups(instance int) {
	n := &w.nodes[instance]
	left := n.groups
	for i := range n.model.submeshes {
		p := &n.model.submeshes[i]
		b := w.batchOf(p, n.mirrored)
		for _, place := range slices.Backward(left[:p.groups()]) {
			b.groups.set(int(place), spirv.ClusterGroup{Batch: uint32(b.Index)})
			b.gaps = append(b.gaps, place)
		}
		left, b.clusters, b.triangles = left[p.groups():], b.clusters-p.clusters, b.triangles-p.triangles()
	}
	n.groups = n.groups[:0]
	w.InstanceCount -= len(n.model.submeshes)
}

func (b *Batch) flags() (flags uint32) {
	m, triangles := b.Material, b.Topology == scene.Triangles
	for _, f := range [...]struct {
		flag  uint32
		holds bool
	}{
		{spirv.BatchDeferred, triangles && !isTranslucent(&m.Material)}, {spirv.BatchCasts, triangles && !m.Transmits()},
		{spirv.BatchDoubleSided, m.DoubleSided}, {spirv.BatchMirrored, b.Mirrored}, {spirv.BatchUnlit, b.Unlit || m.Unlit},
	} {
		if f.holds {
			flags |= f.flag
		}
	}
	return flags
}

// Is reports whether the bin has one of package spirv's flags.
func (b *Batch) Is(flag uint32) bool { return b.Flags&flag != 0 }

// Cutout reports whether the bin's surfaces have holes.
func (b *Batch) Cutout() bool { return b.Material.AlphaMode != scene.AlphaOpaque }

// arrange brings the layout, and the device's bins and jobs, up to date.
func (w *Scene) arrange() error {
	if !w.batchesChanged {
		return nil
	}
	w.Batches = slices.DeleteFunc(w.Batches, w.dropIfEmpty)
	slices.SortStableFunc(w.Batches, func(a, b *Batch) int { return cmp.Compare(a.Material.AlphaMode, b.Material.AlphaMode) })
	for _, b := range w.Batches {
		if err := w.allocateBlocks(b); err != nil {
			return err
		}
	}
	w.RasterBins, w.Clusters, w.Models = append(slices.Delete(w.RasterBins, 0, len(w.RasterBins)), RasterBin{Deferred: true}), 0, 0
	w.HasUnlit, w.HasTranslucent = false, false
	for _, b := range w.Batches {
		b.Batch = spirv.Batch{FirstGroup: uint32(b.room.first * spirv.BlockGroups), Groups: uint32(len(b.groups.items)), Flags: b.flags()}
		if w.HasUnlit = w.HasUnlit || b.Is(spirv.BatchUnlit); b.Is(spirv.BatchDeferred) {
			w.Models |= 1 << b.Material.Model
		} else {
			w.HasTranslucent = true
		}
		if b.Is(spirv.BatchCasts) {
			w.enqueue(b)
		}
		if w.batchTable.items[b.Index] != b.Batch {
			w.batchTable.set(b.Index, b.Batch)
		}
		start := gpu.SizeOf[spirv.ClusterGroup](int(b.FirstGroup))
		if err := b.groups.send(func(offset int, data []byte) error { return w.device.Write(w.Groups.Buffer, start+offset, data) }); err != nil {
			return err
		}
	}
	w.BatchSlots, w.GroupSlots, w.batchesChanged = len(w.batchTable.items), w.blocks.End()*spirv.BlockGroups, false
	return w.batchTable.commit(w.device, &w.BatchTable.Buffer, "the scene's bins")
}

func (w *Scene) dropIfEmpty(b *Batch) bool {
	if len(b.gaps) < len(b.groups.items) {
		return false
	}
	w.blocks.Give(b.room.first, b.room.count)
	w.batchTable.remove(b.Index)
	delete(w.batchesByKey, b.BatchKey)
	return true
}

func (w *Scene) enqueue(b *Batch) {
	if b.Cutout() {
		w.RasterBins = append(w.RasterBins, RasterBin{Cutout: b, Deferred: b.Is(spirv.BatchDeferred), Start: w.Clusters})
	}
	q := &w.RasterBins[len(w.RasterBins)-1]
	b.Bin, b.BinStart = uint32(len(w.RasterBins)-1), uint32(q.Start)
	q.Clusters, q.Triangles, w.Clusters = q.Clusters+b.clusters, q.Triangles+b.triangles, w.Clusters+b.clusters
}

const maxBlocks = 65535 // Vulkan guarantees no longer a dispatch.

// allocateBlocks moves a bin that has outgrown its room.
func (w *Scene) allocateBlocks(b *Batch) error {
	groups := (len(b.groups.items) + spirv.BlockGroups - 1) / spirv.BlockGroups
	if groups <= b.room.count {
		return nil
	}
	was, room := b.room, span{count: groups + min(groups, b.room.count)/4}
	if end := w.blocks.End() + room.count; end > maxBlocks {
		return fmt.Errorf("its instances make %d jobs of up to %d triangles, and the limit is %d",
			end*spirv.BlockGroups, spirv.GroupClusters<<spirv.TriangleBits, maxBlocks*spirv.BlockGroups)
	} else if err := w.reserveGroups(end); err != nil {
		return err
	}
	room.first, _ = w.blocks.Take(room.count)
	w.blocks.Give(was.first, was.count)
	b.room = room
	b.groups.touchAll()
	if was.count > 0 {
		w.relocations = append(w.relocations, relocation{was, room.first})
	}
	return nil
}

// relocation is some blocks that have moved since the last frame.
type relocation struct {
	from span
	to   int
}

// FollowGroups keeps a buffer that has a word for each cluster group in step with the layout.
// The words of new groups are zeros, or those of groups that are gone.
func (w *Scene) FollowGroups(words **gpu.Buffer, name string) error {
	const blockBytes = spirv.BlockGroups * wordBytes
	if err := w.device.Extend(words, name, w.blocks.Size()*blockBytes); err != nil || len(w.relocations) == 0 {
		return err
	}
	return w.device.Setup(func(c *gpu.Commands) {
		for _, r := range w.relocations {
			c.CopyPart(*words, r.to*blockBytes, *words, r.from.first*blockBytes, r.from.count*blockBytes)
			c.Fence()
		}
	})
}

// reserveGroups makes room for groups of jobs. What lies between bins must be zeros, or jobs that once were.
func (w *Scene) reserveGroups(groups int) error {
	if groups <= w.blocks.Size() {
		return nil
	}
	groups += groups / 4
	err := w.device.Extend(&w.Groups.Buffer, "the scene's cluster groups", gpu.SizeOf[spirv.ClusterGroup](groups*spirv.BlockGroups))
	if err == nil {
		w.blocks.Resize(groups)
	}
	return err
}
