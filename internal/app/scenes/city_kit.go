package scenes

import (
	"fmt"

	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

var storeyCounts = [...]int{3, 4, 5, 7, 9, 18}

// homeStyles is how many of the first facades have balconies. The rest are offices.
const homeStyles = 9

// kit is the meshes that the whole city shares.
type kit struct {
	streets, roof, balcony, lamp, tree     *scene.Mesh
	shops, awnings, plant, furniture, cars []*scene.Mesh
	shafts                                 [][len(storeyCounts)]*scene.Mesh // By style and height.
}

func newKit(s site) *kit {
	s.materials = &materials{
		stone: paint.Plain("concrete", 0.9), paving: paint.Ashlar(), wood: paint.Wood(), metal: paint.Plain("painted iron", 0.45),
		leaves: paint.Leaves(), pane: paint.Plain("glass", 0.06),
	}
	k := &kit{
		streets: s.prop("streets", site.streets), roof: s.prop("roof", site.flatRoof), balcony: s.prop("balcony", site.balcony),
		lamp: s.prop("street lamp", site.streetLamp), tree: s.prop("street tree", site.streetTree),
		plant:     []*scene.Mesh{s.prop("water tank", site.waterTank), s.prop("stairhead", site.stairhead)},
		furniture: []*scene.Mesh{s.prop("bench", site.streetBench), s.prop("hydrant", site.hydrant)},
	}
	k.addWalls(s)
	canvas := paint.Plain("canvas", 0.9)
	canvas.DoubleSided = true
	for i, color := range [...]vec{{0.4, 0.03, 0.025}, {0.02, 0.07, 0.2}, {0.6, 0.6, 0.57}, {0.7, 0.42, 0.03}, {0.025, 0.14, 0.08}} {
		enamel := paint.Plain(fmt.Sprint("enamel ", i+1), 0.2)
		enamel.BaseColor = color.Vec4(1)
		k.cars = append(k.cars, s.prop("car", func(s site) { s.car(enamel) }))
		k.awnings = append(k.awnings, s.prop("awning", func(s site) { s.awning(canvas, color) }))
	}
	return k
}

func (k *kit) addWalls(s site) {
	pale, dark := vec{0.7, 0.68, 0.62}, vec{0.03, 0.03, 0.035}
	sash := paint.Window{HalfWidth: 0.19, Top: 0.2, Bottom: 0.74, Frame: pale, Panes: 2}
	french := paint.Window{HalfWidth: 0.21, Top: 0.2, Bottom: 0.93, Frame: pale, Panes: 2}
	loft := paint.Window{HalfWidth: 0.33, Top: 0.17, Bottom: 0.76, Frame: dark, Panes: 4}
	ribbon := paint.Window{HalfWidth: 0.5, Top: 0.14, Bottom: 0.72, Frame: vec{0.3, 0.32, 0.34}, Panes: 3}
	for i, style := range [...]struct {
		wall   vec
		brick  bool
		window paint.Window
	}{
		{vec{0.33, 0.11, 0.06}, true, sash}, {vec{0.22, 0.09, 0.06}, true, loft}, {vec{0.46, 0.3, 0.16}, true, sash},
		{vec{0.62, 0.53, 0.38}, false, french}, {vec{0.6, 0.4, 0.17}, false, sash}, {vec{0.52, 0.27, 0.19}, false, french},
		{vec{0.3, 0.38, 0.34}, false, sash}, {vec{0.65, 0.63, 0.57}, false, french}, {vec{0.4, 0.18, 0.1}, true, loft},
		{vec{0.45, 0.45, 0.43}, false, ribbon}, {vec{0.09, 0.13, 0.17}, false, ribbon}, {vec{0.5, 0.44, 0.35}, false, loft},
	} {
		facade := paint.Facade(fmt.Sprint("facade ", i+1), style.wall, style.brick, style.window)
		var heights [len(storeyCounts)]*scene.Mesh
		for j, storeys := range storeyCounts {
			heights[j] = s.prop("walls", func(s site) { s.walls(facade, float32(storeys)*storey, float32(storeys)/2) })
		}
		k.shafts = append(k.shafts, heights)
	}
	for i, color := range [...]vec{{0.03, 0.08, 0.06}, {0.16, 0.03, 0.025}, {0.4, 0.36, 0.3}, {0.04, 0.06, 0.11}} {
		front := paint.Facade(fmt.Sprint("shop ", i+1), color, false, paint.Window{HalfWidth: 0.4, Top: 0.26, Bottom: 0.87, Frame: color.Mul(1.6), Panes: float32(2 + i%2)})
		k.shops = append(k.shops, s.prop("shop", func(s site) {
			s.walls(front, shopHeight, 0.5)
			s.at(0, shopHeight, 0).box(s.stone, limestone.Mul(0.8), lot+0.3, 0.3, lot+0.3)
		}))
	}
}

func (s site) box(material *scene.Material, tint vec, width, height, depth float32) {
	s.put(material, tint, meshgen.Box(width, height, depth))
}

// sheet lays a rectangle whose texture coordinates run from zero to the given ones.
func (s site) sheet(material *scene.Material, tint, right, up vec, uv vec2) {
	quad := meshgen.Quad(vec{}, right, up)
	for i, corner := range quad.UV[0] {
		quad.UV[0][i] = vec2{corner[0] * uv[0], corner[1] * uv[1]}
	}
	s.put(material, tint, quad)
}

func (s site) flat(material *scene.Material, tint vec, width, depth float32) {
	s.sheet(material, tint, vec{width / 2, 0, 0}, vec{0, 0, -depth / 2}, vec2{width, depth})
}

func (s site) walls(facade *scene.Material, height, repeats float32) {
	for yaw := float32(0); yaw < 360; yaw += 90 {
		s.turned(0, yaw, 0).at(0, height/2, lot/2).sheet(facade, white, vec{lot / 2, 0, 0}, vec{0, height / 2, 0}, vec2{2, repeats})
	}
}

// streets is a block's pavement, and the near half of each road around it.
func (s site) streets() {
	const marking, half = 0.01, blockPitch / 2
	asphalt, line := paint.Asphalt(), vec{0.6, 0.6, 0.56}
	s.flat(asphalt, vec{0.11, 0.11, 0.115}, blockPitch, blockPitch)
	s.at(0, kerbHeight/2-0.01, 0).put(s.paving, vec{0.4, 0.385, 0.36}, meshgen.BevelBox(vec{2 * toKerb, kerbHeight + 0.02, 2 * toKerb}, 0.03))
	for yaw := float32(0); yaw < 360; yaw += 90 {
		side := s.turned(0, yaw, 0)
		side.at(0, marking, half-0.13).flat(asphalt, vec{0.7, 0.5, 0.08}, 2*toFacade-2, 0.12)
		for z := float32(toKerb + 0.6); z < half; z += 1.2 {
			side.at(toKerb-2.2, marking, z).flat(asphalt, line, 3, 0.6)
			side.at(2.2-toKerb, marking, z).flat(asphalt, line, 3, 0.6)
		}
	}
}
