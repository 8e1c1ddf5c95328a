package gpuscene

import (
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// follower does the CPU's share of frames, and draws nothing.
type follower struct {
	testing.TB
	*Scene
	world   scene.Scene
	trees   Trees
	with    settings.Settings
	options TreeOptions
}

func newFollower(t testing.TB) *follower {
	f := &follower{TB: t, with: settings.Campaign(), options: TreeOptions{Room: 1 << 30, Wait: true}}
	device, err := gpu.Open(gpu.Options{})
	f.check(err)
	f.Scene, err = New(device, nil)
	f.check(err)
	t.Cleanup(func() {
		f.trees.Close(device)
		f.Close()
		f.check(device.Close())
	})
	return f
}

func (f *follower) check(err error) {
	if f.Helper(); err != nil {
		f.Fatal(err)
	}
}

func (f *follower) frame() {
	f.Drawn()
	f.check(f.Sync(&f.world, &f.with, Observer{Camera: scene.Camera{Eye: mgl32.Vec3{0, 9, 9}}, Aspect: 1}))
	f.check(f.trees.Follow(f.Scene, f.options))
	f.check(f.Begin(f))
	f.End(true)
}

func (f *follower) add(mesh *scene.Mesh, count int) (ids []scene.NodeID) {
	for i := range count {
		ids = append(ids, f.world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(float32(i%300), 0, float32(i/300))}))
	}
	return ids
}

func (f *follower) override(ids []scene.NodeID, with *scene.Material) {
	for _, id := range ids {
		_ = f.world.SetAppearance(id, scene.Appearance{Material: with})
	}
}

func box(m *scene.Material) *scene.Mesh { return meshgen.Mesh(m, meshgen.Box(0.5, 0.5, 0.5)) }

// someClasses has no override, and then materials that need other batches, vertices and trees.
func someClasses() []*scene.Material {
	bumps := scene.Map{Image: image.NewNRGBA(image.Rect(0, 0, 1, 1))}
	return slices.Concat([]*scene.Material{nil, scene.NewMaterial(), scene.NewMaterial()},
		changed(func(m *scene.Material) { m.AlphaMode = scene.AlphaMask }),
		changed(func(m *scene.Material) { m.AlphaMode = scene.AlphaBlend }),
		changed(func(m *scene.Material) { m.Emissive[0] = 1 }),
		changed(func(m *scene.Material) { m.Unlit = true }),
		changed(func(m *scene.Material) { m.NormalMap = bumps }),
		changed(func(m *scene.Material) { m.Sway.Bend = 1 }))
}

// wantSource compares all that is kept for each node with what the source says.
func (f *follower) wantSource() {
	f.Helper()
	users, groups, emitters := map[*model]int32{}, 0, 0
	for id, source := range f.world.Nodes() {
		i, override := id.Index(), f.world.Inherited(id).Appearance.Material
		n, in, m := &f.nodes[i], f.instances[i], f.models[modelKey{source.Mesh, override}]
		if f.summarize(i); n.model != m || in != f.instances[i] || in.toWorld != vecmath.RowsOf(f.world.World(id)) || n.mirrored != vecmath.Mirrors(&in.toWorld) || m.members[n.place] != i {
			f.Fatalf("tick %d: node %d is %+v, and its instance %+v", f.Tick, i, *n, in)
		}
		for k, place := range n.groups {
			p := &m.submeshes[k]
			b := f.batchesByKey[p.batchKey(n.mirrored)]
			if group := b.groups.items[place]; int(group.Instance) != i || int(group.Batch) != b.Index || f.submeshes.items[group.Submesh].Material != p.material.index {
				f.Fatalf("tick %d: node %d has the cluster group %+v", f.Tick, i, group)
			}
		}
		var want uint32
		if override != nil {
			want = (f.materials[override].index+1)<<spirv.OverrideShift | batchKeyOf(override).Flags
		}
		place := f.trees.places[i]
		if got := f.appearanceOf(i).Override; got != want || n.isTraced() && (place.state != grouped && place.state != loose || place.owner != f.trees.ownerOf(n)) {
			f.Fatalf("tick %d: for rays, node %d has the override %x and not %x, or is at %+v", f.Tick, i, got, want, place)
		}
		if users[m], groups = users[m]+1, groups+len(m.submeshes); n.isTraced() && m.emits() {
			emitters += len(m.submeshes)
		}
	}
	for _, m := range f.models {
		if m.users.Load() != users[m] || f.models[m.traced.modelKey] != m.traced {
			f.Fatalf("tick %d: a model counts %d of %d instances, or has lost its tree", f.Tick, m.users.Load(), users[m])
		}
	}
	for _, b := range f.Batches {
		if groups -= b.Roots; b.groups.unsent.Any() {
			f.Fatalf("tick %d: some cluster groups are unsent", f.Tick)
		}
	}
	if groups != 0 || f.trees.EmitterCount() != emitters {
		f.Fatalf("tick %d: the batches lack %d groups, and there are %d of %d emitters", f.Tick, groups, f.trees.EmitterCount(), emitters)
	}
}

func TestAnyChangesAreFollowedOnAllCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	f, classes, random := newFollower(t), someClasses(), rand.New(rand.NewPCG(1, 2))
	pair := box(nil)
	pair.Primitives = append(pair.Primitives, box(classes[3]).Primitives...)
	single := box(nil)
	meshes := []*scene.Mesh{single, single, single, pair}
	ids := slices.Concat(f.add(meshes[0], 1100), f.add(pair, 300), f.add(box(nil), 1))
	f.world.Wind.Velocity[0] = 1
	for range 2 * lingerFrames / 8 {
		some := classes[random.IntN(len(classes)):]
		for range 1 << random.IntN(12) {
			k := random.IntN(len(ids))
			n, _ := f.world.Node(ids[k])
			switch change := random.IntN(40); {
			case change < 20:
				f.override(ids[k:k+1], some[random.IntN(len(some))])
			case change < 37:
				f.check(f.world.Move(ids[k], mgl32.Translate3D(random.Float32(), 0, 0).Mul4(mgl32.Scale3D(float32(change%8)-0.5, 1, 1))))
			case change < 39:
				n.Hidden, n.Shadows, n.Appearance.Material = random.IntN(4) == 0, scene.Shadows(random.IntN(2)), some[0]
				f.check(f.world.Set(ids[k], n))
			default:
				f.check(f.world.Remove(ids[k]))
				ids[k] = f.add(meshes[random.IntN(len(meshes))], 1)[0]
			}
		}
		if edited := classes[2]; random.IntN(4) == 0 {
			edited.AlphaMode = scene.AlphaMode(random.IntN(3))
			f.assets.EditMaterial(edited)
		}
		for range 8 {
			f.frame()
		}
		f.wantSource()
	}
}

func TestAnOverrideLoadsNoMeshAndBuildsNoTree(t *testing.T) {
	f, classes := newFollower(t), someClasses()
	ids := slices.Concat(f.add(box(classes[7]), 1), f.add(box(classes[7]), 100))
	f.frame()
	for k, with := range classes {
		f.override(ids, with)
		f.frame()
		// Blends need their triangles in order, and so vertices of their own.
		if primitives := len(f.assets.primitives[f.nodes[1].model.source]); primitives != 1+int(flagIf(k >= 4, 1)) || len(f.trees.meshes) != 1 || len(f.trees.loose) > 0 {
			t.Errorf("material %d: %d primitives, %d trees and %d loose instances", k, primitives, len(f.trees.meshes), len(f.trees.loose))
		}
	}
	f.override(ids, nil)
	for range lingerFrames * 3 / 2 {
		f.frame()
	}
	if len(f.materials) != 1 || len(f.batchesByKey) != 2 {
		t.Errorf("%d materials and %d batches are left", len(f.materials), len(f.batchesByKey))
	}
}

