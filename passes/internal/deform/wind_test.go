package deform

import (
	_ "embed"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/data/windfield"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/test/rendertest"
)

//go:embed testdata/spv/wind.comp.spv
var windProbe string

func TestWindOnTheGPUAgreesWithTheCPU(t *testing.T) {
	const points, fields = 256, 32
	walls := [][3]mgl32.Vec3{{{0, 0, -6}, {0, 0, 6}, {0, 5, 0}}, {{-7, 0, 3}, {5, 0, 1}, {-2, 4, 2}}, {{-9, 0, -9}, {9, 0, -9}, {0, 1, 9}}}
	shelter := fx.NewShelter(mgl32.Vec3{-9, 0, -9}, mgl32.Vec3{9, 0, 9}, slices.Values(walls))
	data := slices.Clone(gpu.Bytes((*windfield.Shelter)(shelter).Lees()))
	var winds [fields]fx.Wind
	seconds := func(i int) float64 { return math.Pow(1.8, float64(i)) } // Up to some years.
	for i := range winds {
		sin, cos := math.Sincos(0.7 * float64(i))
		winds[i] = fx.Wind{Velocity: mgl32.Vec3{float32(cos), 0.1, float32(sin)}.Mul(1 + float32(i)), Gusts: float32(i%5) / 4}
		if i%8 > 0 {
			winds[i].Shelter = shelter
		}
		field := windfield.NewField(winds[i].Velocity, winds[i].Gusts, (*windfield.Shelter)(winds[i].Shelter), seconds(i))
		packed := gpuscene.PackWind(&field)
		data = append(data, gpu.BytesOf(&packed)...)
	}
	var got [fields][points]mgl32.Vec4
	if _, err := binary.Decode(rendertest.RunShader(t, windProbe, data, graph.Target{Format: gpu.RGBA32F, Size: graph.Size{Width: points, Height: fields}})[0], binary.LittleEndian, &got); err != nil {
		t.Fatal(err)
	}
	var worst float32
	sheltered := 0
	for i, w := range winds {
		for x, onGPU := range got[i] {
			p := mgl32.Vec3{float32(x%16)*1.375 - 10, float32(x%7)*0.625 - 0.25, float32(x/16)*1.375 - 10}
			want := w.At(p, seconds(i))
			worst = max(worst, onGPU.Vec3().Sub(want).Len()/want.Len())
			if onGPU.Len() < (fx.Wind{Velocity: w.Velocity, Gusts: w.Gusts}).At(p, seconds(i)).Len()/5 {
				sheltered++
			}
		}
	}
	if t.Logf("the worst is off by %g%%, and %d are sheltered", 100*worst, sheltered); !(worst < 0.01) || sheltered < 500 {
		t.Fail()
	}
}
