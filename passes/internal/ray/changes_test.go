package ray

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/scene"
)

// scatter puts so many nodes of a mesh around a point.
func scatter(world *scene.Scene, random *rand.Rand, center vec3, mesh *scene.Mesh, count int) (ids []scene.NodeID) {
	for range count {
		ids = append(ids, world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(center.Add(randomVector(random).Mul(1.5)).Elem())}))
	}
	return ids
}

func (tr *tracer) aimAround(random *rand.Rand, center vec3) {
	for i := range tr.queries {
		tr.queries[i] = query{origin: center.Add(randomVector(random)), reach: 9, direction: randomVector(random).Normalize()}
	}
}

func TestRaysFollowEditsAndAStepOfTheOrigin(t *testing.T) {
	tr := newTracer(t, 1024, frame.Debug{OtherRayPath: true})
	world, random, center := new(scene.Scene), rand.New(rand.NewPCG(11, 12)), vec3{4200, 0, 0}
	cloth := meshgen.Mesh(nil, meshgen.Box(1, 0.3, 1))
	scatter(world, random, center, cloth, 3)
	scatter(world, random, center, meshgen.Mesh(nil, meshgen.Box(0.3, 1, 1)), 5)
	scatter(world, random, center, meshgen.Mesh(nil, meshgen.Box(3, 0.1, 3)), 1)
	scatter(world, random, center, meshgen.Mesh(nil, meshgen.Floor(0.1)), 2100)             // More than a CPU puts in one top level.
	large := scatter(world, random, center, meshgen.Mesh(nil, meshgen.Sphere(1, 18)), 1)[0] // More than a CPU builds at once.
	tr.aimAround(random, center)
	agree := func(what string) {
		t.Helper()
		tr.agreeWithTheCPU(t, what, world, 0.05)
	}
	agree("at first")
	for edit := range 3 {
		for i := range cloth.Primitives[0].Positions {
			cloth.Primitives[0].Positions[i][edit] *= 1.5
		}
		rendertest.Check(t, tr.Scene.Assets().EditMesh(cloth))
		rendertest.Check(t, world.Move(large, mgl32.Translate3D(center.Add(randomVector(random)).Elem())))
		before := tr.Device.Allocations()
		if agree(fmt.Sprint("after edit ", edit)); edit == 2 && tr.Device.Allocations() != before {
			t.Error("a mesh that is edited in every frame gets a new tree each time")
		}
	}
	tr.Settings.BudgetMS, tr.eye = 33, center
	if agree("from a new origin"); tr.Scene.Origin.X() == 0 {
		t.Error("the origin has not moved")
	}
	agree("a frame later")
}

func TestATreeThatIsBuiltBesideTheFramesIsFreedWithItsInstancesAtRest(t *testing.T) {
	tr, world := newTracer(t, 1, frame.Debug{OtherRayPath: true}), new(scene.Scene)
	ball := meshgen.Sphere(1, 26)
	tr.Settings.BudgetMS, tr.queries[0] = 33, query{origin: vec3{0.01, 5, 0.02}, reach: 10, direction: vec3{0, -1, 0}}
	node := scene.Node{Mesh: meshgen.Mesh(nil, ball)}
	ids := [...]scene.NodeID{world.Add(node), world.Add(node)}
	nearest, _ := tr.trace(world)
	for tr.Counts.BuildingTrees {
		nearest, _ = tr.trace(world)
	}
	if !rendertest.Near(nearest[0].distance, 4, 0.01) {
		t.Errorf("a ray went %v", nearest[0].distance)
	}
	used := tr.Device.UsedBytes()
	rendertest.Check(t, cmp.Or(world.Remove(ids[0]), world.Remove(ids[1])))
	for range 4 {
		tr.trace(world)
	}
	if freed, least := int(used)-int(tr.Device.UsedBytes()), gpu.SizeOf[spirv.RayTriangle](len(ball.Indices)/3); freed < least {
		t.Errorf("%d bytes are freed, and its triangles alone took %d", freed, least)
	}
}

// Validation finds what a failure leaks, when the device is closed.
func TestTreesRecoverFromEachFailedAllocation(t *testing.T) {
	tr, random := newTracer(t, 512, frame.Debug{OtherRayPath: true}), rand.New(rand.NewPCG(13, 14))
	tr.aimAround(random, vec3{})
	shared, alone := meshgen.Mesh(nil, meshgen.Box(1, 1, 1)), meshgen.Mesh(nil, meshgen.Box(3, 0.1, 3))
	for nth, asked := 1, 1; asked >= nth-1; nth++ {
		world := new(scene.Scene)
		moved := scatter(world, random, vec3{}, shared, 4)[0]
		scatter(world, random, vec3{}, alone, 1)
		asked = 0
		undo := gpu.Inject(func(command string) error {
			if command == "CreateBuffer" || command == "CreateAccelerationStructureKHR" {
				if asked++; asked == nth {
					return gpu.ErrOutOfMemory
				}
			}
			return nil
		})
		_ = tr.Try(world, scene.Camera{Eye: tr.eye}) // It is the next frame that must be right.
		undo()
		rendertest.Check(t, world.Move(moved, mgl32.Ident4()))
		tr.agreeWithTheCPU(t, fmt.Sprint("after failure ", nth), world, 1e-4)
	}
}
