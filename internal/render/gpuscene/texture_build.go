package gpuscene

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math/bits"
	"sync/atomic"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/data/residency"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// mipChain is an image that holds a texture's levels from some top down. It counts toward the
// budget until it is closed.
type mipChain struct {
	*gpu.Image
	bytes int
	held  *atomic.Int64
}

func (c *mipChain) Close() {
	c.Image.Close()
	c.held.Add(-int64(c.bytes))
}

// chainOf counts an image that has a texture's levels from a top down. It returns nil for nil.
func (a *Assets) chainOf(m *gpu.Image, t *texture, top int) *mipChain {
	if m == nil {
		return nil
	}
	a.streaming.held.Add(int64(t.sizes[top]))
	return &mipChain{m, t.sizes[top], &a.streaming.held}
}

// describe returns a texture that is not yet on the device.
func (k textureKey) describe(device *gpu.Device, name string) (*texture, error) {
	t := &texture{textureKey: k, texels: *k.source, size: k.source.Rect.Size()}
	if !gpu.HasPixels(k.source) && (k.lazy == nil || k.source.Rect.Empty()) {
		return nil, fmt.Errorf("%s lacks its pixels", name)
	}
	formats := [2]gpu.Format{gpu.RGBA8, gpu.RGBA8sRGB}
	if k.compressed != nil {
		formats = [2]gpu.Format{gpu.BC7, gpu.BC7sRGB}
	}
	t.whole = gpu.ImageDesc{Name: name, Format: formats[flagIf(k.SRGB, 1)], Width: t.size.X, Height: t.size.Y, Levels: 1}
	tail := 0
	if !k.flat {
		t.whole.Levels = bits.Len(uint(max(t.size.X, t.size.Y)))
		for k.MaxSize > 0 && max(t.whole.Width, t.whole.Height) > k.MaxSize {
			t.whole = t.whole.Smaller(1)
		}
	}
	if !k.flat && !k.pinned {
		tail = residency.TailOf(max(t.whole.Width, t.whole.Height))
	}
	for top := range tail + 1 {
		needs, err := device.ImageNeeds(gpu.Uploaded(t.whole.Smaller(top)))
		if err != nil {
			return nil, err
		}
		t.sizes = append(t.sizes, int(needs.Size))
	}
	t.Side, t.Bytes = max(t.whole.Width, t.whole.Height), t.sizes
	return t, nil
}

func (k textureKey) build(l *loader, _ string) (_ asset, err error) {
	t := l.admitted[k]
	t.chain, err = l.loadChain(t, t.texels, t.Top)
	return t, err
}

// decodingBytes bounds the host's memory for images that are being decoded. One takes about twice its texels' bytes.
const decodingBytes = 512 << 20

// loadChain makes a texture's levels, and sends those from a top down. Unless the result is nil, the
// caller must discard it even after an error.
func (l *loader) loadChain(t *texture, texels image.NRGBA, top int) (*mipChain, error) {
	if len(texels.Pix) == 0 {
		room := int64(min(8*t.size.X*t.size.Y, decodingBytes))
		if err := l.decoding.Acquire(cmp.Or(l.ctx, context.Background()), room); err != nil {
			return nil, err
		}
		defer l.decoding.Release(room)
	}
	levels, err := t.levels(&texels)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.whole.Name, err)
	}
	desc := t.whole.Smaller(top)
	m, err := l.image(desc, levels[len(levels)-desc.Levels:])
	return l.chainOf(m, t, top), err
}

// levels returns at least those of the whole texture, largest first.
func (t *texture) levels(texels *image.NRGBA) (levels [][]byte, err error) {
	switch {
	case t.compressed != nil:
		return compressedLevels(t.compressed, t.size)
	case t.flat:
		return [][]byte{gpu.TexelsOf(texels, texels.Rect)}, nil
	case !gpu.HasPixels(texels):
		if texels, err = t.lazy.Decode(); err != nil {
			return nil, err
		} else if texels == nil || texels.Rect.Size() != t.size || !gpu.HasPixels(texels) {
			return nil, fmt.Errorf("its source did not decode to %dx%d texels", t.size.X, t.size.Y)
		}
	}
	for _, level := range mip.Chain(texels, t.Options) {
		levels = append(levels, level.Pix)
	}
	return levels, nil
}

func compressedLevels(c *scene.Compressed, size image.Point) (levels [][]byte, err error) {
	if levels = c.Levels; levels == nil && c.Read != nil {
		if levels, err = c.Read(); err != nil {
			return nil, err
		}
	}
	if want := bits.Len(uint(max(size.X, size.Y))); len(levels) != want {
		return nil, fmt.Errorf("it has %d compressed levels, and needs %d", len(levels), want)
	}
	for i, level := range levels {
		if want := bc7.Size(max(size.X>>i, 1), max(size.Y>>i, 1)); len(level) != want {
			return nil, fmt.Errorf("compressed level %d has %d bytes, and needs %d", i, len(level), want)
		}
	}
	return levels, nil
}
