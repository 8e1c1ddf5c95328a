package gpuscene

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math/bits"

	"golang.org/x/image/draw"

	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// decalImages are all that a layer is made from, so materials with the same ones share it.
type decalImages struct{ color, normal, metallicRoughness *image.NRGBA }

func decalImagesOf(m *scene.Material) decalImages {
	return decalImages{m.BaseColorMap.Image, m.NormalMap.Image, m.MetallicRoughnessMap.Image}
}

func (d decalImages) all() [3]*image.NRGBA {
	return [...]*image.NRGBA{d.color, d.normal, d.metallicRoughness}
}

// decalKey is for a material's maps as squares, whose side is a power of two.
type decalKey struct {
	decalImages
	size int
}

type decalMaps struct {
	refCount
	images [2]*gpu.Image // Its finish and its colour.
}

func (limits textureLimits) decal(m *scene.Material) decalKey {
	images, side := decalImagesOf(m), 1
	for _, source := range images.all() {
		if source != nil {
			side = max(side, source.Rect.Dx(), source.Rect.Dy())
		}
	}
	return decalKey{images, min(1<<bits.Len(uint(side-1)), limits.sizes[scene.EffectTextures], largestDecal)}
}

func (w *requests) addDecal(m *scene.Material, limits textureLimits) {
	w.add(limits.decal(m), fmt.Sprintf("a map of decal %q", m.Name))
}

func (r decalKey) work() int { return 11 * r.size * r.size }

func (r decalKey) build(l *loader, name string) (asset, error) {
	for _, m := range r.all() {
		if m != nil && !gpu.HasPixels(m) {
			return nil, fmt.Errorf("%s lacks its pixels", name)
		}
	}
	var maps decalMaps
	var errs [2]error
	colors := resampled(r.color, r.size, color.White)
	maps.images[0], errs[0] = l.chain(name, false, mip.Chain(r.finish(), mip.Options{}))
	maps.images[1], errs[1] = l.chain(name, true, mip.Chain(colors, mip.Options{SRGB: true, AlphaWeighted: true}))
	return &maps, cmp.Or(errs[:]...)
}

func (m *decalMaps) free(l *Assets) { l.discard(m.images[:]...) }

// resampled returns a map as a square image, filled with a colour if the map is absent.
func resampled(m *image.NRGBA, size int, absent color.Color) *image.NRGBA {
	square := image.NewNRGBA(image.Rect(0, 0, size, size))
	switch {
	case m == nil:
		draw.Draw(square, square.Rect, image.NewUniform(absent), image.Point{}, draw.Src)
	case m.Rect == square.Rect:
		return m
	default:
		draw.BiLinear.Scale(square, square.Rect, m, m.Rect, draw.Src, nil)
	}
	return square
}

func (r decalKey) finish() *image.NRGBA {
	size := r.size
	normals, surface := resampled(r.normal, size, color.NRGBA{128, 128, 255, 255}), resampled(r.metallicRoughness, size, color.White)
	finish := image.NewNRGBA(normals.Rect)
	for i := range size * size {
		n, s := normals.NRGBAAt(i%size, i/size), surface.NRGBAAt(i%size, i/size)
		finish.SetNRGBA(i%size, i/size, color.NRGBA{n.R, n.G, s.G, s.B})
	}
	return finish
}
