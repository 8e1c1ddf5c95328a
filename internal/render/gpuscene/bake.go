package gpuscene

import (
	"fmt"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// bake is a scene's baked lighting. Another one replaces all the contents, as another source does.
type bake struct {
	lighting  *lightmap.Lighting
	lightmap  *lightmapImage
	bakeTable table[[4]uint32]
	bakeFit
}

func lightingOf(s *scene.Scene) *lightmap.Lighting { return (*lightmap.Sealed)(s.Bake).Open() }

// Baked reports whether the scene has baked lighting that is not stale.
func (sc *Scene) Baked() bool { return sc.fit != nil && sc.fit.Stale == "" }

// HasBake reports whether a scene, which need not be on the device, has baked lighting.
func HasBake(s *scene.Scene) bool { return lightingOf(s) != nil }

func (sc *Scene) takeBake(s *scene.Scene) error {
	l := lightingOf(s)
	if l == nil {
		return nil
	}
	m, err := acquire[*lightmapImage](sc, lightmapKey{l.Lightmap}, lightmapName)
	if err != nil {
		return err
	}
	sc.bake = bake{lighting: l, lightmap: m, bakeFit: newBakeFit(l)}
	index, err := sc.device.TextureIndex(sc.lightmap.image, gpu.SamplerDesc{WrapU: gpu.Clamp, WrapV: gpu.Clamp, NoMips: true})
	if err != nil {
		return err
	}

	g := l.Grid
	table := gpu.Bytes([]spirv.BakeTable{{
		Origin: g.Origin, Spacing: g.Spacing, X: uint32(g.Counts[0]), Y: uint32(g.Counts[1]), Z: uint32(g.Counts[2]), FirstProbe: uint32(len(l.Places)), Lightmap: index,
	}})
	for _, place := range l.Places {
		table = append(table, gpu.Bytes([][2]uint16{place.Size, place.Front, place.Back, {}})...)
	}
	table = append(table, gpu.Bytes(l.Probes)...)
	sc.bakeTable.items = make([][4]uint32, len(table)/(4*wordBytes))
	copy(gpu.Bytes(sc.bakeTable.items), table)
	sc.bakeTable.touchAll()
	return nil
}

func (b *bake) releaseBake(a *Assets) {
	if b.lightmap != nil {
		a.release(b.lightmap)
	}
}

// lightmapPlace returns a node's place in the lightmap, as its instance's flags hold that.
func (b *bake) lightmapPlace(n *node) uint32 {
	if b.lighting != nil {
		if known := b.lighting.Nodes[n.id]; known.Mesh == any(n.model.source) {
			return uint32(known.Place+1) << spirv.InstancePlaceShift
		}
	}
	return 0
}

const lightmapName = "the lightmap"

type lightmapKey struct{ *lightmap.Lightmap }

type lightmapImage struct {
	refCount
	image *gpu.Image
}

func (k lightmapKey) work() int { return len(k.Pix) }

func (k lightmapKey) build(l *loader, name string) (_ asset, err error) {
	desc, m := gpu.ImageDesc{Name: name, Format: gpu.RGBA8, Width: k.Width, Height: lightmap.Planes * k.Height}, new(lightmapImage)
	if most := l.device.MaxImageSize(); max(desc.Width, desc.Height) > most {
		return nil, fmt.Errorf("%s is %d×%d, and the device allows %d each way; bake it in less memory", name, desc.Width, desc.Height, most)
	}
	m.image, err = l.image(desc, [][]byte{k.Pix})
	return m, err
}

func (m *lightmapImage) free(a *Assets) { a.discard(m.image) }
