package stage

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/internal/data/windfield"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

func TestAReleasedEffectOpensWhole(t *testing.T) {
	got, err := Options{}.LoadEffect("testdata/released/sparks.toml")
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "effect", got, &fx.Effect{
		Name: "Embers", Compile: true, Local: true, Prewarm: true, Life: fx.Range{Min: 1, Max: 2}, Gravity: fx.Constant(9), Drag: fx.Linear(1, 2, 3),
		Turbulence: 4, NoWind: true, Collide: true, Size: fx.Bezier(0, 0.1, 0.2, 0.3), Scale: fx.Range{Min: 0.5, Max: 2},
		Streak: fx.Curve{Values: []float32{0, 0.1, 0}, At: []float32{0, 0.25, 1}},
		Color:  [3]fx.Curve{fx.Linear(1, 0), fx.Linear(0.5, 0), fx.Linear(0, 1)}, Opacity: fx.Constant(0.5),
		Look: fx.Look{Glow: 5, Additive: true, Softness: 6}, Light: fx.Light{Candela: 13, Range: 14, Every: 15},
		Emitter: fx.Emitter{Shape: fx.Area, Size: mgl32.Vec2{7, 8}, Rate: 9, Burst: 10, Angle: 11, Speed: fx.Range{Min: -1, Max: 12}, Drift: true},
	})
}

func TestAReleasedStageOpensWhole(t *testing.T) {
	const path = "testdata/released/quay.toml"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	l, glow := Options{Unbaked: true}.newLoader(path), new(scene.Shader)
	l.shaders[filepath.FromSlash("testdata/released/glow.glsl")] = glow // Compiling it takes seconds.
	if err := l.load(string(text)); err != nil {
		t.Fatal(err)
	}
	checkReleasedNodes(t, l.scene)
	checkReleasedLights(t, l.scene)
	checkReleasedMaterials(t, l.scene, glow)
	checkReleasedWeather(t, l.scene)
	checkReleasedSequence(t, l.scene, l.sequence)
	checkReleasedFluid(t, l.scene)
	l.scene.SetTime(1)
	bodies := named(l.scene, "Body")
	wantNear(t, "the clips", []mgl32.Vec4{bodies[0].Transform.Col(3), bodies[1].Transform.Col(3)}, []mgl32.Vec4{{1, 4, 0, 1}, {0, 0, 0, 1}})
}

func TestReleasedEnvironmentsOpenWhole(t *testing.T) {
	studio, err := Load("testdata/released/studio.toml")
	if err != nil || studio.Environment != (scene.Environment{Color: mgl32.Vec3{1, 2, 3}}) || studio.Wind.Shelter != nil {
		t.Errorf("the studio is %+v, %v", studio, err)
	}
	if noon, err := Load("testdata/released/noon.toml"); err != nil || noon.Environment.Panorama == nil {
		t.Errorf("there is no sky: %v", err)
	}
}

func checkReleasedNodes(t *testing.T, s *scene.Scene) {
	puddle, clamped := scene.NewMaterial(), scene.Map{Image: dot, Sampler: scene.Sampler{WrapU: scene.Clamp, WrapV: scene.Clamp}}
	puddle.Name, puddle.AlphaMode, puddle.BaseColor = "Puddle", scene.AlphaBlend, mgl32.Vec4{0.2, 0.3, 0.4, 0.5}
	puddle.Metallic, puddle.Roughness, puddle.NormalScale = 0.7, 0.1, 2
	puddle.BaseColorMap, puddle.NormalMap, puddle.MetallicRoughnessMap = clamped, clamped, clamped
	for _, want := range []scene.Node{
		{Name: "Puppet", Transform: mgl32.Mat4{2: -2, 5: 2, 8: 2, 12: 1, 15: 1}, Movable: true, Shadows: scene.InsetShadow | scene.ContactShadow | scene.CapsuleShadow},
		{Name: "Statue", Transform: mgl32.Scale3D(1, 0.5, -1)},
		{Name: "Wall", Transform: mgl32.Mat4{1: 3, 4: -3, 10: 3, 14: -6, 15: 1}, Shadows: scene.ContactShadow, CacheTiming: scene.CacheTiming{StartSeconds: 2, Speed: 0.5, Loop: true}},
		{Name: "Puddle", Transform: mgl32.Mat4{0: 4, 6: -2, 9: 0.5, 12: 1, 14: 2, 15: 1}, Decal: puddle},
		{Name: "Hall", Transform: mgl32.Mat4{0: 8, 5: 4, 10: 6, 13: 2, 15: 1}, Probe: true},
		{Name: "Mist", Transform: mgl32.Mat4{1: 3, 4: -2, 10: 1, 12: 2, 13: 1, 15: 1}, Fog: scene.FogVolume{Density: 0.3, Color: mgl32.Vec3{0.9, 0.8, 0.7}, Round: true}},
		{Name: "Forge", Transform: mgl32.Mat4{0: 1, 5: -1, 10: -1, 13: 3, 15: 1}},
		{Name: "Tank", Transform: mgl32.Mat4{0: -1, 5: 1, 10: -1, 12: 5, 15: 1}},
	} {
		got := named(s, want.Name)[0]
		wantNear(t, want.Name+" has a mesh", got.Mesh != nil, want.Name == "Wall")
		got.Mesh = nil
		wantNear(t, want.Name, got, want)
	}
	wantNear(t, "camera", s.Cameras()[0], scene.Camera{
		Name: "Café", Eye: mgl32.Vec3{0, 1.5, 4}, Target: mgl32.Vec3{0, 1.5, 0}, Up: mgl32.Vec3{0, 1, 0}, FieldOfView: 35, FStop: 2.8, FocusDistance: 3,
	})
}

