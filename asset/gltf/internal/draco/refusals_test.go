package draco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

// victims between them have every part of the format.
var victims = []string{"integers-standard.drc", "integers-valence.drc", "sequential-coded-indices.drc", "metadata.drc", "unquantised.drc"}

func counts(stream []byte, values ...int) []byte {
	for _, value := range values {
		stream = binary.AppendUvarint(stream, uint64(value))
	}
	return stream
}

// fanOf returns a short, sound stream with any number of triangles around one vertex. Each of
// its attributes is all zeros.
func fanOf(faces, attributes int, components byte) []byte {
	// Symbols that are certain take no bits.
	always := func(symbol byte) []byte {
		return slices.Concat([]byte{1, 2, symbol + 1}, slices.Repeat([]byte{0}, int(symbol)), []byte{1, 64, 1, 0})
	}
	stream := counts([]byte("DRACO\x02\x02\x01\x01\x00\x00"), valenceCoding, faces+2, faces, 0, faces, 0, 0)
	stream = append(stream, 255, 1, 1) // The component is open.
	for _, count := range []int{1, 1, 1, 1, 1, faces - 6} {
		stream = append(counts(stream, count), always(opR)...)
	}
	creases := append(counts(nil, faces), 255, 1, 1, 0, 0, 0)
	values := slices.Concat([]byte{multiParallelogram, wrapTransform, 1}, always(0), creases, make([]byte, 8))
	return slices.Concat(counts(append(stream, 1, 255, 0, byPredictionDegree), attributes),
		slices.Repeat([]byte{0, byte(Int8), components, 0, 0}, attributes),
		slices.Repeat([]byte{integers}, attributes), slices.Repeat(values, attributes))
}

