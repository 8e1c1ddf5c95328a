package mesh

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/data/meshlet"
	"github.com/keel/keel/internal/scenekit/clusters"
)

const triangle = `{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
	"accessors": [{"bufferView": 0, "count": 3, "componentType": 5126, "type": "VEC3"}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "data/corners.bin", "byteLength": 36}]}`

func TestACookedModelHasItsClustersUntilItChanges(t *testing.T) {
	folder := t.TempDir()
	write := func(name string, data []byte) {
		t.Helper()
		name = filepath.Join(folder, name)
		if _ = os.MkdirAll(filepath.Dir(name), 0o777); os.WriteFile(name, data, 0o666) != nil {
			t.Fatal("cannot write", name)
		}
	}
	corners := func(width float32) []byte {
		data, _ := binary.Append(nil, binary.LittleEndian, [9]float32{3: width, 7: 1})
		return data
	}
	write("in/models/sail.gltf", []byte(triangle))
	write("in/models/data/corners.bin", corners(1))
	write("in/boat.toml", []byte("[[mesh]]\nmodel = 'models/sail.gltf'"))
	if _, err := (cook.Options{Helpers: []cook.Helper{Helper()}}).Run(t.Context(), filepath.Join(folder, "in"), filepath.Join(folder, "out")); err != nil {
		t.Fatal(err)
	}
	expect := func(when string, cooked bool, warning string) {
		t.Helper()
		model, err := gltf.Load(filepath.Join(folder, "out/meshes/boat/sail.gltf"))
		if err != nil {
			t.Fatal(err)
		}
		m := meshesOf(model)[0]
		needs := clusters.NeedsOf(m.Primitives[0].Material)
		p := needs.Complete(m.Primitives[0])
		found, warnings := (*meshlet.Library)(m.Clusters).Find(needs.Input(m, 0, &p)) != nil, strings.Join(model.Warnings, " ")
		if found != cooked || !strings.Contains(warnings, warning) || warning == "" && warnings != "" {
			t.Errorf("%s: cooked is %v, with the warnings %q", when, found, warnings)
		}
	}
	expect("as it was cooked", true, "")
	write("out/meshes/boat/data/corners.bin", corners(2))
	expect("with other vertices", false, "")
	write("out/meshes/boat/sail.gltf.clusters", stream.Format{Kind: "clusters", Version: 1}.Encode(nil))
	expect("of another version", false, "sail.gltf.clusters: the file is of another version")
	write("out/meshes/boat/sail.gltf.clusters", []byte("KEELCOOK"))
	if _, err := gltf.Load(filepath.Join(folder, "out/meshes/boat/sail.gltf")); !errors.Is(err, stream.ErrCutShort) || !strings.Contains(err.Error(), "sail.gltf.clusters") {
		t.Errorf("a file that is cut short gives %v", err)
	}
}
