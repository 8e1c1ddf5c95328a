package gltf

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

var repack = flag.Bool("repack", false, "write testdata/ring-*.glb anew, with gltfpack")

// packings are gltfpack's flags for each fixture. Between them they use every mode and filter.
var packings = map[string]string{
	"ring-ext.glb":   "-cc",
	"ring-khr.glb":   "-cz -ce khr",
	"ring-wide.glb":  "-cz -ce khr -vpf -vn 12 -vc 12",
	"ring-float.glb": "-c -ce khr -noq",
}

// ring is a coloured torus that tumbles and bobs, with a line around it. It has more vertices
// than fit in one compressed block.
func ring() *file {
	const around, across = 24, 12
	var positions, normals, colors, times, turns, moves []float32
	var triangles, lines []uint16
	at := func(i, j int) uint16 { return uint16(i%around*across + j%across) }
	for i := range around {
		turn := mgl32.QuatRotate(2*math.Pi*float32(i)/around, mgl32.Vec3{0, 1, 0})
		for j := range across {
			n := turn.Rotate(mgl32.Rotate3DZ(2 * math.Pi * float32(j) / across).Col(0))
			p := turn.Rotate(mgl32.Vec3{1, 0, 0}).Add(n.Mul(0.4))
			positions, normals = append(positions, p[:]...), append(normals, n[:]...)
			colors = append(colors, float32(i)/around, float32(j)/across, 0.25, 1-float32(j)/20)
			triangles = append(triangles, at(i, j), at(i+1, j), at(i+1, j+1), at(i, j), at(i+1, j+1), at(i, j+1))
		}
		lines = append(lines, at(i, 0), at(i+1, 0))
	}
	for key := range 7 {
		q := mgl32.QuatRotate(float32(key), mgl32.Vec3{1, float32(key), -2}.Normalize())
		times, turns, moves = append(times, float32(key)/10), append(turns, q.X(), q.Y(), q.Z(), q.W), append(moves, 0, float32(key%2), -0.5)
	}
	f := &file{json: map[string]string{"asset": `{"version":"2.0"}`, "nodes": `[{"mesh":0}]`, "scenes": `[{"nodes":[0]}]`}}
	return f.floats("VEC3", positions...).floats("VEC3", normals...).floats("VEC4", colors...).
		accessor("SCALAR", unsignedShort, false, triangles).accessor("SCALAR", unsignedShort, false, lines).
		floats("SCALAR", times...).floats("VEC4", turns...).floats("VEC3", moves...).
		set("meshes", `[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":1,"COLOR_0":2},"indices":3},
			{"attributes":{"POSITION":0},"indices":4,"mode":1}]}]`).
		set("animations", `[{"samplers":[{"input":5,"output":6},{"input":5,"output":7}],"channels":[
			{"sampler":0,"target":{"node":0,"path":"rotation"}},{"sampler":1,"target":{"node":0,"path":"translation"}}]}]`)
}

// vertex is in the world's space, since gltfpack moves the scale of positions into a node.
type vertex struct {
	position, normal mgl32.Vec3
	color            mgl32.Vec4
}

// elementsOf returns a scene's triangles and lines, as lists of their corners.
func elementsOf(s *scene.Scene) (elements [][]vertex) {
	for id, n := range s.Nodes() {
		if n.Mesh == nil {
			continue
		}
		for _, p := range n.Mesh.Primitives {
			var corners []vertex
			for _, i := range p.Indices {
				v := vertex{position: mgl32.TransformCoordinate(p.Positions[i], s.World(id))}
				if p.Topology == scene.Triangles {
					v.normal, v.color = mgl32.TransformNormal(p.Normals[i], s.World(id)).Normalize(), p.Colors[i]
				}
				corners = append(corners, v)
			}
			elements = slices.AppendSeq(elements, slices.Chunk(corners, map[bool]int{true: 3, false: 2}[p.Topology == scene.Triangles]))
		}
	}
	return elements
}

// sameElement allows for quantisation, and for a triangle that starts at another corner.
func sameElement(a, b []vertex) bool {
	for start := range b {
		if slices.EqualFunc(a, slices.Concat(b[start:], b[:start]), func(v, w vertex) bool {
			return v.position.Sub(w.position).Len() < 0.003 && v.normal.Sub(w.normal).Len() < 0.02 && v.color.Sub(w.color).Len() < 0.015
		}) {
			return true
		}
	}
	return false
}

func TestGltfpackChangesNothing(t *testing.T) {
	const seconds = 0.4
	original := ring().load(t)
	original.SetTime(seconds)
	want := elementsOf(original)
	for name, flags := range packings {
		path := filepath.Join("testdata", name)
		if *repack {
			source := write(t, filepath.Join(t.TempDir(), "ring.glb"), ring().glb())
			if out, err := exec.Command("gltfpack", append(strings.Fields(flags), "-af", "10", "-i", source, "-o", path)...).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		}
		packed, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		packed.SetTime(seconds)
		got := elementsOf(packed)
		wantNear(t, name+": warnings", packed.Warnings, nil)
		wantNear(t, name+": elements", len(got), len(want))
		for _, element := range want {
			if !slices.ContainsFunc(got, func(other []vertex) bool { return sameElement(element, other) }) {
				t.Fatalf("%s lacks %v", name, element)
			}
		}
	}
}

func TestMeshoptFaults(t *testing.T) {
	data, err := os.ReadFile("testdata/ring-ext.glb")
	if err != nil {
		t.Fatal(err)
	}
	text, bin, _ := unpack(data)
	for _, c := range []struct{ old, new, want string }{
		{`"fallback":true}}`, `"fallback":true}},"uri":"absent.bin"`, "<nil>"},
		{`"count":288`, `"count":289`, "its 289 compressed elements of 4 bytes do not make its 1152 bytes"},
		{`"buffer":0,"byteOffset":0`, `"buffer":0,"byteOffset":90000`, "at offset 90000 are past its buffer's"},
		{`"OCTAHEDRAL"`, `"CUBIC"`, `compression filter "CUBIC" is unknown`},
	} {
		if !bytes.Contains(text, []byte(c.old)) {
			t.Fatalf("the fixture lacks %s", c.old)
		}
		_, err := Options{}.decode(t.Context(), "ring.glb", packGLB(strings.Replace(string(text), c.old, c.new, 1), bin))
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %s", c.new, err, c.want)
		}
	}
}
