package stage

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// exported is a base with a lamp and a camera under a turned and scaled node, and two materials of one name.
func exported(t *testing.T, more ...string) Options {
	files := fstest.MapFS{
		"room.gltf": {Data: []byte(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 3, 4]}],
			"extensionsUsed": ["KHR_lights_punctual"], "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 5, "spot": {}}, {"type": "point"}]}},
			"nodes": [{"name": "Rig", "children": [1, 2], "translation": [1, 0, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "scale": [2, 2, 2]},
				{"name": "Key", "translation": [0, 1, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}, {"name": "Eye", "camera": 0},
				{"name": "Bulb", "extensions": {"KHR_lights_punctual": {"light": 1}}}, {"name": "Wall", "mesh": 0}],
			"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
			"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}, {"attributes": {"POSITION": 0}, "material": 1}]}],
			"materials": [{"name": "Paint"}, {"name": "Paint", "doubleSided": true}],
			"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]}],
			"bufferViews": [{"buffer": 0, "byteLength": 36}],
			"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA"}]}`)},
		"export.toml": {Data: []byte("base = 'room.gltf'\nlut = 'a.cube'\n[settings]\nbloom = false\nssao-radius = 2\n" +
			"[sun]\ndirection = [0, -1, 1]\n[environment.atmosphere]\nhaze = 3\nclouds = 0.5\n[fog]\ndensity = 0.1")},
	}
	dusk, err := os.ReadFile("testdata/dusk.hdr")
	if err != nil {
		t.Fatal(err)
	}
	files["dusk.hdr"] = &fstest.MapFile{Data: dusk}
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	return Options{FS: files}
}

const onExport = "base = 'export.toml'\n"

var revisions = []string{
	onExport,
	onExport + `view = "Eye"
		lut = false
		settings = {ssao-quality = "ultra", quality = "low", ssao-radius = 3}
		environment.atmosphere.haze = 7
		fog.anisotropy = 0.5
		material = [{name = "Paint", roughness = 0.5}, {name = "Paint", occurrence = 2, emissive = [0, 9, 0]}]
		node = [
			{name = "Key", position = [4, 5, 6], direction = [1, 0, 0], candela = 70, outer-angle = 20},
			{name = "Bulb", radius = 0.25, color = [1, 0, 0]}, {name = "Wall", hidden = true},
			{name = "Eye", eye = [0, 1, 2], target = [0, 1, 0], fov = 30}, {name = "Sun", hour = 12, latitude = 0, day = 81.25},
		]`,
	onExport + `environment.panorama = "dusk.hdr"
		node = [{name = "Key", position = [0, 0, 3]}]
		light = [{type = "point", position = [0, 1, 0], candela = 2}, {name = "B", type = "sphere", position = [1, 1, 0], candela = 3, radius = 1}]
		camera = [{name = "A", eye = [0, 0, 1], target = [0, 0, 0]}]
		sequence.shot = [{camera = "A", seconds = 1}, {camera = "Eye", seconds = 2, blend = 1}]`,
	onExport + `environment.sky = true
		light = [{name = "B", type = "point", position = [1, 1, 0], candela = 3, hidden = true}]`,
}

func TestAStageChangesItsBase(t *testing.T) {
	o := exported(t, "my.toml", revisions[1])
	s, err := o.Open(t.Context(), "my.toml")
	if err != nil {
		t.Fatal(err)
	}
	w := s.World
	key, bulb, wall := named(w, "Key")[0], named(w, "Bulb")[0], named(w, "Wall")[0]
	wantNear(t, "places", []mgl32.Vec3{key.Transform.Col(3).Vec3(), forward(key), forward(named(w, "Sun")[0])}, []mgl32.Vec3{{4, 5, 6}, {1, 0, 0}, {0, -1, 0}})
	wantNear(t, "the spot", key.Light, scene.Light{Kind: scene.Spot, Color: white, Intensity: 70, OuterAngle: 20})
	wantNear(t, "the point", bulb.Light, scene.Light{Kind: scene.Sphere, Color: mgl32.Vec3{1, 0, 0}, Intensity: 1, Radius: 0.25})
	wantNear(t, "the camera", w.Cameras(), []scene.Camera{{Name: "Eye", Eye: mgl32.Vec3{0, 1, 2}, Target: mgl32.Vec3{0, 1, 0}, Up: mgl32.Vec3{0, 1, 0}, FieldOfView: 30, Near: 0.1}})
	first, second := wall.Mesh.Primitives[0].Material, wall.Mesh.Primitives[1].Material
	wantNear(t, "materials", []float32{first.Roughness, second.Roughness, first.Emissive[1], second.Emissive[1]}, []float32{0.5, 0.5, 0, 9})
	wantNear(t, "the air", []float32{w.Environment.Sky.Haze, w.Environment.Sky.Clouds, w.Fog.Density, w.Fog.Anisotropy}, []float32{7, 0.5, 0.1, 0.5})
	wantNear(t, "the rest", []any{wall.Hidden, w.Name, w.Files, len(w.Warnings)}, []any{true, "my.toml", []string{"my.toml", "export.toml", "room.gltf", "a.cube"}, 0})

	want := settings.Campaign()
	_ = want.Set("quality", "low")
	want.Bloom, want.SSAORadius, want.SSAOQuality = false, 3, settings.Ultra
	alone, err := o.LoadLook(t.Context(), "my.toml")
	for _, look := range []*Look{s.Look, alone} {
		got := settings.Campaign()
		if look.Apply(&got); err != nil || got != want || look.View != "Eye" || look.LUT != "" {
			t.Errorf("got %+v, %v", look, err)
		}
	}
}

// summary has all that a stage can change, whatever the order of its nodes.
func summary(s Stage) (lines []string) {
	w := s.World
	for id, n := range w.Nodes() {
		camera, _ := w.Camera(id)
		lines = append(lines, fmt.Sprintf("%s %v %.4f %+v %.4v", n.Name, n.Hidden, [16]float32(w.World(id)), w.Light(id), camera))
		for i := 0; n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
			lines = append(lines, fmt.Sprintf("%d %+v", i, *n.Mesh.Primitives[i].Material))
		}
	}
	for i := 0; s.Sequence != nil && i < len(s.Sequence.Shots); i++ {
		n, _ := w.Node(s.Sequence.Shots[i].Camera)
		lines = append(lines, fmt.Sprint("shot ", i, n.Name))
	}
	e := w.Environment
	sun, _ := w.Node(e.Sky.Sun)
	if e.Sky.Sun = (scene.NodeID{}); e.Panorama != nil {
		lines = append(lines, fmt.Sprint(e.Panorama.Pix[:4]))
	}
	slices.Sort(lines)
	return append(lines, fmt.Sprint(e.Color, e.Sky, sun.Name, w.Fog, *s.Look, w.Warnings))
}

func TestARevisedStageIsAsIfItWereOpenedAnew(t *testing.T) {
	o := exported(t)
	for _, from := range revisions {
		for _, to := range revisions {
			e, err := o.Edit(t.Context(), "my.toml", from)
			fresh, freshErr := o.Edit(t.Context(), "my.toml", to)
			if err != nil || freshErr != nil {
				t.Fatal(err, freshErr)
			}
			if _, err := e.Revise(to); err != nil {
				t.Fatal(err)
			}
			wantNear(t, from+"\nto "+to, summary(e.Stage), summary(fresh.Stage))

			_, revision := e.World.Changes(nil, 0)
			panorama := e.World.Environment.Panorama
			materials, _ := e.Revise(to + "\n# The same.")
			if nodes, _ := e.World.Changes(nil, revision); len(nodes)+len(materials) > 0 || panorama != e.World.Environment.Panorama {
				t.Errorf("%s: the same again changed %v and %v", to, nodes, materials)
			}
			for _, wrong := range []string{"[[model]]\nfile = 'room.gltf'", "[[sequence.shot]]\nseconds = 1\ncamera = 'None'", "[sun]"} {
				if _, err := e.Revise(onExport + wrong); err == nil {
					t.Errorf("%s is accepted", wrong)
				}
				wantNear(t, "after "+wrong, summary(e.Stage), summary(fresh.Stage))
			}
		}
	}
}

func TestSections(t *testing.T) {
	e, err := exported(t).Edit(t.Context(), "my.toml", revisions[2])
	if err != nil {
		t.Fatal(err)
	}
	var got []Section
	for _, id := range e.LightsAndCameras()[:4] {
		got = append(got, e.Node(id))
	}
	for _, s := range e.Materials() {
		got = append(got, s)
	}
	wantNear(t, "sections", got, []Section{{"camera", 0, "A", 0}, {"light", 0, "", 0}, {"light", 1, "B", 0}, {"node", 0, "Key", 0}, {"material", 0, "Paint", 1}, {"material", 0, "Paint", 2}})
}

func TestNamesThatAreGoneAreWarningsOnlyOverABase(t *testing.T) {
	for text, want := range map[string]string{
		"view = 'Ey'":                                   `there is no camera "Ey"; did you mean "Eye"`,
		"variant = 'Red'":                               "my.toml has no variants",
		"node = [{name = 'Kay'}]":                       `node: no model has a node "Kay"; did you mean "Key"`,
		"node = [{name = 'Key', width = 1}]":            `node: "Key" has no use for width`,
		"material = [{name = 'Paint', occurrence = 3}]": "material: occurrence is 3, and only 2 have that name",
	} {
		if _, err := exported(t).Edit(t.Context(), "my.toml", "model.file = 'room.gltf'\n"+text); err == nil || !strings.HasPrefix(err.Error(), "my.toml:2: "+want) {
			t.Errorf("%s: got %v", text, err)
		}
		e, err := exported(t).Edit(t.Context(), "my.toml", onExport+text)
		if err != nil || len(e.World.Warnings) != 1 || !strings.HasPrefix(e.World.Warnings[0], "my.toml:2: "+want) {
			t.Errorf("%s over a base: got %v", text, err)
		}
	}
}

func TestAStageCannotBeItsOwnBase(t *testing.T) {
	o := exported(t, "a.toml", "base = 'a.toml'")
	_, err := o.Load("a.toml")
	_, lookErr := o.LoadLook(t.Context(), "a.toml")
	if !strings.HasSuffix(fmt.Sprint(err), "its own base?") || fmt.Sprint(lookErr) != err.Error() {
		t.Errorf("got %v and %v", err, lookErr)
	}
}
