package gltf

import (
	"bytes"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestContentDecidesTheFormat(t *testing.T) {
	f := triangle()
	for name, data := range map[string][]byte{
		"binary.gltf":   f.glb(),
		"text.glb":      f.gltf(),
		"bom.gltf":      append([]byte("\xef\xbb\xbf"), f.gltf()...),
		"trailing.glb":  append(f.glb(), "left by a download"...),
		"decimals.gltf": []byte(strings.NewReplacer(":0", ":0.0", ":3}", ":3e0}", "5126", "5126.00").Replace(string(f.gltf()))),
		"minor.gltf":    triangle().set("asset", `{"version":"2.1","minVersion":"2.0"}`).gltf(),
	} {
		s, err := Load(write(t, filepath.Join(t.TempDir(), name), data))
		if err != nil {
			t.Fatal(err)
		}
		wantNear(t, "name", s.Name, name)
		wantNear(t, name, first(s).Positions, []mgl32.Vec3{{}, {1, 0, 0}, {0, 1, 0}})
	}
}

// badFiles maps the message that follows a file's name to the file.
func badFiles() map[string][]byte {
	const tooLarge = "the model unpacks to far more data than its files hold; a count or size in it must be wrong"
	vec3 := func(properties string) *file {
		return triangle().set("accessors", `[{"type":"VEC3","componentType":5126,%s}]`, properties)
	}
	view := func(properties string) *file { return triangle().set("bufferViews", `[{%s}]`, properties) }
	tree := func(nodes string) *file { return triangle().set("nodes", "%s", nodes) }
	bad := map[string][]byte{
		" is empty":                         nil,
		" is UTF-16 text; save it as UTF-8": []byte("\xff\xfe{\x00"),
		" is not glTF: it starts with neither JSON nor a GLB header":    []byte("solid cube"),
		" is not glTF 2.0: it has no asset.version":                     []byte("{}"),
		" is glTF 1.0, which Keel does not read; export it as glTF 2.0": []byte(`{"scene":"main","nodes":{},"asset":{"version":"1.0"}}`),
		" is cut off inside its GLB header":                             []byte("glTF\x02"),
		" is cut off: it has 12 of its 99 bytes":                        []byte("glTF\x02\x00\x00\x00c\x00\x00\x00"),
		" has no JSON chunk":                                            []byte("glTF\x02\x00\x00\x00\x00\x00\x00\x00"),
		`: chunk "JSON": its 255 bytes run past the end of the file`:    []byte("glTF\x02\x00\x00\x00\x14\x00\x00\x00\xff\x00\x00\x00JSON"),
		": line 2: broken JSON: unexpected end of JSON input":           []byte("{\n\"asset\":"),

		`: mesh "Door": POSITION: accessor 0: buffer view 0: its buffer has no URI, and no binary chunk stands in for one`: []byte(triangle().text("")),
	}
	for message, f := range map[string]*file{
		" is glTF 2.1, which Keel does not read; export it as glTF 2.0":                                triangle().set("asset", `{"version":"2.1","minVersion":"2.1"}`),
		" needs EXT_texture_avif, which Keel does not read; export it with PNG, JPEG or WebP textures": triangle().set("extensionsRequired", `["KHR_draco_mesh_compression","EXT_texture_avif"]`),
		` needs A\nB, which Keel does not read; export it without that extension`:                      triangle().set("extensionsRequired", `["A\nB"]`),

		": nodes[0].mesh: found 0.5 where a whole number from 0 to 4294967295 belongs": tree(`[{"mesh":0.5}]`),
		": nodes[0].mesh: found -1 where a whole number from 0 to 4294967295 belongs":  tree(`[{"mesh":-1}]`),
		": nodes[0].scale: found [1, 2] where a list of 3 finite numbers belongs":      tree("[{\"scale\":[1,\n2]}]"),
		": nodes: found object where a list belongs":                                   tree(`{}`),
		": node 0: mesh 1 does not exist; there are 1":                                 tree(`[{"mesh":1}]`),
		": node 0: children: it names no node":                                         tree(`[{"children":[null]}]`),
		": node 0: it is its own ancestor":                                             tree(`[{"children":[0]}]`),
		`: node "Loop": it is its own ancestor`:                                        tree(`[{},{"name":"Loop","children":[0,2]},{"name":"Loop","children":[1]}]`),
		": node 2: it has two parents, node 0 and node 1":                              tree(`[{"children":[2]},{"children":[2]},{}]`),
		": node 1: it has two parents, scene 0 and node 0":                             tree(`[{"children":[1]},{}]`).set("scenes", `[{"nodes":[0,1]}]`),
		": node 1: its transform is not finite":                                        tree(`[{"scale":[1e30,1,1],"children":[1]},{"scale":[1e30,1,1]}]`),
		": scene 0 does not exist; there are 0":                                        triangle().set("scene", "0"),
		`: light 0: type "area" is unknown`:                                            lit(`{"type":"area"}`),

		": buffer 0: it is cut off: it has 36 of its 4000000000 bytes":                                           triangle().set("buffers", `[{"byteLength":4e9}]`),
		": buffer 0: its data: URI is broken: illegal base64 data at input byte 0":                               triangle().set("buffers", `[{"uri":"data:;base64,!"}]`),
		`: mesh "Door": POSITION: accessor 0: buffer view 0: it names no buffer`:                                 view(`"byteLength":36`),
		`: mesh "Door": POSITION: accessor 0: buffer view 0: its 36 bytes at offset 4 are past its buffer's 36`:  view(`"buffer":0,"byteOffset":4,"byteLength":36`),
		`: mesh "Door": POSITION: accessor 0: its elements of 12 bytes overlap at a stride of 4`:                 view(`"buffer":0,"byteLength":36,"byteStride":4`),
		`: mesh "Door": POSITION: accessor 0: its 3 elements at offset 4 are past the 36 bytes of buffer view 0`: vec3(`"bufferView":0,"byteOffset":4,"count":3`),
		`: mesh "Door": POSITION: accessor 0: sparse part: index 3 is past its 3 elements`:                       sparse(``, 3),
		`: mesh "Door": POSITION: accessor 0: sparse part: its indices must rise, but 1 follows 2`:               sparse(``, 2, 1),
		`: mesh "Door": ` + tooLarge:       vec3(`"count":1e8`),
		`: node 0: instances: ` + tooLarge: vec3(`"count":1e6`).set("nodes", `[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}}]`),

		`: mesh "Door": index 812 is past its 3 vertices`:                          triangle().accessor("SCALAR", unsignedShort, false, []uint16{0, 1, 812}).primitive(``, `,"indices":1`),
		`: mesh "Door": indices: they are not unsigned integers`:                   triangle().floats("SCALAR", 0, 1, 2).primitive(``, `,"indices":1`),
		`: mesh "Door": mode 7 is unknown`:                                         triangle().primitive(``, `,"mode":7`),
		`: mesh "Door": NORMAL: it has 1 elements for 3 vertices`:                  triangle().floats("VEC3", 0, 0, 1).primitive(`,"NORMAL":1`, ``),
		`: mesh "Door": TEXCOORD_0: accessor 0: its type is "VEC3", not VEC2`:      triangle().primitive(`,"TEXCOORD_0":0`, ``),
		`: mesh 0: the position of vertex 1 is not finite`:                         triangle().floats("VEC3", 0, 0, 0, nan, 0, 0).set("meshes", `[{"primitives":[{"mode":0,"attributes":{"POSITION":1}}]}]`),
		`: mesh "Door": morph target 0: a position is not finite`:                  triangle().floats("VEC3", infinity, 0, 0, 0, 0, 0, 0, 0, 0).primitive(``, `,"targets":[{"POSITION":1}]`),
		`: mesh "Door": it has only one of JOINTS_0 and WEIGHTS_0`:                 skinned().primitive(`,"JOINTS_0":1`, ``),
		`: mesh "Door": joint 1 is past the 1 of its skin`:                         skinned().set("skins", `[{"joints":[1]}]`),
		`: skin 0: it has 2 inverse bind matrices for 3 joints`:                    skinned().set("skins", `[{"joints":[0,1,2],"inverseBindMatrices":5}]`),
		`: animation "Wave": channel 0: times: they do not rise`:                   animated(2, 1),
		`: animation "Wave": channel 0: times: one is not finite`:                  animated(0, infinity),
		`: animation "Wave": channel 3: it has 12 numbers where its 2 keys need 6`: animated(0, 1).primitive(``, `,"targets":[{}]`),

		": material 0: it names no texture":                                       triangle().material(`{"normalTexture":{}}`),
		": image 0: it is not a PNG, JPEG or WebP image; save it as one of those": pictured("data:,GIF89a"),
		": image 0: it is 20000×1; resize it to between 1 and 16384 on each side": pictured(claiming(20000, 1)),
		": image 0: it claims 16384×16384 texels in only 71 bytes":                pictured(claiming(16384, 16384)),
		": image 0: broken PNG: png: invalid format: not enough pixel data":       pictured(claiming(9, 9)),
	} {
		bad[message] = f.glb()
	}
	return bad
}

func TestBadFilesGiveOneLineAndCostLittle(t *testing.T) {
	for want, data := range badFiles() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Options{}.decode(t.Context(), "hall.glb", data)
		runtime.ReadMemStats(&after)
		wantNear(t, "error", fmt.Sprint(err), "hall.glb"+want)
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<20 {
			t.Errorf("%s: allocated %d bytes", want, allocated)
		}
	}
}

func TestOldBinaryIsNamed(t *testing.T) {
	_, err := Options{}.decode(t.Context(), "hall.glb", bytes.Replace(triangle().glb(), []byte("glTF\x02"), []byte("glTF\x01"), 1))
	wantNear(t, "error", fmt.Sprint(err), "hall.glb is glTF 1.0, which Keel does not read; export it as glTF 2.0")
}
