package scenes

import (
	"errors"
	"testing"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// direct returns a function that plays a frame of a city, and returns its camera.
func direct(t testing.TB, name string) (*playback.Content, func(frame int, significance bool) scene.Camera) {
	s, _ := open(t, name)
	d, err := playback.NewDirector(s)
	if err != nil {
		t.Fatal(err)
	}
	return s, func(frame int, significance bool) scene.Camera {
		camera := d.Cue(playback.FrameTime(frame, 60)).Camera
		d.Focus(camera, 16.0/9, &settings.Settings{Significance: significance})
		return camera
	}
}

func TestThePlayerIsInEveryShot(t *testing.T) {
	s, play := direct(t, "city:8000:1")
	for _, about := range s.Characters {
		for frame := range 1500 {
			c := play(frame, true)
			feet := s.World.World(about.Anchor).Col(3).Vec3()
			if !about.Player || !inView(c, 16.0/9, feet) || feet.Sub(c.Eye).Len() > 6 || c.Cut != (frame%120 == 0) {
				t.Fatalf("frame %d: the player is at %v, and the camera is %+v", frame, feet, c)
			}
		}
	}
}

func TestSignificanceSparesMostOfTheCrowd(t *testing.T) {
	s, play := direct(t, "city:8000")
	if len(s.Characters) != 500 {
		t.Fatalf("there are %d characters", len(s.Characters))
	}
	const frames = 32
	frame := 0
	// survey returns the mean number that move in a frame, and how many are coarse at the end.
	survey := func(significance bool) (moved, coarse int) {
		play(frame, significance)
		for range frames {
			before := map[scene.NodeID]vec{}
			for root, about := range s.Characters {
				before[root] = s.World.World(about.Anchor).Col(3).Vec3()
			}
			frame++
			play(frame, significance)
			coarse = 0
			for root, about := range s.Characters {
				n, _ := s.World.Node(root)
				moves := s.World.World(about.Anchor).Col(3).Vec3() != before[root]
				if about.Player && (!moves || n.Coarseness > 1 || n.Shadows != characterShadows) {
					t.Fatalf("frame %d: the player moves: %v, and is %+v", frame, moves, n)
				}
				if moves {
					moved++
				}
				if n.Coarseness > 1 {
					coarse++
				}
			}
		}
		return moved / frames, coarse
	}
	if moved, coarse := survey(true); moved < 16 || moved > 100 || coarse != 500-16 {
		t.Errorf("with significance, %d move in a frame and %d are coarse", moved, coarse)
	}
	if allocs := testing.AllocsPerRun(130, func() { frame++; play(frame, true) }); allocs != 0 {
		t.Errorf("%v allocations in a frame", allocs)
	}
	if moved, coarse := survey(false); moved != 500 || coarse != 0 {
		t.Errorf("without, %d move in a frame and %d are coarse", moved, coarse)
	}
}

func TestSignificanceLeavesThePlayersPixels(t *testing.T) {
	slow.Test(t)
	config := engine.Config{Width: 128, Height: 72, Settings: settings.Classic(), Outputs: engine.Linear, View: "base-color"}
	// This leaves out shadows and occlusion, through which a neighbour that is posed less often would show on the player.
	config.Settings.Scale, config.Settings.Lighting = 1, true
	r, err := engine.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	s, play := direct(t, "city:1:120")
	draw := func(view string, significance bool) *hdr.Image {
		var camera scene.Camera
		for frame := range 30 {
			camera = play(frame, significance)
		}
		camera.Cut = true
		viewErr := r.SetView(view)
		_, drawErr := r.Render(s.World, camera, 0)
		m, err := r.Linear()
		if err := errors.Join(viewErr, drawErr, err); err != nil {
			t.Fatal(err)
		}
		return m
	}
	colors, off, on := draw("base-color", false), draw("normal", false), draw("normal", true)
	litOff, litOn := draw("final", false), draw("final", true)
	coat, changed := 0, 0
	for i := range 128 * 72 {
		x, y := i%128, i/128
		isCoat, differs := vec(colors.At(x, y)).Sub(playersCoat).Len() < 0.02, on.At(x, y) != off.At(x, y)
		switch {
		case isCoat && differs:
			t.Errorf("at %d, %d the player's normal goes from %v to %v", x, y, off.At(x, y), on.At(x, y))
		case isCoat && litOn.At(x, y) != litOff.At(x, y):
			t.Errorf("at %d, %d the player's colour goes from %v to %v", x, y, litOff.At(x, y), litOn.At(x, y))
		case isCoat:
			coat++
		case differs:
			changed++
		}
	}
	if coat < 20 || changed == 0 {
		t.Errorf("the player's coat has %d pixels, and %d others changed", coat, changed)
	}
}

func TestASmallCityHasRoomForAnyCrowd(t *testing.T) {
	if s, _ := open(t, "city:1:300"); len(s.Characters) != 300 {
		t.Errorf("there are %d characters", len(s.Characters))
	}
}

func BenchmarkCrowd(b *testing.B) {
	for name, significance := range map[string]bool{"significance=on": true, "significance=off": false} {
		b.Run(name, func(b *testing.B) {
			_, play := direct(b, "city")
			play(0, significance) // It measures every character.
			for frame := 0; b.Loop(); frame++ {
				play(frame, significance)
			}
		})
	}
}
