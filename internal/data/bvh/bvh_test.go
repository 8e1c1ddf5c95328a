package bvh

import (
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

func point(r *rand.Rand) mgl32.Vec3 {
	return mgl32.Vec3{r.Float32() - 0.5, r.Float32() - 0.5, r.Float32() - 0.5}
}

func soup(r *rand.Rand, count int, size float32) (triangles [][3]mgl32.Vec3) {
	for range count {
		p := point(r)
		triangles = append(triangles, [3]mgl32.Vec3{p, p.Add(point(r).Mul(size)), p.Add(point(r).Mul(size))})
	}
	return triangles
}

func TestAKnownHit(t *testing.T) {
	flat := [3]mgl32.Vec3{{0, 0, 0}, {4, 0, 0}, {0, 2, 0}}
	tree := New([][3]mgl32.Vec3{{{vecmath.Inf}}, {}, flat})
	if hit, _ := tree.Nearest(mgl32.Vec3{1, 1, 3}, mgl32.Vec3{0, 0, -1}, vecmath.Inf); hit != (Hit{2, 3, 0.25, 0.5}) {
		t.Errorf("got %+v", hit)
	}
	if tree.BlockedBy(mgl32.Vec3{1, 1, 3}, mgl32.Vec3{0, 0, -1}, 2.9, nil) || tree.BlockedBy(mgl32.Vec3{1, 1, 3}, mgl32.Vec3{0, 0, 1}, vecmath.Inf, nil) || New(nil).BlockedBy(flat[0], flat[1], 1, nil) {
		t.Error("a ray hit what is too far, behind it or absent")
	}
}

func TestTheTreeAgreesWithTryingEveryTriangle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	triangles := soup(random, 300, 0.4)
	for range 20 { // Which no plane can split.
		triangles = append(triangles, triangles[0])
	}
	tree, hits := New(triangles), 0
	for i := range 3000 {
		r := ray{origin: point(random), direction: point(random)}
		if i%3 == 0 { // Along an axis, and through a corner, so along the sides of boxes.
			r.direction, r.origin = mgl32.Vec3{0, 0, 1}, triangles[i%300][0].Sub(mgl32.Vec3{0, 0, 0.25})
		}
		want, wantFound := Hit{Distance: 1}, false
		for _, c := range triangles {
			wantFound = r.meet(&triangle{c[0], c[1].Sub(c[0]), c[2].Sub(c[0]), 0}, &want) || wantFound
		}
		got, found := tree.Nearest(r.origin, r.direction, 1)
		if got.Distance != want.Distance || found != wantFound || tree.BlockedBy(r.origin, r.direction, 1, nil) != found {
			t.Fatalf("%+v: got %+v, want %+v", r, got, want)
		} else if found {
			hits++
		}
	}
	if hits < 1000 || hits > 2900 {
		t.Errorf("%d of 3000 rays hit, which tests too little", hits)
	}
}

func TestNoRayHitsInsideAnEmptyBox(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	tree, empty := New(soup(random, 300, 0.2)), 0
	for range 3000 {
		from, along, box := point(random), point(random).Mul(0.4), vecmath.EmptyAABB
		box.AddPoint(from)
		box.AddPoint(from.Add(along))
		if !tree.Empty(&box) {
			continue
		}
		if empty++; tree.BlockedBy(from, along, 1, nil) {
			t.Fatalf("%v is empty, and a ray across it hits", box)
		}
	}
	if empty < 300 || empty > 2700 {
		t.Errorf("%d of 3000 boxes are empty, which tests too little", empty)
	}
	floor := New([][3]mgl32.Vec3{{{-100, 0, -100}, {100, 0, -100}, {0, 0, 100}}})
	for height, want := range map[float32]bool{0: false, 1e-5: true} {
		if got := floor.Empty(&vecmath.AABB{Min: mgl32.Vec3{0, height, 0}, Max: mgl32.Vec3{1, 1, 1}}); got != want {
			t.Errorf("a box %v above a floor: empty is %v", height, got)
		}
	}
}

func BenchmarkNearest(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	tree := New(soup(random, 100_000, 0.02))
	for b.Loop() {
		tree.Nearest(point(random), point(random), vecmath.Inf)
	}
}
