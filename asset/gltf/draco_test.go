package gltf

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
)

var recompress = flag.Bool("recompress", false, "write testdata/sail-*.glb anew, with gltf-transform")

// sail is a curved, skinned grid. Its colours, texture coordinates and weights are normalised integers.
func sail(morphs bool) *file {
	const side = 5
	var positions, normals, offsets []float32
	var uv, indices []uint16
	var colors, joints, weights []uint8
	for i := range side * side {
		x, y := i%side, i/side
		sin, cos := math.Sincos(float64(x) / 3)
		positions, normals = append(positions, float32(sin), float32(y)/4, float32(cos)), append(normals, float32(sin), 0, float32(cos))
		uv, colors = append(uv, uint16(16000*x), uint16(9000*y)), append(colors, uint8(60*x), uint8(50*y), 7, 255)
		joints, weights = append(joints, uint8(x%2), uint8(1-x%2), 0, 0), append(weights, uint8(250-20*y), uint8(5+20*y), 0, 0)
		offsets = append(offsets, 0, float32(x), float32(y+1))
		if at := uint16(i); x > 0 && y > 0 {
			indices = append(indices, at, at-1, at-side, at-1, at-side-1, at-side)
		}
	}
	f := &file{json: map[string]string{
		"asset": `{"version":"2.0"}`, "scenes": `[{"nodes":[0,1]}]`, "skins": `[{"joints":[1,2]}]`,
		"nodes": `[{"mesh":0,"skin":0},{"children":[2]},{}]`,
	}}
	properties := `,"indices":6`
	if morphs {
		properties += `,"targets":[{"POSITION":7}]`
	}
	return f.floats("VEC3", positions...).floats("VEC3", normals...).accessor("VEC2", unsignedShort, true, uv).
		accessor("VEC4", unsignedByte, true, colors).accessor("VEC4", unsignedByte, false, joints).accessor("VEC4", unsignedByte, true, weights).
		accessor("SCALAR", unsignedShort, false, indices).floats("VEC3", offsets...).
		primitive(`,"NORMAL":1,"TEXCOORD_0":2,"COLOR_0":3,"JOINTS_0":4,"WEIGHTS_0":5`, properties)
}

// trianglesOf lists all that is known of each triangle's corners, starting from each in turn.
func trianglesOf(p scene.Primitive) (triangles [][]float32) {
	for corner := range p.Indices {
		var values []float32
		for k := range 3 {
			i := p.Indices[corner-corner%3+(corner+k)%3]
			influence := p.Influences[0][i]
			values = slices.Concat(values, p.Positions[i][:], p.Normals[i][:], p.UV[0][i][:], p.Colors[i][:], influence.Weights[:],
				[]float32{float32(influence.Joints[0]), float32(influence.Joints[1])})
			for _, target := range p.Targets {
				values = append(values, target.Positions[i][:]...)
			}
		}
		triangles = append(triangles, values)
	}
	return triangles
}

func compressWithDraco(tb testing.TB, source, result string) {
	tb.Helper()
	if out, err := exec.Command("gltf-transform", "draco", source, result).CombinedOutput(); err != nil {
		tb.Fatalf("%v: %s", err, out)
	}
}

func TestDracoChangesNothing(t *testing.T) {
	for name, morphs := range map[string]bool{"sail-skinned.glb": false, "sail-morphed.glb": true} {
		path := filepath.Join("testdata", name)
		if *recompress {
			compressWithDraco(t, write(t, filepath.Join(t.TempDir(), name), sail(morphs).glb()), path)
		}
		packed, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		got, want := trianglesOf(primitives(packed)[0]), trianglesOf(first(sail(morphs).load(t)))
		wantNear(t, name+": warnings", packed.Warnings, nil)
		wantNear(t, name+": triangles", len(got), len(want))
		for _, triangle := range want {
			if !slices.ContainsFunc(got, func(other []float32) bool {
				return slices.EqualFunc(triangle, other, func(a, b float32) bool { return mgl32.Abs(a-b) < 0.004 })
			}) {
				t.Fatalf("%s lacks %v", name, triangle)
			}
		}
	}
}

// dracoTriangle is a stream with indices 2, 0, 1. Attribute 7 has its corners at 0, 2X and 2Y, as
// signed bytes. Attribute 9 has them at 0, X and Y, as unsigned bytes that it calls normalised.
const dracoTriangle = "DRACO\x02\x02\x01\x00\x00\x00" + "\x01\x03\x01\x02\x00\x01" +
	"\x01\x02" + "\x00\x01\x03\x00\x07" + "\x04\x02\x03\x01\x09" + "\x00\x00" +
	"\x00\x00\x00\x02\x00\x00\x00\x02\x00" + "\x00\x00\x00\xff\x00\x00\x00\xff\x00"

const dracoPrimitive = `{"attributes":{"POSITION":1},"extensions":{"KHR_draco_mesh_compression":{"bufferView":1,"attributes":{"POSITION":7}}}}`

// withDraco has a stream in view 1. Accessor 0 is a plain triangle's, and accessor 1 has no view.
func withDraco(stream string, primitives ...string) *file {
	f := triangle().push("accessors", `{"type":"VEC3","componentType":5126,"count":3}`)
	f.view([]byte(stream), "")
	return f.set("extensionsUsed", `["KHR_draco_mesh_compression"]`).
		set("meshes", `[{"name":"Door","primitives":[%s]}]`, strings.Join(primitives, ","))
}

