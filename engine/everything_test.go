package engine

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// everything is the yard with every feature in view, and in motion.
func everything() shot {
	s := yard()
	world := s.world
	textured := func(group scene.TextureGroup) *scene.Material {
		return changed(matte(grey(1)), func(m *scene.Material) { m.BaseColorMap.Image, m.TextureGroup = checkerboard(1024, 2), group })
	}
	for i, m := range []*scene.Material{
		hair(vec3{0.4, 0.2, 0.1}),
		changed(matte(vec3{0.8, 0.5, 0.4}), func(m *scene.Material) { m.Scattering, m.ScatterColor = scene.SkinScattering, vec3{1, 0.3, 0.2} }),
		changed(matte(vec3{0.6, 0, 0}), func(m *scene.Material) { m.ClearCoat = 1 }),
		glass(0.5),
		changed(matte(vec3{0, 0.5, 1}), func(m *scene.Material) { m.AlphaMode, m.BaseColor[3] = scene.AlphaBlend, 0.5 }),
		changed(material(grey(0.9), 1, 0.2), func(m *scene.Material) { m.NormalMap.Image = bumps() }),
		glowing(grey(300)),
	} {
		place(world, m, meshgen.Sphere(0.3, 8), 0.7*float32(i)-2.1, 0.3, 1.6)
	}
	place(world, glowing(grey(20000)), meshgen.Sphere(0.06, 8), 1, 1.5, 1.7) // Small and bright enough to flare.
	place(world, textured(scene.CharacterTextures), card(40, 40), -21.5, 20, -3)
	place(world, textured(scene.EffectTextures), card(40, 40), 21.5, 20, -3)
	place(world, nil, meshgen.Quad(vec3{}, vec3{0.5, 0, 0}, vec3{0, 0, 0.5}), 2, 2, 1) // A ceiling with no roof.
	world.Add(scene.Node{Decal: matte(vec3{0, 1, 0}), Transform: onFloor(0, 0.8)})
	world.Add(scene.Node{Probe: true, Transform: mgl32.Translate3D(1, 1, 0).Mul4(mgl32.Scale3D(4, 2, 6))})
	post := world.Add(scene.Node{Shadows: scene.InsetShadow | scene.ContactShadow | scene.CapsuleShadow})
	joint := must(world.AddChild(post, scene.Node{}))
	must(world.AddChild(post, skinned(meshgen.Box(0.3, 1.2, 0.3), joint)))

	leaf := changed(matte(vec3{0, 1, 0}), func(m *scene.Material) { m.Sway.Bend = 0.3 })
	place(world, leaf, card(0.3, 2), -1, 0.5, 2)
	world.Wind.Velocity = vec3{9, 0, 0}
	world.Add(scene.Node{Mesh: bake(thrown(matte(grey(1)))), Transform: mgl32.Scale3D(0.3, 0.3, 0.3), CacheTiming: scene.CacheTiming{StartSeconds: -1}})
	smoke := puff(40, 0.3, grey(1), 0.3)
	smoke.Emitter.Shape, smoke.Emitter.Size, smoke.Light = fx.Line, mgl32.Vec2{3}, fx.Light{Candela: 0.1, Every: 20}
	emit(world, smoke, 0, 1.2, 1)
	tank(world, 2.2, blob(fluid.Ice, 1.5, 1, 0.2))

	world.Add(flashlight(vec3{0, 2, 3}, vec3{0.5, 0, 1}, 10))
	world.Fog = scene.Fog{Density: 0.02, Falloff: 2}
	world.Add(scene.Node{Fog: scene.FogVolume{Density: 0.5, Round: true}})

	s.camera.FStop, s.camera.FocusDistance = 0.1, 3
	s.before = func(frame int, s *shot) {
		s.camera.Eye[0] = 0.5 + 0.1*float32(frame%8)
		_ = world.Move(joint, mgl32.Translate3D(0.2*float32(frame%8), 0.6, 0.7))
	}
	return s
}

// skinned returns a node whose every vertex follows one joint.
func skinned(p scene.Primitive, joint scene.NodeID) scene.Node {
	p.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Weights: [4]float32{1}}}, len(p.Positions))}
	return scene.Node{Mesh: meshgen.Mesh(matte(grey(1)), p), Skin: &scene.Skin{Joints: []scene.NodeID{joint}}}
}

// onFloor places a decal's box, a metre on each side, so that it projects downward.
func onFloor(x, z float32) mgl32.Mat4 {
	return mgl32.Translate3D(x, 0, z).Mul4(mgl32.HomogRotate3DX(-math.Pi / 2))
}

// otherValue returns the first end of a setting's cost, or else of its range, that is not its default.
func otherValue(info settings.Info) string {
	words := strings.Fields(strings.ReplaceAll(info.Range, ",", ""))
	first, last := words[max(slices.Index(words, "to")-1, 0)], words[len(words)-1]
	ends := []string{info.Cheapest, info.Costliest, first, last}
	return ends[slices.IndexFunc(ends, func(end string) bool { return end != "" && end != info.Default })]
}

