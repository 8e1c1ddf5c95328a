package ktx2

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/bc7"
)

const (
	uastcBlockBytes = 16
	// zstdDensity is the most that a byte can inflate to: a run of 128 KiB takes four.
	zstdDensity = 128 << 10 / 4
)

type uastcLevel []byte

func (f *File) uastcLength(index int) int {
	grid := f.levelGrid(index)
	return grid.X * grid.Y * uastcBlockBytes
}

func (f *File) checkUASTCLength(index int, entry levelEntry) error {
	size, want, got := f.levelSize(index), uint64(f.uastcLength(index)), entry.Length
	if f.scheme == schemeZstandard {
		got = min(entry.UncompressedLength, entry.Length*zstdDensity)
	}
	if got != want {
		return fmt.Errorf("it holds %d bytes, and %d×%d texels take %d", got, size.X, size.Y, want)
	}
	return nil
}

// readUASTC reads the largest level while other cores read the rest.
func (f *File) readUASTC(ctx context.Context) ([]level, error) {
	inflater, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2), zstd.WithDecodeAllCapLimit(true))
	if err != nil {
		return nil, err
	}
	defer inflater.Close()
	levels, errs := make([]level, len(f.levels)), make([]error, len(f.levels))
	parallel.For(len(levels), 1, func(i, _ int) {
		blocks, err := uastcLevel(f.levels[i]), ctx.Err()
		if err == nil && f.scheme == schemeZstandard {
			blocks, err = inflate(inflater, blocks, f.uastcLength(i))
		}
		if err == nil {
			err = blocks.check()
		}
		levels[i], errs[i] = blocks, err
	})
	for i, err := range slices.Backward(errs) {
		if err != nil {
			return nil, cmp.Or(ctx.Err(), brokenLevel(i, err))
		}
	}
	return levels, nil
}

func inflate(inflater *zstd.Decoder, stored []byte, length int) ([]byte, error) {
	blocks, err := inflater.DecodeAll(stored, make([]byte, 0, length))
	if err != nil {
		return nil, fmt.Errorf("its Zstandard data is damaged: %w", err)
	}
	if len(blocks) != length {
		return nil, fmt.Errorf("it inflates to %d of its %d bytes", len(blocks), length)
	}
	return blocks, nil
}

func (l uastcLevel) check() error {
	for i := range len(l) / uastcBlockBytes {
		r := l.block(i)
		if _, p := r.configuration(); p == nil {
			return fmt.Errorf("block %d has a mode or a pattern that UASTC lacks", i)
		}
	}
	return nil
}

// decode interpolates as ASTC does for linear data, whatever the transfer function. So does
// the reference transcoder.
func (l uastcLevel) decode(block int, out *texels) {
	var b uastcBlock
	b.unpack(l.block(block))
	weights := &uastcWeights[b.mode.weightBits]
	for t := range out {
		ends, weight := &b.endpoints[b.pattern.subsets[t]], uint32(weights[b.weights[0][t]])
		mixed := spread(ends[0])*uint64(64-weight) + spread(ends[1])*uint64(weight)
		out[t] = [4]uint8{narrow(mixed), narrow(mixed >> 16), narrow(mixed >> 32), narrow(mixed >> 48)}
	}
	if b.mode.dualPlane {
		low, high := uint64(b.endpoints[0][0][b.apart]), uint64(b.endpoints[0][1][b.apart])
		for t, index := range b.weights[1] {
			weight := uint64(weights[index])
			out[t][b.apart] = narrow(low*(64-weight) + high*weight)
		}
	}
}

// spread gives each channel 16 bits, so that one product weights all four.
func spread(c [4]uint8) uint64 {
	return uint64(c[0]) | uint64(c[1])<<16 | uint64(c[2])<<32 | uint64(c[3])<<48
}

// narrow takes a channel in 64ths from the low 16 bits. ASTC rounds it to 16-bit UNORM, and keeps the top byte.
func narrow(mixed uint64) uint8 { return uint8((mixed&0xffff*257 + 32) >> 14) }

func (l uastcLevel) transcode(block int, out []byte) {
	var b uastcBlock
	b.unpack(l.block(block))
	packed := bc7.Block{Mode: b.mode.bc7Mode, Partition: &b.pattern.partition, Apart: b.apart}
	for subset, source := range b.pattern.sources {
		packed.Ends[subset] = b.endpoints[source]
	}
	for t := range packed.Indices {
		packed.Indices[t], packed.ApartIndices[t] = b.mode.bc7Indices[b.weights[0][t]], b.mode.bc7Indices[b.weights[1][t]]
	}
	packed.Pack(out)
}
