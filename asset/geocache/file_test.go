package geocache

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/scene"
)

// The sample is painted, as version 1 stores it. It must open for as long as that version does.
func TestTheSampleOpensAndHoldsWhatWasBaked(t *testing.T) {
	model := painted()
	n, _ := model.Node(model.Animations[0].Tracks[0].Node)
	for _, mesh := range []*scene.Mesh{must(Load("testdata/slide.kcache")), must(read(pack(model)))} {
		got := mesh.Primitives[0]
		if moved := got.CachedPosition(3, 1.5).Sub(got.Positions[3]); moved.Sub(vec{1.25, 0, 0}).Len() > 0.001 {
			t.Errorf("at 1.5 s it has moved by %v", moved)
		}
		if got.Cache = nil; got.Material.NormalMap.Image != got.Material.Hair.ShiftMap.Image {
			t.Error("two maps no longer share their image")
		}
		if diff := cmp.Diff(n.Mesh.Primitives[0], got, cmpopts.EquateApprox(0, 0.0002)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAnyNumberOfCoresGivesTheSameBytes(t *testing.T) {
	model := flag()
	for i := range 40 {
		model.Insert(painted(), scene.Node{})
		model.Animations[0].Tracks = append(model.Animations[0].Tracks, scene.Track{Node: model.Add(box(float32(1 + i))), Rotation: spin})
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := pack(model)
	if runtime.GOMAXPROCS(4); !bytes.Equal(alone, pack(model)) {
		t.Error("they differ")
	}
}

func TestADamagedFileIsRefusedByName(t *testing.T) {
	file := must(os.ReadFile("testdata/slide.kcache"))
	payload, flipped := must(format.Decode("", file)), slices.Clone(file)
	flipped[100] ^= 1
	for _, c := range []struct {
		file []byte
		want error
	}{
		{file[:len(file)-1], stream.ErrCutShort}, {nil, stream.ErrCutShort}, {flipped, stream.ErrCorrupt},
		{format.Encode(payload[:len(payload)/2]), stream.ErrCorrupt}, {[]byte("glTF, perhaps"), stream.ErrKind},
		{stream.Format{Kind: format.Kind, Version: format.Version + 1}.Encode(payload), stream.ErrVersion},
	} {
		if _, err := read(c.file); !errors.Is(err, c.want) || !strings.HasPrefix(err.Error(), "wall.kcache: ") {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

func inflated(model *scene.Scene) []byte {
	var w writer
	if err := w.mesh(must(read(pack(model)))); err != nil {
		panic(err)
	}
	return w.data
}

// Each place in turn is cut at, or claims a million things. None may take memory on trust.
func TestNoCountIsBelieved(t *testing.T) {
	data := inflated(single(box(1), scene.Track{Translation: linear(0, 0, 0, 1, 0, 0, 1, 1, 0)}, scene.Track{}))
	var million writer
	million.int(1_000_000)
	var before, after runtime.MemStats
	for i := range data {
		if _, err := decode(t.Context(), data[:i]); err == nil {
			t.Errorf("cut to %d of %d bytes, it opens", i, len(data))
		}
		runtime.ReadMemStats(&before)
		_, _ = decode(t.Context(), slices.Concat(data[:i], million.data, data[i+1:]))
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 100_000 {
			t.Errorf("a million at byte %d takes %d bytes", i, after.TotalAlloc-before.TotalAlloc)
		}
	}
}

// FuzzDecode starts behind the checksum and the compression, which a fuzzer would not get past.
func FuzzDecode(f *testing.F) {
	f.Add(inflated(painted()))
	f.Add(inflated(single(box(1), scene.Track{Rotation: spin}, scene.Track{})))
	f.Fuzz(func(t *testing.T, data []byte) {
		mesh, err := decode(t.Context(), data)
		if err != nil {
			return
		}
		for _, p := range mesh.Primitives {
			if err := p.Validate(); err != nil {
				t.Fatal(err)
			}
			for v := range p.Positions {
				if sum := p.CachedPosition(v, p.Cache.Seconds()/3).Len(); sum-sum != 0 {
					t.Fatalf("vertex %d is nowhere", v)
				}
			}
		}
	})
}
