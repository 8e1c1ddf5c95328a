package geocache

import (
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

type vec = mgl32.Vec3

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(file []byte) (*scene.Mesh, error) {
	return LoadFS(context.Background(), fstest.MapFS{"wall.kcache": {Data: file}}, "wall.kcache")
}

func pack(model *scene.Scene) []byte {
	return must(Encode(must(Options{}.Bake(context.Background(), model))))
}

func linear(values ...float32) scene.Curve {
	return scene.Curve{Seconds: []float32{0, 1, 2}, Values: values}
}

var spin = linear(0, 0, 0, 1, 0.7, 0.1, 0.7, 0.1, 0, -1, 0, 0)

// single is a model of one node under a parent, with a track for each.
func single(n scene.Node, own, parents scene.Track) *scene.Scene {
	s := &scene.Scene{Name: "wall.glb"}
	parents.Node = s.Add(scene.Node{})
	own.Node = must(s.AddChild(parents.Node, n))
	s.Animations = []scene.Animation{{Name: "own", Tracks: []scene.Track{own}}, {Name: "parent", Tracks: []scene.Track{parents}}}
	return s
}

func box(side float32) scene.Node {
	return scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Box(side, side/2, side/3))}
}

func flag() *scene.Scene {
	cloth := meshgen.Sphere(1, 3)
	cloth.Targets = make([]scene.MorphTarget, 2)
	for _, p := range cloth.Positions {
		cloth.Targets[0].Positions, cloth.Targets[0].Normals = append(cloth.Targets[0].Positions, vec{p[1], 0, p[0] * p[2]}), append(cloth.Targets[0].Normals, vec{0, -0.6 * p[0], 0})
		cloth.Targets[1].Positions = append(cloth.Targets[1].Positions, p.Mul(-0.5))
	}
	return single(scene.Node{Mesh: meshgen.Mesh(nil, cloth)}, scene.Track{Weights: linear(0, 0, 1, 0, 0, 1)}, scene.Track{Rotation: spin})
}

// sourceVertex works out a vertex of the model's second node, as glTF says.
func sourceVertex(s *scene.Scene, id scene.NodeID, v int) (position, normal vec) {
	n, _ := s.Node(id)
	p, m := &n.Mesh.Primitives[0], s.World(id)
	position, normal = p.Positions[v], p.Normals[v]
	for i, weight := range n.Weights {
		if position = position.Add(p.Targets[i].Positions[v].Mul(weight)); p.Targets[i].Normals != nil {
			normal = normal.Add(p.Targets[i].Normals[v].Mul(weight))
		}
	}
	if n.Skin != nil {
		w := p.Influences[0][v].Weights
		m = s.World(n.Skin.Joints[0]).Mul(w[0]).Add(s.World(n.Skin.Joints[1]).Mul(w[1]))
	}
	return m.Mul4x1(position.Vec4(1)).Vec3(), m.Mat3().Inv().Transpose().Mul3x1(normal).Normalize()
}

