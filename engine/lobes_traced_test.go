package engine

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

func TestEveryLobeTakesAnAreaLight(t *testing.T) {
	onlyWithAllLights(t)
	var all []comparison
	for _, kind := range []string{"rectangle", "sphere", "tube"} {
		for name, m := range map[string]*scene.Material{
			"brushed along": brushed(90), "brushed across": brushed(0), "brushed aslant": brushed(30), "velvet": velvet(), "paper": paper(),
			"a film":     changed(filmed(300), func(m *scene.Material) { m.Roughness = 0.4 }),
			"everything": changed(everyLobe(material(vec3{0.6, 0.3, 0.2}, 0.3, 0.4), 0.5), func(m *scene.Material) { m.ClearCoat, m.ClearCoatRoughness = 1, 0.2 }),
		} {
			from := vec3{0, 1.5, -1.5}
			if name == "paper" {
				from[1] = -1
			}
			world := litFloor(m, aimed(areaLights[kind], 4, from, vec3{}))
			all = append(all, comparison{fmt.Sprintf("%s, under a %s", name, kind), 0.1, world, scene.Camera{Eye: vec3{0, 4, 4}, OrthoHeight: 3}})
		}
	}
	compareWithThePathTracer(t, all)
}

func TestRaysSeeLobes(t *testing.T) {
	onlyWithAllLights(t)
	live := func(world *scene.Scene, camera scene.Camera, changes ...string) vec3 {
		return meanColor(shot{world: world, camera: camera, width: 32, height: 32, frames: 48, settings: neutral(append([]string{"gi=on traced-shadows=on"}, changes...)...)}.draw(t))
	}
	shade, cup, mirrored := uniform(0), sunlit(vec3{0, 0, -1}), sunlit(vec3{1, 0, 1}.Normalize())
	screen, middle := uniform(0), scene.Camera{Eye: vec3{0, 0, 3}, OrthoHeight: 0.2}
	place(shade, matte(grey(0.5)), meshgen.Floor(4), 0, 0, 0)
	place(shade, changed(paper(), func(m *scene.Material) { m.BaseColor = mgl32.Vec4{0, 0, 0, 1} }), meshgen.Sphere(0.7, 16), 0, 1, 0)
	shade.Add(lamp(vec3{0, 1, 0}, 10))
	// A ball gives off what a point at its centre would.
	near(t, "the floor under a paper lantern", live(shade, closeUp()), vec3{0.6, 0.3, 0}.Mul(10*0.5/math.Pi), 0.1)

	place(cup, changed(paper(), func(m *scene.Material) { m.BaseColor, m.DoubleSided = mgl32.Vec4{0, 0, 0, 1}, false }), meshgen.Box(4, 4, 0.05), 0, 0, 0)
	near(t, "a wall with two faces", live(cup, middle), vec3{0.36, 0.09, 0}, 0.1)
	near(t, "the same without GI", live(cup, middle, "gi=off"), vec3{0.36, 0.09, 0}, 0.02)

	place(screen, paper(), card(8, 8), 0, 0, 0)
	place(screen, glowing(grey(1)), card(40, 40), 0, 0, -1)
	near(t, "a screen before a glowing wall", live(screen, middle), vec3{0.6, 0.3, 0}, 0.1)

	place(mirrored, velvet(), card(1, 1), 0, 0, 0)
	mirrored.Add(scene.Node{Mesh: meshgen.Mesh(material(grey(1), 1, 0), card(1, 1)), Transform: mgl32.Translate3D(0, 0, 3).Mul4(mgl32.HomogRotate3DY(3 * math.Pi / 4))})
	near(t, "velvet in a mirror", live(mirrored, scene.Camera{Eye: vec3{3, 0, 3}, Target: vec3{0, 0, 3}, OrthoHeight: 0.2}), vec3{1, 0.5, 0}.Mul(0.0727), 0.1)
}

func TestBakedAndCustomSurfacesKeepTheirLobes(t *testing.T) {
	onlyWithAllLights(t)
	row := func() []*scene.Material {
		return []*scene.Material{velvet(), paper(), filmed(69), changed(velvet(), func(m *scene.Material) { m.BaseColor = mgl32.Vec4{0, 0.5, 0.5, 1} })}
	}
	inBothFrontEnds(t, func(t *testing.T, geometry string) {
		s := shot{world: uniform(1), settings: forBakes(geometry)}
		want := cardRow(t, s, row()...)
		bakeLight(t, s.world)
		for i, got := range shownCards(t, s, len(want)) {
			near(t, fmt.Sprint("baked card ", i), got, want[i], 0.06)
		}
		s.world = uniform(1)
		for i, m := range row() {
			place(s.world, shaded(m, leavesAlone, mgl32.Vec4{}), card(1, 2), float32(i)-7.5, 0, 0)
		}
		for i, got := range shownCards(t, s.preloaded(t), len(want)) {
			near(t, fmt.Sprint("custom card ", i), got, want[i], 0.01)
		}
	})
}