func TestOverridesThatTakeTurnsAllocateNothing(t *testing.T) {
	f, classes, turn := newFollower(t), someClasses(), 0
	ids := f.add(box(nil), 600)
	round := func() {
		for range classes {
			turn++
			f.override(ids, classes[turn%len(classes)])
			f.frame()
		}
	}
	round()
	round()
	if allocations := testing.AllocsPerRun(2, round); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// arrive adds a few instances in each frame, until they start a regrouping.
func (f *follower) arrive(mesh *scene.Mesh) (ids []scene.NodeID) {
	for f.trees.next == nil {
		ids = append(ids, f.add(mesh, 500)...)
		f.frame()
	}
	return ids
}

func TestInstancesAreGroupedAgainOverSomeFrames(t *testing.T) {
	f, mesh, once := newFollower(t), box(nil), box(nil)
	old := slices.Concat(f.add(once, 1), f.add(mesh, 2*planStep))
	f.frame()
	f.add(once, 1)
	added := f.arrive(mesh)
	lost := []scene.NodeID{old[1], added[0], old[2], added[len(added)-1]}
	frames := 0
	for ; f.trees.next != nil; frames++ {
		if frames < 4 { // Before they are planned, and after.
			f.check(f.world.Move(lost[frames], mgl32.Translate3D(0, -1, 0)))
		} else if frames == 4 {
			f.check(f.world.Remove(old[3]))
			lost = append(lost, f.add(box(nil), 1)...)
		}
		if f.frame(); f.trees.Building() {
			t.Fatal("rays miss something meanwhile")
		}
	}
	if want := (f.nodeSlots-1)/planStep + buildFrames; frames != want {
		t.Errorf("it took %d frames, want %d on any machine", frames, want)
	}
	f.wantSource()
	inGroup := map[uint32]bool{uint32(old[0].Index()): true} // That one stays scenery.
	for _, leaf := range f.trees.leaves.items[:f.trees.ToPlace.FirstLoose] {
		inGroup[leaf.Instance] = true
	}
	for id := range f.world.Nodes() {
		i, isLoose := id.Index(), slices.Contains(lost, id)
		if bit := f.trees.bits.items[i/32]>>(i%32)&1 != 0; bit == isLoose || bit && !inGroup[uint32(i)] || slices.Contains(f.trees.loose, int32(i)) != isLoose {
			t.Fatalf("node %d has the bit %t, and is at %+v", i, bit, f.trees.places[i])
		}
	}
}

func TestAMeshBecomesACrowdAFewInstancesAtATime(t *testing.T) {
	f, tree := newFollower(t), box(someClasses()[8])
	f.world.Wind.Velocity[0] = 1
	f.add(tree, 200)
	f.frame()
	f.add(tree, fewInstances)
	for _, want := range []int{136, 72, 8, 0} {
		if f.frame(); len(f.dynamics) != want || !f.Sway.MovesCrowds() {
			t.Errorf("%d have vertices of their own, want %d", len(f.dynamics), want)
		}
	}
	if f.wantSource(); !contains(f.Sway.swept(), mgl32.Vec3{299, 1, 2}) {
		t.Errorf("the crowd stays within %v", f.Sway.swept())
	}
}

// BenchmarkFollow times the CPU's share of some changes, with no frame around it.
func BenchmarkFollow(b *testing.B) {
	classes := someClasses()
	set := func(to func(turn int) scene.Appearance) func(*follower, scene.NodeID, int) {
		return func(f *follower, id scene.NodeID, turn int) { _ = f.world.SetAppearance(id, to(turn)) }
	}
	for _, c := range []struct {
		name   string
		change func(f *follower, id scene.NodeID, turn int)
	}{
		{"moves", func(f *follower, id scene.NodeID, turn int) {
			_ = f.world.Move(id, mgl32.Translate3D(float32(id.Index()%300), float32(turn%5), float32(id.Index()/300)))
		}},
		{"tints", set(func(turn int) scene.Appearance {
			return scene.Appearance{Tint: mgl32.Vec4{1, float32(turn%7) / 7, 1, 1}}
		})},
		{"overrides", set(func(turn int) scene.Appearance { return scene.Appearance{Material: classes[1+turn%2]} })},
		{"classes", set(func(turn int) scene.Appearance { return scene.Appearance{Material: classes[2+turn%3]} })},
	} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				f, turn := newFollower(b), 0
				ids := f.add(box(nil), count)
				change := func() {
					turn++
					for _, id := range ids {
						c.change(f, id, id.Index()+turn)
					}
				}
				for range 4 {
					change()
					f.frame()
				}
				b.ResetTimer()
				for range b.N {
					b.StopTimer()
					change()
					b.StartTimer()
					f.frame()
				}
			})
		}
	}
}
