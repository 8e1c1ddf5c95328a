// Package workload is the benchmark's workload: a few shots of any scene, with cuts between them
// and spikes of moving lights. What a frame shows depends on its number alone, never on a clock
// or on the frames before it, so any part of a run can be played again.
package workload

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/keel/keel/scene"
)

const (
	// Step is the scene's time from one frame to the next, whatever the budget.
	Step = time.Second / 60
	// MostLights is how many lights a flight can turn on.
	MostLights = 4096
	// DefaultReach makes a light cover about a twentieth of the screen.
	DefaultReach = 0.2
)

// Load is how many lights a shot has when calm, and at the peak of its spike.
type Load struct {
	Calm int `json:"calm"`
	Peak int `json:"peak"`
	// Reach is the lights' range, as a share of the view's height at their distance.
	Reach float32 `json:"reach"`
}

// Valid reports whether a flight can play the load.
func (l Load) Valid() bool {
	return 0 <= l.Calm && l.Calm <= l.Peak && l.Peak <= MostLights && l.Reach > 0
}

// Flight plays a workload in a scene.
type Flight struct {
	Route
	// Loads has a valid entry for each of the views.
	Loads []Load

	world  *scene.Scene
	solid  obstacles
	aspect float32
	lux    float32
	swarms []swarm
	lights []scene.NodeID
	lit    int
}

// New plans a flight for a screen of the given width over height, and adds its lights to the
// world, turned off. It begins at start, unless that is nil. Each shot takes the next of loads,
// round and round.
func New(world *scene.Scene, start *scene.Camera, aspect float32, frames int, loads []Load) *Flight {
	f := &Flight{world: world, solid: newObstacles(world), aspect: aspect, lux: ambientLux(world)}
	f.Route = newRoute(world, f.solid, start, aspect, frames)
	for i := range f.shots {
		f.Loads = append(f.Loads, loads[i%len(loads)])
		f.swarms = append(f.swarms, swarm{random: rand.NewPCG(uint64(i), 0)})
	}
	for range MostLights {
		f.lights = append(f.lights, world.Add(scene.Node{}))
	}
	return f
}

// Close takes the lights out of the world.
func (f *Flight) Close() {
	for _, id := range f.lights {
		_ = f.world.Remove(id) // It fails only if the light is gone already.
	}
}

// Name returns the name of a shot's camera.
func (f *Flight) Name(shot int) string {
	return cmp.Or(f.shots[shot].camera.Name, fmt.Sprint("shot ", shot+1))
}

// Stage sets the lights to a moment, and returns its camera. It allocates only when a shot
// has more lights than ever before.
func (f *Flight) Stage(m Moment) scene.Camera {
	load, view, swarm := f.Loads[m.Shot], &f.shots[m.Shot], &f.swarms[m.Shot]
	seconds := float64(m.Frame) * Step.Seconds()
	count := load.Calm + int(m.Surge*float32(load.Peak-load.Calm)+0.5)
	swarm.grow(count, view, f.solid, f.aspect)

	calmLux, spikeLux := 0.5*f.lux*thinning(load.Calm), 2*f.lux*thinning(load.Peak-load.Calm)
	for i := range max(count, f.lit) {
		var n scene.Node
		switch {
		case i < load.Calm:
			n = swarm.sparks[i].node(seconds, Calm, load.Reach, calmLux)
		case i < count:
			n = swarm.sparks[i].node(seconds, m.Phase, load.Reach, spikeLux)
		}
		_ = f.world.Set(f.lights[i], n) // The lights stay until Close.
	}
	f.lit = count
	return f.Camera(m)
}

// thinning dims the lights of a crowd, so that thousands do not drown the picture.
func thinning(lights int) float32 {
	const few = 32
	return float32(math.Pow(few/max(float64(lights), few), 0.85))
}
