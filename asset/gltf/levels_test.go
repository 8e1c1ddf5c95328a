package gltf

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// A triangle whose box is 3 by 4, twice as large under a parent. Its second level is modelled at half the size.
const withLevels = `{"asset": {"version": "2.0"}, "extensionsUsed": ["MSFT_lod"], "scenes": [{"nodes": [0]}],
	"nodes": [{"children": [1], "scale": [2, 2, 2]}, {"name": "fine", "mesh": 0, "extensions": {"MSFT_lod": {"ids": %s}}, "extras": {"MSFT_screencoverage": %s}},
		{"name": "middle", "mesh": 0, "scale": [2, 2, 2]}, {"name": "coarse", "children": [4]}, {"mesh": 0}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [{"bufferView": 0, "count": 3, "componentType": 5126, "type": "VEC3"}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "data:;base64,AAAAAAAAAAAAAAAAAABAQAAAAAAAAAAAAAAAAAAAgEAAAAAA", "byteLength": 36}]}`

func TestAuthoredLevelsShareOneSphereAndMeet(t *testing.T) {
	whole := func(least, most float32) scene.DrawRange {
		return scene.DrawRange{MinCoverage: least, MaxCoverage: most, Center: mgl32.Vec3{1.5, 2, 0}, Radius: 2.5}
	}
	halved := scene.DrawRange{MinCoverage: 0.125, MaxCoverage: 0.5, Center: mgl32.Vec3{0.75, 1, 0}, Radius: 1.25}
	for _, c := range []struct {
		ids, coverage string
		want          map[string]scene.DrawRange
		problem       string
	}{
		{"[2, 3]", "[0.5, 0.125, 0.01]", map[string]scene.DrawRange{"fine": whole(0.5, 0), "middle": halved, "coarse": whole(0.01, 0.125)}, ""},
		{"[2, 3]", "[0.5, 0.125]", map[string]scene.DrawRange{"fine": whole(0.5, 0), "middle": halved, "coarse": whole(0, 0.125)}, ""},
		{"[3, 2]", "[0.5, 0, 0]", map[string]scene.DrawRange{"fine": whole(0.5, 0), "coarse": whole(0, 0.5)}, ""},
		{"[2, 3]", "[0.1, 0.5]", map[string]scene.DrawRange{"fine": {}}, "no falling MSFT_screencoverage"},
		{"[2, 3]", "null", map[string]scene.DrawRange{"fine": {}}, "no falling MSFT_screencoverage"},
		{"[1]", "[0.5, 0.1]", map[string]scene.DrawRange{"fine": whole(0, 0)}, "a part of something else"},
		{"[4]", "[0.5, 0.1]", map[string]scene.DrawRange{"fine": whole(0, 0)}, "a part of something else"},
		{"[9]", "[0.5, 0.1]", nil, "MSFT_lod"},
	} {
		s, err := Options{FS: fstest.MapFS{"a.gltf": {Data: fmt.Appendf(nil, withLevels, c.ids, c.coverage)}}}.Load("a.gltf")
		if err != nil {
			if c.want != nil || !strings.Contains(err.Error(), c.problem) {
				t.Errorf("%s, %s: %v", c.ids, c.coverage, err)
			}
			continue
		}
		got, warnings := map[string]scene.DrawRange{}, strings.Join(s.Warnings, " ")
		for _, n := range s.Nodes() {
			if n.Name != "" {
				got[n.Name] = *cmp.Or(n.Range, new(scene.DrawRange))
			}
		}
		if fmt.Sprint(got) != fmt.Sprint(c.want) || !strings.Contains(warnings, c.problem) || c.problem == "" && warnings != "" {
			t.Errorf("%s, %s: got %v, with the warnings %q", c.ids, c.coverage, got, warnings)
		}
	}
}
