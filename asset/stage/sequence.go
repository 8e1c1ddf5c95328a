package stage

import (
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
	"github.com/keel/keel/settings"
)

var (
	moment   = span{0, 86400}
	duration = span{0.001, 86400}
)

// readSequence comes last, since its cameras and lights may be those of the models.
func (l *loader) readSequence(t *table) {
	s := &sequence.Sequence{NoCameraCuts: !t.flag("camera-cuts", true)}
	l.sequence = s
	shots, lights := t.sections("shot"), t.sections("light")
	if len(shots) == 0 {
		t.fail("shot", "it needs a [[sequence.shot]]")
	}
	s.Shots, s.Lights = make([]sequence.Shot, len(shots)), make([]sequence.LightTrack, len(lights))
	for i, shot := range shots {
		l.readShot(shot, &s.Shots[i], i == 0)
	}
	for i, light := range lights {
		l.readLightTrack(light, &s.Lights[i])
	}
	for _, setting := range t.sections("setting") {
		s.Settings = append(s.Settings, readSettingTrack(setting))
	}
	l.readWeatherTracks(t, s)
	end := s.Length()
	for _, event := range t.sections("event") {
		event.require("at", "name")
		e := sequence.Event{At: event.seconds("at", moment), Name: event.text("name")}
		if s.Events = append(s.Events, e); e.At > end {
			event.fail("at", "at is %v, and the shots end at %v", e.At.Seconds(), end.Seconds())
		}
	}
	l.lastly(func() error {
		if _, err := sequence.NewPlayer(s, l.scene, sequence.Options{}); err != nil {
			return &lineError{t.place.Line, err}
		}
		return nil
	})
}

func (l *loader) readShot(t *table, shot *sequence.Shot, first bool) {
	t.require("seconds")
	*shot = sequence.Shot{
		Name: t.text("name"), Length: t.seconds("seconds", duration), Blend: t.seconds("blend", moment),
		Ease: t.flag("ease", false), Load: t.number("load", span{0.01, 100}, 0),
	}
	switch {
	case shot.Blend > 0 && first:
		t.fail("blend", "the first shot has none before it to blend from")
	case shot.Blend > shot.Length && shot.Length > 0:
		t.fail("blend", "blend is %v seconds, and the shot lasts only %v", shot.Blend.Seconds(), shot.Length.Seconds())
	}
	t.onlyIf(t.has("keys"), "keys", "ease")
	if t.oneOf("camera", "keys") == "camera" {
		name := t.text("camera")
		l.lastly(func() (err error) {
			shot.Camera, err = l.cameras().first("camera", name)
			return t.blame("camera", err)
		})
	}
	t.eachKey(func(key *table, at time.Duration) {
		shot.Path = append(shot.Path, sequence.Key[scene.Camera]{At: at, Value: readView(key)})
	})
}

func (l *loader) readLightTrack(t *table, track *sequence.LightTrack) {
	t.require("name", "keys")
	name := t.text("name")
	l.lastly(func() (err error) {
		track.Node, err = l.lamps().first("light", name)
		return t.blame("name", err)
	})
	t.eachKey(func(key *table, at time.Duration) {
		hasIntensity, hasColor := key.has("intensity"), key.has("color")
		if hasIntensity {
			track.Intensity = append(track.Intensity, sequence.Key[float32]{At: at, Value: key.number("intensity", brightness, 0)})
		}
		if hasColor {
			track.Color = append(track.Color, sequence.Key[mgl32.Vec3]{At: at, Value: key.vec3("color", fraction, white)})
		}
		if !hasIntensity && !hasColor {
			key.fail("", "it needs intensity or color")
		}
	})
}

func readSettingTrack(t *table) sequence.SettingTrack {
	t.require("name", "keys")
	track, trial := sequence.SettingTrack{Name: t.text("name")}, settings.Campaign()
	_, unknown := trial.Get(track.Name)
	if unknown != nil {
		t.fail("name", "%w", unknown)
	}
	t.eachKey(func(key *table, at time.Duration) {
		key.require("value")
		value, given := key.get("value")
		text := fmt.Sprint(value)
		if err := trial.Set(track.Name, text); err != nil && given && unknown == nil {
			key.fail("value", "%w", err)
		}
		track.Keys = append(track.Keys, sequence.Key[string]{At: at, Value: text})
	})
	return track
}

// eachKey reads the list named keys, whose times must rise.
func (t *table) eachKey(read func(key *table, at time.Duration)) {
	keys, last := t.sections("keys"), time.Duration(-1)
	if len(keys) == 0 && t.has("keys") {
		t.fail("keys", "keys is empty")
	}
	for _, key := range keys {
		key.require("at")
		at := key.seconds("at", moment)
		if at <= last && len(key.errors) == 0 {
			key.fail("at", "at is %v, and must be after the %v of the key before", at.Seconds(), last.Seconds())
		}
		read(key, at)
		last = at
	}
}

// seconds keeps all of a number's digits, so that a time that is meant to fall on a frame does.
func (t *table) seconds(key string, within span) time.Duration {
	if t.number(key, within, 0) == 0 {
		return 0
	}
	n, _ := tomlfile.Number(t.values[key])
	return time.Duration(math.Round(n * float64(time.Second)))
}
