package sequence

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/scene"
)

func TestAPathIsSmoothFarFromTheOrigin(t *testing.T) {
	start, travel := mgl64.Vec3{500000.123, 2, 4000000.456}, mgl64.Vec3{1000, 0, 0}
	key := func(at time.Duration, eye mgl64.Vec3) Key[scene.Camera] {
		return Key[scene.Camera]{At: at, Value: scene.Camera{}.LookAt(eye, eye.Add(travel))}
	}
	shot := Shot{Length: time.Second, Path: []Key[scene.Camera]{key(0, start), key(time.Second, start.Add(travel))}}
	p := player(t, &Sequence{Shots: []Shot{shot}}, &scene.Scene{}, Options{})
	if got, want := p.Seek(time.Second/4).Camera.Position(), start.Add(travel.Mul(0.25)); got.Sub(want).Len() > 1e-4 {
		t.Errorf("the camera is at %v, want %v", got, want)
	}
}
