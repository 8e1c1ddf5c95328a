package sequence_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
	"github.com/keel/keel/settings"
)

func ExamplePlayer() {
	door := mgl32.Vec3{0, 1, -5}
	opening := &sequence.Sequence{
		Shots: []sequence.Shot{
			{Name: "approach", Length: 2 * time.Second, Path: []sequence.Key[scene.Camera]{
				{Value: scene.Camera{Eye: mgl32.Vec3{0, 2, 8}, Target: door}},
				{At: 2 * time.Second, Value: scene.Camera{Eye: mgl32.Vec3{0, 2, 0}, Target: door}},
			}},
			{Name: "handle", Length: time.Second, Path: []sequence.Key[scene.Camera]{
				{Value: scene.Camera{Eye: mgl32.Vec3{1, 1, -4}, Target: door}},
			}},
		},
		Settings: []sequence.SettingTrack{{Name: "exposure", Keys: []sequence.Key[string]{{Value: "-8"}, {At: 2 * time.Second, Value: "0"}}}},
		Events:   []sequence.Event{{At: 1500 * time.Millisecond, Name: "knock"}},
	}
	player, err := sequence.NewPlayer(opening, &scene.Scene{}, sequence.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for frame := player.Advance(0); !frame.Done; frame = player.Advance(time.Second) {
		// A host calls its renderer's SetSettings, ExpectLoad and Render here.
		fmt.Println(frame.Camera.Name, frame.Camera.Eye, frame.Camera.Cut, player.Settings(settings.Campaign()).Exposure, frame.Events)
	}
	// Output:
	// approach [0 2 8] true -8 []
	// approach [0 2 4] false -4 []
	// handle [1 1 -4] true 0 [{1.5s knock}]
}
