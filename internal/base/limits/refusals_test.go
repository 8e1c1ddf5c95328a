package limits_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/settings"
)

// A refusal is a file that is past a limit, and is read according to its name.
type refusal struct {
	name, contents string
	size           int64 // If it is not 0, the file is this long, and mostly a hole.
	want           string
}

func list(entry string, count int) string {
	return "[" + entry + strings.Repeat(","+entry, count-1) + "]"
}

// each is a list whose entries know their indices.
func each(count int, entry func(i int) string) string {
	entries := make([]string, count)
	for i := range entries {
		entries[i] = entry(i)
	}
	return "[" + strings.Join(entries, ",") + "]"
}

func model(format string, args ...any) string {
	return `{"asset":{"version":"2.0"},` + fmt.Sprintf(format, args...) + "}"
}

// zeros is a model whose accessors have no bytes. Its 16 MiB of padding earn it over 2 GiB.
func zeros(count int, nodes, primitives, more string) string {
	return model(`"buffers":[{"uri":"padding.bin"}],"nodes":%s,"meshes":[{"primitives":%s}],"accessors":%s%s`,
		nodes, primitives, list(fmt.Sprintf(`{"type":"VEC3","componentType":5126,"count":%d}`, count), 100), more)
}

func pngHeader(side uint32, depth, colorType byte) string {
	chunk := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), side), side), depth, colorType, 0, 0, 0)
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + string(binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))) + "\x00\x10\x00\x00IDAT"
}

func pictured(count int, file string) string {
	return model(`"nodes":[{"mesh":0}],"meshes":[{"primitives":%s}],"materials":%s,"textures":%s,"images":%s`,
		each(count, func(i int) string { return fmt.Sprintf(`{"material":%d}`, i) }),
		each(count, func(i int) string { return fmt.Sprintf(`{"normalTexture":{"index":%d}}`, i) }),
		each(count, func(i int) string { return fmt.Sprintf(`{"source":%d}`, i) }),
		each(count, func(i int) string {
			return fmt.Sprintf(`{"uri":"data:%d;base64,%s"}`, i, base64.StdEncoding.EncodeToString([]byte(file)))
		}))
}

func exrClaiming(size image.Point) string {
	var file bytes.Buffer
	_ = hdr.EncodeEXR(&file, hdr.NewImage(1, 1)) // If that failed, so would the test.
	const window = "Window\x00box2i\x00\x10\x00\x00\x00"
	corners, _ := binary.Append([]byte(window), binary.LittleEndian, []int32{0, 0, int32(size.X - 1), int32(size.Y - 1)})
	return strings.ReplaceAll(file.String(), window+strings.Repeat("\x00", 16), string(corners))
}

