// Package ibl turns a panorama into the textures of image-based lighting.
//
// The work is done on the CPU, on all cores, and its result does not depend on how many
// there are. A direction d lies in a panorama at
//
//	u = 0.5 + atan2(d.x, -d.z)/2π
//	v = acos(d.y)/π
package ibl

import (
	"math"
	"math/bits"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
)

// vec is a direction or a colour.
type vec = vecmath.Vec[float32]

// Light is an environment, ready to upload. Its textures must not be changed.
type Light struct {
	// Backdrop is the panorama without its sun, in one level. Alpha has the sun's luminance.
	Backdrop Texture
	// Specular is a cube of radiance under the GGX lobe, for N = V = R. Of its n levels,
	// level i is for the perceptual roughness r at which i/(n-1) = r(2-r).
	Specular Texture
	// Irradiance is a cube of irradiance divided by π, in one level.
	Irradiance Texture
	// Scale takes a texel of any of the three to cd/m². It is a power of two.
	Scale float32
	// Sun is in no cube. Its lux are in the units of texels.
	Sun Sun
	// Distribution is that of the backdrop.
	Distribution []float32
}

// The sides of cubes, in texels.
const (
	largestMirror  = 256
	smallestMirror = 128 // Any less leaves too few levels to interpolate roughness between.
	roughestSize   = 8
	irradianceSize = 32
)

// Prepare filters a panorama of any size. NaN, infinite and negative values count as 0, and
// a panorama that lacks its pixels as black. The backdrop is shrunk if either of its sides
// exceeds maxBackdropWidth, for which zero means no limit.
func Prepare(panorama *hdr.Image, maxBackdropWidth int, liftSun bool) *Light {
	if !hasPixels(panorama) {
		return Uniform([3]float32{})
	}
	light := &Light{Scale: scaleFor(panorama.Pix)}
	width, height := panorama.Width, panorama.Height
	size := min(max(1<<bits.Len(uint(width-1))/4, smallestMirror), largestMirror)

	sourceWidth, sourceHeight := min(width, 4*size), min(height, 2*size)
	if longer := max(width, height); maxBackdropWidth > 0 && longer > maxBackdropWidth {
		width, height = max(1, width*maxBackdropWidth/longer), max(1, height*maxBackdropWidth/longer)
	}
	backdrop := resize(panorama, width, height, 1/light.Scale)
	if liftSun {
		light.Sun = LiftSun(backdrop)
	}
	light.Backdrop, light.Distribution = flatTexture(backdrop, &light.Sun), Distribution(backdrop)
	source := resize(backdrop, sourceWidth, sourceHeight, 1)

	tree := newLightTree(source, size)
	light.Specular = Texture{size, size, [][]uint16{mirror(source, size)}}
	last := bits.Len(uint(size/roughestSize)) - 1
	for i := 1; i <= last; i++ {
		roughness := 1 - math.Sqrt(1-float64(i)/float64(last))
		light.Specular.Levels = append(light.Specular.Levels, convolve(tree, newLobe(roughness), size>>i))
	}
	// At roughness 1, GGX is the same in all directions, and only the cosine is left.
	light.Irradiance = Texture{irradianceSize, irradianceSize, [][]uint16{convolve(tree, newLobe(1), irradianceSize)}}
	return light
}

// Uniform returns an environment that has the same radiance in every direction.
func Uniform(rgb [3]float32) *Light {
	scale := scaleFor(rgb[:])
	color := vec{X: usable(rgb[0]) / scale, Y: usable(rgb[1]) / scale, Z: usable(rgb[2]) / scale}
	texels := func(n int) []uint16 {
		level := make([]uint16, 4*n)
		for i := range n {
			store(level, i, color)
		}
		return level
	}
	return &Light{
		Backdrop: Texture{1, 1, [][]uint16{texels(1)}}, Irradiance: Texture{1, 1, [][]uint16{texels(6)}}, Scale: scale,
		// With mips, like any other: lavapipe would compile shaders again for a cube without them.
		Specular: Texture{2, 2, [][]uint16{texels(6 * 4), texels(6)}},
	}
}
