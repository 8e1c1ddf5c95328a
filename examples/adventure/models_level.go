package main

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

// The hall is 10 m wide and 12 m long. Its door and its mirror are in the wall at -Z, with a walled garden beyond.
var (
	doorway      = scene.Box{Min: vec{0.4, 0, -5.6}, Max: vec{2.8, 3.2, -5}}
	doorHinge    = vec{2.84, 0, -4.93}
	mirrorMiddle = vec{-2.7, 1.55, -4.9}
	gemPlaces    = [...]vec{{-0.7, 1.3, -3.9}, {-4, 1.3, 6}, {4, 1.3, 6}, {1.6, 1.3, -15}, {-8, 1.3, -8}}
)

// level is the parts of the world that the game has to know.
type level struct {
	sun, door, mirror scene.NodeID
	braziers, gems    []scene.NodeID
	solids            []scene.Box
}

// mason builds it.
type mason struct {
	kit
	built  level
	random *rand.Rand
	stone  *scene.Material
	blocks map[vec]*scene.Mesh
}

func (g *game) buildLevel() level {
	m := &mason{kit: kit{game: g, scene: g.world}, random: rand.New(rand.NewPCG(1, 2)), stone: paint(vec{0.62, 0.56, 0.47}, 0.85), blocks: map[vec]*scene.Mesh{}}
	m.built.sun = g.world.Add(scene.Sun(vec{0, -1, 0}, 600))
	g.world.Environment.Sky = scene.Sky{Sun: m.built.sun, Clouds: 0.25, Ground: vec{0.1, 0.16, 0.05}, NightGlow: 10000}
	m.hall()
	m.furnish()
	m.garden()
	for i, at := range gemPlaces {
		foot := vec{at.X(), 0, at.Z()}
		m.lathe(foot, m.stone, point{0, 1}, point{0.22, 1}, point{0.22, 1}, point{0.22, 0.92}, point{0.12, 0.8}, point{0.14, 0.2}, point{0.26, 0.1}, point{0.26, 0})
		m.obstruct(foot, 0.2, 1)
		color := [...]vec{{0.05, 0.8, 0.6}, {0.9, 0.05, 0.1}, {0.1, 0.3, 1}, {0.7, 0.1, 0.9}, {1, 0.7, 0.05}}[i]
		gem := shape.Lathe(glow(color, 1.5), 6, point{0, 0.2}, point{0.14, 0.06}, point{0.14, 0.06}, point{0, -0.2})
		gem.Primitives[0].Normals = nil // For flat facets.
		m.built.gems = append(m.built.gems, g.world.Add(scene.Node{Mesh: gem}))
	}
	return m.built
}

func (m *mason) between(low, high float32) float32 { return low + (high-low)*m.random.Float32() }

func (m *mason) obstruct(foot vec, radius, height float32) {
	m.built.solids = append(m.built.solids, scene.Box{Min: foot.Sub(vec{radius, 0, radius}), Max: foot.Add(vec{radius, height, radius})})
}

// block lays a stone. Those of one size share a mesh, and each has its own tint.
func (m *mason) block(middle, size, color vec) {
	for axis, side := range size {
		size[axis] = float32(math.Round(float64(side)*100)) / 100
	}
	if m.blocks[size] == nil {
		m.blocks[size] = shape.BevelBox(m.stone, size, 0.025)
	}
	tint := color.Mul(m.between(0.65, 1))
	tint[2] *= m.between(0.85, 1)
	m.add(middle, scene.Node{Mesh: m.blocks[size], Appearance: scene.Appearance{Tint: tint.Vec4(1)}})
}

// wall fills a box with courses of blocks, around a core that lets no light through their joints.
func (m *mason) wall(low, high vec) {
	const course, length = 0.4, 0.8
	size, middle, along := high.Sub(low), low.Add(high).Mul(0.5), 0
	if size.Z() > size.X() {
		along = 2
	}
	core := size
	core[2-along] -= 0.08
	m.add(middle, scene.Node{Mesh: shape.Box(m.stone, core.Sub(vec{0.002, 0.002, 0.002})), Appearance: scene.Appearance{Tint: mgl32.Vec4{0.5, 0.5, 0.5, 1}}})
	m.built.solids = append(m.built.solids, scene.Box{Min: low, Max: high})
	for row := range int(size.Y()/course + 0.5) {
		for from := low[along] - float32(row%2)*length/2; from < high[along]-0.01; from += length {
			start, end := max(from, low[along]), min(from+length, high[along])
			at, block := middle, size
			at[along], block[along], at[1], block[1] = (start+end)/2, end-start, low.Y()+course*(float32(row)+0.5), course
			at[2-along] += m.between(-0.012, 0.012)
			m.block(at, block, vec{1, 1, 1})
		}
	}
}