func TestEveryKindOfMotionStaysWithinAMillimetre(t *testing.T) {
	slide, jumps := linear(0, 0, 0, 3, 1, 0, 3, 1, -4), linear(0, 0, 0, 3, 1, 0, 3, 1, -4)
	jumps.Interpolation = scene.Step
	curved := linear(0, 0, 0, 0, 0, 0, 9, 0, 0, 9, 0, 0, 0, 0, 0, 0, 9, 0, 0, -9, 0, 1, 0, 0, 0, 0, 0)
	curved.Interpolation = scene.CubicSpline
	sheared := box(1)
	sheared.Transform = mgl32.Translate3D(2, 0, 0).Mul4(mgl32.Scale3D(-1, 2, 0.5)).Mul4(mgl32.HomogRotate3DZ(0.5))
	limb := box(1)
	limb.Skin, limb.Mesh.Primitives[0].Influences = new(scene.Skin), make([][]scene.Influence, 1)
	for _, p := range limb.Mesh.Primitives[0].Positions {
		set := &limb.Mesh.Primitives[0].Influences[0]
		*set = append(*set, scene.Influence{Joints: [4]uint16{0, 1}, Weights: [4]float32{0.5 + 0.6*p[0], 0.5 - 0.6*p[0]}})
	}
	skinned := single(limb, scene.Track{Translation: slide}, scene.Track{Rotation: spin})
	limb.Skin.Joints = []scene.NodeID{skinned.Animations[0].Tracks[0].Node, skinned.Animations[1].Tracks[0].Node}

	for name, c := range map[string]struct {
		model *scene.Scene
		rigid bool
	}{
		"spinning on an arm":   {single(box(1), scene.Track{Translation: slide, Rotation: spin}, scene.Track{Rotation: spin}), true},
		"a tower":              {single(box(120), scene.Track{Rotation: spin}, scene.Track{Translation: slide}), true},
		"in steps":             {single(box(1), scene.Track{Translation: jumps}, scene.Track{Rotation: spin}), true},
		"on a spline":          {single(box(1), scene.Track{Translation: curved}, scene.Track{Translation: slide}), true},
		"mirrored and sheared": {single(sheared, scene.Track{}, scene.Track{Rotation: spin}), true},
		"from nothing":         {single(box(1), scene.Track{Scale: linear(0, 0, 0, 2, 2, 2, 1, 1, 1)}, scene.Track{Rotation: spin}), true},
		"squashed":             {single(box(1), scene.Track{Scale: linear(1, 1, 1, 2, 0.3, 1, 1, 1, 1)}, scene.Track{Rotation: spin}), false},
		"morphed":              {flag(), false},
		"skinned":              {skinned, false},
	} {
		p, id := &must(read(pack(c.model))).Primitives[0], c.model.Animations[0].Tracks[0].Node
		cache := (*animcache.Cache)(p.Cache)
		var worst, worstNormal float32
		for i := 1; i <= 1000; i++ {
			seconds := float32(i) / 500
			c.model.SetTime(float64(seconds))
			for v := range p.Positions {
				position, normal := sourceVertex(c.model, id, v)
				turn := cache.Track(v).At(seconds).Rotation.Mul(cache.Track(v)[0].Rotation.Conjugate())
				worst, worstNormal = max(worst, p.CachedPosition(v, float64(seconds)).Sub(position).Len()), max(worstNormal, turn.Rotate(p.Normals[v]).Sub(normal).Len())
			}
		}
		if tracks := len(cache.Motion().Tracks); !(worst <= 0.001 && worstNormal < 0.03) || (tracks == 1) != c.rigid || p.Cache.Seconds() != 2 {
			t.Errorf("%s: a vertex is %g mm off and a normal %g, with %d tracks of %g s", name, 1000*worst, worstNormal, tracks, p.Cache.Seconds())
		}
		for corners := range slices.Chunk(p.Indices, 3) {
			a, b, c := p.Positions[corners[0]], p.Positions[corners[1]], p.Positions[corners[2]]
			if b.Sub(a).Cross(c.Sub(a)).Dot(p.Normals[corners[0]]) < -1e-3 {
				t.Errorf("%s: triangle %v is inside out", name, corners)
			}
		}
	}
}

func TestAStraightLineTakesTwoKeys(t *testing.T) {
	mesh := must(Options{}.Bake(t.Context(), single(box(1), scene.Track{Translation: linear(0, 0, 0, 1, 0, 0, 2, 0, 0)}, scene.Track{})))
	if keys := len((*animcache.Cache)(mesh.Primitives[0].Cache).Track(0)); keys != 2 {
		t.Errorf("it has %d", keys)
	}
}

func TestAClipCanBeChosen(t *testing.T) {
	model := single(box(1), scene.Track{Translation: linear(0, 0, 0, 1, 0, 0, 2, 0, 0)}, scene.Track{Translation: linear(0, 0, 0, 0, 0, 0, 0, 5, 0)})
	for name, want := range map[string]vec{"": {2, 5, 0}, "own": {2, 0, 0}, "parent": {0, 5, 0}} {
		p := &must(Options{Animation: name}.Bake(t.Context(), model)).Primitives[0]
		if got := p.CachedPosition(0, 9).Sub(p.Positions[0]); got.Sub(want).Len() > 1e-5 {
			t.Errorf("with %q it moves by %v, want %v", name, got, want)
		}
	}
}

