package gpuscene

import (
	"errors"
	"fmt"
	"image"
	"sync/atomic"

	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/data/residency"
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
	// pinned keeps all the mips on the device.
	pinned bool
	// decal says that an edit of its material reads its texels again.
	decal bool
	// compressed, if not nil, has the mips ready made.
	compressed *scene.Compressed
	// lazy, if not nil, has the texels that the source lacks.
	lazy *scene.ImageSource
}

type texture struct {
	refCount
	textureKey
	texels image.NRGBA   // The source as it first was, which is read again for the mips that the device lacks.
	size   image.Point   // That of the source.
	whole  gpu.ImageDesc // With every level that the settings allow.
	sizes  []int         // Its bytes on the device, by its top level.
	// edits counts the times that its texels were replaced.
	edits atomic.Uint32

	// The assets' lock guards these.
	residency.Texture
	chain           *mipChain
	place           int // In the list of all textures.
	index, serial   int // The chain's in the bindless set, or 0, and when it got that.
	changed, recast int // The last revisions that concern its materials, and their cached shadows.
	fade            int // The frames until its new levels are fully in use.
	unreadable      bool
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
	if s := from.Source; s != nil && s.Image == source && s.Decode != nil {
		k.lazy = s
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
	texels := k.source.Rect.Dx() * k.source.Rect.Dy()
	if k.compressed != nil {
		return texels * 4 / 3
	}
	return texels * 16 / 3
}

func (t *texture) free(a *Assets) {
	if t.chain != nil {
		a.streaming.remove(t)
		a.garbage = append(a.garbage, t.chain)
	}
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
func (p *Picture) Binding() gpu.Binding { return gpu.Binding{Image: p.texture.chain.Image} }

// Edits counts the times that its texels were replaced.
func (p *Picture) Edits() uint32 { return p.texture.edits.Load() }

// Release gives it up.
func (p *Picture) Release() { p.assets.release(p.texture) }
