package stage

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/sequence"
	"github.com/keel/keel/settings"
)

func TestASequencePlaysAsWritten(t *testing.T) {
	text := lens + "name = 'door'\n" + lamp + `type = "point"
name = "lamp"
[sequence]
camera-cuts = false
[[sequence.shot]]
name = "approach"
seconds = 2
ease = true
keys = [{at = 0, eye = [0, 0, 8], target = [0, 0, 0], fov = 40}, {at = 2, eye = [0, 0, 4], target = [0, 0, 0], fov = 60}]
[[sequence.shot]]
seconds = 1.1
camera = "door"
blend = 0.5
load = 2
[[sequence.light]]
name = "lamp"
keys = [{at = 0, intensity = 10, color = [1, 0, 0]}, {at = 2, intensity = 30}]
[[sequence.setting]]
name = "exposure"
keys = [{at = 0, value = -8}, {at = 2, value = 0.0}]
[[sequence.setting]]
name = "bloom"
keys = [{at = 0, value = false}, {at = 2, value = "on"}]
[[sequence.event]]
at = 0.5
name = "knock"
`
	s, err := Options{FS: fstest.MapFS{"a.toml": {Data: []byte(text)}}}.Open(t.Context(), "a.toml")
	if err != nil {
		t.Fatal(err)
	}
	p, err := sequence.NewPlayer(s.Sequence, s.World, sequence.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f, keyed := p.Advance(time.Second), p.Settings(settings.Campaign())
	if c := f.Camera; c.Name != "approach" || c.Eye != (mgl32.Vec3{0, 0, 6}) || c.FieldOfView != 50 || c.Cut || len(f.Events) != 1 || f.Events[0].Name != "knock" {
		t.Errorf("at 1 s: %+v", f)
	}
	if n, _ := s.World.Node(s.Sequence.Lights[0].Node); n.Light.Intensity != 20 || n.Light.Color != (mgl32.Vec3{1, 0, 0}) || keyed.Exposure != -4 || keyed.Bloom {
		t.Errorf("at 1 s the lamp is %+v, exposure %v and bloom %v", n.Light, keyed.Exposure, keyed.Bloom)
	}
	if f = p.Advance(1250 * time.Millisecond); f.Camera.Eye != (mgl32.Vec3{0, 0, 2.5}) || f.Load != 1.5 || !p.Settings(keyed).Bloom {
		t.Errorf("amid the blend: %+v", f)
	}
	if s.Sequence.Length() != 3100*time.Millisecond || !s.Sequence.Shots[0].Ease {
		t.Errorf("%+v", s.Sequence)
	}
}
