package ray

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/passes/internal/deform"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"

	"github.com/keel/keel/internal/test/slow"
)

//go:embed testdata/spv/trace.comp.spv
var traceShader string

type vec3 = mgl32.Vec3

type query struct {
	origin    vec3
	reach     float32
	direction vec3
	_         float32
}

type answer struct{ distance, instance, front, _ float32 }

// tracer sends the same number of rays in each frame.
type tracer struct {
	*rendertest.Frame
	queries      []query
	eye          vec3
	nearest, any func() []answer
}

func newTracer(t testing.TB, rays int, debug frame.Debug) *tracer {
	tr := &tracer{queries: make([]query, rays), eye: vec3{0, 0, 1}}
	config := frame.Config{Settings: settings.Neutral(), Debug: debug, ViewConfig: frame.ViewConfig{Width: 1, Height: 1}}
	tr.Frame = rendertest.NewFrame(t, config, func(b *frame.Builder) {
		m := deform.Add(b)
		trees := Add(b, m)
		queries := b.Fill(b.Buffer("Queries", gpu.SizeOf[query](rays)), func(c *graph.Context, to *gpu.Buffer) {
			staged := gpu.Stage[query](c.Commands, to, rays)
			for i := range staged {
				q := tr.queries[i]
				q.origin = vecmath.Shifted(q.origin, tr.Scene.Origin.Mul(-1))
				staged[i] = q
			}
		})
		trace := func(name string, anyHit uint32) func() []answer {
			p := b.Graph.Compute(name, traceShader, graph.Main, anyHit).Over(graph.Size{Width: rays, Height: 1})
			p.Uniform(b.Common.Frame)
			p.At(2).Uniform(m.Addresses)
			p.At(4).Uniform(trees.Constants)
			p.Read(trees.Instances)
			if b.Device.HasRayQueries() {
				p.Consume(gpu.Queried, trees.Instances)
			}
			p.At(32).Read(queries)
			p.Consume(gpu.StorageRead, m.Instances, m.Submeshes, m.Positions, m.Attributes)
			return rendertest.ReadBuffer[answer](b, p.WriteBuffer(b.Buffer(name, gpu.SizeOf[answer](rays))), rays)
		}
		tr.nearest, tr.any = trace("closest", 0), trace("any", 1)
	})
	return tr
}

// onBothPaths runs a test with the walk and with ray queries, if the device has those.
func onBothPaths(t *testing.T, rays int, test func(*testing.T, *tracer)) {
	for i, name := range []string{"usual", "other"} {
		t.Run(name, func(t *testing.T) {
			tr := newTracer(t, rays, frame.Debug{OtherRayPath: i == 1})
			if d := tr.Device; d.Kind == "cpu" && d.HasRayQueries() != (i == 1) {
				t.Fatalf("on %s, ray queries are %v", d.Driver, d.HasRayQueries())
			}
			test(t, tr)
		})
	}
}

func (tr *tracer) trace(world *scene.Scene) (nearest, passed []answer) {
	tr.Draw(world, scene.Camera{Eye: tr.eye})
	return tr.nearest(), tr.any()
}

func randomVector(random *rand.Rand) vec3 {
	return vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
}

// flattened lists a scene's triangles in the world. Each skin has one joint.
func flattened(world *scene.Scene) (triangles [][3]vec3, owners []scene.NodeID) {
	for id, n := range world.Nodes() {
		if n.Mesh == nil || n.Hidden {
			continue
		}
		toWorld := world.World(id)
		if n.Skin != nil {
			toWorld = world.World(n.Skin.Joints[0])
		}
		for _, p := range n.Mesh.Primitives {
			for corners := range slices.Chunk(p.Indices, 3) {
				var t [3]vec3
				for i, corner := range corners {
					t[i] = mgl32.TransformCoordinate(p.Positions[corner], toWorld)
				}
				if toWorld.Det() < 0 {
					t[1], t[2] = t[2], t[1]
				}
				triangles, owners = append(triangles, t), append(owners, id)
			}
		}
	}
	return triangles, owners
}

