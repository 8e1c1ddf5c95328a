package ktx2

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"
	"os"
	"testing"

	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/data/mip"
)

// fixtures are made by testdata/generate.mjs.
var fixtures = []string{"etc1s", "etc1s-alpha", "etc1s-grey", "uastc-zstd", "uastc-wires", "uastc-modes"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) []byte { return must(os.ReadFile("testdata/" + name + ".ktx2")) }

func decode(ctx context.Context, data []byte) (*Texture, error) {
	f, err := Open(data)
	if err != nil {
		return nil, err
	}
	return f.Decode(ctx)
}

func psnr(a, b []byte) float64 {
	squares := 0.0
	for i := range a {
		miss := float64(a[i]) - float64(b[i])
		squares += miss * miss
	}
	return 10 * math.Log10(255*255*float64(len(a))/squares)
}

func TestAgainstTheReferenceTranscoder(t *testing.T) {
	for _, name := range fixtures {
		compare(t, name, fixture(name), must(os.ReadFile("testdata/"+name+".want.gz")))
	}
}

// compare wants the reference's very texels at every level, and BC7 that is about as near to them as its own.
func compare(t *testing.T, name string, file, reference []byte) {
	t.Helper()
	want := bytes.NewBuffer(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(reference))))))
	texture := must(decode(t.Context(), file))
	var exact, ours, theirs []byte
	for i, blocks := range must(texture.BC7(t.Context(), mip.Options{}))[:len(texture.levels)] {
		m := must(texture.image(t.Context(), i))
		if !bytes.Equal(m.Pix, want.Next(len(m.Pix))) {
			t.Errorf("%s: the texels of level %d differ", name, i)
		}
		size := m.Rect.Size()
		exact, ours = append(exact, m.Pix...), append(ours, decodeBC7(blocks, size).Pix...)
		theirs = append(theirs, decodeBC7(want.Next(bc7.Size(size.X, size.Y)), size).Pix...)
	}
	got, bar := psnr(ours, exact), psnr(theirs, exact)
	t.Logf("%s: BC7 at %.1f dB, and the reference's at %.1f", name, got, bar)
	if want.Len() > 0 || bar < 35 || got < min(bar-0.5, 50) {
		t.Errorf("%s: BC7 is at %.1f dB and the reference's at %.1f, with %d bytes of it unread", name, got, bar, want.Len())
	}
	for i := 3; i < len(ours) && !texture.file.Alpha; i += 4 {
		if ours[i] != 255 {
			t.Fatalf("%s: an opaque texel has alpha %d", name, ours[i])
		}
	}
}

func TestEveryModeAndPatternIsCoveredAndTranscodesClosely(t *testing.T) {
	blocks := must(decode(t.Context(), fixture("uastc-modes"))).levels[0].(uastcLevel)
	seen := map[[2]any]bool{}
	for i := range len(blocks) / uastcBlockBytes {
		r := blocks.block(i)
		mode, pattern := r.configuration()
		seen[[2]any{mode, pattern}] = true
		var want texels
		packed := make([]byte, bc7.BlockBytes)
		blocks.decode(i, &want)
		blocks.transcode(i, packed)
		// Five bits miss an end by up to 4, or 6 under an unlucky p-bit, and 16 steps miss a weight by up to 2/64.
		worst := [...]int{1: 3, 2: 5, 3: 2, 5: 2, 6: 9, 7: 7}[mode.bc7Mode]
		if mode.weightBits == 0 {
			worst = 0
		}
		for texel, got := range decodeBC7Block(packed) {
			for c := range got {
				if miss := int(got[c]) - int(want[texel][c]); max(miss, -miss) > worst {
					t.Fatalf("block %d, in BC7's mode %d: %v became %v", i, mode.bc7Mode, want[texel], got)
				}
			}
		}
	}
	if want := 13 + 4*30 + 11 + 19; len(seen) != want {
		t.Errorf("the file has %d pairs of a mode and a pattern, want %d", len(seen), want)
	}
}

