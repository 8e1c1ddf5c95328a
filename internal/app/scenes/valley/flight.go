package valley

import (
	"time"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// waypoints are evenly spaced in time. Those that have a name are cameras of the scene too.
var waypoints = [...]struct {
	name string
	// eye has its X from the valley's axis, or where the flight is low, from the river.
	eye vec
	// These are in degrees: up from level, and to the left of north.
	pitch, yaw float32
}{
	{"lake", vec{30, 7, 1330}, 7, 2},
	{"", vec{35, 5, 1200}, 7, 0},
	{"", vec{25, 5, 1040}, 7, 3},
	{"", vec{25, 9, 850}, 6, 5},
	{"", vec{10, 14, 640}, 5, 6},
	{"", vec{0, 10, 450}, 6, 8},
	{"river", vec{0, 6, 310}, 7, 4},
	{"", vec{0, 7, 200}, 7, 0},
	{"", vec{0, 24, 80}, 6, 4},
	{"forest", vec{0, 75, -100}, 5, 6},
	{"", vec{20, 155, -330}, 7, 2},
	{"peaks", vec{70, 250, -560}, 11, 10},
	{"", vec{130, 340, -740}, 11, 26},
}

// flight goes low over the lake, follows the river, and climbs over the forest toward the peaks.
func flight(world *scene.Scene) *sequence.Sequence {
	const steps = 8 // From one waypoint to the next.
	var eyes, angles []vec
	for _, w := range waypoints {
		eyes, angles = append(eyes, w.eye), append(angles, vec{w.pitch, w.yaw, 0})
	}
	line := func(z float32) float32 {
		return vecmath.Lerp(axis(z), river(z), vecmath.Smoothstep(700, 450, z)*vecmath.Smoothstep(-300, 0, z))
	}
	shot, keys := sequence.Shot{Name: "flight", Length: flightTime}, steps*(len(waypoints)-1)
	for key := range keys + 1 {
		eye, angle := curve.Spline(float32(key)/float32(keys), eyes...), curve.Spline(float32(key)/float32(keys), angles...)
		bend := 14 * (line(eye[2]) - line(eye[2]-90)) / 90 // It looks a little into the next one.
		c := scene.Camera{Name: waypoints[key/steps].name, Eye: eye.Add(vec{line(eye[2]), 0, 0}), FieldOfView: 50, Near: 0.5}
		c.Target = c.Eye.Add(curve.Turn(angle[0], angle[1]+bend, 0).Rotate(vec{0, 0, -300}))
		shot.Path = append(shot.Path, sequence.Key[scene.Camera]{At: flightTime * time.Duration(key) / time.Duration(keys), Value: c})
		if key%steps == 0 && c.Name != "" {
			world.Add(scene.Node{Name: c.Name, Camera: &c})
		}
	}
	return &sequence.Sequence{Shots: []sequence.Shot{shot}}
}