// agreeWithTheCPU allows a few rays in a thousand to graze an edge differently.
func (tr *tracer) agreeWithTheCPU(t *testing.T, what string, world *scene.Scene, tolerance float32) {
	t.Helper()
	triangles, owners := flattened(world)
	tree, wrong, hits := bvh.New(triangles), 0, 0
	nearest, passed := tr.trace(world)
	for i, q := range tr.queries {
		want := answer{distance: q.reach}
		hit, found := tree.Nearest(q.origin, q.direction, q.reach)
		if found {
			c := triangles[hit.Triangle]
			want, hits = answer{distance: hit.Distance, instance: float32(owners[hit.Triangle].Index()), front: float32(frame.Bit(c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Dot(q.direction) < 0))}, hits+1
		}
		got := nearest[i]
		if !rendertest.Near(got.distance, want.distance, tolerance) || got.instance != want.instance || found && got.front != want.front || passed[i].distance != float32(frame.Bit(!found)) {
			wrong++
		}
	}
	if wrong > len(tr.queries)/300 || hits < len(tr.queries)/10 {
		t.Errorf("%s: %d of %d rays differ, and %d hit something", what, wrong, len(tr.queries), hits)
	}
}

func TestRaysAgreeWithTheCPUsAsTheSceneChanges(t *testing.T) {
	slow.Test(t)
	onBothPaths(t, 4096, func(t *testing.T, tr *tracer) {
		for _, c := range []struct{ offset, tolerance float32 }{{0, 1e-4}, {2000, 0.02}} {
			random, world, center := rand.New(rand.NewPCG(3, 4)), new(scene.Scene), vec3{c.offset, 0, -c.offset}
			anywhere := func() mgl32.Mat4 { // Half are mirrored, and all are stretched.
				side := func() float32 { return (0.5 + random.Float32()) * float32(random.IntN(2)*2-1) }
				return mgl32.Translate3D(center.Add(randomVector(random).Mul(2)).Elem()).Mul4(mgl32.HomogRotate3D(random.Float32()*6, randomVector(random).Normalize())).Mul4(mgl32.Scale3D(side(), side(), side()))
			}
			bent := meshgen.Sphere(0.7, 10)
			bent.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Weights: [4]float32{1}}}, len(bent.Positions))}
			meshes := []*scene.Mesh{meshgen.Mesh(nil, meshgen.Sphere(0.5, 12), meshgen.Box(0.2, 2, 0.2)), meshgen.Mesh(nil, meshgen.Floor(1)), meshgen.Mesh(nil, bent)}
			var movers []scene.NodeID
			for i := range 60 {
				n := scene.Node{Mesh: meshes[i%3], Transform: anywhere()}
				if i%3 == 2 {
					n.Mesh = nil
				} else if i%4 == 3 { // With a mesh of its own, it is scenery until it moves.
					n.Mesh = meshgen.Mesh(nil, meshgen.Box(1, 0.3, 2))
				}
				if movers = append(movers, world.Add(n)); n.Mesh == nil {
					world.Add(scene.Node{Mesh: meshes[2], Skin: &scene.Skin{Joints: movers[i:]}})
				}
			}
			for i := range tr.queries {
				q := query{origin: center.Add(randomVector(random).Mul(2)), reach: 1 + 8*random.Float32(), direction: randomVector(random).Normalize()}
				if i%4 == 0 { // Along an axis.
					q.direction = vec3{}
					q.direction[i/4%3] = float32(i/12%2*2 - 1)
				}
				tr.queries[i] = q
			}
			tr.agreeWithTheCPU(t, "at first", world, c.tolerance)
			for _, id := range movers[:30] {
				rendertest.Check(t, world.Move(id, anywhere()))
			}
			tr.agreeWithTheCPU(t, "moved and posed", world, c.tolerance)
			rendertest.Check(t, cmp.Or(world.Remove(movers[0]), world.Set(movers[1], scene.Node{Mesh: meshes[1], Hidden: true})))
			for i := range meshes[0].Primitives[0].Positions {
				meshes[0].Primitives[0].Positions[i][0] *= 2
			}
			rendertest.Check(t, tr.Scene.Assets().EditMesh(meshes[0]))
			tr.agreeWithTheCPU(t, "removed, hidden and edited", world, c.tolerance)
			tr.agreeWithTheCPU(t, "left alone", world, c.tolerance)
		}
	})
}

