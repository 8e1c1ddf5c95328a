package lighting

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// Walls that emit 1 and reflect ρ are in a light of 1 + ρ + ρ² and so on.
func TestAFurnaceSumsEveryBounce(t *testing.T) {
	world := &scene.Scene{}
	walls := place(world, matte(vec3{0.2, 0.5, 0.8}, grey(1)), inward(meshgen.Box(2, 2, 2)), vec3{})
	bake(t, Options{Density: 6, ProbeSpacing: 2}, world)
	want := vec3{1.25, 2, 5}
	for _, p := range []vec3{{0, -1, 0}, {1, 0.5, -0.3}, {0.99, 0.99, 1}} {
		near(t, fmt.Sprint("the light at ", p), read(world, walls, p, false).light, want, 0.03)
	}
	for _, side := range probeNear(world, vec3{}).Light {
		near(t, "a probe's light", unpackLight(side), want, 0.03)
	}
}

// cornerFactor is the form factor from a point to a parallel rectangle that has a corner 1 above it.
func cornerFactor(a, b float64) float64 {
	x, y := math.Hypot(1, a), math.Hypot(1, b)
	return (a/x*math.Atan(b/x) + b/y*math.Atan(a/y)) / (2 * math.Pi)
}

// factor is that to a rectangle from x0 to x1 and from -0.5 to 0.5, seen from under x.
func factor(x, x0, x1 float64) float32 {
	return float32(2 * (cornerFactor(x1-x, 0.5) - cornerFactor(x0-x, 0.5)))
}

func TestAPanelLightsAFloorByItsFormFactor(t *testing.T) {
	halves := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	halves.Pix = []byte{255, 255, 255, 0, 0, 0, 0, 255} // White and clear toward -X, then black and solid.
	unfiltered := scene.Map{Image: halves, Sampler: scene.Sampler{NearestMag: true, NearestMin: true}}
	for name, c := range map[string]struct {
		change func(panel *scene.Material, world *scene.Scene)
		want   func(x float64) float32
	}{
		"emissive": {func(m *scene.Material, _ *scene.Scene) { m.Emissive = grey(10) }, func(x float64) float32 { return 10 * factor(x, -0.5, 0.5) }},
		"textured": {
			func(m *scene.Material, _ *scene.Scene) { m.Emissive, m.EmissiveMap = grey(10), unfiltered },
			func(x float64) float32 { return 10 * factor(x, -0.5, 0) },
		},
		"cut out of the sky": {
			func(m *scene.Material, world *scene.Scene) {
				m.AlphaMode, m.BaseColorMap, world.Environment.Color = scene.AlphaMask, unfiltered, grey(1)
			},
			func(x float64) float32 { return 1 - factor(x, 0, 0.5) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			world, panel := &scene.Scene{}, matte(vec3{}, vec3{})
			c.change(panel, world)
			floor := place(world, matte(vec3{}, vec3{}), meshgen.Floor(2.5), vec3{})
			place(world, panel, meshgen.Quad(vec3{}, vec3{0.5, 0, 0}, vec3{0, 0, 0.5}), vec3{0, 1, 0})
			bake(t, Options{Density: 12, ProbeSpacing: 4}, world)
			for _, x := range []float32{0, -0.5, 1} {
				near(t, fmt.Sprint("the light at ", x), read(world, floor, vec3{x, 0, 0}, false).light, grey(c.want(float64(x))), 0.03)
			}
		})
	}
}

// In a sphere, all that is reflected falls evenly on the whole of it.
func TestALampBouncesInASphere(t *testing.T) {
	world := &scene.Scene{}
	walls := place(world, matte(vec3{0.2, 0.5, 0.6}, vec3{}), inward(meshgen.Sphere(1, 24)), vec3{})
	world.Add(lamp(vec3{0.2, 0, 0}, math.Pi, 100))
	bake(t, Options{Density: 6, Samples: 128, ProbeSpacing: 4}, world)
	for _, p := range []vec3{{0.6, 0.7, 0.3}, {-0.9, 0.1, -0.4}} {
		near(t, "the bounce", read(world, walls, p, false).light, vec3{0.25, 1, 1.5}, 0.03)
	}
}