func TestEverySettingChangesTheImageOrItsCost(t *testing.T) {
	slow.Frames(t)
	// What each needs to be set beside it, and another value for it. The rest are tried at otherValue.
	trials := map[string][2]string{
		"quality": {"quality=high", "low"}, "exposure": {"", "auto"}, "exposure-compensation": {"exposure=auto", "1"},
		"paper-white-nits": {"", "300"}, "peak-nits": {"", "400"}, "ui-nits": {"hud=on", "80"}, "bloom-strength": {"", "0.3"},
		"sharpen": {"", "1"}, "scale": {"", "0.5"}, "min-scale": {"budget-ms=0.001", "0.8"}, "supersample": {"", "2"}, "upscale": {"", "2"},
		"dynamic-resolution": {"budget-ms=0.001", "off"}, "budget-ms": {"budget-ms=10000", "0.001"}, "ssao-quality": {"", "low"}, "ssao-radius": {"", "0.1"},
		"shadow-size": {"", "128"}, "shadow-distance": {"", "1"}, "shadow-quality": {"", "low"}, "local-shadows": {"", "0"},
		"contact-shadows": {"inset-shadows=0 capsule-shadows=off shadow-distance=1", "off"},
		"inset-shadows":   {"", "0"}, "ssr-quality": {"", "low"}, "anisotropy": {"", "1"}, "hud": {"", "on"},
		"light-strength": {"", "2"}, "environment-strength": {"", "2"}, "environment-rotation": {"", "90"},
		"preview": {"", "split"}, "preview-split": {"preview=split", "0.2"}, "preview-stops": {"preview=sweep", "1"}, "scopes": {"", "on"},
		"depth-prepass": {"geometry=raster depth-prepass=on", "off"}, "detail-error": {"", "16"},
		"probably-visible-time": {"", "0.001"}, "camera-rotation-threshold": {"", "0.1"}, "camera-translation-threshold": {"", "0.01"},
		"subsurface":     {"skin-samples=0", "off"}, // Light diffuses by less than a pixel here.
		"traced-shadows": {"", "on"}, "gi": {"", "on"}, "gi-quality": {"gi=on", "low"},
		"particle-density": {"", "0.25"}, "weather-budget-ms": {"budget-ms=10000 weather-budget-ms=0", "0.00001"},
		"world-texture-size": {"", "16"}, "character-texture-size": {"", "16"}, "effect-texture-size": {"", "16"}, "texture-memory-mib": {"", "1"},
	}
	type outcome struct {
		pixels             string
		maps, async, draws int
		deviceBytes        uint64
		reset              string
	}
	s := everything()
	s.width, s.height, s.frames, s.outputs = 96, 54, 4, HDR10
	// These take most of a frame's time on a CPU, so they show only where they matter.
	costly, fog := map[scene.NodeID]scene.Node{}, s.world.Fog
	for id, n := range s.world.Nodes() {
		m := &scene.Material{}
		if n.Mesh != nil {
			m = cmp.Or(n.Mesh.Primitives[0].Material, m)
		}
		special := m.Hair != nil || m.Scattering != 0 || m.ClearCoat > 0 || m.Transmission > 0 || m.AlphaMode == scene.AlphaBlend
		if special || n.Fog.Density > 0 || n.Light.Bounce {
			costly[id] = n
		}
	}
	showCostly := func(materials, weather bool) {
		if s.world.Fog.Density = fog.Density; !weather {
			s.world.Fog.Density = 0
		}
		for id, n := range costly {
			if !materials {
				n.Mesh = nil
			}
			if !weather {
				n.Fog, n.Light.Bounce = scene.FogVolume{}, false
			}
			check(t, s.world.Set(id, n))
		}
	}
	needWeather := strings.Fields(`fog flashlight-gi async-compute probably-visible-time camera-rotation-threshold
		camera-translation-threshold depth-prepass occlusion-culling shadow-cache`)
	showCostly(false, true)
	try := func(changes ...string) (o outcome) {
		s := s.using(campaign("exposure=0", strings.Join(changes, " ")))
		forgetTimes()
		if s.settings.HUD { // With no frame in flight to report, it shows the same each time.
			s.frames, shared.hud = 1, hud.HUD{}
		}
		stats := s.play(t)
		o.pixels, o.maps, o.deviceBytes = string(must(shared.HDR10()).Pix), stats.ShadowMaps, stats.DeviceBytes
		o.draws, o.reset = stats.Draws, stats.OcclusionReset
		for _, p := range stats.Passes {
			if p.Queue == "compute" {
				o.async++
			}
		}
		return o
	}
	tiles := func(changes string) *hdr.Image {
		return shot{world: s.world, camera: s.camera, view: "tiles", settings: campaign(changes)}.draw(t)
	}
	try() // Takes the probe's picture, and sizes the staging memory.
	inWeather := try()
	showCostly(false, false)
	usual := try()
	defer func() {
		still := try().pixels == usual.pixels
		if showCostly(false, true); !still || try().pixels != inWeather.pixels {
			t.Error("the image changes by itself, so that a change proves nothing")
		}
	}()
	for _, info := range settings.All() {
		if info.Name == "significance" {
			continue // It acts on the scene before a frame, and the built-in city's tests show that.
		}
		if isOfTheGrade(info) {
			continue // TestEachSettingOfTheGradeMatchesFloat64 shows more, in far shorter frames.
		}
		if info.Name == "baked-lighting" {
			continue // It has shaders of its own to compile, and TestALightmapLightsBothRasterisersAlike shows it.
		}
		if info.Name == "geometry" { // In a plain frame, since each rasteriser has shaders of its own to compile.
			eachGeometry(t, func(t *testing.T, geometry string) {
				if got := yard().using(plain(geometry)).play(t).Geometry; "geometry="+got != geometry {
					t.Errorf("the frame was drawn by %s", got)
				}
			})
			continue
		}
		trial, listed := trials[info.Name]
		if !listed {
			trial[1] = otherValue(info)
		}
		before := usual
		special, weather := slices.Contains(strings.Fields("subsurface skin-samples refraction translucent-layers"), info.Name), slices.Contains(needWeather, info.Name)
		if weather {
			before = inWeather
		}
		if showCostly(special, weather); special || trial[0] != "" || strings.Contains(info.Name, "texture-") { // Earlier trials have grown some buffers.
			before = try(trial[0])
		}
		after := try(trial[0], info.Name+"="+trial[1])
		showCostly(false, false)
		changed := after.pixels != before.pixels
		switch info.Name { // These must change the cost alone.
		case "async-compute":
			changed = !changed && (after.async != before.async) == shared.Device().AsyncCompute
		case "probably-visible-time", "camera-rotation-threshold", "camera-translation-threshold":
			changed = !changed && before.reset == "" && after.reset == info.Name
		case "depth-prepass", "occlusion-culling":
			changed = !changed && after.draws < before.draws
		case "shadow-cache":
			changed = !changed && after.maps > before.maps
		case "environment-rotation": // The yard's sky is the same all round.
			s.world.Environment.Panorama = eastLit(1, 0)
			changed = try().pixels != try(info.Name+"="+trial[1]).pixels
			s.world.Environment.Panorama = nil
		case "tile-classes":
			changed = mean(tiles("tile-classes=off")) > mean(tiles(""))
		case "character-texture-size", "effect-texture-size", "texture-memory-mib", "translucent-layers":
			changed = after.deviceBytes < before.deviceBytes-4<<20
		}
		if !changed {
			t.Errorf("%s=%s does not do what it should", info.Name, trial[1])
		}
	}
}

