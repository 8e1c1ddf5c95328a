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
	// MostLights is how many lights a workload can turn on.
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

// Valid reports whether a workload can play the load.
func (l Load) Valid() bool {
	return 0 <= l.Calm && l.Calm <= l.Peak && l.Peak <= MostLights && l.Reach > 0
}

// Workload moves a camera and many lights through a scene.
type Workload struct {
	Route
	// Loads has a valid entry for each of the views.
	Loads []Load

	world     *scene.Scene
	solid     obstacles
	aspect    float32
	lux       float32
	lightSets []lightSet
	lights    []scene.NodeID
	lit       int
}

// New plans a workload for a screen of the given width over height, and adds its lights to the
// world, turned off. It begins at start, unless that is nil. Each shot takes the next of loads,
// round and round.
func New(world *scene.Scene, start *scene.Camera, aspect float32, frames int, loads []Load) *Workload {
	w := &Workload{world: world, solid: newObstacles(world), aspect: aspect, lux: ambientLux(world)}
	w.Route = newRoute(world, w.solid, start, aspect, frames)
	for i := range w.shots {
		w.Loads = append(w.Loads, loads[i%len(loads)])
		w.lightSets = append(w.lightSets, lightSet{random: rand.NewPCG(uint64(i), 0)})
	}
	for range MostLights {
		w.lights = append(w.lights, world.Add(scene.Node{}))
	}
	return w
}

// Close takes the lights out of the world.
func (w *Workload) Close() {
	for _, id := range w.lights {
		_ = w.world.Remove(id) // It fails only if the light is gone already.
	}
}

// Name returns the name of a shot's camera.
func (w *Workload) Name(shot int) string {
	return cmp.Or(w.shots[shot].camera.Name, fmt.Sprint("shot ", shot+1))
}

// Stage sets the lights to a moment, and returns its camera. It allocates only when a shot
// has more lights than ever before.
func (w *Workload) Stage(m Moment) scene.Camera {
	load, view, set := w.Loads[m.Shot], &w.shots[m.Shot], &w.lightSets[m.Shot]
	seconds := float64(m.Frame) * Step.Seconds()
	count := load.Calm + int(m.Surge*float32(load.Peak-load.Calm)+0.5)
	set.grow(count, view, w.solid, w.aspect)

	calmLux, spikeLux := 0.5*w.lux*thinning(load.Calm), 2*w.lux*thinning(load.Peak-load.Calm)
	for i := range max(count, w.lit) {
		var n scene.Node
		switch {
		case i < load.Calm:
			n = set.sparks[i].node(seconds, Calm, load.Reach, calmLux)
		case i < count:
			n = set.sparks[i].node(seconds, m.Phase, load.Reach, spikeLux)
		}
		_ = w.world.Set(w.lights[i], n) // The lights stay until Close.
	}
	w.lit = count
	return w.Camera(m)
}

// thinning dims the lights of a crowd, so that thousands do not drown the picture.
func thinning(lights int) float32 {
	const few = 32
	return float32(math.Pow(few/max(float64(lights), few), 0.85))
}