func checkReleasedLights(t *testing.T, s *scene.Scene) {
	type placed struct {
		Light             scene.Light
		Position, Forward mgl32.Vec3
		Movable           bool
	}
	for name, want := range map[string]placed{
		"Sun":    {scene.Light{Kind: scene.Directional, Intensity: 20, Color: mgl32.Vec3{1, 0.9, 0.8}, NoShadow: true}, mgl32.Vec3{}, mgl32.Vec3{0, -0.6, 0.8}, true},
		"Lamp":   {scene.Light{Kind: scene.Point, Intensity: 40, Color: mgl32.Vec3{1, 0.5, 0}, Range: 6, NoShadow: true}, mgl32.Vec3{1, 2, 3}, mgl32.Vec3{0, 0, -1}, true},
		"Torch":  {scene.Light{Kind: scene.Spot, Intensity: 90, Color: white, InnerAngle: 10, OuterAngle: 25, Bounce: true}, mgl32.Vec3{0, 4, 0}, mgl32.Vec3{0.6, -0.8, 0}, false},
		"Beacon": {scene.Light{Kind: scene.Spot, Intensity: 7, Color: white, OuterAngle: 45}, mgl32.Vec3{0, 5, 0}, mgl32.Vec3{0, 0, 1}, false},
	} {
		n := named(s, name)[0]
		wantNear(t, name, placed{n.Light, n.Transform.Col(3).Vec3(), forward(n), n.Movable}, want)
	}
	wantNear(t, "the panorama's width", s.Environment.Panorama.Width, 2)
}

func checkReleasedMaterials(t *testing.T, s *scene.Scene, glow *scene.Shader) {
	want := []*scene.Material{scene.NewMaterial(), scene.NewMaterial(), scene.NewMaterial(), scene.NewMaterial()}
	mane, face, leaf, paint := want[0], want[1], want[2], want[3]
	mane.Name, mane.AlphaMode, mane.TextureGroup = "Mane", scene.AlphaMask, scene.CharacterTextures
	mane.Hair = &scene.Hair{
		Primary: 0.1, Secondary: 0.2, Tertiary: 0.9, PrimaryWidth: 4, PrimaryOffset: -3, SecondaryWidth: 20, SecondaryOffset: 6,
		ShiftMap: scene.Map{Image: dot},
	}
	face.Name, face.Metallic, face.TextureGroup = "Face", 0, scene.CharacterTextures
	face.Scattering, face.ScatterColor = scene.SkinScattering, mgl32.Vec3{0.9, 0.3, 0.1}
	leaf.Name, leaf.Metallic, leaf.DoubleSided, leaf.Sway = "Leaf", 0, true, scene.Sway{Bend: 1, Height: 2, Flutter: 3, Root: 4}
	leaf.Scattering, leaf.ScatterColor = scene.FoliageScattering, mgl32.Vec3{0.55, 0.7, 0.15}
	paint.Name, paint.BaseColor, paint.AlphaMode = "Paint", mgl32.Vec4{0.5, 0, 0, 0.75}, scene.AlphaMask
	paint.Metallic, paint.Roughness, paint.ClearCoat, paint.ClearCoatRoughness = 0.25, 0.5, 1, 0.1
	paint.ShaderParameters = [4]mgl32.Vec4{{1, 2.5}, {3}}
	for i, m := range want {
		got := *named(s, "Body")[0].Mesh.Primitives[i].Material
		wantNear(t, m.Name+" has the shader", got.Shader == glow, m == paint)
		got.Shader = nil
		wantNear(t, m.Name, got, *m)
	}
}

