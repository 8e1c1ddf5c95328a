package passes

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/scene"
)

// colorHistory declares the resolved image of the last frame, which TAA and reflections read, and of this one.
func (f *frame) colorHistory() (previous, current graph.Image) {
	if !f.Settings.TAA && !f.Settings.SSR {
		return graph.Image{}, f.graph.Image("Resolved", gpu.RGBA16F, f.outputSize, graph.Transient)
	}
	return f.graph.ImageHistory("Resolved", gpu.RGBA16F, f.outputSize)
}

// resolve brings the scene to the output's size, through TAA if that is on.
func (f *frame) resolve(from colorImage, s surfaces, previous, current graph.Image) (to colorImage) {
	if !f.Settings.TAA {
		p := f.compute("resample", spirv.Resample, graph.Main)
		p.Sample(from.color)
		to.color = p.Write(current)
		p.Sample(from.unlit)
		to.unlit = p.Create("ResolvedUnlit", gpu.R8, f.outputSize)
		return to
	}
	p := f.compute("taa", spirv.TAA, graph.Main)
	p.Read(f.inputs.lastExposure)
	p.Sample(from.color, s.depth, s.a, s.b, s.f, previous)
	to.color = p.Write(current)
	lastUnlit, unlit := f.graph.ImageHistory("UnlitHistory", gpu.R16F, f.outputSize)
	p.Sample(from.unlit, lastUnlit)
	p.Write(unlit)
	to.unlit = p.Create("ResolvedUnlit", gpu.R8, f.outputSize)
	return to
}

// prepareJumps finds where on the screen the last frame does not lead smoothly to this one.
func (f *frame) prepareJumps() {
	pixels := func(b scene.Box) [4]int32 {
		if !f.eye.frustum.touches(b) {
			return [4]int32{}
		}
		const border = 2 // For jitter, and the edges that TAA has softened.
		toBox := mgl32.Translate3D(b.Center().Elem()).Mul4(mgl32.Scale3D(b.Max.Sub(b.Min).Elem()))
		p := f.pixelsOf(f.constants.WorldToClip.Mul4(toBox))
		return [4]int32{p[0] - border, p[1] - border, p[2] + 1 + border, p[3] + 1 + border}
	}
	f.constants.Jumped, f.constants.Discontinuous = pixels(f.world.Jumped), pixels(f.world.Jumped.Union(f.world.Vanished))
}

// prepareJitter picks where in its pixels the frame samples, and how sharply it reads textures.
func (f *frame) prepareJitter(age int) {
	c := &f.constants
	c.Sequence, c.Jitter, c.TextureScale, c.Anisotropy = 0, mgl32.Vec2{}, mgl32.Vec2{1, 1}, float32(f.Settings.Anisotropy)
	if !f.Settings.TAA || !f.showsColor() {
		return
	}
	c.Sequence = uint32(age)
	if age > 0 { // A lone frame is best sampled at its centres.
		c.Jitter = mgl32.Vec2{halton(age%1024+1, 2) - 0.5, halton(age%1024+1, 3) - 0.5}
	}
	// TAA does the filtering within an output pixel, so textures are read as if for half of
	// one. That keeps their detail the same at every scale.
	for axis := range 2 {
		c.TextureScale[axis] = min(0.5*float32(c.SceneSize[axis])/float32(c.OutputSize[axis]), 1)
	}
}

func halton(index, base int) (x float32) {
	for weight := 1 / float32(base); index > 0; index, weight = index/base, weight/float32(base) {
		x += weight * float32(index%base)
	}
	return x
}
