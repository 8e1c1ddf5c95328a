package gpuscene

import (
	"errors"
	"fmt"
	"image"
	"math/bits"
	"sync/atomic"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// textureKey names an image, and the way that its mips are made.
type textureKey struct {
	source *image.NRGBA
	mip.Options
	// flat leaves out the mips.
	flat bool
	// decal says that an edit of its material reads its texels again.
	decal bool
	// compressed, if not nil, has the mips ready made.
	compressed *scene.Compressed
}

type texture struct {
	refCount
	textureKey
	image *gpu.Image
	size  image.Point // That of the source.
	// edits counts the times that its texels were replaced.
	edits atomic.Uint32
}

// textureLimits are the settings that textures depend on.
type textureLimits struct {
	sizes      [3]int // By scene.TextureGroup.
	anisotropy int
	compressed bool // Whether the device samples BC7.
}

func limitsOf(s *settings.Settings, device *gpu.Device) textureLimits {
	most := device.MaxImageSize()
	return textureLimits{[...]int{
		scene.WorldTextures:     min(s.WorldTextureSize, most),
		scene.CharacterTextures: min(s.CharacterTextureSize, most),
		scene.EffectTextures:    min(s.EffectTextureSize, most),
	}, s.Anisotropy, device.HasBC()}
}

func (limits textureLimits) key(m *scene.Material, slot int, from scene.Map) textureKey {
	source := from.Image
	k := textureKey{source: source, Options: mip.Options{SRGB: srgbMaps>>slot&1 != 0, Normals: normalMaps>>slot&1 != 0}}
	if limit := limits.sizes[min(m.TextureGroup, scene.EffectTextures)]; max(source.Rect.Dx(), source.Rect.Dy()) > limit {
		k.MaxSize = limit
	}
	if c := from.Compressed; c != nil && limits.compressed && c.Image == source && c.SRGB == k.SRGB && c.Normals == k.Normals {
		k.compressed = c
		return k
	}
	if slot == spirv.MapBaseColor && m.AlphaMode != scene.AlphaOpaque {
		k.AlphaWeighted = true
		if cutoff := m.AlphaCutoff / m.BaseColor[3]; m.AlphaMode == scene.AlphaMask && cutoff > 0 { // NaN would never equal itself as a key.
			k.AlphaCutoff = cutoff
		}
	}
	return k
}

func (rs *requests) addTextures(m *scene.Material, limits textureLimits) {
	for slot, source := range mapsOf(m) {
		if source.Image != nil {
			rs.add(limits.key(m, slot, source), fmt.Sprintf("map %d of material %q", slot, m.Name))
		}
	}
}

func (k textureKey) work() int {
	if k.compressed != nil {
		return len(k.source.Pix) / 3
	}
	return len(k.source.Pix) * 4 / 3
}

func (k textureKey) build(l *loader, name string) (_ asset, err error) {
	if !gpu.HasPixels(k.source) {
		return nil, fmt.Errorf("%s lacks its pixels", name)
	}
	t := &texture{textureKey: k, size: k.source.Rect.Size()}
	if k.compressed != nil {
		t.image, err = k.buildCompressed(l, name)
	} else {
		t.image, err = l.chain(name, k.SRGB, k.levels())
	}
	return t, err
}

func (k textureKey) levels() []mip.Level {
	if k.flat {
		return []mip.Level{{Width: k.source.Rect.Dx(), Height: k.source.Rect.Dy(), Pix: gpu.TexelsOf(k.source, k.source.Rect)}}
	}
	return mip.Chain(k.source, k.Options)
}

// chain is [loader.image] for 8-bit mips.
func (l *loader) chain(name string, srgb bool, chain []mip.Level) (*gpu.Image, error) {
	levels := make([][]byte, len(chain))
	for i, level := range chain {
		levels[i] = level.Pix
	}
	desc := gpu.ImageDesc{Name: name, Format: gpu.RGBA8, Width: chain[0].Width, Height: chain[0].Height}
	if srgb {
		desc.Format = gpu.RGBA8sRGB
	}
	return l.image(desc, levels)
}

func (t *texture) free(a *Assets) {
	a.discard(t.image)
	unlist(a.textures, t.source, t)
}

var wraps = map[scene.Wrap]gpu.Wrap{scene.Repeat: gpu.Repeat, scene.Mirror: gpu.Mirror, scene.Clamp: gpu.Clamp}

func (limits textureLimits) sampler(s scene.Sampler) gpu.SamplerDesc {
	return gpu.SamplerDesc{
		WrapU: wraps[s.WrapU], WrapV: wraps[s.WrapV], NearestMag: s.NearestMag, NearestMin: s.NearestMin,
		NearestMip: s.NearestMip, NoMips: s.NoMips, Anisotropy: limits.anisotropy,
	}
}

var errCompressed = errors.New("the image is drawn from its compressed form; set the map's Compressed to nil to change it")

// buildCompressed sends the blocks as they are, less the levels that are past the limit.
func (k textureKey) buildCompressed(l *loader, name string) (*gpu.Image, error) {
	levels, width, height := k.compressed.Levels, k.source.Rect.Dx(), k.source.Rect.Dy()
	if want := bits.Len(uint(max(width, height))); len(levels) != want {
		return nil, fmt.Errorf("%s has %d compressed levels, and needs %d", name, len(levels), want)
	}
	for i, level := range levels {
		if want := bc7.Size(max(width>>i, 1), max(height>>i, 1)); len(level) != want {
			return nil, fmt.Errorf("%s: compressed level %d has %d bytes, and needs %d", name, i, len(level), want)
		}
	}
	desc := gpu.ImageDesc{Name: name, Format: gpu.BC7, Width: width, Height: height}
	if k.SRGB {
		desc.Format = gpu.BC7sRGB
	}
	for k.MaxSize > 0 && max(desc.Width, desc.Height) > k.MaxSize {
		levels, desc.Width, desc.Height = levels[1:], max(desc.Width/2, 1), max(desc.Height/2, 1)
	}
	return l.image(desc, levels)
}

// Picture is an image as it is, with no mips, for the UI and for custom passes.
type Picture struct {
	assets  *Assets
	texture *texture
}

// AcquirePicture puts an image on the device until the result is released.
func (sc *Scene) AcquirePicture(m *image.NRGBA) (*Picture, error) {
	t, err := acquire[*texture](sc, textureKey{source: m, flat: true}, "the image")
	if err != nil {
		return nil, err
	}
	return &Picture{sc.assets, t}, nil
}

// Binding returns what a shader samples it by.
func (p *Picture) Binding() gpu.Binding { return gpu.Binding{Image: p.texture.image} }

// Edits counts the times that its texels were replaced.
func (p *Picture) Edits() uint32 { return p.texture.edits.Load() }

// Release gives it up.
func (p *Picture) Release() { p.assets.release(p.texture) }