func TestAPeakInAPanoramaLightsFromItsSide(t *testing.T) {
	const width, height, row = 64, 32, 7
	world := &scene.Scene{Environment: scene.Environment{Panorama: hdr.NewImage(width, height)}}
	world.Environment.Panorama.Set(3*width/4, row, grey(1000)) // Toward +X.
	sheet := matte(vec3{}, vec3{})
	sheet.DoubleSided = true
	floor := place(world, sheet, meshgen.Floor(1), vec3{})
	bake(t, Options{Density: 4, Samples: 16}, world)
	sin, cos := math.Sincos(math.Pi * (row + 0.5) / height)
	got := read(world, floor, vec3{}, false)
	near(t, "the front", got.light, grey(float32(1000*(2*math.Pi/width)*(math.Pi/height)*sin*cos/math.Pi)), 0.03)
	near(t, "its lean", got.lean.Add(grey(1)), vec3{1 + float32(sin/cos), 1, 1 + float32(sin/cos*math.Pi/width)}, 0.03)
	near(t, "the back", read(world, floor, vec3{}, true).light, vec3{}, 0)
}

func TestOnlyTheBounceOfAPanoramasSunIsBaked(t *testing.T) {
	const width, height, row, radiance = 256, 128, 8, 10000
	world := &scene.Scene{Environment: scene.Environment{Panorama: hdr.NewImage(width, height)}}
	world.Environment.Panorama.Set(0, row, grey(radiance))
	floor := place(world, matte(grey(0.5), vec3{}), meshgen.Floor(10), vec3{})
	result, _ := bake(t, Options{Density: 0.5, Samples: 64, ProbeSpacing: 5}, world)
	near(t, "the floor", read(world, floor, vec3{}, false).light, vec3{}, 0)
	if lightingOf(world).HoldsPanoramaSun {
		t.Error("the renderer would not draw the sun")
	}

	sheet := matte(vec3{}, vec3{})
	sheet.DoubleSided = true
	older := must(loadBytes(stream.Format{Kind: "lighting", Version: 2}.Encode(must(bakefile.Format.Decode("", result.Encode())))))
	if err := older.Apply(world); err != nil || !lightingOf(world).HoldsPanoramaSun {
		t.Errorf("the renderer would add the sun to a bake of version 2, which has it: %v", err)
	}

	above := place(world, sheet, meshgen.Floor(0.05), vec3{0, 0.5, 0})
	bake(t, Options{Density: 0.5, Samples: 64, ProbeSpacing: 5}, world)
	sin, cos := math.Sincos(math.Pi * (row + 0.5) / height)
	lit := float32(radiance * (2 * math.Pi / width) * (math.Pi / height) * sin * cos / math.Pi)
	near(t, "the underside of a sheet", read(world, above, vec3{0, 0.5, 0}, true).light, grey(lit/2), 0.05)
}

func TestNoLightLeaksIntoAShutRoom(t *testing.T) {
	for name, thickness := range map[string]float32{"sheets": 0, "thin walls": 0.2, "thick walls": 0.5} {
		t.Run(name, func(t *testing.T) {
			world := &scene.Scene{Environment: scene.Environment{Color: grey(1)}}
			world.Add(scene.Sun(vec3{-1, -1, -0.4}, 10))
			walls := matte(grey(0.8), vec3{})
			floor, turn := place(world, walls, meshgen.Floor(4), vec3{}), mgl32.HomogRotate3DY(0.3)
			world.Add(scene.Node{Transform: turn, Mesh: meshgen.Mesh(walls, inward(meshgen.Box(2, 2, 2)), meshgen.Box(2.001+2*thickness, 2.1, 2.001+2*thickness))})
			bake(t, Options{Density: 8, Samples: 16}, world)
			for i := range 80 {
				p := turn.Mul4(mgl32.HomogRotate3DY(float32(i/20) * math.Pi / 2)).Mul4x1(mgl32.Vec4{0.995, 0, float32(i%20)/10.1 - 0.95, 1}).Vec3()
				if got := read(world, floor, p, false); got.light.Len() > 0.001 || got.shadows[0] > 0.01 {
					t.Errorf("the floor at %v has %+v", p, got)
				}
			}
			if got := read(world, floor, vec3{1.9, 0, 1.5}, false); got.light[0] < 0.5 || got.shadows[0] != 1 {
				t.Errorf("the floor outside has %+v", got)
			}
		})
	}
}

func TestTheFloorIsNotDarkenedByWhatLiesUnderAPillar(t *testing.T) {
	for _, doubleSided := range []bool{false, true} {
		world, white := &scene.Scene{Environment: scene.Environment{Color: grey(1)}}, matte(grey(1), vec3{})
		white.DoubleSided = doubleSided
		floor := place(world, white, meshgen.Floor(2), vec3{})
		world.Add(scene.Node{Transform: mgl32.HomogRotate3DY(0.5), Mesh: meshgen.Mesh(white, meshgen.Box(1, 1, 1))})
		bake(t, Options{Density: 6, Samples: 64, ProbeSpacing: 4}, world)
		for _, z := range []float32{-0.3, -0.1, 0.1, 0.3} { // White things under a white sky vanish.
			near(t, "the floor at its foot", read(world, floor, mgl32.Rotate3DY(0.5).Mul3x1(vec3{0.501, 0, z}), false).light, grey(1), 0.03)
		}
	}
}

