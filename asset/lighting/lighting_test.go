package lighting

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/internal/bakefile"
	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

var quick = Options{Density: 2, Samples: 8, ProbeSpacing: 2}

func yard() *scene.Scene {
	world, clay := &scene.Scene{Environment: scene.Environment{Color: grey(1)}}, matte(grey(0.5), vec3{})
	world.Add(scene.Sun(vec3{1, -1, 0}, 5))
	world.Add(scene.Node{Name: "floor", Mesh: meshgen.Mesh(clay, meshgen.Floor(6))})
	world.Add(scene.Node{Name: "crate", Mesh: meshgen.Mesh(matte(vec3{0.8, 0.1, 0.1}, vec3{}), meshgen.Box(1, 2, 1))})
	return world
}

// edit changes the node of a name.
func edit(world *scene.Scene, name string, change func(*scene.Node)) scene.NodeID {
	id, _ := world.Find(scene.NodeID{}, name)
	n, _ := world.Node(id)
	change(&n)
	_ = world.Set(id, n)
	return id
}

func TestTheBytesDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	world, o := yard(), Options{Density: 8, Samples: 8}
	one, _ := bake(t, o, world)
	runtime.GOMAXPROCS(7)
	if many, _ := bake(t, o, world); !bytes.Equal(one.Encode(), many.Encode()) { // Nor on a bake that the scene has already.
		t.Error("two bakes differ")
	}
}

func TestDensityGivesWayToMemory(t *testing.T) {
	if _, roomy := bake(t, Options{Samples: 1}, yard()); roomy.Density != 16 || roomy.Texels < 46*16*16 || roomy.Texels > 54*16*16 {
		t.Errorf("46 m² by default:\n%v", roomy)
	}
	world := yard()
	_, r := bake(t, Options{Samples: 1, MemoryMB: 0.05}, world)
	l := lightingOf(world)
	used := len(l.Lightmap.Pix) + 32*len(l.Probes)
	if used > 50_000 || used < 40_000 || used != r.LightmapBytes+r.ProbeBytes || r.Density > 9 || r.ProbeSpacing <= 1 {
		t.Errorf("it takes %d bytes:\n%v", used, r)
	}
	if r.Nodes[0].Name != "floor" || r.Nodes[0].Area != 36 || !strings.Contains(r.String(), "crate") {
		t.Errorf("the report is\n%v", r)
	}
}

func TestAMeshKeepsCoordinatesThatAreFit(t *testing.T) {
	world := yard()
	for _, name := range []string{"floor", "crate"} { // The crate's six faces lie on one another.
		edit(world, name, func(n *scene.Node) { n.Mesh.Primitives[0].UV[1] = n.Mesh.Primitives[0].UV[0] })
	}
	var before *scene.Mesh
	floor := edit(world, "floor", func(n *scene.Node) { before = n.Mesh })
	_, r := bake(t, quick, world)
	if n, _ := world.Node(floor); n.Mesh != before || r.Nodes[0].Unwrapped == r.Nodes[1].Unwrapped {
		t.Errorf("the report is\n%v", r)
	}
	if lit, shaded := read(world, floor, vec3{-1.5, 0, 0}, false), read(world, floor, vec3{0.9, 0, 0}, false); lit.shadows[0] != 1 || shaded.shadows[0] > 0.1 {
		t.Errorf("the floor has %+v in the sun, and %+v behind the crate", lit, shaded)
	}

	crate := edit(world, "crate", func(n *scene.Node) { n.Mesh.Primitives[0].Material.Shader = new(scene.Shader) })
	if _, r = bake(t, quick, world); len(r.Warnings) != 1 || lightingOf(world).Nodes[crate].Mesh != nil {
		t.Errorf("coordinates that a material may read were replaced:\n%v", r)
	}
}

