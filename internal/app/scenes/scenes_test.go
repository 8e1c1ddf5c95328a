package scenes

import (
	"image"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func load(t testing.TB, name string) *scene.Scene {
	t.Helper()
	s, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// primitives counts the instances of each primitive in a scene.
func primitives(s *scene.Scene) map[*scene.Primitive]int {
	all := map[*scene.Primitive]int{}
	for _, n := range s.Nodes() {
		for i := 0; n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
			all[&n.Mesh.Primitives[i]]++
		}
	}
	return all
}

func TestUnknownNameListsTheScenes(t *testing.T) {
	if _, err := Load("cathedral"); err == nil || !strings.Contains(err.Error(), "builtin:cathedral") || !strings.Contains(err.Error(), "city, fluids, hair, occlusion, room, showcase, valley") {
		t.Errorf("got %v", err)
	}
}

func TestScenesAreSound(t *testing.T) {
	slow.Test(t)
	for name, small := range map[string]bool{"showcase": true, "hair": true, "occlusion": false, "city:2000": false} {
		t.Run(name, func(t *testing.T) {
			s := load(t, name)
			if !reflect.DeepEqual(s, load(t, name)) { // A NaN anywhere fails this too.
				t.Error("two builds differ")
			}
			for p := range primitives(s) {
				checkPrimitive(t, p)
			}
			if small {
				checkBudget(t, s)
			}
		})
	}
}

func checkPrimitive(t *testing.T, p *scene.Primitive) {
	t.Helper()
	if err := p.Validate(); err != nil {
		t.Fatalf("%s: %v", p.Material.Name, err)
	}
	for i, n := range p.Normals {
		if !(mgl32.Abs(n.Len()-1) < 1e-3) {
			t.Fatalf("%s: vertex %d at %v has the normal %v", p.Material.Name, i, p.Positions[i], n)
		}
	}
	for _, set := range p.Influences {
		for i, in := range set {
			if w := in.Weights; !(mgl32.Abs(w[0]+w[1]+w[2]+w[3]-1) < 1e-3) {
				t.Fatalf("%s: vertex %d has the weights %v", p.Material.Name, i, w)
			}
		}
	}
}

// checkBudget keeps a scene light enough for a CPU device.
func checkBudget(t *testing.T, s *scene.Scene) {
	t.Helper()
	triangles, draws, images := 0, 0, map[*image.NRGBA]bool{}
	collect := func(m *scene.Material) {
		for _, field := range reflect.ValueOf(*m).Fields() {
			if texture, ok := field.Interface().(scene.Map); ok {
				images[texture.Image] = true
			}
		}
		if m.Hair != nil {
			images[m.Hair.ShiftMap.Image] = true
		}
	}
	for p, instances := range primitives(s) {
		triangles, draws = triangles+instances*len(p.Indices)/3, draws+1
		collect(p.Material)
	}
	for _, n := range s.Nodes() {
		if n.Decal != nil {
			collect(n.Decal)
		}
	}
	delete(images, nil)
	if triangles > 155_000 || draws > 60 || len(images) > 20 {
		t.Errorf("%d triangles, %d draws and %d textures", triangles, draws, len(images))
	}
}

func TestShowcaseUsesEveryFeature(t *testing.T) {
	s, seen := load(t, "showcase"), map[string]bool{}
	note := func(features map[string]bool) {
		for name, present := range features {
			seen[name] = seen[name] || present
		}
	}
	for id, n := range s.Nodes() {
		caster, _ := s.Node(s.Inherited(id).Caster)
		note(map[string]bool{
			"decal": n.Decal != nil, "probe": n.Probe, "depth of field": n.Camera != nil && n.Camera.FStop > 0,
			"figure with every shadow":   n.Skin != nil && caster.Shadows == scene.InsetShadow|scene.ContactShadow|scene.CapsuleShadow,
			"figure with capsules alone": n.Skin != nil && caster.Shadows == scene.CapsuleShadow,
			"shadowed area light":        n.Light.Kind == scene.Sphere && !n.Light.NoShadow,
			"fog":                        s.Fog.Density > 0, "fog volume": n.Fog.Density > 0, "flashlight": n.Light.Bounce,
			"shadowed spot light": n.Light.Kind == scene.Spot && !n.Light.NoShadow,
		})
	}
	for p := range primitives(s) {
		m := p.Material
		note(map[string]bool{
			"lines": p.Topology == scene.Lines, "points": p.Topology == scene.Points, "morph targets": p.Targets != nil,
			"skin": m.Scattering == scene.SkinScattering, "foliage": m.Scattering == scene.FoliageScattering, "hair": m.Hair != nil,
			"clear coat": m.ClearCoat > 0, "glass": m.Transmission > 0 && m.Thickness > 0,
			"blending": m.AlphaMode == scene.AlphaBlend, "emission": m.Emissive != vec{},
		})
	}
	for name, present := range seen {
		if !present {
			t.Errorf("no %s", name)
		}
	}
}

func TestWhatMovesSparesTheCascades(t *testing.T) {
	s := load(t, "showcase")
	_, still := s.Changes(nil, 0)
	s.SetTime(0.4)
	moved, _ := s.Changes(nil, still)
	meshes := map[string]bool{}
	for _, id := range moved {
		if n, _ := s.Node(id); n.Mesh != nil {
			if meshes[n.Mesh.Name] = true; s.Inherited(id).Caster == (scene.NodeID{}) {
				t.Errorf("%s moves, but has no shadow of its own", n.Name)
			}
		}
	}
	if !meshes["guard"] || !meshes["banner"] || !meshes["lantern"] {
		t.Errorf("only %v moved", meshes)
	}
}

func find(s *scene.Scene, name string) (id scene.NodeID) {
	for id, n := range s.Nodes() {
		if n.Name == name {
			return id
		}
	}
	return id
}

func TestPlantedFootDoesNotSlide(t *testing.T) {
	s := load(t, "showcase")
	ankleAt := func(seconds float64) vec {
		s.SetTime(seconds)
		return s.World(find(s, "left ankle")).Col(3).Vec3()
	}
	// The body goes 0.29 m in this time.
	if slide := ankleAt(0.45).Sub(ankleAt(0.15)).Len(); slide > 0.03 {
		t.Errorf("the foot slid %.3f m", slide)
	}
	if stride := ankleAt(1.4).Sub(ankleAt(0.15)).Len(); mgl32.Abs(stride-1.2) > 0.1 {
		t.Errorf("a stride is %.2f m", stride)
	}
}

func TestKeyLightPassesBehindTheHair(t *testing.T) {
	s := load(t, "hair")
	s.SetTime(3.2)
	light, toCamera := s.World(find(s, "key")), s.Cameras()[0].Eye.Normalize()
	if cos := light.Col(2).Vec3().Dot(toCamera); cos > -0.95 {
		t.Errorf("the cosine between the light and the camera is %.2f", cos)
	}
}

func BenchmarkLoad(b *testing.B) {
	for name := range scenes {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				load(b, name)
			}
		})
	}
}

