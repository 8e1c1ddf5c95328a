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
)

func openLights(t *testing.T, text string) (*scene.Scene, error) {
	picture, err := os.ReadFile("testdata/dot.png")
	if err != nil {
		t.Fatal(err)
	}
	return Options{FS: fstest.MapFS{
		"stage.toml": {Data: []byte(text)}, "gobo.png": {Data: picture}, "short.ies": {Data: []byte("TILT=NONE\n1")},
		"wash.ies": {Data: []byte("TILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 0 0 90 0 640 0")},
	}}.Load("stage.toml")
}

const downward = "[[light]]\nposition = [0, 1, 0]\ndirection = [0, -1, 0]\n"

func TestLightsWithASizeOrAPattern(t *testing.T) {
	world, err := openLights(t, "[sun]\ndirection = [0, -1, 0]\nangular-diameter = 5\n"+
		downward+"name = 'panel'\ntype = 'rectangle'\ncandela = 2\nwidth = 3\nheight = 4\nroll = 90\n"+
		downward+"name = 'disc'\ntype = 'disc'\ncandela = 2\nradius = 3\n"+
		downward+"name = 'tube'\ntype = 'tube'\ncandela = 2\nradius = 3\nlength = 4\n"+
		lamp+"name = 'globe'\ntype = 'sphere'\nradius = 3\n"+
		downward+"name = 'gobo'\ntype = 'spot'\ncandela = 2\ncookie = 'gobo.png'\nradius = 3\n"+
		downward+"name = 'wash'\ntype = 'spot'\nprofile = 'wash.ies'\n"+
		downward+"name = 'dimmed'\ntype = 'spot'\nprofile = 'wash.ies'\ncandela = 2\n")
	if err != nil {
		t.Fatal(err)
	}
	cookie, profile := named(world, "gobo")[0].Light.Cookie, named(world, "wash")[0].Light.Profile
	for name, want := range map[string]scene.Light{
		"Sun":    {Kind: scene.Directional, Intensity: 8, AngularDiameter: 5},
		"panel":  {Kind: scene.Rectangle, Intensity: 2, Width: 3, Height: 4},
		"disc":   {Kind: scene.Disc, Intensity: 2, Radius: 3},
		"tube":   {Kind: scene.Tube, Intensity: 2, Radius: 3, Length: 4},
		"globe":  {Kind: scene.Sphere, Intensity: 1, Radius: 3},
		"gobo":   {Kind: scene.Spot, Intensity: 2, OuterAngle: 45, Radius: 3, Cookie: cookie},
		"wash":   {Kind: scene.Spot, Intensity: 640, OuterAngle: 45, Profile: profile},
		"dimmed": {Kind: scene.Spot, Intensity: 2, OuterAngle: 45, Profile: profile},
	} {
		if want.Color = white; named(world, name)[0].Light != want {
			t.Errorf("%s is %+v, want %+v", name, named(world, name)[0].Light, want)
		}
	}
	wantNear(t, "the panel's width", named(world, "panel")[0].Transform.Col(0).Vec3(), mgl32.Vec3{0, 0, -1})
	if cookie.Rect.Empty() || !slices.Equal(world.Files, []string{"stage.toml", "gobo.png", "wash.ies"}) {
		t.Errorf("the cookie is %v, and the files are %q", cookie.Rect, world.Files)
	}
}

func TestASizeOrAPatternThatIsWrong(t *testing.T) {
	const spot = downward + "candela = 1\ntype = 'spot'\n"
	for text, want := range map[string]string{
		lamp + "type = 'sphere'":                              "1: light: radius is missing",
		lamp + "type = 'point'\nradius = 1":                   `5: light: radius needs type = "sphere"`,
		lamp + "type = 'sphere'\nradius = 0":                  "5: light: radius is 0; it takes a number from 0.0001",
		lamp + "type = 'point'\nprofile = 'wash.ies'":         `5: light: profile needs type = "spot"`,
		spot + "width = 1":                                    `6: light: width needs type = "rectangle"`,
		spot + "roll = 1":                                     "6: light: roll needs a rectangle, a cookie or a profile",
		spot + "cookie = 'gobo.png'\nouter-angle = 90":        "7: light: outer-angle is 90; it takes a number from 0.1 to 85",
		spot + "profile = 'wash.ies'\nouter-angle = 9":        "7: light: outer-angle needs a spot with no profile",
		spot + "profile = 'short.ies'":                        "6: light: short.ies: line 2: the file ends before the lamps and their lumens",
		"[sun]\ndirection = [1, 0, 0]\nangular-diameter = 40": "3: sun: angular-diameter is 40; it takes a number from 0.01 to 30",
	} {
		if _, err := openLights(t, text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
