package valley

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// regionsIn returns the Z of each thing that a region has brought, in order.
func regionsIn(world *scene.Scene) (places []float32) {
	for id, n := range world.Nodes() {
		if n.Mesh != nil && world.Parent(id) != (scene.NodeID{}) {
			places = append(places, world.World(id)[14])
		}
	}
	slices.Sort(places)
	return places
}

func TestWhatIsThereDependsOnlyOnTheCamera(t *testing.T) {
	d := must(playback.NewDirector(New(2000)))
	at := func(seconds time.Duration) []float32 {
		with := settings.Campaign()
		must(0, d.Stage(nil, d.Cue(seconds*time.Second).Camera, &with))
		return regionsIn(d.World)
	}
	lake, river := at(0), at(26)
	if len(lake) == 0 || len(river) == 0 || lake[0] < river[len(river)-1] {
		t.Fatalf("there are %d things at the lake and %d at the river, or some at both", len(lake), len(river))
	}
	if again := at(48); !slices.Equal(again, lake) {
		t.Errorf("a lap later, %d things have become %d", len(lake), len(again))
	}
}

func TestTheFlightIsOverWaterOrOverTheTrees(t *testing.T) {
	world, l := new(scene.Scene), newLand(0.25)
	d := must(playback.NewDirector(&playback.Content{World: world, Sequence: flight(world)}))
	for at := time.Duration(0); at < flightTime; at += time.Second / 10 {
		eye := d.Cue(at).Camera.Eye
		if above, shore := eye[1]-max(l.sample(eye[0], eye[2]).height, 0), l.shore(eye[0], eye[2]); above < 3 || above < 32 && shore > -8 {
			t.Errorf("at %v it is %.1f m up, and %.1f m inland", at, above, shore)
		}
	}
}

func TestASmallValleyStreamsWhileItIsDrawn(t *testing.T) {
	slow.Test(t)
	with := settings.Neutral()
	for name, value := range map[string]string{
		"gi": "off", "shadows": "off", "traced-shadows": "off", "taa": "off", "ssao": "off", "ssr": "off", "tile-classes": "off", "wind": "off",
		"budget-ms": "1000", "scale": "1", "texture-memory-mib": "1000",
	} {
		must(0, with.Set(name, value))
	}
	d, settled := must(playback.NewDirector(New(200))), must(playback.NewDirector(New(200)))
	r := must(engine.New(engine.Config{Width: 48, Height: 27, Settings: with, Validate: true, CacheDir: os.DevNull}))
	defer func() { must(0, r.Close()) }()
	draw := func(at time.Duration) {
		f := d.Cue(at)
		must(0, d.Prepare(r, &f, 16.0/9, with))
		must(r.Render(d.World, f.Camera, time.Second/60))
	}
	must(r.Render(&scene.Scene{}, scene.Camera{}, 0))
	empty := must(r.Finish())[0]
	draw(0)
	m := must(r.SDR())
	var sky, forest int // Blue pixels near the top, and green or golden ones at the horizon.
	for x := range 48 {
		if c := m.RGBAAt(x, 3); int(c.B) > int(c.R)+10 {
			sky++
		}
		if c := m.RGBAAt(x, 15); int(c.G) > int(c.B)+10 {
			forest++
		}
	}
	if sky < 12 || forest < 12 {
		t.Errorf("%d pixels of a row are sky, and %d of another are land", sky, forest)
	}
	before, later := regionsIn(d.World), 5*time.Second
	must(0, settled.Stage(nil, settled.Cue(later).Camera, &with))
	arrived := func() bool {
		now := regionsIn(d.World)
		return !slices.ContainsFunc(regionsIn(settled.World), func(z float32) bool { return !slices.Contains(now, z) })
	}
	if draw(later); arrived() || len(regionsIn(d.World)) > len(before) {
		t.Fatal("a frame with a time budget has waited for its regions")
	}
	for start := time.Now(); !arrived(); draw(later) {
		if time.Since(start) > time.Minute {
			t.Fatal("the regions do not arrive")
		}
	}

	draw(2 * later) // Other regions are now on their way.
	d.Close()
	var left engine.Stats
	for range 6 { // What was retired goes a few frames later.
		left = must(r.Render(&scene.Scene{}, scene.Camera{}, 0))
	}
	if left.TextureBytes > empty.TextureBytes {
		t.Errorf("once the valley is left, textures hold %d bytes, and before it %d", left.TextureBytes, empty.TextureBytes)
	}
}