func TestACornerOfBoxesThatAbutIsNotDark(t *testing.T) {
	world, white := &scene.Scene{Environment: scene.Environment{Color: grey(1)}}, matte(grey(1), vec3{})
	floor := place(world, white, meshgen.Floor(2), vec3{})
	place(world, white, meshgen.Box(0.5, 1, 2), vec3{-0.75, 0.5, 0})
	place(world, white, meshgen.Box(1.5, 1, 0.5), vec3{0.25, 0.5, -0.75})
	bake(t, Options{Density: 5, Samples: 64, ProbeSpacing: 4}, world)
	near(t, "the floor in the corner", read(world, floor, vec3{-0.499, 0, -0.499}, false).light, grey(1), 0.05)
}

// Slid out of the core, a texel lands in the hollow between that and the shell.
func TestTheFloorIsNotDarkenedByAHollowWall(t *testing.T) {
	for _, gap := range []float32{0.004, 0.02, 0.06} {
		world, white := &scene.Scene{Environment: scene.Environment{Color: grey(1)}}, matte(grey(1), vec3{})
		floor, turn := place(world, white, meshgen.Floor(2), vec3{}), mgl32.HomogRotate3DY(0.2)
		layers := []scene.Primitive{meshgen.Box(1, 1, 1.4)}
		for i := range 3 {
			layers = append(layers, meshgen.Box(1-2*gap*float32(i+1), 0.9, 1.3))
		}
		world.Add(scene.Node{Transform: turn, Mesh: meshgen.Mesh(white, layers...)})
		bake(t, Options{Density: 6, Samples: 64, ProbeSpacing: 4}, world)
		for i := range 10 {
			near(t, "the floor at its foot", read(world, floor, turn.Mul4x1(mgl32.Vec4{0.501, 0, float32(i)/10 - 0.45, 1}).Vec3(), false).light, grey(1), 0.05)
		}
	}
}

func TestBothSidesOfASeamAgree(t *testing.T) {
	world := &scene.Scene{}
	ball := place(world, matte(grey(0.5), vec3{}), meshgen.Sphere(1, 12), vec3{})
	place(world, matte(vec3{}, grey(1)), meshgen.Floor(6), vec3{0, -1.2, 0})
	bake(t, Options{Density: 6, Samples: 16, ProbeSpacing: 4}, world)
	n, _ := world.Node(ball)
	p, first := &n.Mesh.Primitives[0], map[[2]vec3]mgl32.Vec2{}
	var seams, sum, worst float32
	for i, a := range p.Indices {
		b := p.Indices[i/3*3+(i+1)%3]
		uv := p.UV[1][a].Add(p.UV[1][b]).Mul(0.5)
		first[[2]vec3{p.Positions[a], p.Positions[b]}] = uv
		if other, ok := first[[2]vec3{p.Positions[b], p.Positions[a]}]; ok && other != uv && p.Positions[a].Sub(p.Positions[b]).Len() > 0.01 && uv.Len()*other.Len() > 0 {
			jump := mgl32.Abs(readAt(world, ball, uv, false).light[0] - readAt(world, ball, other, false).light[0])
			seams, sum, worst = seams+1, sum+jump, max(worst, jump)
		}
	}
	// Two rows of texels that do not line up cannot agree everywhere. Unstitched, these are 0.07 and 0.29.
	if seams < 20 || sum/seams > 0.003 || worst > 0.02 {
		t.Errorf("across %v seams, the light jumps by %v of the floor's, and by up to %v", seams, sum/seams, worst)
	}
}

func TestLightsThatOverlapGetChannelsOfTheirOwn(t *testing.T) {
	world := &scene.Scene{}
	floor := place(world, matte(grey(0.5), vec3{}), meshgen.Floor(12), vec3{})
	sheet := matte(vec3{}, vec3{})
	place(world, sheet, meshgen.Floor(1), vec3{0, 1, 0})
	var lamps []scene.NodeID // Each of the first four throws the sheet's shadow to its other side.
	for i, at := range []vec3{{2, 2, 0}, {-2, 2, 0}, {0, 2, 2}, {0, 2, -2}, {0, 2, 0}} {
		lamps = append(lamps, world.Add(lamp(at, float32(9-i), 6)))
	}
	far := world.Add(lamp(vec3{20, 1, 0}, 1, 2))
	_, report := bake(t, Options{Density: 3, Samples: 2, ProbeSpacing: 4}, world)
	for i, at := range []vec3{{-2, 0, 0}, {2, 0, 0}, {0, 0, -2}, {0, 0, 2}} {
		want := mgl32.Vec4{1, 1, 1, 1}
		want[channelOf(world, lamps[i])-1] = 0
		if got := read(world, floor, at, false).shadows; !got.ApproxEqualThreshold(want, 1e-5) {
			t.Errorf("the shadows at %v are %v, want %v", at, got, want)
		}
	}
	if fifth, away := channelOf(world, lamps[4]), channelOf(world, far); fifth != 0 || away != 1 {
		t.Errorf("the fifth lamp has channel %d, and one far away %d", fifth, away)
	}
	if !slices.ContainsFunc(report.Warnings, func(w string) bool { return strings.Contains(w, `light "#7" has no baked shadows`) }) {
		t.Errorf("the warnings are %q", report.Warnings)
	}
}

