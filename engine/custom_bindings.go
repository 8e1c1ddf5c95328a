package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/hostpass"
)

// PassBinding is an image or a buffer, and what a [CustomPass] does with it. It comes from
// [SampleTexture], or from a method of [FrameTarget], [PassImage] or [PassBuffer].
type PassBinding struct {
	of     any
	access hostpass.Access
}

// FrameTarget is one of Keel's images.
type FrameTarget uint8

// The targets. All but Resolved have the scene's size. Depth and the G-buffer can be sampled at
// every point, and the G-buffer can be written at [AfterGBuffer].
const (
	// Depth is reversed: 1 is the near plane, and 0 is the sky, where the G-buffer holds nothing.
	Depth    = FrameTarget(hostpass.Depth)
	GBufferA = FrameTarget(hostpass.GBufferA) // rgb10_a2.
	GBufferB = FrameTarget(hostpass.GBufferB) // B to E are rgba8, and an image2D has red and blue swapped.
	GBufferC = FrameTarget(hostpass.GBufferC)
	GBufferD = FrameTarget(hostpass.GBufferD)
	GBufferE = FrameTarget(hostpass.GBufferE)
	GBufferF = FrameTarget(hostpass.GBufferF) // rg16.
	// SceneColor is the image before TAA, as r11f_g11f_b10f: linear light, times the exposure.
	SceneColor = FrameTarget(hostpass.SceneColor)
	// Resolved is the same from [AfterTAA] on, as rgba16f at the output's size. Its alpha means
	// nothing, and changing it leaves TAA's history alone.
	Resolved = FrameTarget(hostpass.Resolved)
	// ObjectID has in red the [scene.NodeID.Index] of the mesh in each pixel of the G-buffer, and 0 for the
	// sky. Read it with texelFetch. It can be sampled at every point, and is drawn only if some pass does.
	ObjectID = FrameTarget(hostpass.ObjectID)
)

// Sample binds the target as a sampler2D.
func (t FrameTarget) Sample() PassBinding { return PassBinding{t, hostpass.Read} }

// Write binds a writeonly image2D that replaces the target. The same pass may sample the old one.
func (t FrameTarget) Write() PassBinding { return PassBinding{t, hostpass.Write} }

// Modify binds the target as an image2D, to read and write in place.
func (t FrameTarget) Modify() PassBinding { return PassBinding{t, hostpass.Modify} }

// PassImage is an image that custom passes hand to one another, known by its pointer. It shares
// its memory with other targets outside its uses, unless some pass reads its Previous.
type PassImage struct {
	// Name is its name in [Stats.Targets], in errors and in debuggers.
	Name   string
	Format PassFormat
	// Size is its size. Zero means the scene's.
	Size PassSize
}

// Sample binds what an earlier pass of the frame wrote, as a sampler2D.
func (m *PassImage) Sample() PassBinding { return PassBinding{m, hostpass.Read} }

// Previous binds what the last frame left, as a sampler2D. The first frame finds zeros.
func (m *PassImage) Previous() PassBinding { return PassBinding{m, hostpass.Previous} }

// Write binds a writeonly image2D that replaces the image. Texels that it skips hold anything.
func (m *PassImage) Write() PassBinding { return PassBinding{m, hostpass.Write} }

// Modify binds it as an image2D, to read and write. The first pass of a frame to use it finds zeros.
func (m *PassImage) Modify() PassBinding { return PassBinding{m, hostpass.Modify} }

// PassFormat is the format of a [PassImage].
type PassFormat uint8

// The formats, named as in GLSL. Those without an F hold 0 to 1.
const (
	RGBA16F PassFormat = iota
	RGBA32F
	R32F
	RGBA8
	RG8
	R8
)

var passFormats = [...]gpu.Format{RGBA16F: gpu.RGBA16F, RGBA32F: gpu.RGBA32F, R32F: gpu.R32F, RGBA8: gpu.RGBA8, RG8: gpu.RG8, R8: gpu.R8}

