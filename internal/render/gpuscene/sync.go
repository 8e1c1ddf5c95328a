package gpuscene

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Observer is what a scene's copy must know of how it is seen.
type Observer struct {
	Eye mgl32.Vec3
	// Exposure is what light will be multiplied by, as nearly as is known.
	Exposure float32
}

// Sync follows a scene's changes, at a cost that follows their number. Meshes and images that
// the library lacks are made on the spot.
func (w *Scene) Sync(s *scene.Scene, with *settings.Settings, by Observer) (err error) {
	w.Tick = max(w.Tick+1, 1)
	parallel.Stay()
	defer func() {
		if err != nil {
			w.source = nil // However far it got, the next call starts again.
		}
	}()
	if err := w.applyEdits(); err != nil {
		return err
	}
	limits, before := limitsOf(with, w.device), w.limits
	w.limits = limits
	if err := w.followPendingEdits(s); err != nil {
		return err
	}
	if s != w.source || lightingOf(s) != w.lighting {
		defer w.forget(s)()
		if err := w.takeBake(s); err != nil {
			return err
		}
	}
	if limits != before {
		w.DecalNodes.Revision++
		w.invalidateAll() // Holes may open or close.
		if err := w.updateMaterials(slices.Collect(maps.Values(w.materials)), false); err != nil {
			return err
		}
	}
	if ahead := w.ahead.Load(); ahead != nil && ahead.limits == limits && w.ahead.CompareAndSwap(ahead, nil) {
		ahead.release()
	}
	w.keepUnsentMoves()
	w.followExposure(by.Exposure, with.AutoExposure)
	if err := w.followChanges(with); err != nil {
		return err
	}
	w.Changed = w.adjust(with) || w.Changed || len(w.changes) > 0 || s.Environment != w.shown
	w.followParticleLights(with.Particles)
	if s.Environment.Panorama != w.shown.Panorama {
		w.LightingRevision++
	}
	err = cmp.Or(w.commit(by.Eye), w.syncDecals(), w.syncEnvironment(s.Environment))
	w.fitBake()
	return err
}

func (w *Scene) followChanges(with *settings.Settings) error {
	w.classifyChanges()
	w.replaceOutdated()
	if err := w.addModels(); err != nil {
		return err
	}
	for s, id := range w.replaced {
		if err := w.update(s, id); err != nil {
			return err
		}
	}
	w.gatherMoves()
	if err := w.followWind(with.Wind); err != nil {
		return err
	}
	if w.followCaches(with.GeometryCaches); len(w.changes) > 0 || w.Changed {
		w.followDynamics()
		w.followCasters()
		w.followJumps()
		w.loosen(afterMoves)
	}
	w.dropUnusedModels()
	w.tighten()
	return nil
}

// replaced yields the changes that were more than a move, each with its share.
func (w *Scene) replaced(yield func(*workerResult, scene.NodeID) bool) {
	for i := range w.results {
		for _, id := range w.results[i].replaced {
			if !yield(&w.results[i], id) {
				return
			}
		}
	}
}

// addModels loads the meshes and the capsules that the changed nodes are the first to need.
func (w *Scene) addModels() error {
	var wanted requests
	var meshes, fitted []*scene.Mesh
	var seen map[*scene.Mesh]bool
	for _, id := range w.replaced {
		n, _ := w.source.Node(id)
		if n.Mesh == nil {
			continue
		}
		m := w.models[n.Mesh]
		if m == nil && !seen[n.Mesh] {
			if seen == nil {
				seen = map[*scene.Mesh]bool{}
			}
			seen[n.Mesh], meshes = true, append(meshes, n.Mesh)
			w.requestModel(&wanted, n.Mesh)
		}
		if (m == nil || m.capsules == nil) && shadowsOf(w.source, id)&scene.CapsuleShadow != 0 {
			fitted = append(fitted, n.Mesh)
			wanted.add(capsulesKey{n.Mesh}, n.Mesh.Name)
		}
	}
	if len(meshes)+len(fitted) == 0 {
		return nil
	}
	hold, err := w.load(wanted)
	if err != nil {
		return err
	}
	defer hold.Release()
	for _, mesh := range meshes {
		if err := w.addModel(hold, mesh); err != nil {
			return err
		}
	}
	for _, mesh := range fitted {
		if m := w.models[mesh]; m.capsules == nil {
			m.capsules = take[*capsules](hold, capsulesKey{mesh})
		}
	}
	return nil
}

// update takes in a node that was added, set or removed.
func (w *Scene) update(s *workerResult, id scene.NodeID) error {
	if missing := id.Index() + 1 - len(w.nodes); missing > 0 {
		w.nodes, w.touched = lengthen(w.nodes, missing), lengthen(w.touched, missing)
	}
	w.touched[id.Index()] = w.Tick
	n, _ := w.source.Node(id) // A removed node has neither mesh nor light.
	known := &w.nodes[id.Index()]
	if n.Light.Kind != scene.NoLight || known.fixture {
		w.updateLight(id)
	}
	isBox := [...]bool{n.Decal != nil, n.Probe, n.Fog.Density > 0}
	for kind, list := range w.nodeLists() {
		if known.isBox[kind] || isBox[kind] {
			list.update(id, isBox[kind])
		}
	}
	err := w.updateInstance(s, id, &n, w.source.Inherited(id))
	known.id, known.isBox, known.fixture = id, isBox, isBox != [len(isBox)]bool{} || n.Light.Kind != scene.NoLight
	return err
}

// commit sets up the copies of all that Upload does not send.
func (w *Scene) commit(eye mgl32.Vec3) error {
	if err := w.reserveGroups(1); err != nil {
		return err
	}
	if err := w.arrange(); err != nil {
		return err
	}
	w.followSkyDomes(eye)
	err := cmp.Or(
		w.materialTable.commit(w.device, &w.materialBuffer, "the scene's materials"),
		w.bakeTable.commit(w.device, &w.Bake.Buffer, "the scene's baked lighting"),
		w.instances.commit(w.device, &w.Instances, "the scene's instances"),
		w.submeshes.commit(w.device, &w.Submeshes, "the scene's primitives"),
	)
	w.planDeformation() // After the submeshes, since it leaves some for UploadSubmeshes.
	return cmp.Or(err, w.planSway(), w.assets.trim(w.device))
}