func TestABakeKnowsItsScene(t *testing.T) {
	result, _ := bake(t, quick, yard())
	change := func(name string, how func(*scene.Node)) func(*scene.Scene) {
		return func(world *scene.Scene) { edit(world, name, how) }
	}
	for want, alter := range map[string]func(*scene.Scene){
		`node "crate" has moved`:            change("crate", func(n *scene.Node) { n.Transform = mgl32.Translate3D(0, 0.01, 0) }),
		`node "crate" has another mesh`:     change("crate", func(n *scene.Node) { n.Mesh.Primitives[0].Positions[3][0] += 0.1 }),
		`node "floor" has another material`: change("floor", func(n *scene.Node) { n.Mesh.Primitives[0].Material.Emissive[0] = 1 }),
		`node "floor" is gone`:              change("floor", func(n *scene.Node) { n.Movable = true }),
		`light "Sun" has moved`:             change("Sun", func(n *scene.Node) { *n = scene.Sun(vec3{1, -1, 0.1}, 5) }),
		`it has 2 stationary lights`:        func(w *scene.Scene) { w.Add(lamp(vec3{}, 1, 1)) },
		`node "ball" is new`:                func(w *scene.Scene) { w.Add(scene.Node{Name: "ball", Mesh: meshgen.Mesh(nil, meshgen.Sphere(1, 4))}) },
	} {
		world := yard()
		alter(world)
		if err := result.Apply(world); !errors.Is(err, ErrStale) || !strings.Contains(err.Error(), want) || world.Bake != nil {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	world, ball := yard(), meshgen.Mesh(nil, meshgen.Sphere(1, 4))
	edit(world, "Sun", func(n *scene.Node) { n.Light.Color, n.Light.Intensity = vec3{1, 0, 0}, 1 })
	must(world.AddChild(world.Add(scene.Node{Movable: true}), scene.Node{Mesh: ball}))
	world.Add(scene.Node{Mesh: ball, Shadows: scene.InsetShadow})
	world.Add(scene.Node{Mesh: ball, Hidden: true})
	model := &scene.Scene{}
	model.Animations = []scene.Animation{{Tracks: []scene.Track{{
		Node: model.Add(scene.Node{Mesh: ball}), Translation: scene.Curve{Seconds: []float32{0}, Values: []float32{1, 2, 3}},
	}}}}
	world.Insert(model, scene.Node{})
	if err := result.Apply(world); err != nil {
		t.Errorf("with another sunlight, and things that move: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	dark, unsound := &scene.Scene{}, yard()
	place(dark, nil, meshgen.Floor(1), vec3{})
	edit(unsound, "crate", func(n *scene.Node) { n.Mesh.Primitives[0].Indices[0] = 99 })
	splinters := yard()
	for i := range 400 {
		place(splinters, nil, meshgen.Floor(0.1), vec3{0, 0.01 * float32(i), 0})
	}
	for want, c := range map[string]struct {
		Options
		world *scene.Scene
	}{
		"no light": {quick, dark}, "no stationary triangles": {quick, &scene.Scene{}}, "index 99": {quick, unsound},
		"the density is -1": {Options{Density: -1}, yard()}, "the samples are -1": {Options{Samples: -1}, yard()},
		"does not fit in 0.02 MB": {Options{MemoryMB: 0.02}, splinters},
	} {
		if _, _, err := c.Bake(t.Context(), c.world); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, _, err := (Options{Samples: 1 << 16, Progress: func(float64) { cancel() }}).Bake(ctx, yard()); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled bake gave %v", err)
	}
}

// sample is a file of version 1, of yard baked with quick at commit 3c4a07a. Nothing writes that version, so it must never change.
const sample = "testdata/yard.lighting"

func TestVersion1OpensWhole(t *testing.T) {
	file := must(os.ReadFile(sample))
	if sum := fmt.Sprintf("%.8x", sha256.Sum256(file)); sum != "2f3dc900bab59bec" {
		t.Fatalf("%s has changed", sample)
	}
	world, result := yard(), must(Load(sample))
	if err := result.Apply(world); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(result.Encode(), file) {
		t.Error("it encodes to other bytes")
	}
	if fit := fitted(world, strengths(1, 1, 0)); fit.Stale != "" || fit.Scale != grey(1) {
		t.Errorf("in its own scene, its scale is %v: %s", fit.Scale, fit.Stale)
	}
	l := lightingOf(world)
	floor, _ := world.Find(scene.NodeID{}, "floor")
	sun, _ := world.Find(scene.NodeID{}, "Sun")
	near(t, "the floor's corner", read(world, floor, vec3{2.9, 0, 2.9}, false).light, grey(1), 0.03)
	near(t, "a probe's top", unpackLight(probeNear(world, vec3{2, 3, 2}).Light[2]), grey(1), 0.03)
	lit, shaded := read(world, floor, vec3{-1.5, 0, 0}, false), read(world, floor, vec3{0.9, 0, 0}, false)
	if len(l.Places) != 2 || len(l.Probes) != l.Grid.Size() || channelOf(world, sun) != 1 || lit.shadows[0] != 1 || shaded.shadows[0] > 0.1 {
		t.Errorf("it has %d lightmaps, %d probes, and %+v in the sun and %+v in the shade", len(l.Places), len(l.Probes), lit, shaded)
	}
}

func TestAFileEncodesAsItWasRead(t *testing.T) {
	result, _ := bake(t, quick, yard())
	if !bytes.Equal(must(loadBytes(result.Encode())).Encode(), result.Encode()) {
		t.Error("it encodes to other bytes")
	}
}

var version1 = stream.Format{Kind: "lighting", Version: 1}

func loadBytes(file []byte) (*Baked, error) {
	return LoadFS(context.Background(), fstest.MapFS{"yard.lighting": {Data: file}}, "yard.lighting")
}

func TestADamagedFileIsRefusedByName(t *testing.T) {
	result, _ := bake(t, quick, yard())
	file := result.Encode()
	payload, flipped := must(bakefile.Format.Decode(sample, file)), slices.Clone(file)
	flipped[len(file)/2]++
	boastful, older := slices.Clone(payload), must(version1.Decode(sample, must(os.ReadFile(sample))))
	copy(boastful[binary.Size(lightmap.Sky{})+12:], "\xff\xff\xff\x7f") // Its sources.
	copy(older[48:], "\xff\xff\xff\x7f")                                // Its meshes.
	for _, c := range []struct {
		file []byte
		want error
	}{
		{file[:len(file)-1], stream.ErrCutShort}, {flipped, stream.ErrCorrupt},
		{stream.Format{Kind: "lighting", Version: 4}.Encode(payload), stream.ErrVersion}, {version1.Encode(older), stream.ErrCorrupt},
		{bakefile.Format.Encode(payload[:len(payload)-1]), stream.ErrCorrupt}, {bakefile.Format.Encode(boastful), stream.ErrCorrupt},
	} {
		if _, err := loadBytes(c.file); !errors.Is(err, c.want) || !strings.HasPrefix(err.Error(), "yard.lighting: ") {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

// FuzzLoad gives each payload its checksum, which would otherwise stop them all.
func FuzzLoad(f *testing.F) {
	result, _ := bake(f, quick, yard())
	f.Add(must(bakefile.Format.Decode(sample, result.Encode())), false)
	f.Add(must(version1.Decode(sample, must(os.ReadFile(sample)))), true)
	f.Add([]byte{}, false)
	f.Fuzz(func(t *testing.T, payload []byte, older bool) {
		format := [...]stream.Format{bakefile.Format, version1}[index(older)]
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		result, err := loadBytes(format.Encode(payload))
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > uint64(16*len(payload)+1<<20) {
			t.Errorf("%d bytes took %d to read", len(payload), after.TotalAlloc-before.TotalAlloc)
		}
		world := yard()
		if err != nil || result.Apply(world) != nil {
			return
		}
		for _, n := range world.Nodes() {
			if n.Mesh != nil && n.Mesh.Primitives[0].Validate() != nil {
				t.Errorf("node %q has an unsound mesh", n.Name)
			}
		}
	})
}

func TestAnInsertedModelKeepsItsBakeUntilItIsRemovedOrTheSceneIsBaked(t *testing.T) {
	model, world, outer := yard(), &scene.Scene{}, &scene.Scene{}
	world.Environment = model.Environment
	bake(t, quick, model)
	covered := func(s *scene.Scene) (bakes, nodes int) {
		for _, b := range s.Bakes() {
			bakes++
			for id, baked := range (*lightmap.Sealed)(b).Open().Nodes {
				if n, _ := s.Node(id.(scene.NodeID)); baked.Mesh == any(n.Mesh) {
					nodes++
				}
			}
		}
		return bakes, nodes
	}
	_, each := covered(model)
	want := func(what string, s *scene.Scene, bakes, copies int) {
		t.Helper()
		if gotBakes, nodes := covered(s); gotBakes != bakes || nodes != copies*each || each == 0 {
			t.Errorf("%s, %d bakes cover %d nodes; want %d and %d", what, gotBakes, nodes, bakes, copies*each)
		}
	}
	first := world.Insert(model, scene.Node{})
	world.Insert(model, scene.Node{Transform: mgl32.Translate3D(30, 0, 0)})
	want("inserted twice", world, 2, 2)
	outer.Insert(world, scene.Node{})
	outer.Insert(outer, scene.Node{})
	want("nested and doubled", outer, 4, 4)
	_ = world.Remove(first)
	want("with one removed", world, 1, 1)

	whole, _ := bake(t, quick, world)
	want("baked as a whole", world, 1, 1)
	unbaked := &scene.Scene{}
	unbaked.Insert(yard(), scene.Node{Transform: mgl32.Translate3D(30, 0, 0)})
	if err := whole.Apply(unbaked); err != nil {
		t.Errorf("that bake was not made from the model's own meshes: %v", err)
	}
}
