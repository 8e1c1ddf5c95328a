package gltf

import (
	"image"

	"github.com/keel/keel/asset/internal/ktx2"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

// maxChains bounds the BC7 copies of one image, of which each alpha cutoff needs its own.
// Further maps are drawn from the texels.
const maxChains = 4

// basisImage is a KTX2 file, and what the materials want of it. One job fills it all.
type basisImage struct {
	file   *ktx2.File
	texels *image.NRGBA
	chains map[mip.Options]*scene.Compressed
	// deferred, if not nil, makes a chain in place of that job.
	deferred func(mip.Options) ([][]byte, error)
}

// ktx2Image is [loader.image] for a KTX2 file.
func (l *loader) ktx2Image(data []byte, name string) (*image.NRGBA, error) {
	file, err := ktx2.Open(data)
	if err != nil {
		return nil, err
	}
	deferred, err := l.countTexels(file.Size, len(data))
	if err != nil {
		return nil, err
	}
	b := &basisImage{file: file, texels: new(image.NRGBA), chains: map[mip.Options]*scene.Compressed{}}
	if l.basis[b.texels] = b; deferred {
		l.deferImage(b.texels, file.Size, data, name)
	} else {
		l.jobs = append(l.jobs, job{2 * file.Size.X * file.Size.Y, func() error { return located(name, l.transcode(b)) }})
	}
	return b.texels, nil
}

// wantBlocks gives a map of a KTX2 image the BC7 that its job will fill. A normal map gets none:
// its mips carry the detail that they lose in alpha, which BC7's opaque modes cannot hold.
func (l *loader) wantBlocks(m *scene.Material, target *scene.Map) {
	b := l.basis[target.Image]
	if b == nil || target == &m.NormalMap || target == &m.ClearCoatNormalMap {
		return
	}
	options := mip.Options{SRGB: b.file.SRGB}
	if target == &m.BaseColorMap && b.file.Alpha && m.AlphaMode != scene.AlphaOpaque {
		options.AlphaWeighted = true
		if cutoff := m.AlphaCutoff / m.BaseColor[3]; m.AlphaMode == scene.AlphaMask && cutoff > 0 {
			options.AlphaCutoff = cutoff
		}
	}
	if b.chains[options] == nil && len(b.chains) < maxChains {
		b.chains[options] = &scene.Compressed{Image: b.texels, SRGB: options.SRGB}
		if transcode := b.deferred; transcode != nil {
			b.chains[options].Read = func() ([][]byte, error) { return transcode(options) }
		} else {
			l.texels += int64(b.file.Size.X * b.file.Size.Y / 3) // A chain takes a third of the texels' bytes.
		}
	}
	target.Compressed = b.chains[options]
}

func (l *loader) transcode(b *basisImage) error {
	texture, err := b.file.Decode(l.ctx)
	if err != nil {
		return err
	}
	*b.texels = *texture.Image
	for options, chain := range b.chains {
		if chain.Levels, err = texture.BC7(l.ctx, options); err != nil {
			return err
		}
	}
	return nil
}