func TestEveryFlatColorIsExact(t *testing.T) {
	for value := range 256 {
		want, packed := [4]uint8{uint8(value), uint8(255 - value), uint8(3 * value), uint8(7 * value)}, make([]byte, bc7.BlockBytes)
		block := make(uastcLevel, uastcBlockBytes)
		binary.LittleEndian.PutUint64(block, 0x17|uint64(binary.LittleEndian.Uint32(want[:]))<<5)
		block.transcode(0, packed)
		if got := decodeBC7Block(packed); got[0] != want || got[15] != want {
			t.Fatalf("%v became %v", want, got)
		}
	}
}

func TestMissingMipsAreMade(t *testing.T) {
	for name, levels := range map[string]uint32{"etc1s-grey": 0, "uastc-zstd": 2} {
		texture := must(decode(t.Context(), patch(fixture(name), levelsAt, levels)))
		own, options := len(texture.levels), mip.Options{SRGB: texture.file.SRGB}
		chain, want := must(texture.BC7(t.Context(), options)), mip.Chain(must(texture.image(t.Context(), own-1)), options)[1:]
		if own != max(int(levels), 1) || len(chain) != own+len(want) {
			t.Fatalf("%s: %d levels became %d", name, own, len(chain))
		}
		for i, level := range want {
			got := decodeBC7(chain[own+i], image.Pt(level.Width, level.Height)).Pix
			best := decodeBC7(bc7.Encode(level.Pix, level.Width, level.Height), image.Pt(level.Width, level.Height)).Pix
			if got, bar := psnr(got, level.Pix), psnr(best, level.Pix); got < min(bar-0.5, 40) {
				t.Errorf("%s: level %d is at %.1f dB, and the cooker's at %.1f", name, own+i, got, bar)
			}
		}
	}
}

func TestACutOutHasTheCoverThatItsTexelsWouldGet(t *testing.T) {
	const level = 3
	texture, cutOut := must(decode(t.Context(), fixture("uastc-wires"))), mip.Options{SRGB: true, AlphaWeighted: true, AlphaCutoff: 0.5}
	passing := func(pix []byte) (count int) {
		for i := 3; i < len(pix); i += 4 {
			count += int(pix[i] >> 7)
		}
		return count
	}
	drawn := func(options mip.Options) int {
		return passing(decodeBC7(must(texture.BC7(t.Context(), options))[level], texture.file.levelSize(level)).Pix)
	}
	want, own, got := passing(mip.Chain(texture.Image, cutOut)[level].Pix), drawn(mip.Options{}), drawn(cutOut)
	if own >= want/2 || max(got-want, want-got) > 1 {
		t.Errorf("%d texels pass, and %d in the file's own mip; want %d", got, own, want)
	}
}

func TestASecondChannelInAlphaBecomesGreen(t *testing.T) {
	for name, c := range map[string]struct{ sample, channel int }{"etc1s-alpha": {1, etc1sGGG}, "uastc-zstd": {0, uastcRRRG}} {
		data := fixture(name)
		want := must(decode(t.Context(), data)).Image.Pix
		for i := 0; i < len(want); i += 4 {
			copy(want[i:], []byte{want[i], want[i+3], 0, 255})
		}
		data[descriptor(data)+31+16*c.sample] = byte(c.channel)
		texture := must(decode(t.Context(), data))
		drawn := decodeBC7(must(texture.BC7(t.Context(), mip.Options{}))[0], texture.file.Size).Pix
		if !bytes.Equal(texture.Image.Pix, want) || texture.file.Alpha || psnr(drawn, want) < 35 {
			t.Errorf("%s: the texels differ, or BC7 is too far off at %.1f dB", name, psnr(drawn, want))
		}
	}
}

func TestCancellation(t *testing.T) {
	for _, name := range fixtures {
		ctx, cancel := context.WithCancel(t.Context())
		texture := must(decode(ctx, fixture(name)))
		cancel()
		_, decoding := decode(ctx, fixture(name))
		_, transcoding := texture.BC7(ctx, mip.Options{})
		if !errors.Is(decoding, context.Canceled) || !errors.Is(transcoding, context.Canceled) {
			t.Errorf("%s: got %v and %v", name, decoding, transcoding)
		}
	}
}