func TestALampWithNoRangeBouncesHoweverDimItIs(t *testing.T) {
	const radius, candela = 5, 0.001
	world := &scene.Scene{}
	walls := place(world, matte(grey(0.5), vec3{}), inward(meshgen.Sphere(radius, 24)), vec3{})
	world.Add(lamp(vec3{}, candela, 0))
	bake(t, Options{Density: 1, Samples: 128, ProbeSpacing: 20}, world)
	// Walls that reflect half get as much again as the lamp gives them.
	near(t, "the bounce", read(world, walls, vec3{3, 3.5, 1.5}, false).light.Mul(math.Pi*radius*radius/candela), grey(1), 0.03)
}

func TestLampsWithNoRangeHaveShadowsHoweverDimTheyAre(t *testing.T) {
	world, sheet := &scene.Scene{}, matte(vec3{}, vec3{})
	floor := place(world, sheet, meshgen.Floor(12), vec3{})
	place(world, sheet, meshgen.Floor(1), vec3{0, 1, 0})
	lamps := map[float32]scene.NodeID{-2: world.Add(lamp(vec3{2, 2, 0}, 0.001, 0)), 2: world.Add(lamp(vec3{-2, 2, 0}, 0.001, 0))}
	bake(t, Options{Density: 3, Samples: 2, ProbeSpacing: 4}, world)
	for x, id := range lamps {
		want := mgl32.Vec4{1, 1, 1, 1}
		want[channelOf(world, id)-1] = 0
		if got := read(world, floor, vec3{x, 0, 0}, false).shadows; !got.ApproxEqualThreshold(want, 1e-5) {
			t.Errorf("the shadows at %v are %v, want %v", x, got, want)
		}
	}
}

func TestAnUnlitDomeBlocksTheSunOnlyIfItIsDoubleSided(t *testing.T) {
	panorama := hdr.NewImage(64, 32)
	panorama.Set(0, 3, grey(1000))
	lit := func(dome *scene.Material) vec3 {
		world, white := &scene.Scene{}, matte(grey(1), vec3{})
		floor := place(world, white, meshgen.Floor(2), vec3{})
		wall := place(world, white, meshgen.Box(0.2, 1, 2), vec3{-0.9, 0.5, 0})
		if dome != nil {
			place(world, dome, inward(meshgen.Sphere(4, 8)), vec3{})
		}
		sun, o := world.Add(scene.Sun(vec3{0, -1, 0}, 5)), Options{Density: 4, Samples: 64, ProbeSpacing: 8}
		bake(t, o, world)
		shadow, bounce := read(world, floor, vec3{}, false).shadows[0], read(world, wall, vec3{-0.8, 0.5, 0}, false).light[0]
		_ = world.Remove(sun)
		world.Environment.Panorama = panorama
		bake(t, o, world)
		return vec3{shadow, bounce, read(world, floor, vec3{}, false).light[0]}
	}
	dome := matte(vec3{}, vec3{})
	dome.Unlit = true
	near(t, "the sun, its bounce and a panorama's sun in a dome", lit(dome), lit(nil), 0.05)
	dome.DoubleSided = true
	near(t, "those in a double-sided dome", lit(dome), vec3{}, 0)
}

func TestADraftIsAQuarterOfTheTexelsAndAsBright(t *testing.T) {
	var reports [2]Report
	for i, draft := range []bool{false, true} {
		world := &scene.Scene{Environment: scene.Environment{Color: grey(2)}}
		floor := place(world, matte(grey(0.5), vec3{}), meshgen.Floor(4), vec3{})
		_, reports[i] = bake(t, Options{Samples: 16, Draft: draft}, world)
		near(t, "the floor", read(world, floor, vec3{0.3, 0, 0.2}, false).light, grey(2), 0.01)
	}
	if share := float64(reports[1].Texels) / float64(reports[0].Texels); share < 0.2 || share > 0.3 || reports[1].ProbeSpacing != 2 {
		t.Errorf("a draft has %.2f of the texels, and probes %v apart", share, reports[1].ProbeSpacing)
	}
}