func TestNoRayLeavesAClosedMeshByAnEdgeOrACorner(t *testing.T) {
	box, world := meshgen.Box(2, 2, 2), new(scene.Scene)
	toWorld := mgl32.Translate3D(3, 1, 7).Mul4(mgl32.HomogRotate3D(1, vec3{0.6, 0, 0.8}))
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, box), Transform: toWorld})
	tr, random := newTracer(t, 8192, frame.Debug{}), rand.New(rand.NewPCG(1, 2))
	for i := range tr.queries {
		corners := box.Indices[i%12*3:]
		target := vecmath.Lerp3(box.Positions[corners[i/12%3]], box.Positions[corners[(i/12+1)%3]], max(1.2*random.Float32()-0.2, 0))
		origin := mgl32.TransformCoordinate(randomVector(random).Mul(0.1), toWorld)
		tr.queries[i] = query{origin: origin, reach: 10, direction: mgl32.TransformCoordinate(target, toWorld).Sub(origin)}
	}
	nearest, _ := tr.trace(world)
	for i, got := range nearest {
		if !rendertest.Near(got.distance, 1, 1e-4) {
			t.Fatalf("ray %+v went %v", tr.queries[i], got.distance)
		}
	}
}

func TestEmptyAndFlatThingsAreTraced(t *testing.T) {
	onBothPaths(t, 1, func(t *testing.T, tr *tracer) {
		world := new(scene.Scene)
		tr.queries[0] = query{origin: vec3{0.1, 2, 0.2}, reach: 10, direction: vec3{0, -1, 0}}
		if nearest, _ := tr.trace(world); nearest[0].distance != 10 {
			t.Errorf("in an empty scene, a ray went %v", nearest[0].distance)
		}
		world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Box(1, 1, 1)), Transform: mgl32.Translate3D(0, 1, 0).Mul4(mgl32.Scale3D(0, 0, 0))})
		world.Add(scene.Node{Mesh: meshgen.Mesh(nil, scene.Primitive{Topology: scene.Lines, Positions: []vec3{{-1, 1, -1}, {1, 1, 1}}, Indices: []uint32{0, 1}})})
		world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Floor(1)), Transform: mgl32.Scale3D(3, 0, 3)})
		if nearest, _ := tr.trace(world); !rendertest.Near(nearest[0].distance, 2, 1e-4) {
			t.Errorf("a ray went %v to a floor that is scaled to no height", nearest[0].distance)
		}
	})
}

func TestInstancesWithNoVolumeStopNoRay(t *testing.T) {
	tr, world, box := newTracer(t, 1, frame.Debug{}), new(scene.Scene), meshgen.Mesh(nil, meshgen.Box(1, 1, 1))
	tr.queries[0] = query{origin: vec3{0, 2, 0}, reach: 10, direction: vec3{0, -1, 0}}
	world.Add(scene.Node{Mesh: box, Transform: mgl32.Translate3D(0, -2, 0)})
	world.Add(scene.Node{Mesh: box, Transform: mgl32.Scale3D(0, 1, 0)})
	shrunk := world.Add(scene.Node{Mesh: box, Transform: mgl32.Scale3D(0, 0, 0)})
	for _, c := range []struct{ scale, want float32 }{{0, 3.5}, {1, 1.5}, {0, 3.5}, {2, 1}} {
		rendertest.Check(t, world.Move(shrunk, mgl32.Scale3D(c.scale, c.scale, c.scale)))
		if nearest, _ := tr.trace(world); !rendertest.Near(nearest[0].distance, c.want, 1e-4) {
			t.Errorf("at a scale of %v, a ray went %v", c.scale, nearest[0].distance)
		}
	}
}