func checkReleasedWeather(t *testing.T, s *scene.Scene) {
	wantNear(t, "fog", s.Fog, scene.Fog{Density: 0.02, Color: mgl32.Vec3{0.5, 0.6, 0.7}, Anisotropy: 0.4, Height: -1, Falloff: 12})
	wantNear(t, "wind", s.Wind.Velocity.Vec4(s.Wind.Gusts), mgl32.Vec4{0, 0, -5, 0.25})
	shelter := s.Shelter(scene.Box{Min: mgl32.Vec3{-7, -10, -6}, Max: mgl32.Vec3{13, 10, 14}})
	wantNear(t, "shelter", (*windfield.Shelter)(s.Wind.Shelter).Grid(), (*windfield.Shelter)(shelter).Grid())
}

func checkReleasedSequence(t *testing.T, s *scene.Scene, got *sequence.Sequence) {
	const second = time.Second
	camera, _ := s.Node(got.Shots[1].Camera)
	lamp, _ := s.Node(got.Lights[0].Node)
	wantNear(t, "the nodes that it names", []string{camera.Name, lamp.Name}, []string{"Café", "Lamp"})
	forge := got.Emitters[0].Player
	wantNear(t, "emitter", forge.Emitter, fx.Emitter{Shape: fx.Line, Size: mgl32.Vec2{2, 2}, Rate: 30, Burst: 4, Angle: 20, Speed: fx.Range{Min: 1, Max: 3}})
	wantNear(t, "the emitter's effect", forge.Look(), fx.Look{Glow: 5, Additive: true, Softness: 6})
	want := &sequence.Sequence{
		NoCameraCuts: true,
		Shots: []sequence.Shot{
			{Name: "Approach", Length: 2 * second, Ease: true, Path: []sequence.Key[scene.Camera]{
				{Value: scene.Camera{Eye: mgl32.Vec3{0, 1, 8}, Target: mgl32.Vec3{0, 1, 0}, FieldOfView: 40, FStop: 4, FocusDistance: 7}},
				{At: 2 * second, Value: scene.Camera{Eye: mgl32.Vec3{0, 1, 4}, Target: mgl32.Vec3{1, 1, 0}, FieldOfView: 60}},
			}},
			{Length: 3 * second / 2, Camera: got.Shots[1].Camera, Blend: second / 2, Load: 2},
		},
		Lights: []sequence.LightTrack{{
			Node:      got.Lights[0].Node,
			Intensity: []sequence.Key[float32]{{At: second, Value: 10}}, Color: []sequence.Key[mgl32.Vec3]{{At: second, Value: mgl32.Vec3{1, 0, 0}}},
		}},
		Settings: []sequence.SettingTrack{{Name: "exposure", Keys: []sequence.Key[string]{{Value: "-8"}, {At: 2 * second, Value: "0.5"}}}},
		Events:   []sequence.Event{{At: second / 2, Name: "Knock"}},
		Wind:     []sequence.Key[fx.Wind]{{At: 2 * second, Value: fx.Wind{Velocity: mgl32.Vec3{25, 0, 0}, Gusts: 0.75}}},
		Emitters: []sequence.EmitterTrack{{Player: forge, Rate: []sequence.Key[float32]{{At: 3 * second, Value: 60}}}},
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateComparable(scene.NodeID{}, forge)); diff != "" {
		t.Errorf("sequence (-want +got):\n%s", diff)
	}
}

// A fluid does not tell its options, so it must run as one that is made from the same values.
func checkReleasedFluid(t *testing.T, s *scene.Scene) {
	shape := func(x, y, width, height, radius, degrees float32) fluid.Shape {
		return fluid.Shape{Center: mgl32.Vec2{x, y}, Size: mgl32.Vec2{width, height}, Radius: radius, Degrees: degrees}
	}
	twin, err := fluid.New(fluid.Options{
		Size: mgl32.Vec2{2, 3}, Spacing: 0.125, SteamSeconds: 0.1, Glow: 7, Drains: []fluid.Shape{shape(1.8, 0, 0.2, 0.1, 0.2, 30)},
		Springs: []fluid.Body{{Kind: fluid.Water, Shape: shape(1.5, 1, 0.25, 0.1, 0.1, 20), Velocity: mgl32.Vec2{0, -3}, Celsius: 40}},
	})
	if err == nil {
		twin.RunTo(0) // That starts its clock.
		err = twin.SetWalls(shape(1.2, 0.5, 0.5, 0.1, 0.05, -40))
	}
	if err == nil {
		_, err = twin.Add(fluid.Body{Kind: fluid.Steam, Shape: shape(1, 2.5, 1, 0.25, 0.1, 10), Velocity: mgl32.Vec2{1, 0}, Celsius: 110})
	}
	if err != nil {
		t.Fatal(err)
	}
	var got, want fluid.Snapshot
	for _, f := range s.Fluids() {
		f.RunTo(0.5)
		f.Snapshot(&got)
	}
	twin.RunTo(0.5)
	twin.Snapshot(&want)
	wantNear(t, "there are particles", len(want.Particles) > 0, true)
	wantNear(t, "particles", got.Particles, want.Particles)
	wantNear(t, "glow", got.Glow, 7)
}
