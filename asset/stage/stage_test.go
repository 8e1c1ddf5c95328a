package stage

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
)

var dot = &image.NRGBA{Pix: []byte{10, 20, 30, 40}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}

func wantNear[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-5), cmpopts.EquateComparable(scene.NodeID{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func yard(t *testing.T) *scene.Scene {
	t.Helper()
	s, err := Load("testdata/yard.toml")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// staged loads text as if it lay in testdata.
func staged(t *testing.T, text string) *scene.Scene {
	t.Helper()
	l := Options{}.newLoader("testdata/my.toml")
	if err := l.load(text); err != nil {
		t.Fatal(err)
	}
	return l.scene
}

// named returns the nodes of a name, with their transforms to the world.
func named(s *scene.Scene, name string) (nodes []scene.Node) {
	for id, n := range s.Nodes() {
		if n.Name == name {
			n.Transform = s.World(id)
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func forward(n scene.Node) mgl32.Vec3 { return n.Transform.Col(2).Vec3().Mul(-1) }

func TestModels(t *testing.T) {
	s := yard(t)
	s.SetTime(1)
	bodies := named(s, "Body")
	// X turns first, so the model's Y goes to Z, which Y then turns to X. Its X goes to -Z.
	wantNear(t, "the first clip, by default", bodies[0].Transform, mgl32.Mat4{2: -2, 4: 2, 9: -2, 12: 10, 14: -2, 15: 1})
	wantNear(t, "a clip by name", bodies[1].Transform, mgl32.Mat4{0: 1, 5: 0.5, 10: -1, 13: 1, 15: 1})
	wantNear(t, "no clip", bodies[2].Transform, mgl32.Ident4())
	wantNear(t, "one mesh", bodies[0].Mesh == bodies[1].Mesh && bodies[1].Mesh == bodies[2].Mesh, true)
	unnamed := named(s, "puppet.gltf")
	wantNear(t, "shadows", []scene.Shadows{named(s, "Left")[0].Shadows, unnamed[0].Shadows, unnamed[1].Shadows},
		[]scene.Shadows{scene.InsetShadow | scene.CapsuleShadow, 0, scene.ContactShadow})
}

func TestCamerasComeBeforeTheModels(t *testing.T) {
	cameras := yard(t).Cameras()
	wantNear(t, "count", len(cameras), 4)
	wantNear(t, "first", cameras[0], scene.Camera{
		Name: "Café", Eye: mgl32.Vec3{0, 1.5, 4}, Target: mgl32.Vec3{0, 1.5, 0}, Up: mgl32.Vec3{0, 1, 0}, FieldOfView: 35, FStop: 2.8, FocusDistance: 3,
	})
}

func TestLights(t *testing.T) {
	s := yard(t)
	sun, lamp, torch := named(s, "Sun")[0], named(s, "Lamp")[0], named(s, "Torch")[0]
	wantNear(t, "lights", []scene.Light{sun.Light, lamp.Light, torch.Light}, []scene.Light{
		{Kind: scene.Directional, Intensity: 20, Color: mgl32.Vec3{1, 0.9, 0.8}},
		{Kind: scene.Point, Intensity: 40, Color: white, Range: 6, NoShadow: true},
		{Kind: scene.Spot, Intensity: 90, Color: mgl32.Vec3{1, 0.5, 0}, InnerAngle: 10, OuterAngle: 25},
	})
	wantNear(t, "directions", []mgl32.Vec3{forward(sun), forward(torch)}, []mgl32.Vec3{{0, -0.6, 0.8}, {0.6, -0.8, 0}})
	wantNear(t, "positions", []mgl32.Vec4{lamp.Transform.Col(3), torch.Transform.Col(3)}, []mgl32.Vec4{{1, 2, 3, 1}, {0, 4, 0, 1}})

	black := named(staged(t, `light = [{type = "Spot", position = [1, 1, 1], direction = [0, -2, 0], candela = 5, color = [0, 0, 0]}]`), "")[0]
	wantNear(t, "a black light", black.Light, scene.Light{Kind: scene.Spot, OuterAngle: 45})
	wantNear(t, "straight down", forward(black), down)
}

func TestEnvironments(t *testing.T) {
	wantNear(t, "panorama's width", yard(t).Environment.Panorama.Width, 2)
	wantNear(t, "colour", staged(t, "environment.color = [1, 2, 3]").Environment, scene.Environment{Color: mgl32.Vec3{1, 2, 3}})
	air := staged(t, "sun.direction = [0, -1, 0]\n[environment.atmosphere]\nhaze = 2\nclouds = 0.5\ncloud-offset = [3, 4]\nground = [0.1, 0.2, 0.3]\naltitude = 5\nnight-glow = 6\naerial-perspective = false")
	sun, _ := air.Find(scene.NodeID{}, "Sun")
	want := scene.Sky{Sun: sun, Haze: 2, Clouds: 0.5, CloudOffset: mgl32.Vec2{3, 4}, Ground: mgl32.Vec3{0.1, 0.2, 0.3}, Altitude: 5, NightGlow: 6, NoAerialPerspective: true}
	if air.Environment.Sky != want {
		t.Errorf("the atmosphere is %+v", air.Environment.Sky)
	}
	wantNear(t, "none", staged(t, "").Environment, scene.Environment{})
	sky := staged(t, "[environment]\nsky = true\n[sun]\ndirection = [-2, 0, 0]").Environment.Panorama
	wantNear(t, "the sky follows the sun", sky.Pix[:len(sky.Pix)/64], ibl.Sky([3]float32{1, 0, 0}).Pix[:len(sky.Pix)/64])
}

func TestMaterials(t *testing.T) {
	changes := map[string]func(m *scene.Material){
		"Mane": func(m *scene.Material) {
			m.AlphaMode, m.TextureGroup = scene.AlphaMask, scene.CharacterTextures
			m.Hair = &scene.Hair{
				Primary: 0.1, Secondary: 0.2, Tertiary: 0.9, PrimaryWidth: 4, PrimaryOffset: -3, SecondaryWidth: 20, SecondaryOffset: 6,
				ShiftMap: scene.Map{Image: dot},
			}
		},
		"Beard": func(m *scene.Material) {
			m.Hair, m.TextureGroup = scene.NewHair(), scene.CharacterTextures
			m.Hair.Primary, m.Hair.Tertiary = 0.75, 0
		},
		"Face": func(m *scene.Material) {
			m.Scattering, m.ScatterColor, m.Metallic, m.TextureGroup = scene.SkinScattering, mgl32.Vec3{0.9, 0.3, 0.1}, 0, scene.CharacterTextures
		},
		"Leaf": func(m *scene.Material) {
			m.Scattering, m.ScatterColor, m.Metallic, m.DoubleSided = scene.FoliageScattering, mgl32.Vec3{0.55, 0.7, 0.15}, 0, true
		},
		"Paint": func(m *scene.Material) {
			m.BaseColor, m.Metallic, m.Roughness, m.ClearCoat, m.ClearCoatRoughness = mgl32.Vec4{0.5, 0, 0, 1}, 0.25, 0.5, 1, 0.1
			m.SpecularColor, m.SheenColor, m.SheenRoughness = mgl32.Vec3{1, 0.5, 0}, mgl32.Vec3{0, 0.5, 1}, 0.2
			m.Anisotropy, m.AnisotropyRotation, m.Iridescence, m.IridescenceIOR, m.IridescenceThicknessMax = 0.3, -45, 0.4, 2, 250
			m.DiffuseTransmission, m.DiffuseTransmissionColor, m.Dispersion = 0.6, mgl32.Vec3{0, 1, 0}, 0.7
		},
	}
	parts := named(yard(t), "Body")[0].Mesh.Primitives
	for _, p := range parts {
		want := scene.NewMaterial()
		want.Name = p.Material.Name
		changes[want.Name](want)
		wantNear(t, want.Name, p.Material, want)
	}
	wantNear(t, "the hair's tangent", parts[0].Tangents[0], mgl32.Vec4{1, 0, 0, 1})
}

func TestDecalsAndProbes(t *testing.T) {
	s := yard(t)
	m, clamped := scene.NewMaterial(), scene.Map{Image: dot, Sampler: scene.Sampler{WrapU: scene.Clamp, WrapV: scene.Clamp}}
	m.Name, m.AlphaMode, m.BaseColor, m.Metallic, m.Roughness, m.NormalScale = "Puddle", scene.AlphaBlend, mgl32.Vec4{0.2, 0.2, 0.2, 0.5}, 0, 0.1, 2
	m.BaseColorMap, m.NormalMap, m.MetallicRoughnessMap = clamped, clamped, clamped
	puddle := named(s, "Puddle")[0]
	wantNear(t, "decal", puddle, scene.Node{Name: "Puddle", Decal: m, Transform: mgl32.Mat4{0: 4, 6: -2, 9: 0.5, 12: 1, 14: 2, 15: 1}})
	wantNear(t, "one image", puddle.Decal.BaseColorMap.Image == puddle.Decal.NormalMap.Image, true)
	wantNear(t, "probe", named(s, "Hall")[0], scene.Node{Name: "Hall", Probe: true, Transform: mgl32.Mat4{0: 8, 5: 4, 10: 6, 13: 2, 15: 1}})
}

func TestAnEmptyStageWarns(t *testing.T) {
	wantNear(t, "warnings", staged(t, "").Warnings, []string{"my.toml: it has no [[model]]"})
}

func TestFilesFromNotepad(t *testing.T) {
	s := staged(t, "[model]\r\nfile = '..\\testdata\\puppet.gltf'\r\nposition = [1, 2.0, 3e0]\r\nanimation = false\r\n")
	wantNear(t, "bounds", s.Bounds(), scene.Box{Min: mgl32.Vec3{1, 2, 3}, Max: mgl32.Vec3{2, 3, 3}})
	for id := range s.Nodes() {
		wantNear(t, "clips", s.Animator(id).Clips(), nil)
	}
}

func TestAllowOutsideIsForTheModelsOwnFiles(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"stages/my.toml": "[[model]]\nfile = '../models/a.gltf'\n[[model]]\nfile = '" + filepath.Join(folder, "models/a.gltf") + "'",
		"models/a.gltf":  `{"asset":{"version":"2.0"},"extensionsUsed":["X_y"],"buffers":[{"uri":"../a.bin","byteLength":1}]}`,
		"a.bin":          "x",
	} {
		path := filepath.Join(folder, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	path := filepath.Join(folder, "stages/my.toml")
	if _, err := Load(path); err == nil || !strings.HasPrefix(err.Error(), path+":2: model: ") || !strings.Contains(err.Error(), "outside the model's folder") {
		t.Errorf("without AllowOutside: %v", err)
	}
	s, err := Options{AllowOutside: true}.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "warnings", s.Warnings, []string{"a.gltf: ignored X_y, which Keel does not read"})
}

func TestTwoFoxesPlayTheirOwnClips(t *testing.T) {
	fox, err := filepath.Abs(assettest.Path(t, "models", "Fox.glb"))
	if err != nil {
		t.Fatal(err)
	}
	walker := "[[model]]\nfile = '" + fox + "'\nanimation = 'Walk'\n"
	runner := "[[model]]\nfile = '" + fox + "'\nanimation = 'Run'\nposition = [500, 0, 0]\n"
	bounds := func(text string) scene.Box {
		s := staged(t, text)
		s.SetTime(0.4)
		return s.Bounds()
	}
	wantNear(t, "together", bounds(walker+runner), bounds(walker).Union(bounds(runner)))
	if walking, running := bounds(walker), bounds(runner); mgl32.Abs(walking.Max.Y()-running.Max.Y()) < 1 || running.Min.X() < 450 {
		t.Errorf("the walker is in %v and the runner in %v", walking, running)
	}
}

func TestFilesListsWhatWasRead(t *testing.T) {
	var names []string
	for _, path := range yard(t).Files {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
		names = append(names, filepath.Base(path))
	}
	wantNear(t, "files", names, []string{"yard.toml", "dusk.hdr", "puppet.gltf", "dot.png"})
}

func TestADrawDistanceIsInMetresAtAnyScale(t *testing.T) {
	world, err := Options{FS: fstest.MapFS{
		"a.gltf":   {Data: []byte(`{"asset": {"version": "2.0"}, "nodes": [{"name": "Part"}]}`)},
		"far.toml": {Data: []byte("[[model]]\nfile = 'a.gltf'\nscale = 4\ndraw-distance = 80\n")},
	}}.Load("far.toml")
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "its range", *named(world, "a.gltf")[0].Range, scene.DrawRange{MaxDistance: 80})
}
