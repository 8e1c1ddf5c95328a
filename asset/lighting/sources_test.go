package lighting

import (
	"math"
	"strings"
	"testing"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func strengths(light, environment, degrees float32) *settings.Settings {
	return &settings.Settings{LightStrength: light, EnvironmentStrength: environment, EnvironmentRotation: degrees}
}

// fitted returns what a renderer makes of a scene's bake.
func fitted(world *scene.Scene, with *settings.Settings) *lightmap.Fit {
	l := lightingOf(world)
	fit, sky := lightmap.NewFit(&l.Sources), bakefile.SkyOf(world.Environment, with.EnvironmentStrength, with.EnvironmentRotation)
	fit.SetSettings(&sky, with.LightStrength)
	for i, light := range l.Lights {
		if id, ok := light.Node.(scene.NodeID); ok {
			n, _ := world.Node(id)
			fit.SetLight(i, (&bakefile.Placed{Node: n, ToWorld: light.ToWorld}).Color(), 0)
		}
	}
	fit.Update()
	return fit
}

// In a sphere that reflects half, walls that emit 1 give 2, and a lamp's bounce is its own light again.
func TestEachSourceHasItsShare(t *testing.T) {
	world := &scene.Scene{Environment: scene.Environment{Color: grey(100)}}
	place(world, matte(grey(0.5), grey(1)), inward(meshgen.Sphere(1, 16)), vec3{})
	world.Add(lamp(vec3{}, 2*math.Pi, 100))
	world.Add(lamp(vec3{}, 4*math.Pi, 100))
	bake(t, Options{Density: 4, Samples: 8, ProbeSpacing: 4}, world)
	l := lightingOf(world)
	share := func(i int) float32 { return l.Lights[i].Weight * bakefile.Sum(l.Lights[i].Color) }
	inside := 1 - 300*l.SkyWeight // The sky lights only the probes outside.
	near(t, "the shares", vec3{l.EmissiveShare, share(0), share(1)}.Mul(1/inside), vec3{0.25, 0.25, 0.5}, 0.05)
	if inside < 0.75 {
		t.Errorf("the sky has %v", 1-inside)
	}
}

func TestABakeTakesTheSettingsStrengthsAndRotation(t *testing.T) {
	// A peak and a dimmer quarter, so that both ways of finding the sky count.
	lit := func(column int, sky, lux float32, with *settings.Settings) *scene.Scene {
		world := yard()
		world.Environment.Panorama = hdr.NewImage(16, 8)
		for i := range 4 * 8 {
			world.Environment.Panorama.Set((column+i%4)%16, i/4, grey(sky))
		}
		world.Environment.Panorama.Set(column, 2, grey(20*sky))
		edit(world, "Sun", func(n *scene.Node) { n.Light.Intensity = lux })
		bake(t, Options{Density: 2, Samples: 512, ProbeSpacing: 8, Settings: with}, world)
		return world
	}
	with := strengths(0.25, 2, -90)
	bySettings, byScene := lit(3, 1, 8, with), lit(7, 2, 2, nil)
	for _, p := range []vec3{{0.5, 0.5, 0}, {-0.5, 0.5, 0}, {0, 0.5, 0.5}, {0, 0.5, -0.5}} {
		at := func(world *scene.Scene) vec3 {
			crate, _ := world.Find(scene.NodeID{}, "crate")
			return read(world, crate, p, false).light
		}
		near(t, "a side of the crate", at(bySettings), at(byScene), 0.05)
	}
	if fit := fitted(bySettings, with); fit.Stale != "" || fit.Scale != grey(1) {
		t.Errorf("with its own settings, its scale is %v: %s", fit.Scale, fit.Stale)
	}
	if fit := fitted(bySettings, strengths(0.25, 2, 0)); !strings.Contains(fit.Stale, "the environment is not") {
		t.Errorf("unturned: %q", fit.Stale)
	}
}

func TestAFileWithOtherLightingIsScaledOrStale(t *testing.T) {
	result, _ := bake(t, quick, yard())
	for name, file := range map[string]*Baked{"new": must(loadBytes(result.Encode())), "version 1": must(Load(sample))} {
		for want, c := range map[string]struct {
			sky, lux float32
			with     *settings.Settings
		}{
			"scaled":                       {1, 5, strengths(3, 3, 40)},
			"the environment is not":       {0.01, 5, strengths(1, 1, 0)},
			"light-strength is 50 and was": {1, 5, strengths(50, 1, 0)},
		} {
			world := yard()
			world.Environment.Color = grey(c.sky)
			edit(world, "Sun", func(n *scene.Node) { n.Light.Intensity = c.lux })
			if err := file.Apply(world); err != nil {
				t.Fatal(err)
			}
			if fit := fitted(world, c.with); want == "scaled" && (fit.Stale != "" || !fit.Scale.ApproxEqualThreshold(grey(3), 1e-5)) || want != "scaled" && !strings.Contains(fit.Stale, want) {
				t.Errorf("the %s file has scale %v and says %q; want %s", name, fit.Scale, fit.Stale, want)
			}
		}
	}
	world := yard()
	edit(world, "Sun", func(n *scene.Node) { n.Light.Intensity = 500 })
	if err := result.Apply(world); err != nil || !strings.Contains(fitted(world, strengths(1, 1, 0)).Stale, `light "Sun" is not`) {
		t.Errorf("with a far stronger sun: %v", err)
	}
	edit(world, "Sun", func(n *scene.Node) { n.Light = scene.Light{} })
	if err := result.Apply(world); err != nil || lightingOf(world).Lights[0].Node != nil {
		t.Errorf("without its sun: %v", err)
	}
}

func TestABakeDoesNotDivideALightBy683Twice(t *testing.T) {
	light := func(strength float32) vec3 {
		world, o := yard(), quick
		edit(world, "Sun", func(n *scene.Node) { n.Light.DividedBy683 = true })
		o.Settings = strengths(strength, 1, 0)
		bake(t, o, world)
		l := lightingOf(world)
		return l.Lights[0].Color.Mul(l.LightStrength)
	}
	near(t, "the sun as it was baked", light(0.001464), light(1), 0.001)
}