func TestTileClassesGiveTheImageOfTheAllModelsShader(t *testing.T) {
	slow.Frames(t)
	s := everything()
	place(s.world, hair(vec3{0.4, 0.2, 0.1}), card(2, 2), -1.5, 1.5, 2)
	s.before, s.width, s.height, s.view = nil, 256, 144, "tiles"
	classes := s.draw(t).Pix
	for _, class := range []float32{0, 1, 2, 3} {
		if !slices.Contains(classes, class) {
			t.Fatalf("no tile is of class %v", class)
		}
	}
	s.view = ""
	special, general := s.draw(t), s.using(plain("tile-classes=off")).draw(t)
	differing := 0
	for i, x := range special.Pix {
		if y := general.Pix[i]; x != y {
			// Two compilations may order a sum differently, and land either side of a rounding.
			if differing++; mgl32.Abs(x-y) > y/31 {
				t.Fatalf("value %d is %v, and %v from the all-models shader", i, x, y)
			}
		}
	}
	if t.Logf("%d of %d values differ, by one code", differing, len(special.Pix)); differing > len(special.Pix)/1000 {
		t.Fail()
	}
}

func TestClassicShowsFlatColoursAndNeedsNoReload(t *testing.T) {
	s := shot{world: uniform(0.2), camera: fromFront}
	m := material(vec3{0.8, 0.4, 0.2}, 1, 0.3)
	m.BaseColorMap.Image = painted(512, func(int, int) color.NRGBA { return color.NRGBA{255, 255, 255, 255} })
	place(s.world, m, meshgen.Sphere(1, 16), 0, 0, 0)
	s.world.Add(scene.Sun(vec3{1, -1, 0}, 5))
	lit := s.using(campaign()).draw(t)

	clear(m.BaseColorMap.Image.Pix) // A reload would now show black.
	flat := s.using(with(settings.Classic())).draw(t)
	for _, p := range []vec3{{}, {0.6, -0.6, 0}, {-0.6, 0.6, 0}} {
		near(t, "the sphere", s.at(flat, p), m.BaseColor.Vec3(), 0.02)
	}
	if !slices.Equal(s.using(campaign()).draw(t).Pix, lit.Pix) {
		t.Error("the image changed on the way back")
	}
}