func (m *mason) pave(corner vec, columns, rows int) {
	for i := range columns * rows {
		m.block(corner.Add(vec{0.8*float32(i%columns) + 0.4, m.between(-0.056, -0.05), 0.8*float32(i/columns) + 0.4}), vec{0.8, 0.1, 0.8}, vec{0.8, 0.8, 0.85})
	}
}

func (m *mason) hall() {
	const height = 4.8
	m.pave(vec{-5.2, 0, -5.6}, 13, 16)
	m.wall(vec{-5.6, 0, -5.6}, vec{doorway.Min.X(), height, -5})
	m.wall(vec{doorway.Max.X(), 0, -5.6}, vec{5.6, height, -5})
	m.wall(vec{doorway.Min.X(), doorway.Max.Y(), -5.6}, vec{doorway.Max.X(), height, -5})
	m.wall(vec{-5.6, 0, 7}, vec{5.6, height, 7.6})
	m.wall(vec{-5.6, 0, -5.1}, vec{-5, height, 7.1})
	m.wall(vec{5, 0, -5.1}, vec{5.6, height, 7.1})

	roof := m.add(vec{0, height, 1}, scene.Node{Appearance: scene.Appearance{Layers: roofLayer}})
	roof.box(vec{0, 0.08, 0}, vec{11.8, 0.2, 13.8}, wood)
	roof.box(vec{1.6, doorway.Max.Y() - height + 0.12, -6.3}, vec{3.2, 0.3, 0.72}, wood)
	roof.add(vec{0, 0.18, 0}, scene.Node{
		Mesh:      shape.Lathe(paint(vec{0.3, 0.09, 0.05}, 0.8), 4, point{0, 3.5}, point{1.414, 0}),
		Transform: mgl32.Scale3D(6.1, 1, 7.1).Mul4(mgl32.HomogRotate3DY(math.Pi / 4)),
	})
	for _, z := range []float32{-3.4, -0.4, 2.6, 5.6} {
		roof.box(vec{0, -0.2, z - 1}, vec{10, 0.4, 0.34}, wood)
		for _, x := range []float32{-4.7, 4.7} {
			m.lathe(vec{x, 0, z}, m.stone, point{0.4, 4.4}, point{0.4, 4.25}, point{0.4, 4.25}, point{0.24, 4}, point{0.24, 4}, point{0.28, 0.45}, point{0.28, 0.45}, point{0.4, 0.3}, point{0.4, 0.3}, point{0.4, 0})
			m.obstruct(vec{x, 0, z}, 0.3, height)
		}
	}
	m.add(vec{0, 2.4, 1}, scene.Node{Transform: mgl32.Scale3D(10, height, 12), Fog: scene.FogVolume{Density: 0.012}})

	door := m.newModel()
	for i := range 8 {
		door.box(vec{-0.155 - 0.31*float32(i), 1.63, 0}, vec{0.31, 3.26, 0.1}, paint(vec{0.3, 0.16, 0.07}.Mul(m.between(0.7, 1.1)), 0.7))
	}
	door.put(vec{-1.24, 1.61, 0}, shape.Box(wood, vec{2.48, 3.3, 0.04}))
	for _, y := range []float32{0.5, 1.63, 2.75} {
		door.box(vec{-1.2, y, 0}, vec{2.4, 0.13, 0.13}, iron)
	}
	door.box(vec{-2.2, 1.25, 0}, vec{0.08, 0.3, 0.24}, brass)
	m.built.door = m.world.Insert(door.scene, scene.Node{Transform: placed(doorHinge, 0)})
}

