package lighting

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

func grey(x float32) vec3 { return vec3{x, x, x} }

func matte(albedo, glow vec3) *scene.Material {
	m := scene.NewMaterial()
	m.BaseColor, m.Metallic, m.Emissive = albedo.Vec4(1), 0, glow
	return m
}

func place(world *scene.Scene, m *scene.Material, shape scene.Primitive, at vec3) scene.NodeID {
	return world.Add(scene.Node{Mesh: meshgen.Mesh(m, shape), Transform: mgl32.Translate3D(at.Elem())})
}

func lamp(at vec3, candela, reach float32) scene.Node {
	return scene.Node{Transform: mgl32.Translate3D(at.Elem()), Light: scene.Light{Kind: scene.Point, Intensity: candela, Range: reach}}
}

// inward turns a shape inside out.
func inward(p scene.Primitive) scene.Primitive {
	slices.Reverse(p.Indices)
	for i, n := range p.Normals {
		p.Normals[i] = n.Mul(-1)
	}
	return p
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// device is what the tests bake on.
var device *scene.BakeDevice

// bake applies the result.
func bake(t testing.TB, o Options, world *scene.Scene) (*Baked, Report) {
	t.Helper()
	o.Device = device
	result, report, err := o.Bake(t.Context(), world)
	if err == nil {
		err = result.Apply(world)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result, report
}

func lightingOf(world *scene.Scene) *lightmap.Lighting {
	return (*lightmap.Sealed)(world.Bake).Open()
}

func channelOf(world *scene.Scene, id scene.NodeID) uint32 {
	lights := lightingOf(world).Lights
	return lights[slices.IndexFunc(lights, func(l lightmap.Light) bool { return l.Node == any(id) })].Channel
}

// reading is what a shader gets from the lightmap.
type reading struct {
	light, lean vec3
	shadows     mgl32.Vec4
}

func readAt(world *scene.Scene, id scene.NodeID, uv mgl32.Vec2, back bool) (r reading) {
	l := lightingOf(world)
	m, place := l.Lightmap, l.Places[l.Nodes[id].Place]
	origin := [...][2]uint16{place.Front, place.Back}[index(back)]
	x, y := uv[0]*float32(place.Size[0])+float32(origin[0])-0.5, uv[1]*float32(place.Size[1])+float32(origin[1])-0.5
	for i := range 4 {
		column, row := int(x)+i&1, int(y)+i>>1
		weight := (1 - mgl32.Abs(x-float32(column))) * (1 - mgl32.Abs(y-float32(row)))
		plane := func(p int) [4]byte { return [4]byte(m.Pix[4*((p*m.Height+row)*m.Width+column):]) }
		r.light = r.light.Add(unpackLight(plane(lightmap.PlaneLight)).Mul(weight))
		for c, code := range plane(lightmap.PlaneShadows) {
			r.shadows[c] += weight * float32(code) / 255
		}
		for c := range r.lean {
			r.lean[c] += weight * (float32(plane(lightmap.PlaneLean)[c]) - 128) / 64
		}
	}
	return r
}

// read finds the point of a node's mesh that is nearest to one of the world.
func read(world *scene.Scene, id scene.NodeID, at vec3, back bool) reading {
	n, _ := world.Node(id)
	p, at := &n.Mesh.Primitives[0], mgl32.TransformCoordinate(at, world.World(id).Inv())
	var uv mgl32.Vec2
	nearest := float32(math.Inf(1))
	for c := range slices.Chunk(p.Indices, 3) {
		a, b, offset := p.Positions[c[1]].Sub(p.Positions[c[0]]), p.Positions[c[2]].Sub(p.Positions[c[0]]), at.Sub(p.Positions[c[0]])
		u, v, height := mgl32.Mat3FromCols(a, b, a.Cross(b).Normalize()).Inv().Mul3x1(offset).Elem()
		if min(u, v, 1-u-v) > -1e-4 && mgl32.Abs(height) < nearest && a.Cross(b).Len() > 1e-6 {
			nearest, uv = mgl32.Abs(height), p.UV[1][c[0]].Mul(1-u-v).Add(p.UV[1][c[1]].Mul(u)).Add(p.UV[1][c[2]].Mul(v))
		}
	}
	return readAt(world, id, uv, back)
}

// probeNear returns the probe that is nearest to a point.
func probeNear(world *scene.Scene, at vec3) lightmap.Probe {
	l := lightingOf(world)
	x, y, z := at.Sub(l.Grid.Origin).Mul(1 / l.Grid.Spacing).Add(grey(0.5)).Elem()
	return l.Probes[int(x)+int(l.Grid.Counts[0])*(int(y)+int(l.Grid.Counts[1])*int(z))]
}

// near fails unless each channel is within a share of what is wanted, or within 0.001 of it.
func near(t *testing.T, what string, got, want vec3, share float32) {
	t.Helper()
	for i := range 3 {
		if !(mgl32.Abs(got[i]-want[i]) <= max(share*mgl32.Abs(want[i]), 0.001)) {
			t.Errorf("%s is %v, want %v within %g%%", what, got, want, 100*share)
			return
		}
	}
}

// unpackLight is the reverse of lightmap.PackLight.
func unpackLight(packed [4]byte) vec3 {
	return vec3{float32(packed[0]), float32(packed[1]), float32(packed[2])}.Mul(float32(math.Ldexp(1, int(packed[3])-136)))
}
