package gpuscene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/gpu"
)

const lightmapName = "the lightmap"

// bakeKey is for a lightmap and its probes, which all copies of a model share.
type bakeKey struct{ *lightmap.Lighting }

func bakeKeyOf(l *lightmap.Lighting) bakeKey { return bakeKey{cmp.Or(l.CopyOf, l)} }

type bakedLight struct {
	refCount
	image  *gpu.Image
	probes *gpu.Buffer
}

func (k bakeKey) work() int { return len(k.Lightmap.Pix) + lightmap.ProbeBytes*len(k.Probes) }

func (k bakeKey) build(l *loader, name string) (_ asset, err error) {
	desc, b := gpu.ImageDesc{Name: name, Format: gpu.RGBA8, Width: k.Lightmap.Width, Height: lightmap.Planes * k.Lightmap.Height}, new(bakedLight)
	if most := l.device.MaxImageSize(); max(desc.Width, desc.Height) > most {
		return nil, fmt.Errorf("%s is %d×%d, and the device allows %d each way; bake it in less memory", name, desc.Width, desc.Height, most)
	}
	if b.image, err = l.image(desc, [][]byte{k.Lightmap.Pix}); err != nil {
		return b, err
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	data, offset := gpu.Bytes(k.Probes), 0
	b.probes, err = l.device.NewBuffer(gpu.BufferDesc{Name: "baked probes", Bytes: len(data), Usage: gpu.StorageRead | gpu.CopyTarget, Shared: true, ByAddress: true}, gpu.Memory{})
	if err != nil {
		return b, err
	}
	for piece := range slices.Chunk(data, pieceBytes) {
		if err := cmp.Or(l.wait(len(piece)), l.device.Write(b.probes, offset, piece)); err != nil {
			return b, err
		}
		offset += len(piece)
	}
	return b, nil
}

func (b *bakedLight) free(a *Assets) {
	a.discard(b.image)
	a.garbage = append(a.garbage, b.probes)
}
