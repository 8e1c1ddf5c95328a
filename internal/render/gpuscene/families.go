package gpuscene

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/scene"
)

// family is the models of one mesh, and all their instances.
type family struct {
	mesh     *scene.Mesh
	models   []*model // Oldest first.
	members  []int
	capsules *capsules // Nil until some node wants them.
	serial   int       // Orders the families by age.
	coming   int       // The members that this frame's changes will add, while they are being counted.
	// numerous says that it has had too many members to deform each for the wind.
	numerous bool
	// outdated says that the mesh has changed too much to be followed.
	outdated bool
	listed   bool // Among those with several models.
}

func (sc *Scene) familyOf(mesh *scene.Mesh) *family {
	f := sc.families[mesh]
	if f == nil {
		f = &family{mesh: mesh, serial: sc.familySerial}
		sc.families[mesh], sc.familySerial = f, sc.familySerial+1
	}
	return f
}

// familiesWith returns those that have some kind of model, oldest first.
func (sc *Scene) familiesWith(suits func(*model) bool) (found []*family) {
	for _, f := range sc.families {
		if slices.ContainsFunc(f.models, suits) {
			found = append(found, f)
		}
	}
	slices.SortFunc(found, func(a, b *family) int { return cmp.Compare(a.serial, b.serial) })
	return found
}

// addModels loads the meshes, the materials and the capsules that the changed nodes are the first to need.
func (sc *Scene) addModels() error {
	var wanted requests
	var added []modelKey
	var seen map[modelKey]bool
	var last modelKey // Neighbours mostly share one.
	need := func(key modelKey) {
		if key != last && sc.models[key] == nil && !seen[key] {
			put(&seen, key, true)
			added = append(added, key)
			sc.requestModel(&wanted, key)
		}
		last = key
	}
	for _, c := range sc.chunks {
		for i := range c.waiting.In(c.index) {
			need(modelKey{sc.instances[i].model.source, sc.opened.Appearances()[i].Material})
		}
	}
	var fitted []*family
	for _, id := range sc.replaced {
		n, _ := sc.source.Node(id)
		known := &sc.nodes[id.Index()]
		stays := known.model != nil && known.model.source == n.Mesh && !known.model.outdated
		if known.model != nil && !stays {
			sc.expect(known.model.family, -1)
		}
		if n.Mesh == nil {
			continue
		}
		f := sc.familyOf(n.Mesh)
		if !stays && n.Skin == nil { // A skinned one is deformed anyway.
			sc.expect(f, 1)
		}
		if need(modelKey{n.Mesh, sc.source.Inherited(id).Appearance.Material}); f.capsules == nil && shadowsOf(sc.source, id)&scene.CapsuleShadow != 0 {
			fitted = append(fitted, f)
			wanted.add(capsulesKey{n.Mesh}, n.Mesh.Name)
		}
	}
	if sc.findNumerous(); len(added)+len(fitted) == 0 {
		return nil
	}
	refs, err := sc.load(wanted)
	if err != nil {
		return err
	}
	defer refs.Release()
	for _, key := range added {
		if err := sc.addModel(refs, key); err != nil {
			return err
		}
	}
	for _, f := range fitted {
		if f.capsules == nil {
			f.capsules = take[*capsules](refs, capsulesKey{f.mesh})
		}
	}
	return nil
}

func (sc *Scene) expect(f *family, members int) {
	if f.coming == 0 {
		sc.growing = append(sc.growing, f)
	}
	f.coming += members
}

// findNumerous comes before the new members, so that none is deformed only to join a crowd.
func (sc *Scene) findNumerous() {
	for _, f := range sc.growing {
		if f.coming > 0 && !f.numerous && isNumerous(f.mesh, len(f.members)+f.coming) {
			f.numerous, sc.Sway.recast = true, append(sc.Sway.recast, f)
		}
		f.coming = 0
	}
	sc.growing = slices.Delete(sc.growing, 0, len(sc.growing))
}

// outdate has a family's nodes take a new one. The old lasts until then, so that what the two share stays.
func (sc *Scene) outdate(f *family) {
	delete(sc.families, f.mesh)
	for _, m := range f.models {
		delete(sc.models, m.modelKey)
	}
	f.outdated, sc.outdated, sc.Changed = true, append(sc.outdated, f), true
	for _, i := range f.members {
		sc.summarize(i)
	}
}

// replaceOutdated adds the members of outdated families to the nodes that one core follows, unless they are there.
func (sc *Scene) replaceOutdated() {
	first := len(sc.replaced)
	for _, f := range sc.outdated {
		for _, i := range f.members {
			if sc.touched[i] != sc.Tick && sc.log.Last(nodelog.Replaced, i) <= sc.since {
				sc.replaced = append(sc.replaced, sc.nodes[i].id)
			}
		}
	}
	slices.SortFunc(sc.replaced[first:], func(a, b scene.NodeID) int { return cmp.Compare(a.Index(), b.Index()) })
}

// An override that no node has any more stays for so many frames, so that one which blinks loads nothing.
// A mesh's own materials stay for as long as it does.
const lingerFrames = 256

// dropUnusedModels comes last, so that a mesh which only passes from one node to another stays.
func (sc *Scene) dropUnusedModels() {
	for _, f := range slices.Concat(sc.unused, sc.outdated) {
		if len(f.members) == 0 {
			sc.dropFamily(f)
		}
	}
	sc.unused, sc.outdated = slices.Delete(sc.unused, 0, len(sc.unused)), nil
	if sc.Tick%(lingerFrames/4) != 0 {
		return
	}
	sc.varied = slices.DeleteFunc(sc.varied, func(f *family) bool {
		for _, m := range f.models {
			if m.users.Load() > 0 {
				m.used.Store(sc.Tick)
			}
			for _, lender := range [...]*model{m.traced, m.twin} {
				lender.used.Store(max(lender.used.Load(), m.used.Load()))
			}
		}
		f.models = slices.DeleteFunc(f.models, func(m *model) bool {
			if m.override == nil || sc.Tick-m.used.Load() < lingerFrames {
				return false
			}
			sc.dropModel(m)
			return true
		})
		f.listed = len(f.models) > 1
		return !f.listed
	})
}

// dropFamily does nothing to one that has been dropped.
func (sc *Scene) dropFamily(f *family) {
	if sc.families[f.mesh] == f {
		delete(sc.families, f.mesh)
	}
	for _, m := range f.models {
		sc.dropModel(m)
	}
	if f.capsules != nil {
		sc.assets.release(f.capsules)
	}
	f.models, f.capsules = nil, nil
}
