package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/scene"
)

// file is a model under construction: the JSON of each top-level property, and a buffer.
type file struct {
	json map[string]string
	bin  []byte
}

// triangle returns a model of one node with one triangle that faces +Z. Accessor 0 is its positions.
func triangle() *file {
	f := &file{json: map[string]string{"asset": `{"version":"2.0"}`, "nodes": `[{"mesh":0}]`}}
	f.floats("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)
	return f.primitive(``, ``)
}

func (f *file) set(key, format string, args ...any) *file {
	f.json[key] = fmt.Sprintf(format, args...)
	return f
}

// primitive gives the one mesh accessor 0 as positions, and more attributes and properties.
func (f *file) primitive(attributes, properties string) *file {
	return f.set("meshes", `[{"name":"Door","primitives":[{"attributes":{"POSITION":0%s}%s}]}]`, attributes, properties)
}

// push appends an entry to a top-level list.
func (f *file) push(key, format string, args ...any) *file {
	entry := fmt.Sprintf(format, args...)
	if list, ok := f.json[key]; ok {
		return f.set(key, "%s,%s]", list[:len(list)-1], entry)
	}
	return f.set(key, "[%s]", entry)
}

// view appends a buffer view of data, and returns its index.
func (f *file) view(data any, properties string) int {
	start := len(f.bin)
	f.bin, _ = binary.Append(f.bin, binary.LittleEndian, data)
	f.push("bufferViews", `{"buffer":0,"byteOffset":%d,"byteLength":%d%s}`, start, len(f.bin)-start, properties)
	f.bin = append(f.bin, make([]byte, -len(f.bin)&3)...)
	return strings.Count(f.json["bufferViews"], "{") - 1
}

// accessor appends a packed accessor, with a view of its own.
func (f *file) accessor(shape string, component integer, normalized bool, data any) *file {
	layout, _ := newFormat(shape, component, normalized)
	return f.push("accessors", `{"bufferView":%d,"type":%q,"componentType":%d,"normalized":%v,"count":%d}`,
		f.view(data, ""), shape, component, normalized, binary.Size(data)/layout.size())
}

func (f *file) floats(shape string, values ...float32) *file {
	return f.accessor(shape, float, false, values)
}

// material gives the triangle texture coordinates (accessor 1) and a material. Texture 0 is a PNG.
func (f *file) material(json string) *file {
	return f.floats("VEC2", 0, 1, 1, 1, 0, 0).primitive(`,"TEXCOORD_0":1`, `,"material":0`).
		set("materials", "[%s]", json).set("textures", `[{"source":0}]`).
		set("images", `[{"uri":%q}]`, dataURI(encodePNG(image.NewGray(image.Rect(0, 0, 2, 1)))))
}

func (f *file) text(buffer string) string {
	properties := map[string]string{"buffers": fmt.Sprintf(`[{"byteLength":%d%s}]`, len(f.bin), buffer)}
	maps.Copy(properties, f.json)
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		entries = append(entries, fmt.Sprintf("%q:%s", key, properties[key]))
	}
	return "{" + strings.Join(entries, ",") + "}"
}

func (f *file) gltf() []byte { return []byte(f.text(fmt.Sprintf(`,"uri":%q`, dataURI(f.bin)))) }

func (f *file) glb() []byte { return packGLB(f.text(""), f.bin) }

func packGLB(text string, bin []byte) []byte {
	text += "   "[:-len(text)&3]
	put := binary.LittleEndian.AppendUint32
	out := put(put([]byte("glTF"), 2), uint32(28+len(text)+len(bin)))
	out = append(put(out, uint32(len(text))), "JSON"+text...)
	return append(append(put(out, uint32(len(bin))), "BIN\x00"...), bin...)
}

func (f *file) load(t *testing.T) *scene.Scene {
	t.Helper()
	s, err := Options{}.decode(t.Context(), "hall.glb", f.glb())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// first returns the first primitive of the first node.
func first(s *scene.Scene) scene.Primitive { return nodes(s)[0].Mesh.Primitives[0] }

func nodes(s *scene.Scene) (list []scene.Node) {
	for _, n := range s.Nodes() {
		list = append(list, n)
	}
	return list
}

func named(s *scene.Scene, name string) scene.NodeID {
	for id, n := range s.Nodes() {
		if n.Name == name {
			return id
		}
	}
	return scene.NodeID{}
}

func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

func encodePNG(picture image.Image) []byte {
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantNear[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-4), cmpopts.EquateComparable(scene.NodeID{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
