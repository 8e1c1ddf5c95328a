package resident

import (
	"fmt"
	"image"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/mip"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// textures holds the images that materials use.
type textures struct {
	// white stands in for an absent map.
	white  gpu.Binding
	images map[textureKey]*gpu.Image
	limits textureLimits
}

// textureKey names an image, and the way that its mips are made.
type textureKey struct {
	image *image.NRGBA
	mip.Options
}

// textureLimits are the settings that textures depend on.
type textureLimits struct {
	sizes      [3]int // By scene.TextureGroup.
	anisotropy int
}

func limitsOf(s *settings.Settings) textureLimits {
	return textureLimits{[...]int{
		scene.WorldTextures: s.WorldTextureSize, scene.CharacterTextures: s.CharacterTextureSize, scene.EffectTextures: s.EffectTextureSize,
	}, s.Anisotropy}
}

func (t *textures) start(device *gpu.Device) (err error) {
	t.images = map[textureKey]*gpu.Image{}
	t.white.Image, err = device.NewTexture(gpu.ImageDesc{Name: "white", Format: gpu.RGBA8, Width: 1, Height: 1, Shared: true}, [][]byte{{255, 255, 255, 255}})
	return err
}

// White returns a 1×1 image, for a binding whose feature is off.
func (w *World) White() *gpu.Binding { return &w.textures.white }

func (t *textures) close() {
	t.white.Image.Close()
	for _, m := range t.images {
		m.Close()
	}
}

func (t *textures) key(device *gpu.Device, m *Material, slot int, source *image.NRGBA) textureKey {
	key := textureKey{source, mip.Options{SRGB: srgbMaps>>slot&1 != 0, Normals: normalMaps>>slot&1 != 0}}
	limit := min(t.limits.sizes[min(m.TextureGroup, scene.EffectTextures)], device.MaxImageSize())
	if max(source.Rect.Dx(), source.Rect.Dy()) > limit {
		key.MaxSize = limit
	}
	if slot == spirv.MapBaseColor && m.AlphaMode != scene.AlphaOpaque {
		key.AlphaWeighted = true
		if cutoff := m.AlphaCutoff / m.BaseColor[3]; m.AlphaMode == scene.AlphaMask && cutoff > 0 { // NaN would never equal itself as a key.
			key.AlphaCutoff = cutoff
		}
	}
	return key
}

// sync keeps exactly the images that the materials use, and fills in their bindings.
// The device must be idle.
func (t *textures) sync(device *gpu.Device, materials []*Material) error {
	wanted := map[textureKey]string{}
	for _, m := range materials {
		for slot, source := range mapsOf(m.Material) {
			if source.Image != nil {
				wanted[t.key(device, m, slot, source.Image)] = fmt.Sprintf("map %d of material %q", slot, m.Name)
			}
		}
	}
	for key, m := range t.images {
		if _, ok := wanted[key]; !ok {
			m.Close()
			delete(t.images, key)
		}
		delete(wanted, key)
	}
	if err := t.upload(device, wanted); err != nil {
		return err
	}
	for _, m := range materials {
		for slot, source := range mapsOf(m.Material) {
			if m.Textures[slot] = t.white; source.Image == nil {
				continue
			}
			sampler, err := device.Sampler(t.samplerDesc(source.Sampler))
			if err != nil {
				return err
			}
			m.Textures[slot] = gpu.Binding{Image: t.images[t.key(device, m, slot, source.Image)], Sampler: sampler}
		}
	}
	return nil
}

// upload makes mips on all cores, and hands each chain to the device as it is done.
func (t *textures) upload(device *gpu.Device, names map[textureKey]string) error {
	var group errgroup.Group
	var useDevice sync.Mutex
	group.SetLimit(runtime.GOMAXPROCS(0))
	for key, name := range names {
		group.Go(func() error {
			if !hasPixels(key.image) {
				return fmt.Errorf("%s lacks its pixels", name)
			}
			chain := mip.Chain(key.image, key.Options)
			desc := gpu.ImageDesc{Name: name, Format: gpu.RGBA8, Width: chain[0].Width, Height: chain[0].Height}
			if key.SRGB {
				desc.Format = gpu.RGBA8sRGB
			}
			levels := make([][]byte, len(chain))
			for i, level := range chain {
				levels[i] = level.Pix
			}
			useDevice.Lock()
			defer useDevice.Unlock()
			m, err := device.NewTexture(desc, levels)
			if err == nil {
				t.images[key] = m
			}
			return err
		})
	}
	return group.Wait()
}

var wraps = map[scene.Wrap]gpu.Wrap{scene.Repeat: gpu.Repeat, scene.Mirror: gpu.Mirror, scene.Clamp: gpu.Clamp}

func (t *textures) samplerDesc(s scene.Sampler) gpu.SamplerDesc {
	return gpu.SamplerDesc{
		WrapU: wraps[s.WrapU], WrapV: wraps[s.WrapV], NearestMag: s.NearestMag, NearestMin: s.NearestMin,
		NoMips: s.NoMips, Anisotropy: t.limits.anisotropy,
	}
}

func hasPixels(m *image.NRGBA) bool {
	size := m.Rect.Size()
	return size.X > 0 && size.Y > 0 && m.Stride >= 4*size.X && len(m.Pix) >= (size.Y-1)*m.Stride+4*size.X
}
