// Package ktx2 decodes the textures of KHR_texture_basisu: KTX 2.0 files that hold ETC1S with
// BasisLZ, or UASTC with or without Zstandard. It gives their texels, and transcodes them to BC7.
//
// A file need not be trusted. Errors are worded to follow its name.
package ktx2

import (
	"context"
	"image"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
)

// texels is a block of 4×4, row by row, as RGBA8.
type texels [16][4]uint8

// level is one mip's blocks, row by row, all of them known to be valid.
type level interface {
	decode(block int, out *texels)
	transcode(block int, out []byte)
}

// Texture is a decoded file. It is not safe for concurrent use.
type Texture struct {
	// Image is the largest level. A file of two channels gives red and green.
	Image *image.NRGBA

	file   *File
	levels []level
	blocks [][]byte // The levels that have been transcoded so far.
}

// Decode undoes the supercompression of every level, which takes at most 4/3 of a byte for each
// texel of Size. Only if all are sound does it allocate the image.
func (f *File) Decode(ctx context.Context) (_ *Texture, err error) {
	t := &Texture{file: f, blocks: make([][]byte, len(f.levels))}
	if f.model == modelETC1S {
		t.levels, err = f.readETC1S(ctx)
	} else {
		t.levels, err = f.readUASTC(ctx)
	}
	if err == nil {
		t.Image, err = t.image(ctx, 0)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// BC7 returns the blocks of each level down to 1×1. The mips that the file lacks are made as the
// options say. With an AlphaCutoff all are, since a file's own would not keep a cut-out's cover.
// Normals and MaxSize must be zero. The results of two calls may share memory.
func (t *Texture) BC7(ctx context.Context, options mip.Options) (chain [][]byte, err error) {
	own := len(t.levels)
	if options.AlphaCutoff > 0 {
		own = 1
	}
	for i := range own {
		if t.blocks[i] == nil {
			if t.blocks[i], err = t.transcode(ctx, i); err != nil {
				return nil, err
			}
		}
		chain = append(chain, t.blocks[i])
	}
	last, err := t.image(ctx, own-1)
	if err != nil {
		return nil, err
	}
	for _, made := range mip.Chain(last, options)[1:] {
		blocks, err := encode(ctx, made)
		if err != nil {
			return nil, err
		}
		chain = append(chain, blocks)
	}
	return chain, nil
}

func (t *Texture) image(ctx context.Context, index int) (*image.NRGBA, error) {
	if index == 0 && t.Image != nil {
		return t.Image, nil
	}
	size, grid := t.file.levelSize(index), t.file.levelGrid(index)
	m, block := image.NewNRGBA(image.Rectangle{Max: size}), new(texels)
	for row := 0; row < grid.Y && ctx.Err() == nil; row++ {
		for column := range grid.X {
			t.levels[index].decode(row*grid.X+column, block)
			for y := range min(4, size.Y-4*row) {
				pix := m.Pix[m.PixOffset(4*column, 4*row+y):]
				for x, texel := range block[4*y:][:min(4, size.X-4*column)] {
					*(*[4]uint8)(pix[4*x:]) = texel
				}
			}
		}
	}
	for i := 0; t.file.greenInAlpha && i < len(m.Pix); i += 4 {
		m.Pix[i+1], m.Pix[i+2], m.Pix[i+3] = m.Pix[i+3], 0, 255
	}
	return m, ctx.Err()
}

func (t *Texture) transcode(ctx context.Context, index int) ([]byte, error) {
	if t.file.greenInAlpha { // Moving a channel breaks the blocks' lines.
		m, err := t.image(ctx, index)
		if err != nil {
			return nil, err
		}
		return encode(ctx, mip.Level{Width: m.Rect.Dx(), Height: m.Rect.Dy(), Pix: m.Pix})
	}
	grid := t.file.levelGrid(index)
	out := make([]byte, grid.X*grid.Y*bc7.BlockBytes)
	for row := range grid.Y {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := row * grid.X; i < (row+1)*grid.X; i++ {
			t.levels[index].transcode(i, out[i*bc7.BlockBytes:])
		}
	}
	return out, nil
}

// encode compresses texels that have no blocks to start from.
func encode(ctx context.Context, l mip.Level) ([]byte, error) {
	out := make([]byte, bc7.Size(l.Width, l.Height))
	for y := 0; y < l.Height; y += 4 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		bc7.Draft(out[bc7.Size(l.Width, y):], l.Pix[4*y*l.Width:], l.Width, min(4, l.Height-y))
	}
	return out, nil
}
