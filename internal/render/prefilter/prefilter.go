// Package prefilter turns an environment into the two cubes of image-based lighting, on the device.
//
// One has the radiance under the GGX lobe, for N = V = R. Of its n levels, level i is for the perceptual
// roughness r at which i/(n-1) = r(2-r). The other has irradiance divided by π.
//
// It builds a quadtree of patches over the cube, and each texel sums a cut through that. Spherical harmonics would
// ring under a bright lamp, and importance sampling would leave blotches.
package prefilter

import (
	"math"
	"math/bits"

	"github.com/keel/keel/internal/gpu"
)

// The sides of cubes, in texels.
const (
	// SmallestSize is the least that leaves enough levels to interpolate roughness between.
	SmallestSize   = 128
	largestSize    = 256
	roughestSize   = 8
	irradianceSize = 32
)

// How coarsely an environment is summed: any, and one with no small, bright places.
const fine, coarse = 0.36, 0.55

// These are as tree.glsl and the shaders have them.
const (
	roots, threadsOfRoot = 96, 256
	patchBytes           = 48
	threadsOfTexel       = 4

	targetBinding, treeBinding, panoramaBinding = 0, 1, 2
)

var (
	cubeTree     = gpu.PipelineDesc{Name: "prefilter-cube", Compute: cubeTreeCode}
	panoramaTree = gpu.PipelineDesc{Name: "prefilter-panorama", Compute: panoramaTreeCode}
	convolution  = gpu.PipelineDesc{Name: "prefilter-convolve", Compute: convolveCode}
)

func levelsOf(size int) int { return bits.Len(uint(size / roughestSize)) }

// treeBytes has room for a leaf for every four texels, and a third as many nodes above those.
func treeBytes(size int) int { return patchBytes * 2 * size * size }

// sampling is the push constants of panorama_tree.comp.
type sampling struct {
	samples, stride uint32
	mostTaps        float32
}

// samplingOf reads each texel of a panorama about ten times, or less if it is huge.
func samplingOf(width, height, size int) sampling {
	s := sampling{samples: 13, stride: 8}
	for int(s.samples) < min(max(width, 2*height)*max(width, 2*height)/(2*size*size), 144) {
		s.samples, s.stride = s.samples+s.stride, s.samples
	}
	s.mostTaps = float32(1024 / s.samples)
	return s
}

// lobe is the push constants of convolve.comp.
type lobe struct{ alpha2, coarseness float32 }

// lobesOf returns that of each level past the first, and then that of irradiance. At an alpha of 1,
// GGX is the same in all directions, and only the cosine is left.
func lobesOf(size int, coarseness float32) (lobes []lobe) {
	for i, last := 1, levelsOf(size)-1; i <= last; i++ {
		lobes = append(lobes, lobe{float32(math.Pow(1-math.Sqrt(1-float64(i)/float64(last)), 4)), coarseness})
	}
	return append(lobes, lobe{1, coarseness})
}

// convolve fills a cube of one level.
func convolve(c *gpu.Commands, target *gpu.Image, with *lobe) {
	c.Bind(targetBinding, gpu.Binding{Image: target})
	c.Push(gpu.BytesOf(with))
	c.Dispatch3D(target.Width, target.Height, 6*threadsOfTexel)
}
