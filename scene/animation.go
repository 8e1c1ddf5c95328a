package scene

import "github.com/go-gl/mathgl/mgl32"

// Skin is a skeleton to which meshes are bound.
type Skin struct {
	Name   string
	Joints []NodeID
	// InverseBind takes the mesh's space to each joint's, as they stood when bound.
	InverseBind []mgl32.Mat4
}

// Animation is a clip: a set of nodes and how each changes over time.
type Animation struct {
	Name   string
	Tracks []Track
	// Properties animate materials, lights, cameras and visibility.
	Properties []PropertyTrack
}

// Duration returns the time of the clip's last key, in seconds.
func (a *Animation) Duration() float64 {
	var duration float32
	for i := range a.Tracks {
		t := &a.Tracks[i]
		for _, c := range [...]*Curve{&t.Translation, &t.Rotation, &t.Scale, &t.Weights} {
			if c.width() > 0 && c.Seconds[len(c.Seconds)-1] > duration {
				duration = c.Seconds[len(c.Seconds)-1]
			}
		}
	}
	for i := range a.Properties {
		if c := &a.Properties[i].Curve; c.width() > 0 && c.Seconds[len(c.Seconds)-1] > duration {
			duration = c.Seconds[len(c.Seconds)-1]
		}
	}
	return float64(duration)
}

// Track animates one node. A part of the pose whose curve is empty keeps its Rest value.
// A zero Rest is the identity.
type Track struct {
	Node                                  NodeID
	Rest                                  Pose
	Translation, Rotation, Scale, Weights Curve
}

// Pose is a transform in parts: it scales, then rotates, then translates. The zero Pose
// scales to nothing; start from [PoseAt].
type Pose struct {
	Translation mgl32.Vec3
	Rotation    mgl32.Quat
	Scale       mgl32.Vec3
}

// PoseAt returns a pose that only translates.
func PoseAt(position mgl32.Vec3) Pose {
	return Pose{Translation: position, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{1, 1, 1}}
}

// Matrix returns the pose as one transform.
func (p Pose) Matrix() (m mgl32.Mat4) {
	parts := partsOf(&p)
	parts.store(&m)
	return m
}

// Curve is a value over time.
type Curve struct {
	Interpolation Interpolation
	// Seconds holds the time of each key, rising.
	Seconds []float32
	// Values holds the components of each key in turn; rotations are x, y, z, w.
	// A CubicSpline key is an in-tangent, a value and an out-tangent.
	Values []float32
}

// Interpolation says how a curve passes from key to key.
type Interpolation uint8

// The interpolations.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)