// PassSize is the size of a [PassImage], or a number of threads.
type PassSize struct{ size hostpass.Size }

// SizeOfScene is the scene's size over a divisor, rounded up. The part in use narrows with the scene.
func SizeOfScene(divisor int) PassSize {
	return PassSize{hostpass.Size{Basis: hostpass.OfScene, Divisor: divisor}}
}

// SizeOfOutput is the output's size over a divisor, rounded up.
func SizeOfOutput(divisor int) PassSize {
	return PassSize{hostpass.Size{Basis: hostpass.OfOutput, Divisor: divisor}}
}

// FixedSize is a size that follows nothing.
func FixedSize(width, height int) PassSize {
	return PassSize{hostpass.Size{Basis: hostpass.Fixed, Width: width, Height: height}}
}

// PassBuffer is a [PassImage] that is a storage buffer.
//
// GLSL pads a vec3 in an array to 16 bytes, so use Vec4. A change of Upload restarts TAA's average, as one of
// Constants does. To read an image back, have a pass copy its texels into a buffer. Of several viewports, only the
// first one's buffers are read back.
type PassBuffer struct {
	// Name is its name in errors and in debuggers.
	Name string
	// Bytes is its size, a multiple of 4. Zero means that of Upload or ReadBack.
	Bytes int
	// Upload, if not nil, is what the buffer holds from its first byte on when a frame starts. It is a
	// slice of or a pointer to float32, int32 and uint32, in arrays and structs. Each call of Render reads it.
	Upload any
	// ReadBack is the same kind of memory, for what the passes leave in the buffer. Nothing waits for it:
	// it is filled by the call that returns that frame's [Stats], which is Render two calls later, or Finish.
	ReadBack any
}

// Read binds what an earlier pass of the frame wrote, as a readonly buffer.
func (b *PassBuffer) Read() PassBinding { return PassBinding{b, hostpass.Read} }

// Previous binds what the last frame left, as a readonly buffer. The first frame finds zeros.
func (b *PassBuffer) Previous() PassBinding { return PassBinding{b, hostpass.Previous} }

// Write binds a writeonly buffer that replaces it. Bytes that it skips hold anything.
func (b *PassBuffer) Write() PassBinding { return PassBinding{b, hostpass.Write} }

// Modify binds it to read and write. The first pass of a frame to use it finds zeros.
func (b *PassBuffer) Modify() PassBinding { return PassBinding{b, hostpass.Modify} }

// SampleTexture binds a picture as a sampler2D. Its texels are not decoded from sRGB, and it has
// no mips. After changing them, call [Renderer.UpdateImage].
func SampleTexture(m *image.NRGBA) PassBinding { return PassBinding{m, hostpass.Read} }

func (b PassBinding) resource() (*hostpass.Resource, error) {
	switch of := b.of.(type) {
	case FrameTarget:
		if r := hostpass.Target(of).Resource(); r != nil {
			return r, nil
		}
		return nil, fmt.Errorf("there is no target %d", of)
	case *PassImage:
		if of != nil && int(of.Format) >= len(passFormats) {
			return nil, fmt.Errorf("there is no format %d", of.Format)
		} else if of != nil {
			return &hostpass.Resource{Name: cmp.Or(of.Name, "an unnamed image"), Format: passFormats[of.Format], Size: of.Size.size}, nil
		}
	case *PassBuffer:
		if of != nil {
			r := &hostpass.Resource{Name: cmp.Or(of.Name, "an unnamed buffer"), Bytes: of.Bytes}
			return r, r.FindMemory(of.Upload, of.ReadBack)
		}
	case *image.NRGBA:
		if of != nil {
			return &hostpass.Resource{Name: "the texture", Format: gpu.RGBA8, Texture: of}, nil
		}
	}
	return nil, errors.New("it binds nothing")
}