func TestATreeGoesWithItsLastInstanceEvenIfThatIsHidden(t *testing.T) {
	tr, world, used := newTracer(t, 1, frame.Debug{}), new(scene.Scene), []uint64(nil)
	for range 4 {
		tr.trace(world)
		ball := meshgen.Mesh(nil, meshgen.Sphere(1, 32))
		for _, id := range []scene.NodeID{world.Add(scene.Node{Mesh: ball}), world.Add(scene.Node{Mesh: ball, Hidden: true})} {
			tr.trace(world)
			rendertest.Check(t, world.Remove(id))
		}
		tr.trace(world)
		tr.trace(world)
		used = append(used, tr.Device.UsedBytes())
	}
	if used[3] > used[1] {
		t.Errorf("the device's memory grows: %v", used)
	}
}

func TestASceneThatIsTooLargeIsTracedCoarser(t *testing.T) {
	ball, world := meshgen.Sphere(1, 48), new(scene.Scene)
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, ball)})
	tr, random := newTracer(t, 512, frame.Debug{TreeRoom: len(ball.Indices) / 3 * 24}), rand.New(rand.NewPCG(5, 6))
	for i := range tr.queries {
		tr.queries[i] = query{reach: 2, direction: randomVector(random).Normalize()}
	}
	nearest, _ := tr.trace(world)
	shortest := slices.MinFunc(nearest, func(a, b answer) int { return cmp.Compare(a.distance, b.distance) }).distance
	longest := slices.MaxFunc(nearest, func(a, b answer) int { return cmp.Compare(a.distance, b.distance) }).distance
	// The finest level's faces are at least 0.9989 from the centre.
	if shortest > 0.9985 || shortest < 0.97 || longest > 1.001 || !slices.Contains(tr.Counts.Warnings, coarsened) {
		t.Errorf("rays went from %v to %v, with the warnings %q", shortest, longest, tr.Counts.Warnings)
	}
}

func TestLargeTreesAreBuiltBesideTheFrames(t *testing.T) {
	tr, world := newTracer(t, 1, frame.Debug{}), new(scene.Scene)
	tr.Settings.BudgetMS, tr.queries[0] = 33, query{origin: vec3{0.01, 5, 0.02}, reach: 10, direction: vec3{0, -1, 0}}
	settled := func(what string, want float32) {
		t.Helper()
		nearest, _ := tr.trace(world)
		for tr.Counts.BuildingTrees {
			nearest, _ = tr.trace(world)
		}
		if !rendertest.Near(nearest[0].distance, want, 0.01) {
			t.Errorf("%s, a ray went %v, want %v", what, nearest[0].distance, want)
		}
	}
	ball := func(y float32) scene.NodeID {
		return world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Sphere(1, 48)), Transform: mgl32.Translate3D(0, y, 0)})
	}
	low := ball(0)
	settled("at first", 4)
	gone := ball(3)
	tr.trace(world)
	rendertest.Check(t, world.Remove(gone))
	settled("after one was removed while it was built", 4)
	high := ball(1)
	tr.trace(world)
	rendertest.Check(t, world.Move(high, mgl32.Translate3D(0, 2, 0)))
	settled("after one was moved while it was built", 2)
	rendertest.Check(t, cmp.Or(world.SetHidden(high, true), world.Move(low, mgl32.Translate3D(0, -1, 0))))
	settled("after scenery has moved", 5)
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Box(1, 1, 1)), Transform: mgl32.Translate3D(0, 3, 0)})
	if nearest, _ := tr.trace(world); !rendertest.Near(nearest[0].distance, 1.5, 0.01) {
		t.Errorf("a small mesh is not met in its first frame: a ray went %v", nearest[0].distance)
	}
}

