package benchmarks

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

func TestOnlyCamerasThatMoveGetShots(t *testing.T) {
	world := &scene.Scene{}
	still, own := world.Add(scene.Node{Name: "still", Camera: &scene.Camera{}}), world.Add(scene.Node{Name: "dolly", Camera: &scene.Camera{}})
	arm := world.Add(scene.Node{})
	carried, err := world.AddChild(arm, scene.Node{Name: "crane", Camera: &scene.Camera{}})
	if err != nil {
		t.Fatal(err)
	}
	slide := func(id scene.NodeID, seconds, by float32) scene.Animation {
		return scene.Animation{Tracks: []scene.Track{{Node: id, Translation: scene.Curve{Seconds: []float32{0, seconds}, Values: []float32{1, 2, 3, 1 + by, 2, 3}}}}}
	}
	if world.Animations = []scene.Animation{slide(still, 9, 0)}; animatedCameras(world) != nil {
		t.Error("a camera with equal keys has a sequence")
	}
	world.Animations = append(world.Animations, slide(own, 2, 1), slide(arm, 0.5, 1))
	want := []sequence.Shot{{Name: "dolly", Length: 2 * time.Second, Camera: own}, {Name: "crane", Length: time.Second / 2, Camera: carried}}
	if diff := cmp.Diff(want, animatedCameras(world).Shots, cmp.Comparer(func(a, b scene.NodeID) bool { return a == b })); diff != "" {
		t.Error(diff)
	}
}
