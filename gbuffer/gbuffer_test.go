package gbuffer

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/keel/keel/internal/test/slow"
)

const selective = HasCustom | HasShadows | HasVelocity

func TestStandardSurfaceWorkedByHand(t *testing.T) {
	got := Pack(Surface{
		Model: ClearCoat, Mask: HasCustom | HasVelocity,
		Normal:    mgl32.Vec3{0.6, -0.8, 0},       // × 0.5 + 0.5, × 1023: 818.4, 102.3, 511.5
		BaseColor: mgl32.Vec3{0.5, 0.002, 0.18},   // In sRGB, × 255: 187.52, 6.59, 117.65
		Metallic:  0.25, CastsContactShadow: true, // 31.75 of 127, above the flag
		Specular: 0.4, Roughness: 0.9001, AO: 0.2, Irradiance: 9,
		Custom: mgl32.Vec4{0, 0.2, 0.4, 1}, Shadows: mgl32.Vec4{1, 0.8, 0.6, 0},
		Velocity: mgl32.Vec2{0.04, -1}, // The root 0.2 is 6553.4 codes above 32767.
	})
	want := Texel{
		A: 818 | 102<<10 | 512<<20,
		B: [4]uint8{32<<1 | 1, 102, 230, 0x54}, C: [4]uint8{188, 7, 118, 51},
		D: [4]uint8{0, 51, 102, 255}, E: [4]uint8{255, 204, 153, 0}, F: [2]uint16{39320, 0},
	}
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestHairWorkedByHand(t *testing.T) {
	got := Pack(Surface{
		Model: Hair, Mask: Baked, Normal: mgl32.Vec3{0, 0, -1}, BaseColor: mgl32.Vec3{1, 0, 1}, AO: 0.6,
		Strand: Strand{
			Tangent: mgl32.Vec3{2.0 / 7, 3.0 / 7, -6.0 / 7}, // On the octahedron x is 2/11 and y is 3/11, so u is 8/11 and v is 5/11.
			Primary: 0.2, Secondary: 0.4, Tertiary: 0.8,
			Shift:        0.6,                  // 100.8 of 126
			PrimaryWidth: 8, PrimaryOffset: -5, // 7/31 and 11/32
			SecondaryWidth: 16, SecondaryOffset: 8, // 15/31 and 24/32
		},
	})
	want := Texel{
		A: 512 | 512<<10 | 1<<30,
		B: [4]uint8{51, 102, 153, 204}, C: [4]uint8{255, 0, 255, 153},
		D: [4]uint8{185, 116, 101<<1 | 1, 0}, E: [4]uint8{58, 88, 123, 191}, F: [2]uint16{32767, 32767},
	}
	if got != want {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestBakedIrradianceTakesThePlaceOfAO(t *testing.T) {
	// The code is 255 × (log2(x + 1/256) + 8) / 16.
	for irradiance, code := range map[float32]uint8{-1: 0, 0: 0, 1.0 / 256: 16, 1: 128, 16: 191, 256: 255, 1e9: 255} {
		texel := Pack(Surface{Model: DefaultLit, Mask: Baked, AO: 0.3, Irradiance: irradiance})
		if s := Unpack(texel); texel.C[3] != code || s.AO != 1 || code == 0 && s.Irradiance != 0 {
			t.Errorf("%v has the code %d, want %d, and comes back as %v with AO %v", irradiance, texel.C[3], code, s.Irradiance, s.AO)
		}
	}
	for x := float32(1.0 / 4096); x < 255; x *= 1.003 {
		// Half a code is 8/255 of a stop, or 2.2%.
		if got := Unpack(Pack(Surface{Mask: Baked, Irradiance: x})).Irradiance; mgl32.Abs(got-x) > 0.0221*(x+1.0/256) {
			t.Fatalf("%v comes back as %v", x, got)
		}
	}
}

func TestEveryTertiaryByteUnpacksAsHair(t *testing.T) {
	for b := range 256 {
		tertiary := float32(b) / 255
		texel := Pack(Surface{Model: Hair, Strand: Strand{Tangent: mgl32.Vec3{1, 0, 0}, Tertiary: tertiary}})
		if s := Unpack(texel); int(texel.B[3]) != b || s.Model != Hair || s.Mask != selective || s.Strand.Tertiary != tertiary {
			t.Errorf("the byte %#x unpacks as %+v", b, s)
		}
	}
}

func TestTargetsOutsideTheMaskAreIgnored(t *testing.T) {
	for mask := range Mask(16) {
		texel := Pack(Surface{Model: Foliage, Mask: mask})
		texel.D, texel.E, texel.F = [4]uint8{51, 51, 51, 51}, [4]uint8{}, [2]uint16{0, 0}
		want := Surface{Shadows: mgl32.Vec4{1, 1, 1, 1}}
		if mask&HasCustom != 0 {
			want.Custom = mgl32.Vec4{0.2, 0.2, 0.2, 0.2}
		}
		if mask&HasShadows != 0 {
			want.Shadows = mgl32.Vec4{}
		}
		if mask&HasVelocity != 0 {
			want.Velocity = mgl32.Vec2{-1, -1}
		}
		if s := Unpack(texel); s.Model != Foliage || s.Mask != mask || s.Custom != want.Custom || s.Shadows != want.Shadows || s.Velocity != want.Velocity {
			t.Errorf("mask %04b: got %+v", mask, s)
		}
	}
}

func TestValuesOutOfRangeSpillIntoNoOtherField(t *testing.T) {
	all := func(x float32) Texel {
		v3, v4 := mgl32.Vec3{x, x, x}, mgl32.Vec4{x, x, x, x}
		return Pack(Surface{
			Model: DefaultLit, Normal: v3, BaseColor: v3, Metallic: x, Roughness: x, Specular: x, AO: x,
			Custom: v4, Shadows: v4, Velocity: mgl32.Vec2{x, x},
		})
	}
	full := [4]uint8{255, 255, 255, 255}
	lowest, highest := Texel{B: [4]uint8{3: 1}}, Texel{1<<30 - 1, [4]uint8{254, 255, 255, 1}, full, full, full, [2]uint16{65534, 65534}}
	for _, c := range []struct {
		x    float64
		want Texel
	}{{2, highest}, {math.Inf(1), highest}, {-2, lowest}, {math.Inf(-1), lowest}, {math.NaN(), lowest}} {
		if got := all(float32(c.x)); got != c.want {
			t.Errorf("%v: got %v, want %v", c.x, got, c.want)
		}
	}
}

func direction(r *rand.Rand) mgl32.Vec3 {
	return mgl32.Vec3{float32(r.NormFloat64()), float32(r.NormFloat64()), float32(r.NormFloat64())}.Normalize()
}

func degreesBetween(a, b mgl32.Vec3) float64 {
	return math.Atan2(float64(a.Cross(b).Len()), float64(a.Dot(b))) * 180 / math.Pi
}

func TestDirectionsComeBackClose(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	directions := []mgl32.Vec3{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}
	for range 500_000 {
		directions = append(directions, direction(r))
	}
	var normal, tangent float64
	for _, d := range directions {
		s := Unpack(Pack(Surface{Model: Hair, Normal: d, Strand: Strand{Tangent: d}}))
		normal, tangent = max(normal, degreesBetween(d, s.Normal)), max(tangent, degreesBetween(d, s.Strand.Tangent))
	}
	t.Logf("worst errors: normal %.3f degrees, tangent %.3f", normal, tangent)
	if !(normal <= 0.15 && tangent <= 0.6) {
		t.Error("want at most 0.15 and 0.6")
	}
}

func TestVelocityIsFinestWhenSlow(t *testing.T) {
	roundTrip := func(v float32) mgl32.Vec2 {
		return Unpack(Pack(Surface{Mask: HasVelocity, Velocity: mgl32.Vec2{v, -v}})).Velocity
	}
	if got := roundTrip(0); got != (mgl32.Vec2{}) {
		t.Errorf("a still surface moves by %v", got)
	}
	for v := float32(1e-6); v <= 1; v *= 1.001 {
		// Half a code is 1/65534 of the root, and so twice that times the root of the value.
		limit := 1.02 * float32(math.Sqrt(float64(v))) / 32767
		if got := roundTrip(v); mgl32.Abs(got[0]-v) > limit || mgl32.Abs(got[1]+v) > limit {
			t.Fatalf("%v comes back as %v", v, got)
		}
	}
}

func TestSurfacesComeBackWithinHalfACode(t *testing.T) {
	slow.Test(t)
	r := rand.New(rand.NewPCG(3, 4))
	unit := r.Float32
	within := func(half float64, fields ...string) cmp.Option {
		return cmp.FilterPath(func(p cmp.Path) bool {
			for _, field := range fields {
				if p.String() == field {
					return true
				}
			}
			return false
		}, cmpopts.EquateApprox(0, half*1.001))
	}
	tolerances := cmp.Options{
		within(0.5/255, "Roughness", "Specular", "AO", "Custom", "Shadows", "Strand.Primary", "Strand.Secondary", "Strand.Tertiary"),
		within(0.5/127, "Metallic"),
		within(2.4/1.055*0.5/255, "BaseColor"), // The curve is steepest at white.
		within(1.0/126, "Strand.Shift"),
		within(15.5/255, "Strand.PrimaryWidth", "Strand.SecondaryWidth"),
		within(16.0/255, "Strand.PrimaryOffset", "Strand.SecondaryOffset"),
		cmpopts.IgnoreFields(Surface{}, "Normal", "Strand.Tangent"),
	}
	for _, model := range []ShadingModel{Unlit, DefaultLit, Subsurface, ClearCoat, Foliage, Hair} {
		for range 500 {
			s := Surface{Model: model, Mask: selective, BaseColor: mgl32.Vec3{unit(), unit(), unit()}, AO: unit(), Shadows: mgl32.Vec4{1, 1, 1, 1}}
			if model == Hair {
				s.Strand = Strand{direction(r), unit(), unit(), unit(), 2*unit() - 1, 1 + 31*unit(), 1 + 31*unit(), 32*unit() - 16, 32*unit() - 16}
			} else {
				s.Metallic, s.Roughness, s.Specular, s.CastsContactShadow = unit(), unit(), unit(), unit() < 0.5
				s.Custom, s.Shadows = mgl32.Vec4{unit(), unit(), unit(), unit()}, mgl32.Vec4{unit(), unit(), unit(), unit()}
			}
			if diff := cmp.Diff(s, Unpack(Pack(s)), tolerances); diff != "" {
				t.Fatal(diff)
			}
		}
	}
}

func TestHairKeepsNoShiftExactly(t *testing.T) {
	if got := Unpack(Pack(Surface{Model: Hair, Strand: Strand{Tangent: mgl32.Vec3{0, 0, -1}}})).Strand.Shift; got != 0 {
		t.Errorf("got %v", got)
	}
}
