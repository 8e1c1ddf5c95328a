package lighting

import (
	_ "embed"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/internal/test/slow"
)

//go:embed testdata/spv/lobes.comp.spv
var lobesProbe string

var lobeNames = [...]string{"specular colour", "anisotropy", "sheen", "iridescence", "diffuse transmission", "all"}

// randomLobes has one of lobeNames, with values that GBufferG holds exactly. A white one reflects all that it can.
func randomLobes(r *rand.Rand, kind int, white bool) *lobed {
	share := func() float64 { return float64(r.IntN(256)) / 255 }
	color := func() mgl64.Vec3 {
		if white {
			return mgl64.Vec3{1, 1, 1}
		}
		return mgl64.Vec3{math.Pow(share(), 2), math.Pow(share(), 2), math.Pow(share(), 2)}
	}
	m := &lobed{
		base: color(), metallic: float64(r.IntN(3)) / 2, roughness: lerp(0.1, 1, share()),
		f0: mgl64.Vec3{0.04, 0.04, 0.04}, f90: 1, sheenRoughness: 1, filmIOR: 1.3,
	}
	has := func(lobe int) bool { return kind == lobe || kind == len(lobeNames)-1 }
	if has(0) {
		m.f0, m.f90 = mgl64.Vec3{math.Pow(float64(r.IntN(128))/255, 2), 0.04, 0}, float64(128+r.IntN(128))/255
	}
	if has(1) {
		m.anisotropy, m.rotation = share(), 2*math.Pi*r.Float64()
	}
	if has(2) {
		m.sheen, m.sheenRoughness = color(), float64(26+r.IntN(230))/255
	}
	if has(3) {
		m.film, m.filmIOR, m.thickness = 1-math.Floor(2*r.Float64())*share(), 1+float64(25+r.IntN(300))/250, float64(4+r.IntN(4000))/4
	}
	if has(4) {
		m.transmitted, m.transmission = color(), share()
	}
	return m
}

func randomDirection(r *rand.Rand) mgl64.Vec3 {
	return mgl64.SphericalToCartesian(1, math.Acos(lerp(0.05, 1, r.Float64())), 2*math.Pi*r.Float64())
}

func (m *lobed) rows(v, l mgl64.Vec3) (rows [8]mgl32.Vec4) {
	sin, cos := math.Sincos(m.rotation)
	for i, row := range [...]mgl64.Vec4{
		m.base.Vec4(m.metallic), {cos, sin, 0, m.anisotropy}, m.f0.Vec4(m.f90), m.sheen.Vec4(m.sheenRoughness),
		{m.film, m.filmIOR, m.thickness, m.roughness}, m.transmitted.Vec4(m.transmission), v.Vec4(0), l.Vec4(0),
	} {
		rows[i] = mgl32.Vec4{float32(row[0]), float32(row[1]), float32(row[2]), float32(row[3])}
	}
	return rows
}

func TestLobesMatchTheirSpecificationsAndGainNoEnergy(t *testing.T) {
	slow.Test(t)
	const count = 80 * len(lobeNames)
	r := rand.New(rand.NewPCG(3, 4))
	var cases [count][8]mgl32.Vec4
	var want [count][4]mgl64.Vec3
	isWhite := func(i int) bool { return i >= count/2 }
	for i := range cases {
		m, v, l := randomLobes(r, i%len(lobeNames), isWhite(i)), randomDirection(r), randomDirection(r)
		if cases[i] = m.rows(v, l); !isWhite(i) {
			want[i][0], want[i][1], want[i][2], want[i][3] = m.shade(v, l)
		}
	}
	var got [count][6]mgl32.Vec4
	tables := ibl.LobeTables()
	probe := rendertest.Probe{
		Shader:  lobesProbe,
		Texture: gpu.ImageDesc{Format: gpu.RGBA16F, Width: tables[0].Width, Height: tables[0].Height, Levels: 2},
		Levels:  [][]byte{gpu.Bytes(tables[0].Texels), gpu.Bytes(tables[1].Texels)},
	}
	copy(gpu.Bytes(got[:]), probe.Run(t, gpu.Bytes(cases[:]), graph.Target{Format: gpu.RGBA32F, Size: graph.Size{Width: len(got[0]), Height: count}})[0])

	for kind, name := range lobeNames {
		var ofLobes, ofAlbedos, ofEstimate, brightest float64
		darkest := 1.0
		for i := kind; i < count; i += len(lobeNames) {
			for c := range 3 {
				estimate, furnace := float64(got[i][4][c]), float64(got[i][5][c])
				if ofEstimate, brightest = max(ofEstimate, math.Abs(estimate-furnace)), max(brightest, furnace); isWhite(i) {
					darkest = min(darkest, largest(widened(got[i][5].Vec3())))
					continue
				}
				for k := range 2 {
					ofLobes = max(ofLobes, math.Abs(float64(got[i][k][c])-want[i][k][c])/max(want[i][k][c], 1e-3))
					ofAlbedos = max(ofAlbedos, math.Abs(float64(got[i][2+k][c])-want[i][2+k][c]))
				}
			}
		}
		t.Logf("%s: lobes are %.1f%% off and albedos %.3f; a furnace gives %.3f to %.3f, which ambient light misses by %.3f", name, 100*ofLobes, ofAlbedos, darkest, brightest, ofEstimate)
		if !(ofLobes < 0.03 && ofAlbedos < 0.02 && ofEstimate < 0.03 && darkest > 0.97 && brightest < 1.02) {
			t.Errorf("%s is too far off", name)
		}
	}
}
