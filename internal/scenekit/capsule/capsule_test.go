package capsule

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
)

// ring is a circle about the X axis, bound to one joint.
type ring struct {
	x, radius float32
	joint     uint16
}

// lathe returns the surface through rings.
func lathe(rings ...ring) scene.Primitive {
	const sides = 32
	p := scene.Primitive{Influences: make([][]scene.Influence, 1)}
	for i, r := range rings {
		for side := range uint32(sides) {
			sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
			p.Positions = append(p.Positions, mgl32.Vec3{r.x, r.radius * float32(cos), r.radius * float32(sin)})
			p.Influences[0] = append(p.Influences[0], scene.Influence{Joints: [4]uint16{r.joint}, Weights: [4]float32{1}})
			if a, b := uint32(i*sides)+side, uint32(i*sides)+(side+1)%sides; i > 0 {
				p.Indices = append(p.Indices, a, b, a-sides, b, b-sides, a-sides)
			}
		}
	}
	return p
}

func meshOf(parts ...scene.Primitive) *scene.Mesh { return &scene.Mesh{Primitives: parts} }

func joints(capsules []Capsule) (list []int) {
	for _, c := range capsules {
		list = append(list, c.Joint)
	}
	return list
}

func TestACapsuleIsRecovered(t *testing.T) {
	var rings []ring
	// One cap has twenty times the triangles of the other.
	for i := range 161 {
		sin, cos := math.Sincos(math.Pi / 2 * float64(i) / 160)
		rings = append(rings, ring{x: -float32(cos), radius: float32(sin)})
	}
	for i := range 9 {
		sin, cos := math.Sincos(math.Pi / 2 * float64(i) / 8)
		rings = append(rings, ring{x: 6 + float32(sin), radius: float32(cos)})
	}
	p := lathe(rings...)
	p.Influences = nil
	place := mgl32.Translate3D(5, -3, 2).Mul4(mgl32.HomogRotate3D(0.6, mgl32.Vec3{0, 0.6, 0.8}))
	for i, position := range p.Positions {
		p.Positions[i] = mgl32.TransformCoordinate(position, place)
	}
	got := Fit(meshOf(p), 8)
	a, b := place.Col(3).Vec3(), mgl32.TransformCoordinate(mgl32.Vec3{6, 0, 0}, place)
	if len(got) != 1 || got[0].Joint != -1 || got[0].A.Sub(a).Len() > 0.05 || got[0].B.Sub(b).Len() > 0.05 || mgl32.Abs(got[0].Radius-1) > 0.02 {
		t.Errorf("got %v, want joint -1 from %v to %v with radius 1", got, a, b)
	}
}

func TestSlightJointsAreMergedOrDropped(t *testing.T) {
	arm := lathe(ring{0, 1, 7}, ring{10, 1, 7}, ring{10, 1, 3}, ring{16, 1, 3}, ring{16.1, 1, 4})
	button := lathe(ring{40, 0.1, 9}, ring{40.1, 0.1, 9})
	got := Fit(meshOf(arm, button), 8)
	if !slices.Equal(joints(got), []int{7, 3}) {
		t.Fatalf("got %v, want joints 7 and 3", got)
	}
	for i, span := range [][2]float32{{0, 10}, {10, 16.1}} {
		c := got[i]
		if mgl32.Abs(c.A.X()-span[0]) > 1 || mgl32.Abs(c.B.X()-span[1]) > 1 || c.A.X()-c.Radius < span[0]-0.7 || mgl32.Abs(c.Radius-1) > 0.03 {
			t.Errorf("got %v, want radius 1 along %v", c, span)
		}
	}
	blended := lathe(ring{0, 1, 7}, ring{9, 1, 7}, ring{11, 1, 3}, ring{16, 1, 3})
	if got := Fit(meshOf(blended), 1); !slices.Equal(joints(got), []int{7}) || got[0].B.X() < 15 {
		t.Errorf("got %v, want one on joint 7 along the whole arm", got)
	}
}

func TestNothingToFit(t *testing.T) {
	tube := lathe(ring{0, 1, 0}, ring{5, 1, 0})
	broken, lines := tube, tube
	broken.Positions, lines.Topology = tube.Positions[:5], scene.Lines
	for name, got := range map[string][]Capsule{
		"no mesh": Fit(nil, 4), "no room": Fit(meshOf(tube), 0), "no area": Fit(meshOf(lathe(ring{0, 0, 0}, ring{1, 0, 0})), 4),
		"broken": Fit(meshOf(broken), 4), "lines": Fit(meshOf(lines), 4), "NaN": Fit(meshOf(lathe(ring{0, float32(math.NaN()), 0}, ring{1, 1, 0})), 4),
	} {
		if got != nil {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestRealSkinsLieNearTheirCapsules(t *testing.T) {
	for _, name := range []string{"Fox.glb", "RiggedFigure.glb"} {
		s, err := gltf.Load(assettest.Path(t, "models", name))
		if err != nil {
			t.Fatal(err)
		}
		var mesh *scene.Mesh
		for _, n := range s.Nodes() {
			if n.Skin != nil {
				mesh = n.Mesh
			}
		}
		capsules := Fit(mesh, 16)
		if len(capsules) != 16 || !slices.Equal(capsules, Fit(mesh, 16)) {
			t.Fatalf("%s: got %d capsules, want 16, and the same again", name, len(capsules))
		}
		var total float32
		for _, sample := range sampleSurface(mesh) {
			p, outermost := vecmath.To32(sample.position), float32(math.Inf(1))
			for _, c := range capsules {
				axis := c.B.Sub(c.A)
				along := mgl32.Clamp(p.Sub(c.A).Dot(axis)/(axis.Dot(axis)+1e-12), 0, 1)
				outermost = min(outermost, p.Sub(c.A.Add(axis.Mul(along))).Len()-c.Radius)
			}
			total += mgl32.Abs(outermost)
		}
		if miss := total / sampleCount / (2 * mesh.Primitives[0].Bounds().Radius()); miss > 0.012 {
			t.Errorf("%s: the skin is on average %.1f%% of its size from the capsules", name, 100*miss)
		}
	}
}
