package stage

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
)

const tank = "[[fluid]]\nsize = [2, 3]\n"

func TestFluid(t *testing.T) {
	s, err := openWeather(t, tank+"name = 'tank'\nposition = [5, 0, 0]\nspacing = 0.05\nglow = 7\n"+
		"wall = {center = [0, 0], size = [9, 2], rotation = 90}\ndrain = {center = [2, 0], radius = 0.5}\n"+
		"body = {kind = 'ice', center = [1, 2.5], size = [2, 1], celsius = -5}\n"+
		"spring = {kind = 'water', center = [1.5, 1], radius = 0.1, velocity = [0, -3]}")
	if err != nil {
		t.Fatal(err)
	}
	found := 0
	for id, f := range s.World.Fluids() {
		found++
		var snapshot fluid.Snapshot
		f.Snapshot(&snapshot)
		if n, _ := s.World.Node(id); n.Name != "tank" || n.Transform[12] != 5 || snapshot.Glow != 7 || f.Size() != (mgl32.Vec2{2, 3}) {
			t.Errorf("the node is %+v, the glow %g and the size %v", n, snapshot.Glow, f.Size())
		}
		// The wall leaves a square metre of the ice: 400 particles, less up to a row and a column.
		if all := f.Query(fluid.Shape{Radius: 9}); all.Particles[fluid.Ice] < 360 || all.Particles[fluid.Ice] > 420 || all.Celsius != -5 {
			t.Errorf("it holds %+v", all)
		}
		s.World.SetTime(0.5)
		if jet := f.Query(fluid.Shape{Center: mgl32.Vec2{1.5, 0.8}, Radius: 0.1}); jet.Particles[fluid.Water] == 0 || jet.Velocity.Y() > -3 {
			t.Errorf("under the spring is %+v", jet)
		}
		if drained := f.Query(fluid.Shape{Center: mgl32.Vec2{2, 0}, Radius: 0.3}); drained != (fluid.Sample{}) {
			t.Errorf("in the drain is %+v", drained)
		}
	}
	if found != 1 {
		t.Errorf("%d fluids", found)
	}
}

func TestFluidErrors(t *testing.T) {
	const body = tank + "[[fluid.body]]\ncenter = [1, 1]\n"
	for text, want := range map[string]string{
		"[[fluid]]":                    "1: fluid: size is missing",
		"[[fluid]]\nsize = [1, 2, 3]":  "2: fluid: size is [1, 2, 3]; it takes a list of 2 numbers",
		"[[fluid]]\nsize = [900, 900]": "1: fluid: it would have 4500 by 4500 cells",
		body + "kind = 'water'":        "3: fluid.body: it needs size or radius",

		body + "radius = 1\nkind = 'oil'":                     `6: fluid.body: kind is "oil"`,
		body + "radius = 1\nkind = 'ice'\ncelsius = 5":        "7: fluid: ice cannot be at 5 °C",
		body + "radius = 1\nkind = 'rock'\nvelocity = [1, 0]": "7: fluid.body: velocity needs a kind that flows",
	} {
		if _, err := openWeather(t, text); err == nil || !strings.Contains(err.Error(), "stage.toml:"+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
