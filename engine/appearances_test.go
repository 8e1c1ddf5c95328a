package engine

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// shadedFloor is a dark floor whose radiance is 1 where it is lit. A black roof at x = 2 throws its shadow on the origin.
type shadedFloor struct {
	shot
	floor, roof, light scene.NodeID
}

func newShadedFloor(floor *scene.Material, byLamp bool) *shadedFloor {
	s := &shadedFloor{shot: shot{world: uniform(0), camera: fromAbove, width: 64, height: 36, frames: 2}}
	s.floor, s.roof = place(s.world, floor, meshgen.Floor(12), 0, 0, 0), place(s.world, matte(vec3{}), meshgen.Box(1.5, 0.1, 1.5), 2, 2, 0)
	light := scene.Sun(vec3{-1, -1, 0}, 20*math.Pi*math.Sqrt2)
	if byLamp {
		light.Transform = mgl32.Translate3D(50, 50, 0).Mul4(light.Transform)
		light.Light = scene.Light{Kind: scene.Spot, Intensity: 5000 * light.Light.Intensity, InnerAngle: 4, OuterAngle: 5}
	}
	s.light = s.world.Add(light)
	return s
}

func (s *shadedFloor) set(id scene.NodeID, a scene.Appearance) { _ = s.world.SetAppearance(id, a) }

func (s *shadedFloor) lightOnly(layers scene.LayerMask) {
	l := s.world.Light(s.light)
	l.Layers = layers
	_ = s.world.SetLight(s.light, l)
}

// appearanceCases have the radiance at the origin, beside the shadow, and where the roof is.
var appearanceCases = map[string]struct {
	change               func(*shadedFloor)
	shade, open, covered vec3
}{
	"none":       {func(*shadedFloor) {}, grey(0), grey(1), grey(0)},
	"no shadow":  {func(s *shadedFloor) { s.set(s.roof, scene.Appearance{NoShadow: true}) }, grey(1), grey(1), grey(0)},
	"unshadowed": {func(s *shadedFloor) { s.set(s.floor, scene.Appearance{Unshadowed: true}) }, grey(1), grey(1), grey(0)},
	"tint":       {func(s *shadedFloor) { s.set(s.floor, scene.Appearance{Tint: mgl32.Vec4{1, 0.5, 0, 1}}) }, grey(0), vec3{1, 0.5, 0}, grey(0)},
	"material":   {func(s *shadedFloor) { s.set(s.floor, scene.Appearance{Material: matte(vec3{0, 0.025, 0.05})}) }, grey(0), vec3{0, 0.5, 1}, grey(0)},
	"a material of nothing but holes": {func(s *shadedFloor) {
		s.set(s.roof, scene.Appearance{Material: changed(matte(vec3{}), func(m *scene.Material) { m.AlphaMode, m.BaseColor[3] = scene.AlphaMask, 0 })})
	}, grey(1), grey(1), grey(1)},
	"the camera leaves out the roof": {func(s *shadedFloor) {
		s.set(s.roof, scene.Appearance{Layers: 128})
		s.camera.Layers = 1
	}, grey(0), grey(1), grey(1)},
	"the camera leaves out the first layer": {func(s *shadedFloor) { s.camera.Layers = 2 }, grey(0), grey(0), grey(0)},
	"the light leaves out the roof": {func(s *shadedFloor) {
		s.set(s.floor, scene.Appearance{Layers: 6})
		s.lightOnly(4)
	}, grey(1), grey(1), grey(0)},
	"the light leaves out the floor": {func(s *shadedFloor) { s.lightOnly(2) }, grey(0), grey(0), grey(0)},
}

// Each change comes after the first frame, so that cached shadows and trees must follow it.
func TestAppearancesHoldHoweverAMeshIsDrawn(t *testing.T) {
	slow.Test(t)
	for name, way := range map[string]struct {
		settings                                 string
		byLamp, translucent, mirrored, reference bool
	}{
		"raster": {settings: "geometry=raster"}, "compute": {settings: "geometry=compute", byLamp: true},
		"sun's rays": {settings: "traced-shadows=on"}, "lamp's rays": {settings: "traced-shadows=on local-shadows=0", byLamp: true},
		"translucent": {settings: "traced-shadows=on", translucent: true}, "reflected": {settings: "gi=on", mirrored: true}, "path tracer": {reference: true},
	} {
		t.Run(name, func(t *testing.T) {
			for what, c := range appearanceCases {
				floor := matte(grey(0.05))
				if way.translucent {
					floor.AlphaMode, floor.BaseColor[3] = scene.AlphaBlend, 0.98
				}
				s := newShadedFloor(floor, way.byLamp)
				if s.settings, s.reference = plain(way.settings), way.reference; way.mirrored {
					ceiling := meshgen.Quad(vec3{0, 12, 0}, vec3{4, 0, 0}, vec3{0, 0, 4})
					s.world.Add(scene.Node{Mesh: meshgen.Mesh(material(grey(1), 1, 0), ceiling), Appearance: scene.Appearance{Layers: 255, NoShadow: true}})
					s.camera.Target = vec3{0, 12, 0}
				}
				s.before = func(frame int, drawn *shot) {
					if frame == 1 {
						c.change(s)
						drawn.camera = s.camera
						drawn.camera.Cut = strings.HasPrefix(way.settings, "traced") // Their mean would take some frames to follow.
					}
				}
				m := s.draw(t)
				for point, want := range map[vec3]vec3{{0, 0, 0}: c.shade, {-2, 0, 0}: c.open, {2, 0, 0}: c.covered} {
					if got := s.at(m, point); !(got.Sub(want).Len() < 0.2) {
						t.Errorf("%s: it is %v at %v, want %v", what, got, point, want)
					}
				}
			}
		})
	}
}

