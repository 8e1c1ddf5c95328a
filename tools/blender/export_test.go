package main

import (
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

type vec3 = mgl32.Vec3

func near[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0.02, 1e-4)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// workshop is the export of testdata/workshop.py, in which a unit is half a metre.
type workshop struct {
	*scene.Scene
	ids map[string]scene.NodeID
}

func (w workshop) node(name string) scene.Node {
	n, _ := w.Node(w.ids[name])
	return n
}

func (w workshop) material(t *testing.T, node string) *scene.Material {
	t.Helper()
	if w.node(node).Mesh == nil {
		t.Fatalf("%s has no mesh", node)
	}
	return w.node(node).Mesh.Primitives[0].Material
}

// The script itself checks the errors, that the .blend stays as it is, and that one studio is started.
func TestTheButtonExportsWhatBlenderKnows(t *testing.T) {
	slow.Test(t)
	blend := filepath.Join(t.TempDir(), "-l'été $(x) ##1.blend")
	if out := run(t, "workshop.py", blend); !strings.Contains(out, `object "Screen": the camera sees it`) {
		t.Errorf("it does not pass on the export's warning:\n%s", out)
	}
	s := open(t, blend)
	w := workshop{s.World, map[string]scene.NodeID{}}
	for id, n := range w.Nodes() {
		w.ids[n.Name] = id
	}
	t.Run("lights", w.checkLights)
	t.Run("meshes", w.checkMeshes)
	t.Run("nodes that adjust an image", w.checkAdjustments)
	t.Run("cameras and animation", w.checkMotion)

	look := settings.Campaign()
	s.Look.Apply(&look)
	if look.AutoExposure || look.Exposure != 1.5 || look.ToneMap != hdr.PBRNeutral || look.Bloom {
		t.Errorf("the look is %+v", look)
	}
	shots := s.Sequence.Shots
	if len(shots) != 2 || shots[0].Length != 1500*time.Millisecond || shots[1].Length != time.Second/2 || shots[1].Camera != w.ids["Close"] {
		t.Errorf("the shots are %+v", shots)
	}
}

func (w workshop) checkLights(t *testing.T) {
	near(t, "the world", w.Environment.Color, vec3{0.2, 0.4, 0.6})
	const coneDegrees = 0.2 * 180 / math.Pi
	for name, want := range map[string]scene.Light{
		"Sun":   {Kind: scene.Directional, Intensity: 5, AngularDiameter: 4}, // As the second export has it.
		"Bulb":  {Kind: scene.Sphere, Intensity: 1, Radius: 0.1},
		"Spot":  {Kind: scene.Spot, Intensity: 1.01, Radius: 0.05, InnerAngle: coneDegrees, OuterAngle: coneDegrees * 1.01},
		"Panel": {Kind: scene.Rectangle, Intensity: 1, Width: 3, Height: 0.5},
		"Disc":  {Kind: scene.Disc, Intensity: 9, Radius: 0.5}, // As the artist's stage has it.
	} {
		want.Color = vec3{1, 1, 1}
		near(t, name, w.Light(w.ids[name]), want)
	}
	near(t, "a light that no render shows", w.node("Off").Light, scene.Light{})
	near(t, "the bulb's place", w.World(w.ids["Bulb"]).Col(3).Vec3(), vec3{0.5, 1.5, -1})
	near(t, "toward the sun", w.World(w.ids["Sun"]).Col(2).Vec3(), vec3{0, 1, 1}.Normalize())
}

func (w workshop) checkMeshes(t *testing.T) {
	ball, slab, pane := w.material(t, "Ball"), w.material(t, "Slab"), w.material(t, "Pane")
	near(t, "names", []string{ball.Name, slab.Name, pane.Name}, []string{"Glass", "Glass", "Glass"})
	// The slab is a unit cube whose scales have a mean of 2.
	near(t, "thicknesses", vec3{ball.Thickness, slab.Thickness, pane.Thickness}, vec3{2, 0.05, 0})
	near(t, "glass", vec3{ball.Transmission, ball.IOR, ball.Metallic}, vec3{1, 1.6, 0})
	near(t, "the green of two faces, and of one", [2]float32{ball.BaseColor[1], pane.BaseColor[1]}, [2]float32{0.25, 0.5})
	near(t, "blue absorbed in a metre", -math.Log(float64(ball.AttenuationColor[2]))/float64(ball.AttenuationDistance), 4)
	near(t, "shadows", [2]bool{w.node("Ball").Appearance.NoShadow, w.node("Pane").Appearance.NoShadow}, [2]bool{false, true})
	matte := w.material(t, "Crate")
	near(t, "a Diffuse BSDF", matte.BaseColor.Vec3().Vec4(matte.Metallic+matte.Specular), mgl32.Vec4{0.2, 0.4, 0.6, 0})
	near(t, "an Emission", w.material(t, "Screen").Emissive, vec3{8, 4, 0})
	near(t, "no material", w.material(t, "Text").Metallic, 0)
	var meshes []string
	for _, n := range w.Nodes() {
		if n.Mesh != nil {
			meshes = append(meshes, n.Name[:4])
		}
	}
	slices.Sort(meshes)
	near(t, "the meshes", strings.Join(meshes, " "), "Ball Crat Pane Scre Slab Stud Stud Stud Stud Text Tile")
}

func (w workshop) checkAdjustments(t *testing.T) {
	m := w.material(t, "Tiles")
	near(t, "the size", m.BaseColorMap.Image.Rect.Size(), image.Pt(8, 4))
	near(t, "the repeats", [2]float32{m.BaseColorMap.Transform[0], m.MetallicRoughnessMap.Transform[0]}, [2]float32{3, 3})
	for x, want := range map[int]mgl32.Vec4{1: {0.5, 0, 0, 0.8}, 6: {0, 0.2, 1, 0.2}} {
		c, got := m.BaseColorMap.Image.NRGBAAt(x, 0), mgl32.Vec4{3: m.Roughness * float32(m.MetallicRoughnessMap.Image.NRGBAAt(x, 0).G) / 255}
		for i, code := range [...]uint8{c.R, c.G, c.B} {
			got[i] = m.BaseColor[i] * float32(hdr.DecodeSRGB(float64(code)/255))
		}
		near(t, "the colour and the roughness", got, want)
	}
}

func (w workshop) checkMotion(t *testing.T) {
	first := w.Cameras()[0]
	near(t, "the first camera", first.Name, `Wide "é" \ $x`)
	near(t, "its eye", first.Eye, vec3{0, 0.5, 2})
	near(t, "its shift", first.Shift, mgl32.Vec2{0, 0.16})
	// The aperture is 18 mm of Blender's, so 9 mm, and the same view takes a lens of 42.7 mm on Keel's sensor.
	near(t, "its lens", vec3{first.FieldOfView, first.FStop, first.FocusDistance}, vec3{31.42, 4.84, 2})
	near(t, "the other's height", w.Cameras()[1].OrthoHeight, 4.5)
	near(t, "the crate at first", w.World(w.ids["Crate"]).Col(3).Vec3(), vec3{})

	w.SetTime(1)
	near(t, "the camera later", w.Cameras()[0].Eye.Vec4(w.Cameras()[0].FocusDistance), mgl32.Vec4{1, 0.5, 3, 3})
	near(t, "the bulb later", w.Light(w.ids["Bulb"]).Intensity, 2)
	near(t, "the crate later", w.World(w.ids["Crate"]).Col(3).Vec3(), vec3{0, 2, 0})
	w.SetTime(1.9 + 0.5)
	near(t, "the crate after a loop", w.World(w.ids["Crate"]).Col(3).Vec3(), vec3{0, 1, 0})
}
