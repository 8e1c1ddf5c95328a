package gpuscene

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Observer is what a scene's copy must know of how it is seen.
type Observer struct {
	Camera scene.Camera
	// Aspect is the picture's width over its height.
	Aspect float32
	// Others are the cameras of further views, each with its Aspect. Draw ranges suit the most demanding of all.
	Others []scene.Camera
	// Textures has the image that each view draws into, or nil.
	Textures [spirv.MaxViews]*image.NRGBA
	// Exposure is what light will be multiplied by, as nearly as is known.
	Exposure float32
	// KeepsWorldSpace holds the origin at zero, for a bake, whose points are in the world.
	KeepsWorldSpace bool
}

// Sync follows a scene's changes, at a cost that follows their number. Meshes and images that
// the assets lack are made on the spot.
func (sc *Scene) Sync(s *scene.Scene, with *settings.Settings, by Observer) (err error) {
	sc.Tick = max(sc.Tick+1, 1)
	parallel.Stay()
	defer func() {
		if err != nil {
			sc.source = nil // However far it got, the next call starts again.
		}
	}()
	sc.followBudget(int(with.TextureMemoryMiB))
	if err := cmp.Or(sc.followTriangleLimit(), sc.applyEdits()); err != nil {
		return err
	}
	limits, before := limitsOf(with, sc.device), sc.limits
	sc.limits = limits
	if err := sc.followPendingEdits(s); err != nil {
		return err
	}
	if s != sc.source || lightingOf(s.Bake) != sc.lighting {
		defer sc.forget(s)()
		sc.lighting, sc.Origin = lightingOf(s.Bake), sc.originFor(&by, true)
	}
	if limits != before {
		sc.DecalNodes.Revision++
		sc.invalidateAll() // Holes may open or close.
		if err := sc.updateMaterials(slices.Collect(maps.Values(sc.materials)), false); err != nil {
			return err
		}
	}
	if err := sc.followViewTextures(&by.Textures); err != nil {
		return err
	}
	if ahead := sc.ahead.Load(); ahead != nil && ahead.limits == limits && sc.ahead.CompareAndSwap(ahead, nil) {
		ahead.release()
	}
	if err := sc.resendChanges(); err != nil {
		return err
	}
	sc.followExposure(by.Exposure, with.AutoExposure)
	if err := sc.followChanges(with, sc.originFor(&by, by.Camera.Cut && with.BudgetMS == 0)); err != nil {
		return err
	}
	sc.Changed = sc.adjust(with) || sc.Changed || len(sc.chunks) > 0 || s.Environment != sc.shown
	camera := sc.Local(by.Camera)
	sc.followRanges(sc.viewpointsOf(&by))
	sc.followParticleLights(with.Particles)
	if s.Environment.Panorama != sc.shown.Panorama {
		sc.LightingRevision++
	}
	if err := cmp.Or(sc.commit(camera.Eye), sc.syncDecals(), sc.syncPatterns(), sc.syncEnvironment(s.Environment)); err != nil {
		return err
	}
	sc.fitBakes()
	if err := sc.commitLevels(); err != nil {
		return err
	}
	sc.chooseStreaming()
	return sc.followMips()
}

func (sc *Scene) followChanges(with *settings.Settings, origin mgl64.Vec3) error {
	if err := sc.followAnimatedMaterials(); err != nil {
		return err
	}
	if err := sc.followPlacesAndAppearances(); err != nil {
		return err
	}
	sc.replaceOutdated()
	if err := cmp.Or(sc.followLevels(), sc.addModels()); err != nil {
		return err
	}
	sc.finishOverrides()
	for _, id := range sc.replaced {
		if err := sc.update(id); err != nil {
			return err
		}
	}
	if sc.matchesLight {
		sc.updateLights()
		sc.matchesLight = false
	}
	sc.gatherChanges()
	sc.moveOrigin(origin)
	if err := sc.followWind(with.Wind); err != nil {
		return err
	}
	sc.followDisplacement()
	if sc.followCaches(with.GeometryCaches); len(sc.chunks) > 0 || sc.Changed {
		sc.followDynamics()
		sc.followCasters()
		sc.followJumps()
		sc.loosen(afterMoves)
	}
	sc.dropUnusedModels()
	sc.tighten()
	sc.followCrowds()
	return nil
}

// update takes in a node that was added, set or removed.
func (sc *Scene) update(id scene.NodeID) error {
	sc.touched[id.Index()] = sc.Tick
	n, _ := sc.source.Node(id) // A removed node has neither mesh nor light.
	known := &sc.nodes[id.Index()]
	if n.Light.Kind != scene.NoLight || known.fixture {
		sc.updateLight(id)
	}
	isBox := [...]bool{n.Decal != nil, n.Probe, n.Fog.Density > 0}
	for kind, list := range sc.nodeLists() {
		if known.isBox[kind] || isBox[kind] {
			list.update(id, isBox[kind])
		}
	}
	err := sc.updateInstance(id, &n, sc.source.Inherited(id))
	known.id, known.isBox, known.fixture = id, isBox, isBox != [len(isBox)]bool{} || n.Light.Kind != scene.NoLight
	sc.summarize(id.Index())
	return err
}

// commit sets up the copies of all that the frame does not send.
func (sc *Scene) commit(eye mgl32.Vec3) error {
	if err := sc.reserveGroups(1); err != nil {
		return err
	}
	if err := sc.arrange(); err != nil {
		return err
	}
	sc.followSkyDomes(eye)
	err := cmp.Or(
		sc.commitMaterials(),
		sc.appearanceTable.commit(sc.device, &sc.Appearances, "the scene's appearances"),
		sc.commitInstances(),
		sc.submeshes.commit(sc.device, &sc.Submeshes, "the scene's submeshes"),
	)
	sc.planDeformation() // After the submeshes, since it leaves some for UploadSubmeshes.
	sc.planDisplacement()
	return cmp.Or(err, sc.planSway(), sc.assets.trim(sc.device))
}

func (sc *Scene) commitMaterials() error {
	return sc.materialTable.commit(sc.device, &sc.materialBuffer, "the scene's materials")
}
