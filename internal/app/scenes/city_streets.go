package scenes

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/figure"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

const streetSeconds = 2 // Of each shot.

// A street is one side of a block, where the sequence has a shot. In its frame, the origin is
// the middle of the block, and the pavement runs along X, toward +Z.
type street struct {
	name  string
	frame mgl32.Mat4
}

type streets []street

// cityStreets spreads the shots over a city that has some whole rings of blocks, and keeps off the outermost.
func cityStreets(rings int) (all streets) {
	for _, s := range [...]struct {
		name      string
		x, z, yaw float32 // The block, in shares of the city's reach, and which of its sides.
	}{
		{"market street", 0, 0, 0}, {"north avenue", 0.4, -0.7, 90}, {"harbour road", -0.7, 0.5, 0},
		{"mill lane", 0.7, 0.6, 270}, {"west avenue", -0.6, -0.5, 90}, {"tanner's row", 0.1, 0.8, 180},
	} {
		along := func(share float32) float32 { return mgl32.Round(share*float32(max(rings-1, 0)), 0) * blockPitch }
		all = append(all, street{s.name, mgl32.Translate3D(along(s.x), kerbHeight, along(s.z)).Mul4(mgl32.HomogRotate3DY(mgl32.DegToRad(s.yaw)))})
	}
	return all
}

// player returns where the player is, some seconds into the street's shot, and an offset from there.
func (s street) player(seconds float32, offset vec) vec {
	return mgl32.TransformCoordinate(vec{-20 + figure.Pace*seconds, 0, toKerb - 1.75}.Add(offset), s.frame)
}

// camera follows the player from over the road.
func (s street) camera(seconds float32) scene.Camera {
	return scene.Camera{
		Name: s.name, FieldOfView: 55, Near: 0.1,
		Eye: s.player(seconds, vec{-4.6, 1.65, 2.3 - 0.2*seconds}), Target: s.player(seconds, vec{8, 2.5, 1.2}),
	}
}

func (all streets) cameras() (cameras []scene.Camera) {
	for _, s := range all {
		cameras = append(cameras, s.camera(0))
	}
	return cameras
}

func (all streets) sequence() *sequence.Sequence {
	const length = streetSeconds * time.Second
	jumps := &sequence.Sequence{}
	for _, s := range all {
		path := []sequence.Key[scene.Camera]{{Value: s.camera(0)}, {At: length, Value: s.camera(streetSeconds)}}
		jumps.Shots = append(jumps.Shots, sequence.Shot{Name: s.name, Length: length, Path: path})
	}
	return jumps
}