func TestTheStormRainsInTheCourtAndNotInTheWalks(t *testing.T) {
	content, err := Open("showcase")
	if err != nil {
		t.Fatal(err)
	}
	s := content.World
	content.Storm(1)
	s.SetTime(9)
	var all, inCourt, inWalk int
	for _, player := range s.Effects() {
		for _, drop := range player.Sprites(nil, 1) {
			x, y, z := drop.Position[0], drop.Position[1], drop.Position[2]
			if all++; y < 2 && mgl32.Abs(z) < court-1 && x > 0 && x < court {
				inCourt++
			} else if y < 2 && mgl32.Abs(z) < court-1 && x > court+1 && x < grounds {
				inWalk++
			}
		}
	}
	if all < 200_000 || all > 240_000 || inCourt < 1000 || inWalk > 0 {
		t.Errorf("%d particles, with %d low in the court and %d in a walk", all, inCourt, inWalk)
	}
	if above, below := s.WindAt(vec{0, 20, 0}).Len(), s.WindAt(vec{0, 1.5, 0}).Len(); below > above/5 || above < 3 {
		t.Errorf("the wind is %g m/s over the roofs, and %g in the court", above, below)
	}
	if content.Storm(0); s.WindAt(vec{0, 20, 0}) != (vec{}) {
		t.Error("it does not calm down")
	}
}

func TestNightFallsInTheSecondHalfOfTheFlight(t *testing.T) {
	s := newSite()
	s.afternoon()
	elevation := func(progress float32) float32 {
		s.nightfall(progress)
		return s.World(s.Environment.Sky.Sun).Col(2).Y()
	}
	if start, half, end := elevation(0), elevation(0.5), elevation(1); start < 0.5 || half != start || end > -0.2 || elevation(0) != start {
		t.Errorf("the sine of the sun's elevation goes from %v through %v to %v", start, half, end)
	}
}
