package gpuscene

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Decals is the scene's decals. Their maps are resampled into two arrays, so that one dispatch
// can draw them all without indexing descriptors.
type Decals struct {
	// Colors has a layer for each set of images. So has Finishes: a normal's x and y, roughness, and metallic.
	Colors, Finishes gpu.Binding
	// List is in the order that they are painted.
	List []Decal

	revision int
	layers   []*decalMaps
	layerOf  map[decalKey]int
}

// Decal is one decal. Its Pixels are for a pass to fill in.
type Decal struct {
	spirv.Decal
	ToWorld mgl32.Mat4
}

const largestDecal = 1024

func (w *Scene) syncDecals() error {
	d := &w.Decals
	if d.revision == w.DecalNodes.Revision {
		return nil
	}
	isNew := func(id scene.NodeID) bool {
		n, _ := w.source.Node(id)
		_, stacked := d.layerOf[w.limits.decal(n.Decal)]
		return !stacked
	}
	if d.Colors.Image == nil || len(w.DecalNodes.IDs) == 0 && len(d.layers) > 0 || slices.ContainsFunc(w.DecalNodes.IDs, isNew) {
		if err := w.stackDecals(); err != nil {
			return err
		}
	}
	d.List, d.revision = d.List[:0], w.DecalNodes.Revision
	for _, id := range w.DecalNodes.IDs {
		n, _ := w.source.Node(id)
		if m, toWorld := n.Decal, w.source.World(id); toWorld.Det() != 0 && !w.source.Inherited(id).Hidden {
			var normalScale float32 // Zero keeps the surface's own bumps.
			if m.NormalMap.Image != nil {
				normalScale = m.NormalScale
			}
			d.List = append(d.List, Decal{ToWorld: toWorld, Decal: spirv.Decal{
				WorldToBox: vecmath.InverseRows(toWorld), BaseColor: m.BaseColor, Roughness: m.Roughness, Metallic: m.Metallic,
				NormalScale: normalScale, Layer: float32(d.layerOf[w.limits.decal(m)]),
			}})
		}
	}
	return nil
}

// stackDecals makes the arrays again, by copies on the device.
func (w *Scene) stackDecals() error {
	var wanted requests
	for _, id := range w.DecalNodes.IDs {
		n, _ := w.source.Node(id)
		wanted.addDecal(n.Decal, w.limits)
	}
	if most := w.device.MaxImageLayers(); len(wanted.order) > most {
		return fmt.Errorf("its decals have %d different sets of images, and %s allows %d; have decals that look alike share their images", len(wanted.order), w.device.Name, most)
	}
	hold, err := w.load(wanted)
	if err != nil {
		return err
	}
	defer hold.Release()
	d, size := &w.Decals, 1
	d.close(w)
	for layer, r := range wanted.order {
		put(&d.layerOf, r.(decalKey), layer)
		d.layers, size = append(d.layers, take[*decalMaps](hold, r)), max(size, r.(decalKey).size)
	}
	desc := gpu.ImageDesc{Name: "the decals", Width: size, Height: size, Levels: bits.Len(uint(size)), Layers: max(len(d.layers), 1), Shared: true}
	for i, array := range [...]*gpu.Binding{&d.Finishes, &d.Colors} {
		desc.Format = formatOf(array == &d.Colors)
		if array.Image, err = w.device.NewTexture(desc, nil); err != nil {
			return err
		}
		for layer, maps := range d.layers {
			if err := w.device.Stretch(array.Image, layer, maps.images[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// followEdits has the list made again if a decal's material was edited, and the arrays if it has images.
func (d *Decals) followEdits(w *Scene, news *pendingEdits, next *scene.Scene) {
	if len(d.layers) == 0 || !news.lost && len(news.materials) == 0 {
		return
	}
	stale := news.lost || slices.ContainsFunc(d.layers, func(layer *decalMaps) bool {
		return news.decalImages[layer.key.(decalKey).decalImages]
	})
	if stale {
		w.device.RetireBindings(&d.Colors)
	}
	isEdited := func(id scene.NodeID) bool { n, _ := w.source.Node(id); return news.materials[n.Decal] }
	if stale || next == w.source && slices.ContainsFunc(w.DecalNodes.IDs, isEdited) {
		w.DecalNodes.Revision, w.Changed = w.DecalNodes.Revision+1, true
	}
}

func (d *Decals) close(w *Scene) {
	w.device.RetireBindings(&d.Colors, &d.Finishes)
	for _, layer := range d.layers {
		w.borrowed = append(w.borrowed, layer)
	}
	d.layers, d.layerOf = nil, nil
}
