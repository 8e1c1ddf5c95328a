package scene

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/fx/kernel"
)

func TestAnEffectFollowsItsNodeTheClockAndTheWind(t *testing.T) {
	s := Scene{Wind: fx.Wind{Velocity: mgl32.Vec3{2, 0, 0}}}
	s.SetTime(10)
	node := s.Add(Node{Transform: mgl32.Translate3D(0, 5, 0)})
	player, err := s.AddEffect(node, &fx.Effect{Emitter: fx.Emitter{Burst: 1, Drift: true}})
	if err != nil {
		t.Fatal(err)
	}
	s.Advance(time.Second / 2)
	if sprites := player.Sprites(nil, 1); len(sprites) != 1 || mgl32.Vec3(sprites[0].Position).Sub(mgl32.Vec3{1, 5, 0}).Len() > 1e-4 {
		t.Errorf("after half a second: %v", sprites)
	}
	if n := testing.AllocsPerRun(5, func() { s.Advance(time.Second / 60) }); n != 0 {
		t.Errorf("a frame allocates %g times", n)
	}
	if s.SetTime(9); player.Len() != 0 {
		t.Error("it plays before it was added")
	}
	_ = s.Remove(node)
	for range s.Effects() {
		t.Error("it outlives its node")
	}
	if _, err := s.AddEffect(node, &fx.Effect{}); !errors.Is(err, ErrNoNode) {
		t.Errorf("at a removed node: %v", err)
	}
}

func TestOutdatedCodeIsAWarning(t *testing.T) {
	kernel.Register(kernel.Compiled{Name: "outdated", Hash: "of another day"})
	var s Scene
	for range 2 {
		if _, err := s.AddEffect(NodeID{}, &fx.Effect{Name: "outdated"}); err != nil {
			t.Fatal(err)
		}
	}
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "run cook effects") {
		t.Errorf("the warnings are %q", s.Warnings)
	}
}

func TestWhatShelters(t *testing.T) {
	for name, c := range map[string]struct {
		hidden bool
		sway   Sway
		want   float32
	}{"a wall": {want: 1.2}, "a hidden one": {hidden: true, want: 10}, "one that sways": {sway: Sway{Bend: 1}, want: 10}} {
		s := Scene{Wind: fx.Wind{Velocity: mgl32.Vec3{10, 0, 0}}}
		wall := Primitive{Material: &Material{Sway: c.sway}, Indices: []uint32{0, 1, 2}, Positions: []mgl32.Vec3{{0, 0, -9}, {0, 0, 9}, {0, 5, 0}}}
		s.Add(Node{Mesh: &Mesh{Primitives: []Primitive{wall}}, Hidden: c.hidden, Transform: mgl32.Translate3D(100, 0, 0)})
		s.Wind.Shelter = s.Shelter(Box{})
		if got := s.WindAt(mgl32.Vec3{104, 1, 0}).X(); mgl32.Abs(got-c.want) > 1e-3 {
			t.Errorf("behind %s the wind is %g; want %g", name, got, c.want)
		}
	}
}
