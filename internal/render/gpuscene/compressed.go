package gpuscene

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/gpu"
)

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
