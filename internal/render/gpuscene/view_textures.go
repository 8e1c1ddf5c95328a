package gpuscene

import (
	"image"
	"maps"
	"math/bits"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// ViewTextureFormat holds radiance, in cd/m².
const ViewTextureFormat = gpu.RGBA16F

// ViewTexture is what a view draws, for materials to read in place of some image. It has every mip.
type ViewTexture struct {
	Image  *gpu.Image
	source *image.NRGBA
}

// followViewTextures takes the image that each view draws into, or nil.
func (sc *Scene) followViewTextures(sources *[spirv.MaxViews]*image.NRGBA) (err error) {
	var changed []*image.NRGBA
	for i, source := range sources {
		t := &sc.ViewTextures[i]
		if t.source == source && (source == nil || source.Rect.Size() == image.Pt(t.Image.Width, t.Image.Height)) {
			continue
		}
		changed = append(changed, t.source, source)
		if t.retire(sc.device); source == nil {
			continue
		}
		size := source.Rect.Size()
		desc := gpu.ImageDesc{
			Name: "a view's texture", Format: ViewTextureFormat, Width: size.X, Height: size.Y,
			Levels: bits.Len(uint(max(size.X, size.Y))), Usage: gpu.StorageWrite, Shared: true,
		}
		if t.Image, err = sc.device.NewFilledTexture(desc, 0); err != nil {
			return err
		}
		t.source = source
	}
	if changed == nil {
		return nil
	}
	return sc.updateMaterials(slices.DeleteFunc(slices.Collect(maps.Values(sc.materials)), func(m *Material) bool {
		return !slices.ContainsFunc(m.held[:], func(t *texture) bool { return t != nil && slices.Contains(changed, t.source) })
	}), false)
}

func (t *ViewTexture) retire(device *gpu.Device) {
	if t.Image != nil {
		device.Retire(t.Image)
	}
	*t = ViewTexture{}
}

// viewTextureOf returns the image that a view draws in a texture's place, or nil. Decals have none.
func (sc *Scene) viewTextureOf(t *texture) *gpu.Image {
	for _, drawn := range sc.ViewTextures {
		if drawn.source == t.source && !t.decal {
			return drawn.Image
		}
	}
	return nil
}
