package scene

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

func TestAZeroColourIsWhiteOnlyInALightThatNeverHadOne(t *testing.T) {
	s, unset := &Scene{}, Node{Light: Light{Kind: Point, Intensity: 2}}
	plain, faded := s.Add(unset), s.Add(Node{Light: Light{Kind: Point, Color: mgl32.Vec3{1, 0, 0}, Intensity: 2}})
	for range 2 {
		if s.Set(plain, unset) != nil || s.Set(faded, unset) != nil {
			t.Fatal("the lights are gone")
		}
	}
	if got := s.Light(plain); got.Color != (mgl32.Vec3{1, 1, 1}) || got.Intensity != 2 {
		t.Errorf("a light with no colour shines as %+v", got)
	}
	host, lux := &Scene{}, float32(0)
	host.Insert(s, Node{})
	for id := range host.Nodes() {
		lux += host.Light(id).Intensity
	}
	if s.Light(faded).Intensity != 0 || lux != 2 {
		t.Errorf("a light that faded to black shines as %+v, and copies of both with %v", s.Light(faded), lux)
	}
	if s.Remove(faded) != nil || s.Light(s.Add(unset)).Intensity != 2 {
		t.Error("a new light takes after the one whose place it has")
	}
}

func TestAZeroSpeedPausesOnlyAClipThatHadOne(t *testing.T) {
	model := &Scene{}
	model.Animations = []Animation{{Name: "walk", Tracks: []Track{{Node: model.Add(Node{}), Translation: Curve{Seconds: []float32{0, 60}, Values: make([]float32, 6)}}}}}
	s := &Scene{}
	a := s.Animator(s.Insert(model, Node{}))
	for _, c := range []struct {
		speeds []float64
		want   float64
	}{{[]float64{1, 0.5, 0, 0}, 1.5}, {[]float64{0, 0, 0}, 3}, {[]float64{0, 2, 0, -1}, 2}} {
		if err := a.Stop(0); err != nil {
			t.Fatal(err)
		}
		for _, speed := range c.speeds {
			if err := a.Play("walk", Playback{Speed: speed}); err != nil {
				t.Fatal(err)
			}
			s.Advance(time.Second)
		}
		if at, _ := a.State("walk"); math.Abs(at.Seconds-c.want) > 1e-9 {
			t.Errorf("a second at each of the speeds %v reaches %v s, want %v", c.speeds, at.Seconds, c.want)
		}
	}
}