func TestDracoPrimitives(t *testing.T) {
	with := func(edits ...string) string { return strings.NewReplacer(edits...).Replace(dracoPrimitive) }
	unit, double := []mgl32.Vec3{{0, 1, 0}, {0, 0, 0}, {1, 0, 0}}, []mgl32.Vec3{{0, 2, 0}, {0, 0, 0}, {2, 0, 0}}
	cases := []struct {
		name, primitive string
		want            []mgl32.Vec3
	}{
		{"quantised", dracoPrimitive, double},
		{"another attribute of the same view", with(`:7`, `:9`), unit},
		{"with a fallback", with(`"POSITION":1`, `"POSITION":0`), double},
		{"an attribute that is not compressed", with(`"POSITION":1`, `"POSITION":0`, `"POSITION":7`, ``), unit},
		{"a count that is out of date", with(`"POSITION":1`, `"POSITION":2`), double},
		{"a strip", with(`"extensions"`, `"mode":5,"extensions"`), double},
	}
	var all []string
	for _, c := range cases {
		all = append(all, c.primitive)
	}
	s := withDraco(dracoTriangle, all...).push("accessors", `{"type":"VEC3","componentType":5120,"count":2}`).load(t)
	wantNear(t, "warnings", s.Warnings, nil)
	for i, c := range cases {
		var corners []mgl32.Vec3
		p := primitives(s)[i]
		for _, index := range p.Indices {
			corners = append(corners, p.Positions[index])
		}
		wantNear(t, c.name, corners, c.want)
	}
}

func TestDracoFaults(t *testing.T) {
	with := func(old, edit string) *file {
		return withDraco(dracoTriangle, strings.Replace(dracoPrimitive, old, edit, 1))
	}
	const header = "DRACO\x02\x02\x01\x00\x00\x00"
	for want, f := range map[string]*file{
		"buffer view 1: its Draco data ends too soon":            withDraco(dracoTriangle[:40], dracoPrimitive),
		"buffer view 1: the model unpacks to far more data":      withDraco(header+"\xff\xff\xff\x7f\x03\x00", dracoPrimitive),
		"the model unpacks to far more data":                     withDraco(header+"\x00\xff\xff\xff\x3f\x01\x00", dracoPrimitive),
		"its Draco data: buffer view 4 does not exist":           with(`"bufferView":1`, `"bufferView":4`),
		"POSITION: its Draco data has no attribute 8":            with(`:7`, `:8`),
		"a primitive of mode 1 has Draco data":                   with(`"extensions"`, `"mode":1,"extensions"`),
		"POSITION: accessor 1: Draco attribute 7, with 2 compon": withDraco(strings.Replace(dracoTriangle, "\x03\x00\x07", "\x02\x00\x07", 1), dracoPrimitive),
		"morph target 0: POSITION: it has 4 elements for 3 vertices": with(`"extensions"`, `"targets":[{"POSITION":2}],"extensions"`).
			push("accessors", `{"type":"VEC3","componentType":5126,"count":4}`),
	} {
		if _, err := (Options{}).decode(t.Context(), "hall.glb", f.glb()); !strings.HasPrefix(fmt.Sprint(err), `hall.glb: mesh "Door": `+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDracoStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	l := &loader{ctx: ctx, buffers: [][]byte{[]byte(dracoTriangle)}, doc: &document{
		BufferViews: []bufferViewJSON{{Buffer: ref{set: true}, ByteLength: integer(len(dracoTriangle))}},
	}}
	if _, err := l.decodeDraco(ref{set: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyDracoBytesThatExistEarnMore(t *testing.T) {
	for viewBytes, counted := range map[int64]int64{0: 1000, 100: 900 + 100*limits.DracoDensity, 1e9: 1000 * limits.DracoDensity} {
		var b budget
		b.allow(1000)
		b.allowDraco(viewBytes)
		wantNear(t, fmt.Sprint(viewBytes, " bytes of views"), b.earned, counted*limits.Growth)
	}
}

func TestDracoSamplesMatchTheirOriginals(t *testing.T) {
	for _, name := range []string{"RiggedFigure", "MorphPrimitivesTest"} {
		packed, plain := sample(t, "extensions", name+"-Draco", name+".gltf"), sample(t, "models", name+".glb")
		wantSound(t, packed)
		wantNear(t, name+": warnings", packed.Warnings, nil)
		for i, want := range primitives(plain) {
			got := primitives(packed)[i]
			wantNear(t, name+": indices, joint sets and targets",
				[]int{len(got.Indices), len(got.Influences), len(got.Targets)}, []int{len(want.Indices), len(want.Influences), len(want.Targets)})
			for _, p := range got.Positions {
				if !slices.ContainsFunc(want.Positions, func(q mgl32.Vec3) bool { return p.Sub(q).LenSqr() < 1e-5 }) {
					t.Fatalf("%s: the original has no vertex near %v", name, p)
				}
			}
		}
	}
}

func BenchmarkDracoSponza(b *testing.B) {
	if _, err := exec.LookPath("gltf-transform"); err != nil {
		b.Skip("needs gltf-transform on PATH, to compress Sponza")
	}
	plain, packed := assettest.Path(b, "scene", "Sponza.gltf"), filepath.Join(b.TempDir(), "Sponza.gltf")
	compressWithDraco(b, plain, packed)
	for _, c := range [][2]string{{"plain", plain}, {"draco", packed}} {
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Load(c[1]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
