package lighting

import (
	_ "embed"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/rendertest"

	"github.com/keel/keel/internal/test/slow"
)

//go:embed testdata/spv/packing.comp.spv
var packingProbe string

// packingSide gives each of the six shading models over 24,000 surfaces.
const packingSide = 384

// surfaceRows is a surface as the probe reads and writes it.
type surfaceRows [9 * 4]float32

// surfaceNumbers lists a surface's numbers in the order of the probe's first eight rows.
func surfaceNumbers(s *gbuffer.Surface) [8 * 4]*float32 {
	h := &s.Strand
	return [...]*float32{
		&s.Normal[0], &s.Normal[1], &s.Normal[2], &s.Metallic,
		&s.BaseColor[0], &s.BaseColor[1], &s.BaseColor[2], &s.Roughness,
		&s.Specular, &s.AO, &s.Irradiance, &h.Shift,
		&s.Custom[0], &s.Custom[1], &s.Custom[2], &s.Custom[3],
		&s.Shadows[0], &s.Shadows[1], &s.Shadows[2], &s.Shadows[3],
		&h.Tangent[0], &h.Tangent[1], &h.Tangent[2], &s.Velocity[0],
		&h.Primary, &h.Secondary, &h.Tertiary, &s.Velocity[1],
		&h.PrimaryWidth, &h.SecondaryWidth, &h.PrimaryOffset, &h.SecondaryOffset,
	}
}

func rowsOfSurface(s gbuffer.Surface) (rows surfaceRows) {
	for i, number := range surfaceNumbers(&s) {
		rows[i] = *number
	}
	copy(rows[8*4:], []float32{float32(s.Model), float32(s.Mask), float32(frame.Bit(s.CastsContactShadow))})
	return rows
}

// randomSurface goes a little past the range of each number, to test the clamps.
func randomSurface(r *rand.Rand) (s gbuffer.Surface) {
	for _, number := range surfaceNumbers(&s) {
		*number = 1.1*r.Float32() - 0.05
	}
	signed := func(x float32) float32 { return 2*x - 1 }
	direction := func(v mgl32.Vec3) mgl32.Vec3 { return mgl32.Vec3{signed(v[0]), signed(v[1]), signed(v[2])}.Normalize() }
	models := [...]gbuffer.ShadingModel{gbuffer.Unlit, gbuffer.DefaultLit, gbuffer.Subsurface, gbuffer.ClearCoat, gbuffer.Foliage, gbuffer.Hair}
	s.Model, s.Mask, s.CastsContactShadow = models[r.IntN(len(models))], gbuffer.Mask(r.IntN(16)), r.IntN(2) == 0
	s.Normal = direction(s.Normal)
	s.BaseColor[0] *= s.BaseColor[0] * s.BaseColor[0] // Reaches the straight part of the sRGB curve.
	s.Irradiance = float32(math.Exp2(20*float64(s.Irradiance)-11) - 0.001)
	s.Velocity = mgl32.Vec2{signed(s.Velocity[0]), signed(s.Velocity[1]) * float32(r.IntN(2)) / 100}
	h := &s.Strand
	h.Tangent, h.Shift = direction(h.Tangent), signed(h.Shift)
	h.PrimaryWidth, h.SecondaryWidth = 1+31*h.PrimaryWidth, 1+31*h.SecondaryWidth
	h.PrimaryOffset, h.SecondaryOffset = 16*signed(h.PrimaryOffset), 16*signed(h.SecondaryOffset)
	return s
}

// packOnDevice returns what the probe stores for each surface, and what it unpacks from that.
func packOnDevice(t *testing.T, surfaces []surfaceRows) (texels []gbuffer.Texel, unpacked []surfaceRows) {
	var outputs []graph.Target
	for _, format := range frame.SurfaceFormats[1:] {
		outputs = append(outputs, graph.Target{Format: format, Size: graph.Size{Width: packingSide, Height: packingSide}})
	}
	outputs = append(outputs, graph.Target{Format: gpu.RGBA32F, Size: graph.Size{Width: 9 * packingSide, Height: packingSide}})
	stored := rendertest.RunShader(t, packingProbe, gpu.Bytes(surfaces), outputs...)
	for i := range surfaces {
		at := func(target int) []byte { return stored[target][4*i:] }
		texels = append(texels, gbuffer.Texel{
			A: binary.LittleEndian.Uint32(at(0)), B: [4]uint8(at(1)), C: [4]uint8(at(2)), D: [4]uint8(at(3)), E: [4]uint8(at(4)),
			F: [2]uint16{binary.LittleEndian.Uint16(at(5)), binary.LittleEndian.Uint16(at(5)[2:])},
		})
	}
	unpacked = make([]surfaceRows, len(surfaces))
	copy(gpu.Bytes(unpacked), stored[6])
	return texels, unpacked
}

func texelChannels(t gbuffer.Texel) []uint32 {
	channels := []uint32{t.A & 1023, t.A >> 10 & 1023, t.A >> 20 & 1023, t.A >> 30, uint32(t.F[0]), uint32(t.F[1])}
	for _, b := range slices.Concat(t.B[:], t.C[:], t.D[:], t.E[:]) {
		channels = append(channels, uint32(b))
	}
	return channels
}

// onlyTiesDiffer reports whether each channel of got is what Go packs, once some one input is
// moved by no more than the error that Vulkan allows pow, log2, sqrt and division.
func onlyTiesDiffer(s gbuffer.Surface, got gbuffer.Texel) bool {
	unexplained := map[int]uint32{}
	for i, channel := range texelChannels(got) {
		unexplained[i] = channel
	}
	for _, number := range surfaceNumbers(&s) {
		exact := *number
		nudge := 4e-6*mgl32.Abs(exact) + 2e-7
		for _, *number = range []float32{exact - nudge, exact + nudge, exact} {
			for i, channel := range texelChannels(gbuffer.Pack(s)) {
				if unexplained[i] == channel {
					delete(unexplained, i)
				}
			}
		}
	}
	return len(unexplained) == 0
}

// An input within float error of a rounding tie may land on either code. Such channels are left
// out, and must be rare; every other bit must be the same.
func TestGoAndGLSLPackTheGBufferAlike(t *testing.T) {
	slow.Test(t)
	r := rand.New(rand.NewPCG(5, 6))
	var surfaces []gbuffer.Surface
	var rows []surfaceRows
	for range packingSide * packingSide {
		s := randomSurface(r)
		surfaces, rows = append(surfaces, s), append(rows, rowsOfSurface(s))
	}
	texels, unpacked := packOnDevice(t, rows)

	ties := 0
	for i, s := range surfaces {
		if want := gbuffer.Pack(s); texels[i] != want {
			if ties++; !onlyTiesDiffer(s, texels[i]) {
				t.Fatalf("%+v packs as\n%v in GLSL, and\n%v in Go", s, texels[i], want)
			}
		}
		want := rowsOfSurface(gbuffer.Unpack(texels[i]))
		for j, got := range unpacked[i] {
			if !(mgl32.Abs(got-want[j]) <= 4e-6*max(mgl32.Abs(want[j]), 1)) {
				t.Fatalf("%v unpacks with number %d as %v in GLSL, and %v in Go", texels[i], j, got, want[j])
			}
		}
	}
	t.Logf("%d of %d surfaces have a channel on a tie", ties, len(surfaces))
	if ties > len(surfaces)/100 {
		t.Error("that is more than float error explains")
	}
}
