package stage

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

func openWeather(t *testing.T, text string) (Stage, error) {
	model, err := os.ReadFile("testdata/puppet.gltf")
	if err != nil {
		t.Fatal(err)
	}
	return Options{FS: fstest.MapFS{
		"stage.toml": {Data: []byte(text)}, "puppet.gltf": {Data: model}, "bad.toml": {Data: []byte("[effect]\nemitter.rate = -1")},
		"rain.toml": {Data: []byte("[effect]\nemitter = {shape = 'area', size = 2, rate = 600, angle = 5, speed = 1}")},
	}}.Open(t.Context(), "stage.toml")
}

const rain = "[[emitter]]\nname = 'rain'\neffect = 'rain.toml'\n"

func TestWeather(t *testing.T) {
	s, err := openWeather(t, mane+"bend = 1\nbend-height = 2\nflutter = 3\nflutter-root = 4\n"+rain+"position = [0, 9, 0]\nsize = [3, 4]\nspeed = 0\n"+
		"[wind]\ndirection = [0, 0, -2]\nspeed = 5\ngusts = 0.25\n"+still+
		"[sequence.wind]\nkeys = [{at = 0}, {at = 2, speed = 25, gusts = 0.75}]\n"+
		"[[sequence.emitter]]\nname = 'rain'\nkeys = [{at = 0, rate = 0}, {at = 2, rate = 2400}]")
	if err != nil {
		t.Fatal(err)
	}
	w := s.World
	if w.Wind.Velocity != (mgl32.Vec3{0, 0, -5}) || w.Wind.Gusts != 0.25 || w.Wind.Shelter == nil || len(w.Files) != 3 {
		t.Errorf("the wind is %v, and the files are %v", w.Wind, w.Files)
	}
	swaying := false
	for _, p := range named(w, "Body")[0].Mesh.Primitives {
		swaying = swaying || p.Material.Sway == scene.Sway{Bend: 1, Height: 2, Flutter: 3, Root: 4}
	}
	if !swaying {
		t.Error("nothing sways")
	}
	player, err := sequence.NewPlayer(s.Sequence, w, sequence.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for range 50 {
		player.Advance(time.Second / 50)
	}
	if w.Wind.Velocity != (mgl32.Vec3{0, 0, -15}) || w.Wind.Gusts != 0.5 || w.Wind.Shelter == nil {
		t.Errorf("half way, the wind is %v", w.Wind)
	}
	effect := s.Sequence.Emitters[0].Player
	want := fx.Emitter{Shape: fx.Area, Size: mgl32.Vec2{3, 4}, Rate: 1200, Angle: 5}
	if n := effect.Len(); effect.Emitter != want || n < 580 || n > 640 || effect.Sprites(nil, 1)[0].Position[1] != 9 {
		t.Errorf("half way, %+v has given %d particles", effect.Emitter, n)
	}
}

func TestWeatherErrors(t *testing.T) {
	for text, want := range map[string]string{
		"[wind]\nspeed = 900":                        "2: wind: speed is 900; it takes a number from 0 to 200",
		"[wind]\nshelter = false\nshelter-size = 9":  "3: wind: shelter-size needs shelter = true",
		"[[emitter]]":                                "1: emitter: effect is missing",
		"[[emitter]]\neffect = 'none.toml'":          "2: emitter: none.toml: ",
		"[[emitter]]\neffect = 'bad.toml'\nsize = 2": "2: emitter: bad.toml:2: effect.emitter: rate is -1",
		rain + "angel = 2":                           `4: emitter: there is no key "angel"; did you mean "angle"?`,
		mane + "bend-height = 2":                     "5: material: bend-height needs bend",
		still + "[sequence.wind]\nkeys = [{at = 0}]": "4: sequence.wind: it needs a [wind]",
		rain + still + "[[sequence.emitter]]\nname = 'rian'\nkeys = [{at = 0, rate = 1}]": `8: sequence.emitter: there is no emitter "rian"; did you mean "rain"?`,
	} {
		if _, err := openWeather(t, text); err == nil || !strings.HasPrefix(err.Error(), "stage.toml:"+want) {
			t.Errorf("%q gives %v; want %s", text, err, want)
		}
	}
}

func TestOnlyASpotBounces(t *testing.T) {
	const light = "[[light]]\nname = 'torch'\nposition = [0, 1, 0]\ncandela = 9\nbounce = true\n"
	s, err := openWeather(t, light+"type = 'spot'\ntarget = [0, 0, 0]")
	if err != nil {
		t.Fatal(err)
	}
	id, _ := s.World.Find(scene.NodeID{}, "torch")
	if n, _ := s.World.Node(id); !n.Light.Bounce {
		t.Errorf("the light is %+v", n.Light)
	}
	if _, err := openWeather(t, light+"type = 'point'"); err == nil || !strings.Contains(err.Error(), `:5: light: bounce needs type = "spot"`) {
		t.Errorf("a point light gives %v", err)
	}
}
