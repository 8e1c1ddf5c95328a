package gpuscene

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Decals is the scene's decals.
type Decals struct {
	// List is in the order that they are painted.
	List []Decal

	revision int
	held     *References // Their maps.
}

// Decal is one decal. Its Pixels are for a pass to fill in.
type Decal struct {
	spirv.Decal
	ToWorld mgl32.Mat4
}

// decalKeys returns those of a decal's colour, normal and metallic-roughness maps. An absent one has no source.
func (limits textureLimits) decalKeys(m *scene.Material) (keys [3]textureKey) {
	like := scene.Material{AlphaMode: scene.AlphaBlend, TextureGroup: scene.EffectTextures}
	slots := [...]int{spirv.MapBaseColor, spirv.MapNormal, spirv.MapMetallicRoughness}
	for i, source := range decalMapsOf(m) {
		if source.Image != nil {
			keys[i] = limits.key(&like, slots[i], scene.Map{Image: source.Image, Source: source.Source})
			keys[i].decal = true
		}
	}
	return keys
}

func decalMapsOf(m *scene.Material) [3]scene.Map {
	return [...]scene.Map{m.BaseColorMap, m.NormalMap, m.MetallicRoughnessMap}
}

func (rs *requests) addDecal(m *scene.Material, limits textureLimits) {
	for _, key := range limits.decalKeys(m) {
		if key.source != nil {
			rs.add(key, fmt.Sprintf("a map of decal %q", m.Name))
		}
	}
}

func (sc *Scene) syncDecals() error {
	d := &sc.Decals
	if d.revision == sc.DecalNodes.Revision {
		return nil
	}
	if err := sc.loadDecalMaps(); err != nil {
		return err
	}
	d.List = d.List[:0]
	for n, toWorld := range sc.DecalNodes.Shown(sc) {
		m, maps := n.Decal, [3]uint32{}
		for i, key := range sc.limits.decalKeys(m) {
			if t := d.texture(key); t != nil {
				var err error
				if maps[i], err = sc.useTexture(t, gpu.SamplerDesc{WrapU: gpu.Clamp, WrapV: gpu.Clamp}, false); err != nil {
					return err
				}
			}
		}
		d.List = append(d.List, Decal{ToWorld: toWorld, Decal: spirv.Decal{
			WorldToBox: vecmath.InverseRows(toWorld), BaseColor: m.BaseColor, Roughness: m.Roughness, Metallic: m.Metallic,
			NormalScale: m.NormalScale, ColorMap: maps[0], NormalMap: maps[1], MetallicRoughnessMap: maps[2],
		}})
	}
	d.revision = sc.DecalNodes.Revision
	return nil
}

func (d *Decals) texture(key textureKey) (t *texture) {
	if d.held != nil {
		t, _ = d.held.byKey[key].(*texture)
	}
	return t
}

// loadDecalMaps lets go of the maps that no decal has only when it needs a new one, or none.
func (sc *Scene) loadDecalMaps() error {
	d, ids := &sc.Decals, sc.DecalNodes.IDs
	decalOf := func(id scene.NodeID) *scene.Material { n, _ := sc.source.Node(id); return n.Decal }
	isNew := func(id scene.NodeID) bool {
		keys := sc.limits.decalKeys(decalOf(id))
		return slices.ContainsFunc(keys[:], func(key textureKey) bool { return key.source != nil && d.texture(key) == nil })
	}
	if !slices.ContainsFunc(ids, isNew) && (len(ids) > 0 || d.held == nil) {
		return nil
	}
	var wanted requests
	for _, id := range ids {
		wanted.addDecal(decalOf(id), sc.limits)
	}
	held, err := sc.load(wanted)
	if err == nil {
		d.held.Release()
		d.held = held
	}
	return err
}

// followDecalEdits has the list made again if a decal's material or one of its images was edited.
func (sc *Scene) followDecalEdits(edited *pendingEdits, next *scene.Scene) {
	d := &sc.Decals
	stale := edited.lost
	if d.held != nil && len(edited.decalImages)+len(edited.images) > 0 {
		for _, held := range d.held.byKey {
			source := held.(*texture).source
			stale, sc.Changed = stale || edited.decalImages[source], sc.Changed || !edited.images[source].Empty()
		}
	}
	if stale {
		d.held.Release()
	}
	isEdited := func(id scene.NodeID) bool { n, _ := sc.source.Node(id); return edited.materials[n.Decal] }
	if stale || len(edited.materials) > 0 && next == sc.source && slices.ContainsFunc(sc.DecalNodes.IDs, isEdited) {
		sc.DecalNodes.Revision, sc.Changed = sc.DecalNodes.Revision+1, true
	}
}
