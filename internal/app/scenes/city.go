package scenes

import (
	"iter"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/scene"
)

// The plan of the city, in metres. A block is three lots by three, around an empty middle.
const (
	cityBay, storey = 3.25, 3.25
	lot             = 4 * cityBay
	shopHeight      = 4.4
	kerbHeight      = 0.14

	toFacade   = 1.5 * lot // From the middle of a block.
	toKerb     = toFacade + 4.5
	blockPitch = 2*toKerb + 12
)

// city takes the number of instances, and of characters besides those.
func city(counts ...int) *playback.Content {
	asked := [...]int{100_000, 500}
	copy(asked[:], counts)
	instances, characters := asked[0], asked[1]
	ground := site{Scene: new(scene.Scene), random: rand.New(rand.NewPCG(7, 2016)), frame: mgl32.Ident4()}
	t := town{kit: newKit(ground), left: instances}
	rings := 0 // Those that are whole, around the first block.
	for x, z := range spiral() {
		if t.block(ground.at(float32(x)*blockPitch, 0, float32(z)*blockPitch)); t.left == 0 {
			break
		}
		if x == z && x > 0 {
			rings = x
		}
	}

	streets := cityStreets(rings)
	addCameras(ground.Scene, append(streets.cameras(), scene.Camera{Name: "skyline", Eye: vec{-70, 75, 150}, Target: vec{30, 10, 0}, FieldOfView: 50, Near: 0.1})...)
	addSunAndSky(ground.Scene, vec{0.5, 0.72, 0.48}.Normalize(), 9)
	return &playback.Content{World: ground.Scene, Sequence: streets.sequence(), Characters: crowd(ground, streets, rings, characters)}
}

// spiral yields the blocks ring by ring, so that a small city is the middle of a large one.
// Each ring ends at its corner (r, r).
func spiral() iter.Seq2[int, int] {
	return func(yield func(x, z int) bool) {
		if !yield(0, 0) {
			return
		}
		for r := 1; ; r++ {
			x, z := r, r
			for _, way := range [...][2]int{{-1, 0}, {0, -1}, {1, 0}, {0, 1}} {
				for range 2 * r {
					if x, z = x+way[0], z+way[1]; !yield(x, z) {
						return
					}
				}
			}
		}
	}
}

// town places a kit's meshes, until it has placed as many as were asked for.
type town struct {
	*kit
	left int
}

func (t *town) add(s site, mesh *scene.Mesh) {
	if t.left > 0 {
		t.left--
		s.place(scene.Node{Mesh: mesh})
	}
}

func pick[T any](s site, choices []T) T { return choices[s.random.IntN(len(choices))] }

func (s site) chance(p float32) bool { return s.random.Float32() < p }

func (t *town) block(s site) {
	t.add(s, t.streets)
	for yaw := float32(0); yaw < 360; yaw += 90 {
		side := s.turned(0, yaw, 0).at(0, kerbHeight, 0)
		t.building(side.at(0, 0, lot))
		t.building(side.at(lot, 0, lot))
		t.kerbside(side.at(0, 0, toKerb))
	}
}

// building faces +Z. Its walls are one mesh, which makes it a good occluder.
func (t *town) building(s site) {
	height := s.random.IntN(len(storeyCounts) - 1)
	if s.chance(0.05) {
		height = len(storeyCounts) - 1
	}
	style, storeys := s.random.IntN(len(t.shafts)), storeyCounts[height]
	t.add(s, pick(s, t.shops))
	t.add(s.at(0, shopHeight, 0), t.shafts[style][height])
	front := func(column, floor int) site {
		return s.at((float32(column)-1.5)*cityBay, shopHeight+float32(floor)*storey, lot/2)
	}
	if s.chance(0.6) {
		t.add(front(1+s.random.IntN(2), 0), pick(s, t.awnings))
	}
	if column := s.random.IntN(2); style < homeStyles {
		for floor := 1; floor < min(storeys, 5); floor++ {
			t.add(front(column, floor), t.balcony)
			t.add(front(3-column, floor), t.balcony)
		}
	}
	roof := s.at(0, shopHeight+float32(storeys)*storey, 0)
	t.add(roof, t.roof)
	for range 2 {
		t.add(roof.at(s.jitter(4), 0, s.jitter(4)), pick(s, t.plant))
	}
}

// kerbside furnishes one side of a block. The road lies toward +Z.
func (t *town) kerbside(s site) {
	for _, x := range [...]float32{-18, 0, 18} {
		t.add(s.at(x, 0, -0.5), t.lamp)
	}
	for _, x := range [...]float32{-12, -6, 6, 12} {
		if size := 1 + s.jitter(0.15); s.chance(0.65) {
			t.add(s.at(x, 0, -0.8).turned(0, s.jitter(180), 0).scaled(size, size, size), t.tree)
		} else {
			t.add(s.at(x, 0, -0.7), pick(s, t.furniture))
		}
	}
	for x := float32(-15); x <= 15; x += 6 {
		if s.chance(0.5) {
			t.add(s.at(x+s.jitter(0.5), -kerbHeight, 1.15).turned(0, s.jitter(2), 0), pick(s, t.cars))
		}
	}
}
