// Package hostpass holds the host's own passes, checked against their shaders and against each other.
// Package engine makes them, and package passes declares them in the frame.
package hostpass

import (
	"image"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

// Point is a place in the frame.
type Point uint8

// The points, in the frame's order.
const (
	AfterGBuffer Point = iota + 1
	AfterLighting
	AfterTranslucency
	AfterTAA
	AfterLens
)

var pointNames = [...]string{"", "AfterGBuffer", "AfterLighting", "AfterTranslucency", "AfterTAA", "AfterLens"}

// Target is one of Keel's images.
type Target uint8

// The targets.
const (
	Depth Target = iota + 1
	GBufferA
	GBufferB
	GBufferC
	GBufferD
	GBufferE
	GBufferF
	SceneColor
	Resolved
	ObjectID
	Targets // One past the last.
)

// targets is what Keel promises of each: its format, and where it can be read and written.
var targets = [Targets]struct {
	Resource
	first, lastRead, lastWrite Point
}{
	Depth:      {Resource{Name: "Depth", Format: gpu.D32F}, AfterGBuffer, AfterLens, 0},
	GBufferA:   {Resource{Name: "GBufferA", Format: gpu.RGB10A2}, AfterGBuffer, AfterLens, AfterGBuffer},
	GBufferB:   {Resource{Name: "GBufferB", Format: gpu.SwizzledBGRA8}, AfterGBuffer, AfterLens, AfterGBuffer},
	GBufferC:   {Resource{Name: "GBufferC", Format: gpu.SwizzledBGRA8}, AfterGBuffer, AfterLens, AfterGBuffer},
	GBufferD:   {Resource{Name: "GBufferD", Format: gpu.SwizzledBGRA8}, AfterGBuffer, AfterLens, AfterGBuffer},
	GBufferE:   {Resource{Name: "GBufferE", Format: gpu.SwizzledBGRA8}, AfterGBuffer, AfterLens, AfterGBuffer},
	GBufferF:   {Resource{Name: "GBufferF", Format: gpu.RG16}, AfterGBuffer, AfterLens, AfterGBuffer},
	SceneColor: {Resource{Name: "SceneColor", Format: gpu.R11G11B10F}, AfterGBuffer, AfterTranslucency, AfterTranslucency},
	Resolved:   {Resource{Name: "Resolved", Format: gpu.RGBA16F, Size: Size{Basis: OfOutput, Divisor: 1}}, AfterTAA, AfterLens, AfterLens},
	ObjectID:   {Resource{Name: "ObjectID", Format: gpu.RG32F}, AfterGBuffer, AfterLens, 0},
}

// Basis is what a size follows.
type Basis uint8

// The bases. The zero Size is the scene's.
const (
	OfScene Basis = iota + 1
	OfOutput
	Fixed
)

// Size is a size that may follow the scene's or the output's.
type Size struct {
	Basis                  Basis
	Divisor, Width, Height int
}

// In returns the size in a frame.
func (s Size) In(scene, output graph.Size) graph.Size {
	switch s.Basis {
	case OfScene:
		return scene.Divided(s.Divisor)
	case OfOutput:
		return output.Divided(s.Divisor)
	case Fixed:
		return graph.Size{Width: s.Width, Height: s.Height}
	}
	return scene
}

// Resource is an image or a buffer that passes bind, known by its pointer.
type Resource struct {
	Name   string
	Format gpu.Format // Zero for a buffer.
	Size   Size
	Bytes  int
	// Target is set if it is one of Keel's, and Texture if it is a picture of the host's.
	Target  Target
	Texture *image.NRGBA
	// Sent is what a buffer starts each frame with, and Received is the host's memory for what it ends with.
	Sent     Snapshot
	Received []byte

	// History says that some pass reads what the last frame left in it. [New] sets it, and Uploaded.
	History  bool
	Uploaded gpu.Binding
}

// Resource describes a target. It returns nil if there is no such one.
func (t Target) Resource() *Resource {
	if t == 0 || t >= Targets {
		return nil
	}
	r := targets[t].Resource
	r.Target = t
	return &r
}

// Access is what a pass does to a resource.
type Access uint8

// The accesses.
const (
	Read Access = iota + 1
	Previous
	Write
	Modify
)

// Writes reports whether the access changes the resource.
func (a Access) Writes() bool { return a == Write || a == Modify }

// Binding is a resource as one pass uses it.
type Binding struct {
	*Resource
	Access Access
}

// Pass is a compute shader or a draw, and what it is given from binding 1 on.
type Pass struct {
	Name string
	At   Point
	Code string
	// Bindings ends with the target, if the pass draws.
	Bindings []Binding
	// Threads, if zero, is set by [New] to the size of its target, or of the first image that it writes.
	Threads         Size
	Async, Animated bool
	// Constants is a pointer of the host's, or nil.
	Constants any
	// Draw is nil for a compute shader. Otherwise Code is the fragment shader.
	Draw *Draw

	// Shader and Push are set by [New].
	Shader *gpu.Shader
	Push   Snapshot
}

// Draw is what a pass that rasterises has besides.
type Draw struct {
	Code         string
	Blend, OnTop bool
	// Count is the host's number of vertices, and Vertices is what this frame found there.
	Count    *int
	Vertices int
}

// ShaderBindings leaves out the target.
func (p *Pass) ShaderBindings() []Binding {
	if p.Draw != nil {
		return p.Bindings[:len(p.Bindings)-1]
	}
	return p.Bindings
}

// Pipeline describes that of a pass that has been checked.
func (p *Pass) Pipeline() gpu.PipelineDesc {
	desc := gpu.PipelineDesc{Name: p.Name, Constants: p.Shader.Defaults}
	if p.Draw == nil {
		desc.Compute = p.Code
		return desc
	}
	desc.Vertex, desc.Fragment, desc.Colors[0] = p.Draw.Code, p.Code, p.Bindings[len(p.Bindings)-1].Format
	if desc.Blends = p.Draw.Blend; !p.Draw.OnTop {
		desc.Depth = gpu.D32F
	}
	return desc
}
