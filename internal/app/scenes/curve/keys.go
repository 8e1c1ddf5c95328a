package curve

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// Keys samples one cycle of a motion, whose phase runs from 0 to 1, in the given number of steps.
func Keys(seconds float32, steps int, value func(phase float32) []float32) (c scene.Curve) {
	for i := range steps + 1 {
		phase := float32(i) / float32(steps)
		c.Seconds, c.Values = append(c.Seconds, phase*seconds), append(c.Values, value(phase)...)
	}
	return c
}

// Track is [Keys] for a node's place and rotation.
func Track(node scene.NodeID, seconds float32, steps int, pose func(phase float32) (mgl32.Vec3, mgl32.Quat)) scene.Track {
	place, rotation := pose(0)
	return scene.Track{
		Node: node,
		Rest: scene.Pose{Translation: place, Rotation: rotation, Scale: mgl32.Vec3{1, 1, 1}},
		Translation: Keys(seconds, steps, func(phase float32) []float32 {
			p, _ := pose(phase)
			return p[:]
		}),
		Rotation: Keys(seconds, steps, func(phase float32) []float32 {
			_, q := pose(phase)
			return append(q.V[:], q.W)
		}),
	}
}

// Turn is a roll about Z, then a pitch about X, then a yaw about Y, in degrees.
func Turn(pitch, yaw, roll float32) mgl32.Quat {
	return mgl32.AnglesToQuat(mgl32.DegToRad(yaw), mgl32.DegToRad(pitch), mgl32.DegToRad(roll), mgl32.YXZ)
}