func allocatedBy(run func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func TestMemoryIsReservedBeforeItIsTaken(t *testing.T) {
	const faces = 50_000
	var mesh *Mesh
	var err error
	var reserved int64
	taken := allocatedBy(func() {
		mesh, err = Decode(fanOf(faces, 1, 3), func(count, bytesEach int) error {
			reserved += int64(count * bytesEach)
			return nil
		})
	})
	if err != nil || len(mesh.Indices) != 3*faces || mesh.Vertices != faces+2 {
		t.Fatalf("the fan is not decoded whole: %v", err)
	}
	if taken > reserved || taken < reserved/2 {
		t.Errorf("took %d bytes, having reserved %d", taken, reserved)
	}
	const limit = 2 << 20
	for _, faces := range []int{faces, 10 * faces, maxFaces} {
		if taken := allocatedBy(func() { _, err = Decode(fanOf(faces, 1, 3), budget(limit)) }); !errors.Is(err, errOverBudget) || taken > limit {
			t.Errorf("%d triangles: took %d bytes, and got %v", faces, taken, err)
		}
	}
}

func TestAnyReservationMayBeRefused(t *testing.T) {
	for _, name := range append([]string{"uncoded.drc"}, victims...) {
		data := read(t, name)
		for refused := 1; ; refused++ {
			asked := 0
			_, err := Decode(data, func(int, int) error {
				if asked++; asked == refused {
					return errOverBudget
				}
				return nil
			})
			if asked < refused {
				break
			}
			if !errors.Is(err, errOverBudget) {
				t.Errorf("%s: refusing reservation %d gave %v", name, refused, err)
			}
		}
	}
}

func TestACutOffStreamIsRefused(t *testing.T) {
	for _, name := range victims {
		data := read(t, name)
		for length := 0; length < len(data); length += 1 + length/200 {
			if _, err := Decode(data[:length:length], budget(1<<22)); !errors.Is(err, errShort) {
				t.Errorf("%s, cut to %d bytes: got %v", name, length, err)
			}
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const sequential, edgebreaker = "DRACO\x02\x02\x01\x00\x00\x00", "DRACO\x02\x02\x01\x01\x00\x00"
	const triangle = sequential + "\x01\x03\x01\x00\x01\x02"
	const oneAttribute = triangle + "\x01\x01\x00\x02\x01\x00\x00\x01" // Of one byte, stored as integers.
	for stream, want := range map[string]string{
		triangle + "\x00":                                                "<nil>",
		"glTF\x02\x00\x00\x00\x00\x00\x00":                               "does not start with DRACO",
		"DRACO\x02\x03\x00\x01\x00\x00":                                  "not a triangle mesh",
		"DRACO\x02\x01\x01\x01\x00\x00":                                  "is of version 2.1, which Keel does not read; export it with",
		sequential + "\x01\x03\x01\x00\x01\x03\x00":                      "index 3 is past its 3 vertices",
		sequential + "\xff\xff\xff\xff\x0f":                              "a count is over",
		edgebreaker + "\x00\x03\x7f\x00\x01\x00":                         "127 triangles, 3 vertices and 1 operations make no mesh",
		edgebreaker + "\x01\x03\x01\x00\x01\x00\x00":                     "has Edgebreaker coding 1",
		edgebreaker + "\x00\x03\x01\x00\x01\x00\x01\x05\x00\x00":         "a split lies outside",
		edgebreaker + "\x00\x03\x01\x00\x01\x00\x00\x01\x00\xff\x01\x00": "do not fit together",
		oneAttribute + "\x02\x01":                                        "has prediction scheme 2",
		oneAttribute + "\x01\x01":                                        "scheme 1 does not suit attribute 0",
		oneAttribute + "\xfe\x01\x01\x01\x01\x04":                        "add up to less than 1",
		oneAttribute + "\xfe\x01\x01\x01\x01\x01\x40\x01\x01":            "does not hold its 3 values",
	} {
		if _, err := Decode([]byte(stream), budget(1<<20)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", stream, err, want)
		}
	}
}

func TestIndicesWidenWithTheVertices(t *testing.T) {
	for vertices, indices := range map[int]string{
		255: "\xfe\x00\x01", 256: "\xff\x00\x00\x00\x01\x00", 1 << 16: "\xff\xff\x03\x00\x01",
		1 << 21: "\xff\xff\x1f\x00\x00\x00\x00\x00\x01\x00\x00\x00",
	} {
		stream := append(counts([]byte("DRACO\x02\x02\x01\x00\x00\x00"), 1, vertices, 1), indices+"\x00"...)
		if mesh, err := Decode(stream, budget(1<<20)); err != nil || !slices.Equal(mesh.Indices, []uint32{uint32(vertices) - 1, 0, 1}) {
			t.Errorf("%d vertices: got %v, %v", vertices, mesh, err)
		}
	}
}

func wantSoundOrRefused(t *testing.T, data []byte) {
	mesh, err := Decode(data, budget(1<<22))
	if assettest.Refused(t, err) {
		return
	}
	if len(mesh.Indices)%3 != 0 || len(mesh.Indices) > 0 && int(slices.Max(mesh.Indices)) >= mesh.Vertices {
		t.Fatalf("%d vertices have indices %v", mesh.Vertices, mesh.Indices)
	}
	for _, a := range mesh.Attributes {
		if len(a.Data) != mesh.Vertices*a.Components*a.Type.size() {
			t.Fatalf("attribute %d has %d bytes for %d vertices", a.ID, len(a.Data), mesh.Vertices)
		}
	}
}

func TestAnyByteMayBeWrong(t *testing.T) {
	for _, name := range []string{"closed-standard.drc", "positions-standard.drc", "integers-valence.drc"} {
		data := read(t, name)
		for i := range data {
			wrong := slices.Clone(data)
			wrong[i] ^= 1 << (i % 8)
			wantSoundOrRefused(t, wrong)
		}
	}
}

func FuzzDecode(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.drc")
	for _, path := range paths {
		f.Add(read(f, filepath.Base(path)))
	}
	f.Add(fanOf(20, 2, 3))
	f.Fuzz(wantSoundOrRefused)
}

// The slowest refusals are of streams that are sound until they have used up their budget.
func BenchmarkLateRefusal(b *testing.B) {
	for name, stream := range map[string][]byte{
		"triangles": fanOf(2_000_000, 2, 3), "attributes": fanOf(50_000, 1000, 1), "components": fanOf(10_000, 100, 255),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Decode(stream, budget(256<<20)); !errors.Is(err, errOverBudget) {
					b.Fatal(err)
				}
			}
		})
	}
}
