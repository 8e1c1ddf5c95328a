package gbuffer

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
)

// quantize maps 0..1 to the nearest of the codes 0..top.
func quantize(x float32, top uint32) uint32 {
	if !(x > 0) { // NaN too.
		return 0
	}
	return uint32(min(x, 1)*float32(top) + 0.5)
}

func toByte(x float32) uint8   { return uint8(quantize(x, 255)) }
func fromByte(b uint8) float32 { return float32(b) / 255 }

// withFlag puts a seven-bit code above a flag, so that the byte still reads as the value.
func withFlag(code uint32, flag bool) uint8 {
	if flag {
		return uint8(code<<1 | 1)
	}
	return uint8(code << 1)
}

func encodeSRGB(x float32) float32 { return float32(hdr.EncodeSRGB(float64(x))) }
func decodeSRGB(x float32) float32 { return float32(hdr.DecodeSRGB(float64(x))) }

func encodeWidth(degrees float32) uint8  { return toByte((degrees - 1) / 31) }
func decodeWidth(b uint8) float32        { return 1 + 31*fromByte(b) }
func encodeOffset(degrees float32) uint8 { return toByte(degrees/32 + 0.5) }
func decodeOffset(b uint8) float32       { return 32*fromByte(b) - 16 }

// Irradiance spans 16 stops. The bias lets code 0 mean black.
const irradianceBias = 1.0 / 256

func encodeIrradiance(x float32) float32 {
	return float32(math.Log2(float64(max(x, 0))+irradianceBias)/16 + 0.5)
}

func decodeIrradiance(x float32) float32 {
	return float32(math.Exp2(16*float64(x)-8) - irradianceBias)
}

// Velocity is stored as a square root, which spends the codes on slow motion, and keeps zero exact.
func encodeVelocity(v float32) uint16 {
	root := math.Copysign(math.Sqrt(math.Abs(float64(v))), float64(v))
	return uint16(quantize(float32(root*0.5+0.5), 65534))
}

func decodeVelocity(code uint16) float32 {
	root := (float32(code) - 32767) / 32767
	return root * mgl32.Abs(root)
}

// foldTangent maps a direction to a hemi-octahedral square, and says which half it came from.
func foldTangent(t mgl32.Vec3) (u, v float32, below bool) {
	t = t.Mul(1 / (mgl32.Abs(t[0]) + mgl32.Abs(t[1]) + mgl32.Abs(t[2])))
	return (t[0]+t[1])*0.5 + 0.5, (t[0]-t[1])*0.5 + 0.5, t[2] < 0
}

func unfoldTangent(u, v float32, below bool) mgl32.Vec3 {
	x, y := u+v-1, u-v
	z := 1 - mgl32.Abs(x) - mgl32.Abs(y)
	if below {
		z = -z
	}
	return mgl32.Vec3{x, y, z}.Normalize()
}