func TestTiming(t *testing.T) {
	mesh := must(Options{}.Bake(t.Context(), single(box(1), scene.Track{Translation: linear(0, 0, 0, 1, 0, 0, 2, 0, 0)}, scene.Track{})))
	for timing, want := range map[scene.CacheTiming]float64{
		{}: 2, {StartSeconds: 4.5}: 0.5, {StartSeconds: 6}: 0, {StartSeconds: math.Inf(1), Loop: true}: 0, {StartSeconds: math.NaN()}: 0,
		{Loop: true}: 1, {Speed: 0.25}: 1.25, {Speed: -0.25}: 0.75, {Speed: -1, StartSeconds: 9}: 2, {Speed: -0.5, Loop: true}: 1.5,
	} {
		var world scene.Scene
		id := world.Add(scene.Node{Mesh: mesh, CacheTiming: timing})
		if world.SetTime(5); world.CacheTime(id) != want || math.Abs(float64(world.Bounds().Center()[0])-want) > 1e-5 {
			t.Errorf("%+v stands at %g s, in %v; want %g", timing, world.CacheTime(id), world.Bounds(), want)
		}
	}
}

func TestSplittingVerticesKeepsTheirTracks(t *testing.T) {
	whole := must(Options{}.Bake(t.Context(), flag())).Primitives[0]
	split := whole
	split.GenerateNormals()
	for corner, v := range whole.Indices {
		if split.Validate() != nil || split.CachedPosition(corner, 0.7) != whole.CachedPosition(int(v), 0.7) {
			t.Fatalf("corner %d has lost its track: %v", corner, split.Validate())
		}
	}
	if split.Cache = whole.Cache; split.Validate() == nil {
		t.Error("another primitive's cache is accepted")
	}
}

func TestWhatCannotBeBakedIsRefused(t *testing.T) {
	broken, far := box(1), linear(0, 0, 0, 1e9, 0, 0, 0, 0, 0)
	broken.Name, broken.Mesh.Primitives[0].Indices[0] = "door", 99
	for want, c := range map[string]struct {
		model *scene.Scene
		Options
	}{
		"wall.glb: it has no animation to bake":                      {model: single(box(1), scene.Track{}, scene.Track{})},
		`wall.glb: it has no animation "x"; it has ["own" "parent"]`: {flag(), Options{Animation: "x"}},
		"wall.glb: its tolerance is -1":                              {flag(), Options{Tolerance: -1}},
		"wall.glb: it has no mesh":                                   {model: single(scene.Node{}, scene.Track{Rotation: spin}, scene.Track{})},
		`wall.glb: node "door": primitive 0: index 99`:               {model: single(broken, scene.Track{Rotation: spin}, scene.Track{})},
		`wall.glb: node "": it goes more than 1e+06 m`:               {model: single(box(1), scene.Track{Translation: far}, scene.Track{})},
	} {
		if _, err := c.Bake(t.Context(), c.model); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Encode(box(1).Mesh); err == nil {
		t.Error("a mesh without a cache is encoded")
	}
}

// painted is a box with every attribute and a textured material, which slides 2 m along X.
func painted() *scene.Scene {
	n, m := box(1), scene.NewMaterial()
	m.Name, m.Roughness, m.Hair = "brick", 0.25, scene.NewHair()
	m.NormalMap = scene.Map{Image: &image.NRGBA{Pix: []byte{1, 2, 3, 4}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}, UVSet: 1, Sampler: scene.Sampler{WrapV: scene.Clamp}}
	m.Hair.Primary, m.Hair.ShiftMap.Image = 0.5, m.NormalMap.Image
	p := &n.Mesh.Primitives[0]
	p.Material, p.UV[1], p.Colors = m, p.UV[0], slices.Repeat([]mgl32.Vec4{{0.5, 0.25, 1, 1}}, len(p.Positions))
	p.GenerateTangents(0)
	return single(n, scene.Track{Translation: linear(0, 0, 0, 0.5, 0, 0, 2, 0, 0)}, scene.Track{})
}