func TestManyInstancesComeMoveAndGo(t *testing.T) {
	slow.Test(t)
	tr, world, random := newTracer(t, 1024, frame.Debug{}), new(scene.Scene), rand.New(rand.NewPCG(9, 10))
	mesh, ids := meshgen.Mesh(nil, meshgen.Box(0.3, 0.2, 0.1)), []scene.NodeID(nil)
	anywhere := func() mgl32.Mat4 { return mgl32.Translate3D(randomVector(random).Mul(2).Elem()) }
	for i := range tr.queries {
		tr.queries[i] = query{origin: randomVector(random), reach: 9, direction: randomVector(random).Normalize()}
	}
	for round, c := range []struct{ added, moved, removed int }{{1500, 0, 0}, {0, 1300, 0}, {5, 200, 70}, {0, 900, 400}, {3000, 10, 0}, {0, 0, 3900}, {1, 1, 0}} {
		for range c.added {
			ids = append(ids, world.Add(scene.Node{Mesh: mesh, Transform: anywhere()}))
		}
		random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		for _, id := range ids[:c.moved] {
			rendertest.Check(t, world.Move(id, anywhere()))
		}
		for _, id := range ids[len(ids)-c.removed:] {
			rendertest.Check(t, world.Remove(id))
		}
		ids = ids[:len(ids)-c.removed]
		tr.agreeWithTheCPU(t, fmt.Sprint("round ", round), world, 1e-4)
	}
}

// BenchmarkDiffuseRays sends one from what each pixel of Sponza's usual view shows, in 8×8 tiles.
func BenchmarkDiffuseRays(b *testing.B) {
	const width, height = 1920, 1080
	world, err := gltf.Load(assettest.Path(b, "scene", "Sponza.gltf"))
	rendertest.Check(b, err)
	triangles, _ := flattened(world)
	tree, queries, random := bvh.New(triangles), make([]query, width*height), rand.New(rand.NewPCG(7, 8))
	camera := scene.Camera{Eye: vec3{9, 1.7, -0.3}, Target: vec3{-9, 3, -0.3}}
	toWorld := camera.View().Mat3().Transpose()
	for i := range queries {
		x, y := i/64%(width/8)*8+i%8, i/64/(width/8)*8+i/8%8
		q := query{origin: camera.Eye, reach: 1e9, direction: toWorld.Mul3x1(vec3{float32(x - width/2), float32(height/2 - y), -0.866 * height}).Normalize()}
		if hit, found := tree.Nearest(q.origin, q.direction, q.reach); found {
			c := triangles[hit.Triangle]
			n := c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Normalize()
			n = n.Mul(-float32(math.Copysign(1, float64(n.Dot(q.direction)))))
			q.origin, q.direction = q.origin.Add(q.direction.Mul(hit.Distance)).Add(n.Mul(1e-3)), vecmath.UnitOr(n.Add(randomVector(random).Normalize()), n)
		}
		queries[i] = q
	}
	tr := newTracer(b, len(queries), frame.Debug{}) // Only now, since a GPU that has been left idle slows its clock.
	copy(tr.queries, queries)
	ms := map[string][]float64{}
	for b.Loop() {
		tr.Draw(world, camera)
		timings, err := tr.Plan.Runner.Timings(nil, 0)
		rendertest.Check(b, err)
		for _, pass := range timings {
			ms[pass.Name] = append(ms[pass.Name], pass.End-pass.Start)
		}
	}
	for _, pass := range []string{"closest", "any"} {
		slices.Sort(ms[pass])
		b.ReportMetric(width*height/ms[pass][len(ms[pass])/2]/1e6, pass+"-Grays/s")
	}
}
