package stage

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

var windSpeed = span{0, 200}

// readWind comes after the models and their materials, which the shelter is made from.
func (l *loader) readWind(t *table) {
	l.scene.Wind, l.wind = readWindParams(t, windParams{direction: mgl32.Vec3{1, 0, 0}, gusts: 0.5})
	sheltered, size := t.flag("shelter", true), t.number("shelter-size", length, 0)
	center, half := t.vec3("shelter-center", coordinate, mgl32.Vec3{}), mgl32.Vec3{size, size, size}.Mul(0.5)
	t.onlyIf(sheltered, "shelter = true", "shelter-size")
	t.onlyIf(t.has("shelter-size"), "shelter-size", "shelter-center")
	l.lastly(func() error {
		if sheltered {
			l.scene.Wind.Shelter = l.scene.Shelter(scene.Box{Min: center.Sub(half), Max: center.Add(half)})
		}
		return nil
	})
}

// windParams is the wind as a file gives it. A calm has a direction too.
type windParams struct {
	direction    mgl32.Vec3
	speed, gusts float32
}

// readWindParams changes what a section gives.
func readWindParams(t *table, g windParams) (fx.Wind, windParams) {
	if t.has("direction") {
		g.direction = aim(t, "direction", mgl64.Vec3{})
	}
	g.speed, g.gusts = t.number("speed", windSpeed, g.speed), t.number("gusts", fraction, g.gusts)
	return fx.Wind{Velocity: g.direction.Mul(g.speed), Gusts: g.gusts}, g
}

func readSway(t *table, s *scene.Sway) {
	*s = scene.Sway{
		Bend: t.number("bend", span{0, 1000}, s.Bend), Height: t.number("bend-height", length, s.Height),
		Flutter: t.number("flutter", span{0, 1000}, s.Flutter), Root: t.number("flutter-root", coordinate, s.Root),
	}
	t.onlyIf(t.has("bend"), "bend", "bend-height")
	t.onlyIf(t.has("flutter"), "flutter", "flutter-root")
}

// readPlacedEffect reads an [[emitter]]. Its effect's file is small, and is read at once.
func (l *loader) readPlacedEffect(t *table) {
	t.require("effect")
	node := l.scene.Add(t.turnedNode(mgl32.Vec3{1, 1, 1}))
	emitter, path := &fx.Emitter{Shape: fx.Area, Size: mgl32.Vec2{1, 1}}, l.path(t, "effect") // A spare, to check the keys.
	if len(t.errors) == 0 {
		var player *fx.Player
		effect, err := l.LoadEffect(path)
		if err == nil {
			player, err = l.scene.AddEffect(node, effect)
		}
		if l.filesRead++; err == nil {
			emitter = &player.Emitter
		} else {
			t.errors = append(t.errors, t.errorAt("effect", err))
		}
	}
	readEmitter(t, emitter)
}

// readWeatherTracks reads a sequence's wind and emitters. A key of the wind keeps what it does
// not give from the key before, or from [wind].
func (l *loader) readWeatherTracks(t *table, s *sequence.Sequence) {
	if wind := t.section("wind"); wind != nil {
		wind.require("keys")
		if l.wind == (windParams{}) {
			wind.fail("", "it needs a [wind] in the stage")
		}
		last := l.wind
		wind.eachKey(func(key *table, at time.Duration) {
			var w fx.Wind
			w, last = readWindParams(key, last)
			s.Wind = append(s.Wind, sequence.Key[fx.Wind]{At: at, Value: w})
		})
	}
	emitters := indexEmitters(l.scene)
	for _, emitter := range t.sections("emitter") {
		emitter.require("name", "keys")
		var track sequence.EmitterTrack
		if name := emitter.text("name"); len(emitters[name]) > 0 {
			track.Player = emitters[name][0]
		} else if emitter.has("name") {
			l.later(func() error {
				return emitter.errorAt("name", fmt.Errorf("there is no emitter %.60q; %s", name, emitters.nearest(name)))
			})
		}
		emitter.eachKey(func(key *table, at time.Duration) {
			key.require("rate")
			track.Rate = append(track.Rate, sequence.Key[float32]{At: at, Value: key.number("rate", span{0, 1e8}, 0)})
		})
		s.Emitters = append(s.Emitters, track)
	}
}
