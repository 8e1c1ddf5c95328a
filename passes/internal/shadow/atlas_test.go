package shadow

import (
	"image"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

const aspect = 16.0 / 9

// newAtlas returns one for a scene that has some bounds and a sun, with no device.
func newAtlas(l layout, bounds scene.Box, toSun mgl32.Vec3) *atlas {
	a := &atlas{Context: &frame.Context{Scene: new(gpuscene.Scene), Settings: settings.Campaign()}}
	a.Settings.ShadowSize, a.Settings.LocalShadows, a.Settings.InsetShadows = l.cascadeSize, l.locals, l.insets
	a.Scene.Bounds = bounds
	a.Scene.Lights = []gpuscene.Light{{Kind: scene.Directional, CastsShadow: true, Light: spirv.Light{Direction: toSun.Mul(-1), Color: mgl32.Vec3{1, 1, 1}}}}
	a.layOut(l)
	return a
}

// aimAll is the part of update that deals out the maps and aims them, with room for all.
func (a *atlas) aimAll(cameras ...scene.Camera) {
	a.Views, a.due, a.cullViews, a.possible = nil, nil, nil, a.mapCount()
	for i, camera := range cameras {
		v, p := &frame.View{Context: a.Context, Index: i}, camera.Projection(aspect)
		v.Camera, v.Frustum = camera, frame.FrustumOf(p.Mul4(camera.View()))
		v.Constants = spirv.Frame{ViewToWorld: camera.View().Inv(), Unproject: mgl32.Vec2{1 / p[0], 1 / p[5]}, Axis: mgl32.Vec2{-2 * camera.Shift[0], 2 * camera.Shift[1]}, Near: camera.Near, Far: camera.Far}
		a.Views = append(a.Views, v)
	}
	a.assignSunShadows()
	a.chooseSun()
	for _, v := range a.Views {
		a.sunFaces[v.Index] = a.aimCascades(v)
	}
	a.aimInsets()
	a.aimLamps()
}

func cube(center mgl32.Vec3, halfSide float32) scene.Box {
	half := mgl32.Vec3{halfSide, halfSide, halfSide}
	return scene.Box{Min: center.Sub(half), Max: center.Add(half)}
}

func (a *atlas) addLamp(at mgl32.Vec3, outerAngle float64, candela float32) {
	a.Scene.Lights = append(a.Scene.Lights, gpuscene.Light{
		Light: spirv.Light{Position: at, Range: 3, Direction: mgl32.Vec3{0, -1, 0}, Color: mgl32.Vec3{candela}},
		Kind:  scene.Spot, CastsShadow: true, OuterAngle: outerAngle, Center: at, Radius: 3, Node: len(a.Scene.Lights),
	})
}

func (a *atlas) addCaster(bounds scene.Box) {
	a.Scene.Casters = append(a.Scene.Casters, &gpuscene.Caster{Index: len(a.Scene.Casters) + 1, Shadows: scene.InsetShadow, Bounds: bounds})
	a.sunMaps = make([]uint32, len(a.Scene.Casters)+1)
}

func TestMapsStayInsideTheAtlasAndApart(t *testing.T) {
	halvings := [frame.MaxViews]int{1, 0, 2, 1, 0, 1, 1, 3}
	for _, size := range []int{128, 4096} {
		for _, cameras := range []int{1, 2, frame.MaxViews} {
			for _, locals := range []int{0, 1, 8, 9, 64} {
				for _, insets := range []int{0, 1, 4, 5, 8} {
					l := layout{size, cameras, locals, insets, halvings}
					whole := image.Rect(0, 0, l.size().Width, l.size().Height)
					var sides []int
					for _, n := range halvings[:cameras] {
						sides = append(sides, size>>n, size>>n, size>>n, size>>n)
					}
					sides = slices.Concat(sides, slices.Repeat([]int{size / 4}, locals), slices.Repeat([]int{size / 2}, insets))
					if l.mapCount() != len(sides) {
						t.Fatalf("%+v has %d maps; want %d", l, l.mapCount(), len(sides))
					}
					for i, side := range sides {
						if area := l.area(i); !area.In(whole) || area.Size() != image.Pt(side, side) {
							t.Fatalf("%+v: map %d is %v; want a side of %d, inside %v", l, i, area, side, whole)
						}
						for other := range i {
							if l.area(i).Overlaps(l.area(other)) {
								t.Fatalf("%+v: map %d at %v overlaps map %d at %v", l, i, l.area(i), other, l.area(other))
							}
						}
					}
				}
			}
		}
	}
}

func TestEachMapHasOneOwnerAndIsDrawnInsideItsArea(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := func(name string, least, most int) int { return rapid.IntRange(least, most).Draw(t, name) }
		l := layout{128 << count("size", 0, 5), count("cameras", 1, 2), count("locals", 0, 64), count("insets", 0, 8), [frame.MaxViews]int{count("halvings", 0, 1)}}
		a := newAtlas(l, cube(mgl32.Vec3{}, 50), drawDirection(t, "sun"))
		for range count("lamps", 0, 20) {
			a.addLamp(drawPoint(t, "lamp", 10), rapid.SampledFrom([]float64{0.5, math.Pi}).Draw(t, "angle"), 100)
		}
		for range count("casters", 0, 10) {
			a.addCaster(cube(drawPoint(t, "caster", 10), 1))
		}
		for range 2 { // The second frame starts from the first one's choices.
			cameras := make([]scene.Camera, l.cameras)
			for i := range cameras {
				cameras[i] = drawCamera(t, 20)
			}
			a.aimAll(cameras...)

			owned := make([]bool, l.mapCount())
			claim := func(owner string, first, count, from, to int) {
				for i := first; i < first+count; i++ {
					if i < from || i >= to || owned[i] || a.maps[i].holds == (mgl32.Mat4{}) {
						t.Fatalf("%s has map %d, which is taken, not aimed, or outside %d to %d", owner, i, from, to)
					}
					owned[i] = true
				}
			}
			for view := range cameras {
				own := a.sunFaces[view]
				if last := view*cascades + own - 1; a.maps[last].borrows {
					if own--; view == 0 || a.views[last] != a.views[a.sunFaces[0]-1] || a.views[last].Size < float32(l.area(last).Dx()) {
						t.Fatalf("map %d is borrowed, and is not the first camera's last, or is coarser than its own", last)
					}
				}
				claim("the sun", view*cascades, own, 0, l.firstLocal())
			}
			for _, lamp := range a.lamps {
				claim("a lamp", lamp.first, lamp.count, l.firstLocal(), l.firstInset())
			}
			for _, c := range a.Scene.Casters {
				claim("an object", int(a.sunMaps[c.Index]), int(frame.Bit(a.hasInset(c))), l.firstInset(), l.mapCount())
			}
			if want := min(l.insets, len(a.Scene.Casters)); a.insetsInUse != want {
				t.Fatalf("%d insets are in use; want %d", a.insetsInUse, want)
			}
			for n, i := range a.due {
				v := a.cullViews[n]
				drawn := image.Rect(0, 0, int(v.Size[0]), int(v.Size[1])).Add(image.Pt(int(v.Origin[0]), int(v.Origin[1])))
				if !owned[i] || drawn.Empty() || !drawn.In(l.area(i)) {
					t.Fatalf("map %d at %v is drawn at %v; owned: %v", i, l.area(i), drawn, owned[i])
				}
			}
		}
	})
}

