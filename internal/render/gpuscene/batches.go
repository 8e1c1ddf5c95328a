package gpuscene

import (
	"cmp"
	"slices"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// Batch is the cluster groups of all the surfaces that have one key. On the device they lie
// together, with room to grow.
type Batch struct {
	BatchKey
	Index              int
	FirstGroup, Groups uint32
	// Bin is its place among the RasterBins, if it casts shadows.
	Bin int
	// Clusters counts those of all levels, and Roots those of the coarsest. MostClusters is the most that one group has had.
	Clusters, Roots, MostClusters int

	groups mirror[spirv.ClusterGroup]
	gaps   []int32
	runs   map[*primitive]*run
	room   span // In blocks.
	active bool // It has cluster groups, and is among the scene's Batches.

	triangles int // In all those clusters.
}

// run is the places that a batch keeps for more instances of a primitive, in any of its materials.
// Neighbours that show the same triangles become one instanced draw.
type run struct {
	*Batch
	primitive *primitive
	users     int // Submeshes. A batch lasts while its runs have some.
	instances int
	spare     []int32
}

// RasterBin is the work that the compute rasteriser does with one shader.
type RasterBin struct {
	// Cutout is the batch whose alpha is tested. It is nil in the first bin, of solid surfaces.
	Cutout *Batch
	// Deferred says that it holds work for the camera, and not only for shadow maps.
	Deferred bool
	// These count all levels.
	Clusters, Triangles int
}

// Layout is how a scene's geometry is divided among draws and threads.
type Layout struct {
	// Batches has solid surfaces first, to hide as much as they can from the costlier cut-outs.
	Batches    []*Batch
	RasterBins []RasterBin
	// BatchSlots is more than any batch's Index, and GroupSlots is more than any cluster group's place.
	// Clusters is how many there are in all the raster bins.
	BatchSlots, GroupSlots, Clusters int
	// Models has a bit for the shading model of each batch that goes into the G-buffer, and for skin under a coat.
	Models uint32
	// HasUnlit says that some batch is unlit, in the G-buffer or not.
	HasUnlit bool
	// HasTranslucent says that some batch is not in the G-buffer.
	HasTranslucent bool

	batchesByKey   map[BatchKey]*Batch
	batchTable     table[spirv.Batch]
	blocks         gpu.Ranges
	batchesChanged bool
}

func (b *Batch) takeGap() (place int32) {
	if last := len(b.gaps) - 1; last >= 0 {
		place, b.gaps = b.gaps[last], b.gaps[:last]
		return place
	}
	b.groups.set(len(b.groups.items), spirv.ClusterGroup{Batch: uint32(b.Index)})
	return int32(len(b.groups.items) - 1)
}

// take doubles a full run, by up to a block.
func (r *run) take() (place int32) {
	if last := len(r.spare) - 1; last >= 0 {
		place, r.spare = r.spare[last], r.spare[:last]
	} else {
		for place = r.takeGap(); len(r.spare)+1 < min(r.instances, spirv.BlockGroups); {
			r.spare = append(r.spare, r.takeGap())
		}
		slices.Reverse(r.spare)
	}
	r.instances++
	return place
}

func (r *run) give(place int32) {
	if r.instances, r.spare = r.instances-1, append(r.spare, place); r.instances == 0 {
		r.gaps, r.spare = append(r.gaps, r.spare...), r.spare[:0]
	}
}

func (sc *Scene) acquireRun(p *submesh, mirrored bool) *run {
	key := p.batchKey(mirrored)
	b := sc.batchesByKey[key]
	if b == nil {
		b = &Batch{BatchKey: key, runs: map[*primitive]*run{}}
		sc.batchesByKey[key] = b
	}
	r := b.runs[p.primitive]
	if r == nil {
		r = &run{Batch: b, primitive: p.primitive}
		b.runs[p.primitive] = r
	}
	r.users++
	return r
}

// releaseRuns skips nil.
func (sc *Scene) releaseRuns(runs [2]*run) {
	for _, r := range runs {
		if r == nil {
			continue
		}
		if r.users--; r.users == 0 {
			if delete(r.runs, r.primitive); len(r.runs) == 0 {
				delete(sc.batchesByKey, r.BatchKey)
			}
		}
	}
}

// countClusters adds so many instances like one to the sums of its batches. A negative number takes them out.
func (sc *Scene) countClusters(instance, copies int) {
	n := &sc.nodes[instance]
	for i := range n.model.submeshes {
		p := &n.model.submeshes[i]
		b := p.runs[flagIf(n.mirrored, 1)].Batch
		b.Clusters, b.Roots, b.triangles = b.Clusters+copies*int(p.Clusters), b.Roots+copies*int(p.Roots), b.triangles+copies*(len(p.hierarchy.Indices)/3)
	}
	sc.InstanceCount, sc.batchesChanged = sc.InstanceCount+copies*len(n.model.submeshes), true
}

// admit readies a batch for cluster groups of a submesh.
func (sc *Scene) admit(b *Batch, p *submesh) {
	if b.MostClusters = max(b.MostClusters, int(p.Clusters)); !b.active {
		b.active, b.Index, sc.Batches = true, sc.batchTable.add(spirv.Batch{}), append(sc.Batches, b)
	}
}

// addGroups has an instance drawn. One that is deformed shares its triangles with no other, and so lies in no run.
func (sc *Scene) addGroups(instance int) {
	n := &sc.nodes[instance]
	for i := range n.model.submeshes {
		p := &n.model.submeshes[i]
		r := p.runs[flagIf(n.mirrored, 1)]
		b := r.Batch
		sc.admit(b, p)
		var place int32
		submesh := p.index
		if n.dynamic.deformed() {
			place, submesh = b.takeGap(), n.dynamic.submeshes[i]
		} else {
			place = r.take()
		}
		b.groups.set(int(place), spirv.ClusterGroup{Instance: uint32(instance), Submesh: uint32(submesh), Batch: uint32(b.Index)})
		n.groups = append(n.groups, place)
	}
	sc.countClusters(instance, 1)
}

func (sc *Scene) removeGroups(instance int) {
	n := &sc.nodes[instance]
	for i, place := range n.groups {
		r := n.model.submeshes[i].runs[flagIf(n.mirrored, 1)]
		if n.dynamic.deformed() {
			r.gaps = append(r.gaps, place)
		} else {
			r.give(place)
		}
		r.groups.set(int(place), spirv.ClusterGroup{Batch: uint32(r.Index)})
	}
	n.groups = n.groups[:0]
	sc.countClusters(instance, -1)
}

// rebatch moves the instances of the models that have some materials, whose keys have changed.
func (sc *Scene) rebatch(changed map[*Material]bool) {
	concerns := func(m *model) bool {
		return slices.ContainsFunc(m.submeshes, func(p submesh) bool { return changed[p.material] })
	}
	for _, f := range sc.familiesWith(concerns) {
		var moving []int
		for _, i := range f.members {
			m := sc.nodes[i].model
			if concerns(m) {
				sc.removeGroups(i)
				moving = append(moving, i)
			}
			if concerns(m) || concerns(m.traced) || concerns(m.twin) {
				sc.altered = append(sc.altered, i)
			}
		}
		for _, m := range f.models {
			if concerns(m) {
				m.domes = m.domes[:0]
				sc.classify(m)
			}
		}
		for _, i := range moving {
			m := sc.nodes[i].model
			sc.addGroups(i)
			if m.addDome(i); m.override != nil {
				sc.appearanceTable.items[i].Override = m.packedOverride
				sc.appearanceTable.touch(i)
			}
		}
	}
}

// arrange brings the layout, and the device's batches and cluster groups, up to date.
func (sc *Scene) arrange() error {
	if !sc.batchesChanged {
		return nil
	}
	sc.Batches = slices.DeleteFunc(sc.Batches, sc.dropIfEmpty)
	slices.SortStableFunc(sc.Batches, func(a, b *Batch) int { return cmp.Compare(a.Flags&spirv.BatchCutout, b.Flags&spirv.BatchCutout) })
	for _, b := range sc.Batches {
		if err := sc.allocateBlocks(b); err != nil {
			return err
		}
	}
	sc.RasterBins, sc.Clusters, sc.Models = append(slices.Delete(sc.RasterBins, 0, len(sc.RasterBins)), RasterBin{Deferred: true}), 0, 0
	sc.HasUnlit, sc.HasTranslucent = false, false
	for _, b := range sc.Batches {
		b.FirstGroup, b.Groups = uint32(b.room.first*spirv.BlockGroups), uint32(len(b.groups.items))
		packed := spirv.Batch{FirstGroup: b.FirstGroup, Groups: b.Groups, Flags: b.Flags}
		if sc.HasUnlit = sc.HasUnlit || b.Is(spirv.BatchUnlit); b.Deferred() {
			sc.Models |= 1<<b.Model | flagIf(b.CoatedSkin, 1<<gbuffer.Subsurface)
		} else {
			sc.HasTranslucent = true
		}
		if b.Bin = 0; b.Casts() {
			sc.addToBin(b)
			packed.Bin = uint32(b.Bin)
		}
		if sc.batchTable.items[b.Index] != packed {
			sc.batchTable.set(b.Index, packed)
		}
		start := gpu.SizeOf[spirv.ClusterGroup](int(b.FirstGroup))
		if err := b.groups.send(func(offset int, data []byte) error { return sc.device.Write(sc.groups, start+offset, data) }); err != nil {
			return err
		}
	}
	sc.BatchSlots, sc.GroupSlots, sc.batchesChanged = len(sc.batchTable.items), sc.blocks.End()*spirv.BlockGroups, false
	return sc.batchTable.commit(sc.device, &sc.batches, "the scene's batches")
}

func (sc *Scene) dropIfEmpty(b *Batch) bool {
	if len(b.gaps) < len(b.groups.items) {
		return false
	}
	sc.blocks.Give(b.room.first, b.room.count)
	sc.batchTable.remove(b.Index)
	b.groups.unsent.ClearAll()
	b.active, b.room, b.groups.items, b.gaps, b.MostClusters = false, span{}, b.groups.items[:0], b.gaps[:0], 0
	return true
}

func (sc *Scene) addToBin(b *Batch) {
	if b.Cutout() {
		sc.RasterBins = append(sc.RasterBins, RasterBin{Cutout: b, Deferred: b.Deferred()})
	}
	bin := &sc.RasterBins[len(sc.RasterBins)-1]
	bin.Clusters, bin.Triangles, sc.Clusters = bin.Clusters+b.Clusters, bin.Triangles+b.triangles, sc.Clusters+b.Clusters
	b.Bin = len(sc.RasterBins) - 1
}

// InvalidateBatch notes that the shadows of a batch's surfaces are out of date.
func (sc *Scene) InvalidateBatch(b *Batch) {
	for _, group := range b.groups.items {
		if group.Instance == 0 {
			continue
		}
		sc.invalidate(int(group.Instance))
		if dyn := sc.nodes[group.Instance].dynamic; dyn != nil && dyn.caster != nil {
			dyn.caster.Regrouped = true
		}
	}
}
