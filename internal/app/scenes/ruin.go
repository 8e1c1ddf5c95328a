package scenes

import (
	"context"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/rubble"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// The old wall's size, and the height at which it breaks.
const ruinLength, ruinDepth, ruinCourses, ruinBreak = 3.8, 0.3, 9, 2 * course

// ruin places an old wall, whose geometry cache waits to bring it down toward +Z, and a camera on it.
func (s site) ruin() scene.NodeID {
	blocks, model := s.ruinBlocks(), new(scene.Scene)
	tracks := collapse(blocks)
	for i, b := range blocks {
		tracks[i].Node = model.Add(scene.Node{Mesh: s.prop("stone", func(s site) {
			s.piece(s.stone, sandstone.Mul(0.8), meshgen.BevelBox(b.Half.Mul(2).Add(vec{0.008, 0.004, 0}), 0.02))
		})})
	}
	model.Animations = []scene.Animation{{Tracks: tracks}}
	mesh, err := geocache.Options{Tolerance: 0.004}.Bake(context.Background(), model)
	if err != nil {
		panic(err) // A test bakes it.
	}
	s.place(scene.Node{Name: "wall", Camera: &scene.Camera{Name: "wall", Eye: vec{5, 2.1, 5.2}, Target: vec{0, 1.1, 1}, FieldOfView: 50}})
	return s.place(scene.Node{Name: "old wall", Mesh: mesh, CacheTiming: scene.CacheTiming{StartSeconds: math.Inf(1)}})
}

// ruinBlocks lays courses that get shorter toward the top.
func (s site) ruinBlocks() (blocks []rubble.Block) {
	for row := range ruinCourses {
		lost := max(float32(row)-4.5, 0) * 0.22
		for x, end := lost-ruinLength/2, ruinLength/2-0.6*lost; x < end; {
			length := 0.52 + s.jitter(0.12)
			if row%2 == 1 && x == lost-ruinLength/2 {
				length = 0.3
			} else if x+length > end-0.24 {
				length = end - x + 0.001
			}
			blocks = append(blocks, rubble.Block{
				Half: vec{length/2 - 0.005, course/2 - 0.002, ruinDepth/2 + s.jitter(0.012)}, Held: true,
				Position: vec{x + length/2, course * (float32(row) + 0.5), s.jitter(0.006)}, Rotation: mgl32.QuatIdent(),
			})
			x += length
		}
	}
	return blocks
}

// collapse tips the wall about its break, one end first. Once a block leans far enough its mortar
// gives, and it falls by itself. The courses under the break stay.
func collapse(blocks []rubble.Block) []scene.Track {
	tracks, laid := make([]scene.Track, len(blocks)), append([]rubble.Block(nil), blocks...)
	for step, moving := 0, true; moving && step < 6/rubble.StepSeconds; step++ {
		seconds := float32(step) * rubble.StepSeconds
		moving = false
		for i := range blocks {
			b, hinge := &blocks[i], vec{0, ruinBreak, ruinDepth / 2}
			if arm := laid[i].Position.Sub(hinge); b.Held && arm[1] > 0 {
				const pace = 2.7 // That of a rod as high, in 1/s.
				lean := 0.02 * (1 - 0.13*arm[0]) * float32(math.Cosh(float64(pace*seconds))-1)
				b.Rotation, b.Spin = mgl32.QuatRotate(lean, vec{1, 0, 0}), vec{pace * lean, 0, 0}
				arm = b.Rotation.Rotate(arm)
				b.Position, b.Velocity, moving = hinge.Add(arm), b.Spin.Cross(arm), true
				if b.Held = lean < 0.3; !b.Held {
					jolt := vec{curve.Hash(i, 0) - 0.5, curve.Hash(i, 1) - 0.5, curve.Hash(i, 2) - 0.5}
					b.Spin, b.Velocity = b.Spin.Add(jolt.Mul(5)), b.Velocity.Add(vec{0.12*arm[0] + 0.4*jolt[2], 0, 1.5*jolt[0] - 0.2})
				}
			}
			t := &tracks[i]
			t.Translation.Seconds, t.Translation.Values = append(t.Translation.Seconds, seconds), append(t.Translation.Values, b.Position[:]...)
			t.Rotation.Seconds, t.Rotation.Values = t.Translation.Seconds, append(append(t.Rotation.Values, b.Rotation.V[:]...), b.Rotation.W)
		}
		moving = rubble.Step(blocks) || moving
	}
	return tracks
}
