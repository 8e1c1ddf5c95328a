package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/render/hostpass"
)

// CustomPass is a compute shader or a draw of the host's, run at a point of each frame. Like Keel's
// own passes, it says what it reads and writes, and the barriers, memory and timing follow from that.
// Package shaders has the GLSL that it may include, and docs/guide/shaders.md has an example.
//
// Up to [AfterTranslucency] it may write [SceneColor], and from [AfterTAA] on [Resolved]. Both hold linear BT.709
// in cd/m², times keel.exposure. Lighting replaces what a pass at [AfterGBuffer] leaves in the sky's pixels. From
// AfterTranslucency on, solid glass and opaque blends are in the depth and the G-buffer. No pass runs after tone
// mapping, or in the pictures of probes.
//
// Images of the scene's size are allocated at full width, and a frame uses their left part. The rest may hold NaN,
// and textureSize does not give the part in use. Read them with keelFetch or keelSample, and give that size:
// keel.sceneSize, keelSceneSize(divisor), or for a Previous, keel.previousSceneSize over its divisor, rounded up.
//
// Shaders get core Vulkan and the device's subgroup operations, but no optional feature such as 16-bit or 64-bit
// types. Images are 2D, hold floats and have no mips. There are no arrays of bindings, and specialisation constants
// keep their defaults. Each distinct shader stays compiled until the device is closed.
//
// [Renderer.SetPasses] checks the SPIR-V's framing, entry point, capabilities and limits, and each binding's kind,
// format, access and size. It does not look inside functions, so code that spirv-val rejects, or that reads past
// the end of a buffer, is undefined.
type CustomPass struct {
	// Name is its name in [Stats.Passes], in errors and in debuggers.
	Name string
	// At is where it runs. Passes at one point run in the order given.
	At FramePoint
	// SPIRV is a compute shader whose entry point is main, or with Draw a fragment shader.
	SPIRV []byte
	// Bindings are the shader's bindings from 1 on, in set 0. Binding 0 is the block in keel/frame.glsl.
	Bindings []PassBinding
	// Constants, if not nil, points to the shader's push constants: up to 128 bytes of float32,
	// int32 and uint32, in arrays and structs. Each call of Render reads it.
	Constants any
	// Threads is how many threads run, rounded up to whole work groups. Zero means one for each
	// pixel of the first image that it writes.
	Threads PassSize
	// Async runs it on the compute queue, if the device has one and the settings allow.
	Async bool
	// Animated says that its result changes while the scene, the camera and Constants do not, as
	// when it reads the time. Before TAA, that keeps a still picture from building up over it.
	Animated bool
	// Draw, if not nil, makes the pass rasterise triangles. It then takes neither Threads nor Async.
	Draw *PassDraw
}

// PassDraw is the triangles of a [CustomPass]. Both of their sides are drawn, where the scene does
// not hide them. They leave the scene's [Depth] as it is.
//
// The vertex shader writes keel.viewToClip * keel.worldToView * position. Only the fragment shader may write to
// bindings, and its one output is a vec4 at location 0. Fog, depth of field and TAA treat its pixels as the surface
// behind them. Before TAA, edges are smoothed and a fast mover is softened. After it they are sharp, and where the
// scene hides them they follow its jitter by up to a pixel.
type PassDraw struct {
	// SPIRV is a vertex shader, which has the pass's Bindings and Constants too. It has no inputs,
	// and reads what it needs by gl_VertexIndex. Keel applies the scene's scale and jitter after it.
	SPIRV []byte
	// Vertices is three for each triangle. Each call of Render reads it.
	Vertices int
	// Target takes the fragment shader's output. It is SceneColor, Resolved or a [PassImage]: its
	// Modify to draw over what it holds, or its Write to start from zeros.
	Target PassBinding
	// Blend lays the output over the target, as premultiplied colour, so an alpha of 0 adds light.
	// Without it, the nearest triangle replaces what was there.
	Blend bool
	// OnTop leaves out the depth test, so later triangles go over the scene and over earlier ones.
	OnTop bool
}

// FramePoint is a place in the frame where custom passes run.
type FramePoint uint8

// The points, in the frame's order.
const (
	// AfterGBuffer follows geometry and decals. SceneColor holds only emissive and baked light.
	AfterGBuffer = FramePoint(hostpass.AfterGBuffer)
	// AfterLighting has the opaque surfaces and the sky lit.
	AfterLighting = FramePoint(hostpass.AfterLighting)
	// AfterTranslucency has the whole scene, still jittered and at the scene's size.
	AfterTranslucency = FramePoint(hostpass.AfterTranslucency)
	// AfterTAA has the image at the output's size, before its exposure is measured.
	AfterTAA = FramePoint(hostpass.AfterTAA)
	// AfterLens follows depth of field and motion blur. Bloom, tone mapping and the UI are to come.
	AfterLens = FramePoint(hostpass.AfterLens)
)

// SetPasses replaces the custom passes. With none, it removes them. If it fails, the old ones stay.
//
// It checks each pass against its shader, compiles it, and copies all but its pictures and the memory
// that each frame reads or fills. It waits for the device, and resets the image's history. A pass that
// leads to no output and to no [PassBuffer.ReadBack] is left out of the frame.
func (r *Renderer) SetPasses(passes ...CustomPass) error {
	if r.passes == nil {
		return errClosed
	}
	config, old := r.asked, r.asked.custom
	if config.custom = nil; len(passes) > 0 {
		declared, err := declarePasses(passes)
		if err != nil {
			return err
		}
		if config.custom, err = hostpass.New(r.device, r.passes.Scene, declared); err != nil {
			return cmp.Or(err, r.device.Send())
		}
	}
	err := r.configure(config)
	if r.asked.custom == old {
		config.custom.Close()
	} else {
		old.Close()
	}
	return cmp.Or(err, r.device.Send())
}

func declarePasses(passes []CustomPass) (declared []hostpass.Pass, err error) {
	resources := map[any]*hostpass.Resource{}
	for _, p := range passes {
		pass := hostpass.Pass{
			Name: p.Name, At: hostpass.Point(p.At), Code: string(p.SPIRV), Constants: p.Constants,
			Threads: p.Threads.size, Async: p.Async, Animated: p.Animated,
		}
		if d := p.Draw; d != nil {
			pass.Draw = &hostpass.Draw{Code: string(d.SPIRV), Blend: d.Blend, OnTop: d.OnTop, Count: &d.Vertices}
			p.Bindings = append(slices.Clip(p.Bindings), d.Target)
		}
		pass.Bindings = make([]hostpass.Binding, len(p.Bindings))
		for i, b := range p.Bindings {
			if resources[b.of] == nil {
				if resources[b.of], err = b.resource(); err != nil {
					return nil, fmt.Errorf("pass %q: %s: %w", p.Name, pass.NameOf(i), err)
				}
			}
			pass.Bindings[i] = hostpass.Binding{Resource: resources[b.of], Access: b.access}
		}
		declared = append(declared, pass)
	}
	return declared, nil
}