func TestTheMostImportantLampsThatFitGetMaps(t *testing.T) {
	a := newAtlas(layout{cascadeSize: 512, cameras: 1, locals: 8}, cube(mgl32.Vec3{}, 50), mgl32.Vec3{0, 1, 0})
	ahead, behind := mgl32.Vec3{0, 0, -10}, mgl32.Vec3{0, 0, 10}
	a.addLamp(ahead, 0.5, 1)       // The last in rank, for which no map is left.
	a.addLamp(ahead, math.Pi, 400) // The second, whose six do not fit.
	a.addLamp(ahead, 0.5, 20)
	a.addLamp(ahead, math.Pi, 900)
	a.addLamp(behind, 0.5, 5000) // Out of sight.
	a.addLamp(ahead, 0.5, 30)
	a.aimAll(scene.Camera{Near: 0.1})
	for i, want := range [][2]int{{}, {}, {}, {4, 1}, {5, 6}, {}, {11, 1}} {
		if got := [2]int{a.lamps[i].first, a.lamps[i].count}; got != want {
			t.Errorf("light %d has %d maps from %d; want %d from %d", i, got[1], got[0], want[1], want[0])
		}
	}
}

func TestMapsThatWereDrawnCoarseAreRefinedInTurn(t *testing.T) {
	a := newAtlas(layout{cascadeSize: 256, cameras: 1}, cube(mgl32.Vec3{}, 500), mgl32.Vec3{0, 1, 0})
	drawn := func(shed float32) (errors []float32) {
		a.Shed = shed
		a.refineOne()
		a.aimAll(scene.Camera{Target: mgl32.Vec3{0, 0, -1}, Near: 0.1})
		for _, v := range a.cullViews {
			errors = append(errors, v.PixelsOff)
		}
		return errors
	}
	for frame, c := range []struct {
		shed float32
		want []float32
	}{{1, []float32{3, 3, 3, 3}}, {0.5, nil}, {0.25, []float32{1}}, {0, []float32{1}}, {0, []float32{1}}, {0, []float32{1}}, {0, nil}, {1, nil}} {
		if got := drawn(c.shed); !slices.Equal(got, c.want) {
			t.Errorf("frame %d draws maps with errors of %v, want %v", frame, got, c.want)
		}
	}
}
