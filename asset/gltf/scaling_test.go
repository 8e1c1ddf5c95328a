package gltf

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/keel/keel/internal/test/assettest"
)

// indexes says, for each key of Sponza's that holds an index, which list that is into.
var indexes = map[string]string{
	"mesh": "meshes", "material": "materials", "index": "textures", "source": "images", "sampler": "samplers", "buffer": "buffers", "bufferView": "bufferViews",
	"indices": "accessors", "POSITION": "accessors", "NORMAL": "accessors", "TEXCOORD_0": "accessors", "TEXCOORD_1": "accessors", "TANGENT": "accessors",
}

// shifted returns a part of a document as it is in the nth copy, whose files are in a folder of that name.
func shifted(doc map[string]any, n int, key string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for key, inner := range value {
			object[key] = shifted(doc, n, key, inner)
		}
		return object
	case []any:
		var list []any
		for _, inner := range value {
			list = append(list, shifted(doc, n, "", inner))
		}
		return list
	case float64:
		list, _ := doc[indexes[key]].([]any)
		return value + float64(n*len(list))
	}
	if key == "uri" {
		return fmt.Sprint(n, "/", value)
	}
	return value
}

// sponzas writes one model of so many Sponzas, which share no mesh, image or file.
func sponzas(b *testing.B, copies int) string {
	source, folder := assettest.Path(b, "scene"), b.TempDir()
	text, err := os.ReadFile(filepath.Join(source, "Sponza.gltf"))
	var doc map[string]any
	if err != nil || json.Unmarshal(text, &doc) != nil {
		b.Fatal("cannot read Sponza: ", err)
	}
	all := map[string]any{"asset": doc["asset"]}
	for n := range copies {
		if err := os.CopyFS(filepath.Join(folder, fmt.Sprint(n)), os.DirFS(source)); err != nil {
			b.Fatal(err)
		}
		for key, value := range doc {
			if more, isList := shifted(doc, n, key, value).([]any); isList && key != "scenes" {
				list, _ := all[key].([]any)
				all[key] = append(list, more...)
			}
		}
	}
	path := filepath.Join(folder, "all.gltf")
	if text, err = json.Marshal(all); err != nil || os.WriteFile(path, text, 0o666) != nil {
		b.Fatal("cannot write the model: ", err)
	}
	return path
}

// For peak memory, run each size in a process of its own, with -benchtime 1x.
func BenchmarkSponzas(b *testing.B) {
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprint(copies), func(b *testing.B) {
			path := sponzas(b, copies)
			b.ReportAllocs()
			for b.Loop() {
				world, err := Load(path)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(len(primitives(world))), "primitives")
				b.ReportMetric(float64(len(world.Files)), "files")
			}
		})
	}
}