func TestTintsTakeNoDrawsAndAllocateNothing(t *testing.T) {
	s, _ := field(100, 1)
	s.frames, s.settings = 3, plain("shadow-cache=off")
	untinted := s.play(t).Draws
	s.before = func(frame int, _ *shot) { tintAll(s.world, frame) }
	if got := s.play(t).Draws; got != untinted {
		t.Errorf("%d draws with tints, and %d without", got, untinted)
	}
	frame := 0
	if n := testing.AllocsPerRun(5, func() {
		frame++
		tintAll(s.world, frame)
		shared.PickNearest(image.Pt(3, 3))
		must(shared.Render(s.world, s.camera, step))
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
	must(shared.Finish())
}

func TestACustomMaterialReadsItsNodesParameters(t *testing.T) {
	inBothFrontEnds(t, func(t *testing.T, geometry string) {
		m := shaded(matte(grey(0.05)), cutsByNode, mgl32.Vec4{})
		m.AlphaMode, m.AlphaCutoff = scene.AlphaMask, 0.5
		s := newShadedFloor(matte(grey(0.05)), false)
		s.settings = plain(geometry)
		s.set(s.roof, scene.Appearance{Material: m, Parameters: mgl32.Vec4{1, 2, 3, 1}})
		picture := s.preloaded(t).draw(t)
		near(t, "the roof", s.at(picture, vec3{2, 0, 0}), vec3{2, 3, 4}, 0.03)
		near(t, "its shadow", s.at(picture, vec3{}), grey(0), 0)
		s.set(s.roof, scene.Appearance{Material: m})
		near(t, "the floor, once the roof has dissolved", s.at(s.draw(t), vec3{}), grey(1), 0.03)
	})
}

func TestAPassReadsObjectIDs(t *testing.T) {
	slow.Test(t)
	setPasses(t, CustomPass{Name: "ids", At: AfterLighting, Bindings: bind(ObjectID.Sample(), SceneColor.Write()), SPIRV: perPixel(t, "keel.sceneSize",
		"uniform sampler2D ids;\nuniform writeonly image2D color;", "imageStore(color, p, texelFetch(ids, p, 0).rrrr * keel.exposure);")})
	eachGeometry(t, func(t *testing.T, geometry string) {
		s := shot{world: uniform(1), camera: fromFront, settings: plain(geometry)}
		back, front := place(s.world, nil, card(4, 4), 0, 0, -1), place(s.world, nil, card(1, 1), 1, 0, 0)
		m := s.draw(t)
		for point, id := range map[vec3]scene.NodeID{{1, 0, 0}: front, {-1, 0, 0}: back, {3, 0, 0}: {}} {
			near(t, "the ID", s.at(m, point), grey(float32(id.Index())), 0.01)
		}
	})
}

func TestSeveralPointsArePickedAndGlassIfAsked(t *testing.T) {
	eachGeometry(t, func(t *testing.T, geometry string) {
		s := shot{world: uniform(1), camera: fromFront, settings: plain(geometry), view: "depth"}
		wall, pane := place(s.world, nil, card(4, 4), 0, 0, -1), place(s.world, glass(0), card(3, 1), 2, 0, 2)
		at := func(x float32) image.Point { return image.Pt(s.pixelOf(vec3{x, 0, 0})) }
		s.before = func(int, *shot) {
			for range 300 {
				shared.Pick(at(1))
			}
			for _, x := range []float32{1, -1, 3, -3, 99} {
				shared.PickNearest(at(x))
			}
		}
		got := s.play(t).Picks
		if len(got) != 256 {
			t.Fatalf("there are %d answers", len(got))
		}
		for i, want := range []Pick{{Node: wall, Distance: 11}, {Node: pane, Distance: 8}, {Node: wall, Distance: 11}, {Node: pane, Distance: 8}, {}, {}} {
			if p := got[250+i]; p.Node != want.Node || mgl32.Abs(p.Distance-want.Distance) > 0.01 {
				t.Errorf("pick %d is %+v, want %+v", i, p, want)
			}
		}
	})
}
