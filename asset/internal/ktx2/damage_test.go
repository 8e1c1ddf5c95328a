package ktx2

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"math/bits"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/test/assettest"
)

// Where the header's fields are, and those of the largest level.
const (
	formatAt, widthAt, facesAt, levelsAt, schemeAt, descriptorAt, globalAt = 12, 20, 36, 40, 44, 48, 64
	offsetAt, lengthAt, uncompressedAt                                     = 80, 88, 96
)

func patch(data []byte, at int, words ...uint32) []byte {
	data = slices.Clone(data)
	must(binary.Encode(data[at:], binary.LittleEndian, words))
	return data
}

func word(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
func descriptor(data []byte) int   { return word(data, descriptorAt) }

// inflating returns a file of 64×64 whose Zstandard data holds so many bytes.
func inflating(length int) []byte {
	var frame bytes.Buffer
	w := must(zstd.NewWriter(&frame, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest)))
	must(w.Write(make([]byte, length)))
	must(0, w.Close())
	data := patch(fixture("uastc-wires"), levelsAt, 1)
	return append(patch(data, offsetAt, uint32(len(data)), 0, uint32(frame.Len())), frame.Bytes()...)
}

func TestRefusalsGiveTheCauseAndTakeLittleMemory(t *testing.T) {
	etc1s, plain, packed := fixture("etc1s-grey"), fixture("uastc-modes"), fixture("uastc-zstd")
	global, blocks := word(etc1s, globalAt), word(plain, offsetAt)
	for want, data := range map[string][]byte{
		"not a KTX2 file":                  []byte("GIF89a"),
		"neither ETC1S nor UASTC":          patch(plain, formatAt, 37),
		"encode it as one of those":        patch(plain, descriptor(plain)+12, 167),
		"cube map":                         patch(plain, facesAt, 6),
		"it is 0×64":                       patch(plain, widthAt, 0),
		"it is 4294967295×64":              patch(plain, widthAt, 1<<32-1),
		"cannot have 8 levels":             patch(plain, levelsAt, 8),
		"scheme 3":                         patch(plain, schemeAt, 3),
		"descriptor is cut off":            patch(plain, descriptorAt, 1<<32-1),
		"level 0: it is cut off":           patch(plain, offsetAt, 1<<32-1, 1<<32-1),
		"holds 4096 bytes, and 16384×64":   patch(plain, widthAt, 16384),
		"16384×16384 texels take":          patch(patch(packed, widthAt, 16384, 16384), uncompressedAt, 1<<28),
		"block 0 has a mode":               patch(plain, blocks, 0x45),
		"block 1 has a mode or a pattern":  patch(plain, blocks+16, 0x1d|30<<20),
		"Zstandard data is damaged":        patch(packed, word(packed, offsetAt), 0),
		"inflates to 4080 of its 4096":     inflating(4080),
		"size exceeds":                     inflating(16 << 20),
		"a codebook is empty":              patch(etc1s, global, 0),
		"endpoint codebook: it is cut off": patch(etc1s, global, 1<<32-1),
		"selector codebook: it is cut off": patch(etc1s, global+8, 1<<32-1),
		"a Huffman table is invalid":       patch(etc1s, global+40, 1<<32-1),
		"a frame of a video":               patch(etc1s, global+20, flagPFrame),
		"0: it is cut off; export":         patch(etc1s, global+28, uint32(word(etc1s, global+28)/2)),
		"broken KTX2: level 0":             patch(etc1s, widthAt, 16384, 16384),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := decode(t.Context(), data)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; !strings.Contains(fmt.Sprint(err), want) || taken > 4<<20 {
			t.Errorf("got %v after taking %d bytes, want %q", err, taken, want)
		}
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for _, name := range fixtures {
		data := fixture(name)
		for length := range data {
			if _, err := Open(data[:length]); !assettest.Refused(t, err) {
				t.Fatalf("%s opens with %d of its %d bytes", name, length, len(data))
			}
		}
	}
}

// wantWholeOrRefused allows either, since neither format has a checksum.
func wantWholeOrRefused(t *testing.T, data []byte) {
	f, err := Open(data)
	if assettest.Refused(t, err) || f.Size.X*f.Size.Y > 1<<16 {
		return
	}
	texture, err := f.Decode(t.Context())
	if assettest.Refused(t, err) {
		return
	}
	chain := must(texture.BC7(t.Context(), mip.Options{SRGB: f.SRGB}))
	if texture.Image.Rect != (image.Rectangle{Max: f.Size}) || len(chain) != bits.Len(uint(max(f.Size.X, f.Size.Y))) {
		t.Fatalf("a header of %v gave %v, and %d levels", f.Size, texture.Image.Rect, len(chain))
	}
	for i, blocks := range chain {
		if size := f.levelSize(i); len(blocks) != bc7.Size(size.X, size.Y) {
			t.Fatalf("level %d of %v has %d bytes", i, f.Size, len(blocks))
		}
	}
}

func TestDamageToAnyByte(t *testing.T) {
	for _, name := range []string{"etc1s-alpha", "uastc-zstd"} {
		data := fixture(name)
		for i := range data {
			data[i] ^= 1 << (i % 7)
			wantWholeOrRefused(t, data)
			data[i] ^= 1 << (i % 7)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(name))
	}
	f.Fuzz(wantWholeOrRefused)
}