func refusals() []refusal {
	const (
		one       = `[{"mesh":0}]`
		instanced = `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}}`
		lamp      = `{"extensions":{"KHR_lights_punctual":{"light":0}}}`
		lamps     = `"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point"}]}},"nodes":%s`
		growth    = "unpacks to far more data"
	)
	points := func(i int) string { return fmt.Sprintf(`{"mode":0,"attributes":{"POSITION":%d}}`, i) }
	return []refusal{
		{"padding.bin", "", 16 << 20, ""},
		{"crowd.gltf", model(`"nodes":%s`, list("{}", 4096)), 0, ""},
		{"lamps.gltf", model(lamps, list(lamp, 256)), 0, ""},
		{"liar.png", pngHeader(limits.ImageSide, 16, 6), 1 << 20, ""},

		{"long.glb", "glTF", limits.FileBytes + 1, "over 4 GiB"},
		{"long.hdr", "#?RGBE\n", limits.FileBytes + 1, "over 4 GiB"},
		{"long.cube", "", limits.TableBytes + 1, "over 512 MiB"},
		{"long.toml", "", limits.TOMLBytes + 1, "over 16 MiB"},
		{"long.settings", "", limits.TOMLBytes + 1, "over 16 MiB"},
		{"long.glsl", "", 1 << 30, "over 4 MiB"},
		{"nested.toml", "a = " + strings.Repeat("[", 1<<20), 0, "nest over 64 deep"},
		{"word.settings", strings.Repeat("a", 1<<20) + " = 1", 0, "no setting"},
		{"dotted.settings", strings.Repeat("a.", 1<<19) + "a = 1", 0, "nest over 64 deep"},

		{"wide-image.gltf", pictured(1, pngHeader(limits.ImageSide+1, 8, 6)), 0, "between 1 and 16384"},
		{"many-images.gltf", pictured(9, pngHeader(limits.ImageSide, 1, 0)+strings.Repeat("x", 1<<15)), 0, "pass 8 GiB"},
		{"lying-image.toml", "[decal]\nposition = [0, 0, 0]\nsize = 1\ncolor-texture = 'liar.png'", 0, "claims 16384×16384 texels"},
		{"vast.hdr", "#?RGBE\n\n-Y 16385 +X 16384\n", 0, "too large"},
		{"vast.exr", exrClaiming(image.Pt(16385, 16384)), 0, "too large"},
		{"lying.exr", exrClaiming(image.Pt(16384, 16384)), 0, "cut off"},
		{"wide.cube", "LUT_3D_SIZE 161", 0, "from 2 to 160"},
		{"curve.cube", "LUT_1D_SIZE 65537", 0, "from 2 to 65536"},

		{"vertices.gltf", zeros(limits.Vertices+1, one, "["+points(0)+"]", ""), 0, "the limit is 134217728"},
		{"primitives.gltf", zeros(1e7, one, each(100, points), ""), 0, growth},
		{"targets.gltf", zeros(1e7, one, `[{"mode":0,"attributes":{"POSITION":0},"targets":`+list(`{"POSITION":1}`, 100)+"}]", ""), 0, growth},
		{"keys.gltf", zeros(1e7, "[{}]", "[]", `,"animations":[{"samplers":`+each(100, func(i int) string { return fmt.Sprintf(`{"output":%d}`, i) })+"}]"), 0, growth},
		{"meshopt.gltf", model(`"bufferViews":%s`, list(`{"byteLength":1e8,"extensions":{"EXT_meshopt_compression":{}}}`, 100)), 0, growth},
		{"materials.gltf", model(`"materials":%s`, list("{}", 1<<20)), 0, growth},

		{"nodes.gltf", model(`"nodes":%s`, list("{}", limits.Nodes+1)), 0, "over 4194304 nodes"},
		{"instances.gltf", zeros(1e5, list(instanced, 100), "[]", ""), 0, "over 4194304 nodes"},
		{"nodes.toml", strings.Repeat("[[model]]\nfile = 'crowd.gltf'\n", 1024), 0, "over 4194304 nodes"},
		{"deep.gltf", model(`"nodes":%s`, each(limits.NodeDepth+1, func(i int) string {
			if i == 0 {
				return "{}"
			}
			return fmt.Sprintf(`{"children":[%d]}`, i-1)
		})), 0, "over 65536 nodes deep"},
		{"lights.gltf", model(lamps, list(lamp, limits.Lights+1)), 0, "over 65536 lights"},
		{"lights.toml", strings.Repeat("[[model]]\nfile = 'lamps.gltf'\n", 257), 0, "over 65536 lights"},
	}
}

// written returns the folder of the files, and those of them that must be refused.
func written(tb testing.TB) (folder string, refused []refusal) {
	folder = tb.TempDir()
	for _, r := range refusals() {
		path := filepath.Join(folder, r.name)
		err := os.WriteFile(path, []byte(r.contents), 0o666)
		if err == nil && r.size > 0 {
			err = os.Truncate(path, r.size)
		}
		if err != nil {
			tb.Fatal(err)
		}
		if r.want != "" {
			refused = append(refused, refusal{name: r.name, want: r.want})
		}
	}
	return folder, refused
}

func (r refusal) check(tb testing.TB, folder string) {
	var err error
	switch path := filepath.Join(folder, r.name); filepath.Ext(path) {
	case ".gltf", ".glb":
		_, err = gltf.Load(path)
	case ".hdr", ".exr":
		_, err = hdr.Load(path)
	case ".cube":
		_, err = hdr.LoadCube(path)
	case ".toml":
		_, err = stage.Load(path)
	case ".glsl":
		_, err = shader.Load(path)
	case ".settings":
		err = new(settings.Settings).Load(path)
	}
	if said := fmt.Sprint(err); !strings.Contains(said, r.name) || !strings.Contains(said, r.want) {
		tb.Errorf("%s: got %v, want %q", r.name, err, r.want)
	}
}

func TestInputPastALimitIsRefusedBeforeItTakesMemory(t *testing.T) {
	folder, refused := written(t)
	for _, r := range refused {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r.check(t, folder)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 128<<20 {
			t.Errorf("%s: allocated %d MiB", r.name, taken>>20)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	folder, refused := written(b)
	for _, r := range refused {
		b.Run(r.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				r.check(b, folder)
			}
		})
	}
}
