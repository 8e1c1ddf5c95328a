package ktx2

import (
	"encoding/binary"
	"image"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/keel/keel/internal/base/limits"
)

// bitWriter writes a BasisLZ stream in which every code is as long as a code may be.
type bitWriter struct {
	data     []byte
	buffer   uint64
	buffered int
}

func (w *bitWriter) put(value, count int) {
	w.buffer |= uint64(value) << w.buffered
	for w.buffered += count; w.buffered >= 8; w.buffer, w.buffered = w.buffer>>8, w.buffered-8 {
		w.data = append(w.data, byte(w.buffer))
	}
}

func (w *bitWriter) symbol(symbol int) { w.put(int(bits.Reverse16(uint16(symbol))), 16) }

func (w *bitWriter) table(symbols int) {
	const lengthCodes = 21 // The last is that of 16, and only it is used.
	w.put(symbols, symbolBits)
	w.put(lengthCodes, 5)
	for i := range lengthCodes {
		w.put(i/(lengthCodes-1), 3)
	}
	w.put(0, symbols)
}

func (w *bitWriter) bytes() []byte {
	w.put(0, 7)
	return w.data
}

// noisyEntries is the length of both codebooks and of the history. Together they nearly fill a table.
const noisyEntries = 8000

// noisySlice has no runs, and picks among the other choices at random, so that no branch can be foreseen.
func noisySlice(grid image.Point) []byte {
	var w bitWriter
	random, groups := rand.New(rand.NewPCG(1, 2)), make([]int, (grid.X+1)/2)
	for y := range grid.Y {
		for x := range grid.X {
			if (x|y)&1 == 0 {
				if groups[x/2] = random.IntN(256) | random.IntN(256); x == 0 || y == 0 {
					groups[x/2] = fromDelta * 0b01010101
				}
				w.symbol(groups[x/2])
			}
			if groups[x/2]>>(4*(y&1)+2*(x&1))&3 == fromDelta {
				w.symbol(random.IntN(noisyEntries))
			}
			w.symbol(random.IntN(2 * noisyEntries))
		}
	}
	return w.bytes()
}

// square returns a file with the descriptor of a fixture and all its mips, of which store gives each.
func square(name string, side int, store func(f *File, level int) []byte) *File {
	f := must(Open(fixture(name)))
	f.Size, f.levels = image.Pt(side, side), make([][]byte, bits.Len(uint(side)))
	for i := range f.levels {
		f.levels[i] = store(f, i)
	}
	return f
}

// cutETC1S has colour and alpha, and lacks the last byte of its last slice.
func cutETC1S(side int) *File {
	var entries []imageEntry
	f := square("etc1s-alpha", side, func(f *File, level int) []byte {
		slice := noisySlice(f.levelGrid(level))
		entries = append(entries, imageEntry{})
		entries[level].Slices[0].Length, entries[level].Slices[1].Length = uint32(len(slice)), uint32(len(slice))
		return slice
	})
	entries[0].Slices[1].Length--
	var endpoints, selectors, tables bitWriter
	for range 4 {
		endpoints.table(1)
	}
	endpoints.put(0, 1+noisyEntries*4*16)
	selectors.put(0b100, 3+noisyEntries*32)
	for _, symbols := range []int{256, noisyEntries, 2 * noisyEntries, 1} {
		tables.table(symbols)
	}
	tables.put(noisyEntries, 13)
	h, sections := globalHeader{Endpoints: noisyEntries, Selectors: noisyEntries}, [][]byte{endpoints.bytes(), selectors.bytes(), tables.bytes()}
	for i, section := range sections {
		h.SectionLengths[i] = uint32(len(section))
	}
	f.global = slices.Concat(must(binary.Append(nil, binary.LittleEndian, h)), must(binary.Append(nil, binary.LittleEndian, entries)), slices.Concat(sections...))
	return f
}

// spoiltUASTC ends in a block of no mode. The others are words from a short list, in any order, which
// Zstandard stores as many short matches: its slowest kind of data.
func spoiltUASTC(side int) *File {
	random, words := rand.New(rand.NewPCG(1, 2)), make([]uint32, 1024)
	for i := range words {
		words[i] = random.Uint32() &^ 3 // As a block's first, it gives mode 11.
	}
	packer := must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBetterCompression)))
	return square("uastc-zstd", side, func(f *File, level int) []byte {
		blocks := make([]byte, 0, f.uastcLength(level))
		for len(blocks) < cap(blocks) {
			blocks = binary.LittleEndian.AppendUint32(blocks, words[random.IntN(len(words))])
		}
		if level == 0 {
			blocks[len(blocks)-uastcBlockBytes] = 0x45
		}
		return packer.EncodeAll(blocks, nil)
	})
}

var lateDamage = []struct {
	name, want string
	file       func(side int) *File
}{{"ETC1S", "level 0: it is cut off", cutETC1S}, {"UASTC", "has a mode or a pattern", spoiltUASTC}}

func TestDamageAtTheVeryEndIsFound(t *testing.T) {
	for _, c := range lateDamage {
		if _, err := c.file(256).Decode(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

// The slowest refusals are of the largest files, when they are sound up to their last block.
func BenchmarkLateRefusal(b *testing.B) {
	for _, c := range lateDamage {
		b.Run(c.name, func(b *testing.B) {
			f := c.file(limits.ImageSide)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := f.Decode(b.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
					b.Fatal(err)
				}
			}
		})
	}
}