func (m *mason) furnish() {
	m.built.mirror = m.put(mirrorMiddle, shape.Box(metal(vec{0.92, 0.92, 0.92}, 0), vec{2, 2.6, 0.02})).parent
	for _, side := range []float32{-1, 1} {
		m.box(mirrorMiddle.Add(vec{1.05 * side, 0, 0}), vec{0.14, 2.84, 0.14}, brass)
		m.box(mirrorMiddle.Add(vec{0, 1.35 * side, 0}), vec{2.24, 0.14, 0.14}, brass)
	}
	crimson, blue, thread := paint(vec{0.32, 0.025, 0.03}, 1), paint(vec{0.03, 0.07, 0.28}, 1), paint(vec{0.7, 0.45, 0.1}, 0.8)
	m.box(vec{-0.4, 0.008, 2}, vec{2.6, 0.016, 8}, thread).box(vec{0, 0.004, 0}, vec{2.3, 0.016, 7.7}, crimson)
	for _, at := range []mgl32.Mat4{
		placed(vec{-0.6, 3, -4.93}, 0), placed(vec{-2, 3, 6.93}, math.Pi), placed(vec{2, 3, 6.93}, math.Pi),
		placed(vec{-4.93, 3, -1.9}, math.Pi/2), placed(vec{-4.93, 3, 1.1}, math.Pi/2), placed(vec{4.93, 3, -1.9}, -math.Pi/2), placed(vec{4.93, 3, 1.1}, -math.Pi/2),
	} {
		banner := m.add(vec{}, scene.Node{Transform: at})
		banner.box(vec{}, vec{0.9, 2, 0.03}, blue)
		banner.box(vec{0, 1, 0.01}, vec{1.1, 0.06, 0.06}, brass)
		banner.box(vec{0, -0.85, 0.006}, vec{0.9, 0.08, 0.03}, thread)
		banner.add(vec{0, 0.15, 0.01}, scene.Node{Mesh: shape.Box(thread, vec{0.36, 0.36, 0.03}), Transform: mgl32.HomogRotate3DZ(math.Pi / 4)})
	}
	for _, at := range []vec{{4.3, 0, -1.9}, {4.2, 0, -1}, {-4.3, 0, 3.9}} {
		barrel := m.lathe(at, wood, point{0, 0.95}, point{0.32, 0.95}, point{0.32, 0.95}, point{0.39, 0.65}, point{0.39, 0.3}, point{0.32, 0})
		barrel.lathe(vec{0, 0.7, 0}, iron, point{0.38, 0.03}, point{0.395, -0.03})
		barrel.lathe(vec{0, 0.25, 0}, iron, point{0.395, 0.03}, point{0.38, -0.03})
		m.obstruct(at, 0.35, 1)
	}

	brazier, light := m.newModel(), torchLight
	light.Intensity = 14
	brazier.lathe(vec{}, iron, point{0, 0.92}, point{0.34, 1}, point{0.36, 1}, point{0.24, 0.8}, point{0.05, 0.72}, point{0.05, 0.12}, point{0.26, 0})
	brazier.fire("fire", vec{0, 1.15, 0}, 2.6, light)
	for i, at := range []vec{{-3.9, 0, 1.1}, {2.6, 0, 5.6}, {-0.6, 0, -7}, {3.8, 0, -7}} {
		id := m.world.Insert(brazier.scene, scene.Node{Transform: placed(at, 0)})
		fire, _ := m.world.Find(id, "fire")
		m.check(m.world.SetHidden(fire, i == 1))
		m.built.braziers = append(m.built.braziers, id)
		m.obstruct(at, 0.3, 1)
	}
}

func (m *mason) garden() {
	m.put(vec{0, -0.03, 0}, shape.Floor(paint(vec{0.11, 0.2, 0.04}, 1), 120))
	m.pave(vec{0.4, 0, -16.8}, 3, 14)
	m.wall(vec{-10, 0, -19}, vec{12, 1.2, -18.4})
	for _, side := range [][2]float32{{-10, -5.6}, {5.6, 12}} {
		m.wall(vec{side[0], 0, -5.6}, vec{side[1], 1.2, -5})
	}
	for _, x := range []float32{-10.6, 12} {
		m.wall(vec{x, 0, -19}, vec{x + 0.6, 1.2, -5})
	}
	fir := m.newModel()
	fir.lathe(vec{}, wood, point{0.12, 2}, point{0.22, 0})
	needles := paint(vec{0.04, 0.13, 0.045}, 1)
	for _, tier := range []float32{0, 1, 2, 3} {
		cone := shape.Lathe(needles, 9, point{0, 2}, point{1.6 - 0.3*tier, 0}, point{0, 0.2})
		cone.Primitives[0].Normals = nil
		fir.add(vec{0, 1.2 + 0.95*tier, 0}, scene.Node{Mesh: cone, Transform: mgl32.HomogRotate3DY(tier)})
	}
	plant := func(at vec, size float32) {
		m.world.Insert(fir.scene, scene.Node{Transform: placed(at, m.between(0, 6)).Mul4(mgl32.Scale3D(size, size, size))})
		m.obstruct(at, 0.3, 3)
	}
	for _, at := range []vec{{-3, 0, -12}, {-6.5, 0, -15.5}, {-1.5, 0, -16.5}, {9.5, 0, -16.5}} {
		plant(at, m.between(0.7, 1))
	}
	for range 60 {
		plant(turned(vec{m.between(27, 48), 0, 0}, m.between(0, 2*math.Pi)), m.between(1.1, 1.9))
	}
}
