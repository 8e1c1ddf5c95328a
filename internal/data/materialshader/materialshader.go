// Package materialshader is the compiled form of a custom material's shader, kept out of the public API.
package materialshader

import "github.com/keel/keel/internal/data/spirv"

// Variant is one of Keel's shaders that evaluate a material.
type Variant struct {
	// File is its source, and Standard is what that compiles to without a host's code.
	// The one that moves vertices has no such form.
	File, Standard        string
	Shadows, Translucency bool
}

// Variants lists them all, in the order of a program's modules.
var Variants = [...]Variant{
	{File: "visibility_cutout.frag", Standard: spirv.VisibilityCutoutFrag},
	{File: "gbuffer.comp", Standard: spirv.GBuffer},
	{File: "rasterize_visibility.comp", Standard: spirv.RasterizeVisibility},
	{File: "rasterize_shadows.comp", Standard: spirv.RasterizeShadows, Shadows: true},
	{File: "shadows_cutout.frag", Standard: spirv.ShadowsCutoutFrag, Shadows: true},
	{File: "translucency.comp", Standard: spirv.Translucency, Translucency: true},
	{File: "front_layer.comp", Standard: spirv.FrontLayer, Translucency: true},
	vertices: {File: "displace.glsl"},
}

const vertices = 7

// MovesVertices reports whether it runs the host's vertex function, and not its surface function.
func (v *Variant) MovesVertices() bool { return v.Standard == "" }

// Modules is the SPIR-V of each variant. Those of a function that the host has not written are empty.
type Modules [len(Variants)]string

// Program is a host's code in every variant. It never changes. Package scene's Shader
// has the same fields, which is why none is exported.
type Program struct {
	name                                      string
	modules                                   Modules
	animated, animatedAlpha, animatedVertices bool
}

// New returns a program that errors call by name.
func New(name string, modules Modules) *Program {
	p := &Program{name: name, modules: modules, animatedVertices: readsTime(modules[vertices])}
	for i, code := range modules[:vertices] {
		if readsTime(code) {
			p.animated, p.animatedAlpha = true, p.animatedAlpha || Variants[i].Shadows
		}
	}
	return p
}

// Name is the file that it came from. It is empty in the zero Program.
func (p *Program) Name() string { return p.name }

// Animated reports whether anything that its surface function computes depends on the time.
func (p *Program) Animated() bool { return p.animated }

// AnimatedAlpha reports whether its alpha does.
func (p *Program) AnimatedAlpha() bool { return p.animatedAlpha }

// AnimatedVertices reports whether what its vertex function computes does.
func (p *Program) AnimatedVertices() bool { return p.animatedVertices }

// ForSurfaces returns the program if it has a surface function, and otherwise nil. It takes nil too.
func (p *Program) ForSurfaces() *Program {
	if p == nil || p.modules[0] == "" {
		return nil
	}
	return p
}

// ForVertices is ForSurfaces for a vertex function.
func (p *Program) ForVertices() *Program {
	if p == nil || p.modules[vertices] == "" {
		return nil
	}
	return p
}

// VertexModule returns the compute shader that moves vertices.
func (p *Program) VertexModule() string { return p.modules[vertices] }

// InPlaceOf returns the module that stands for a standard one, or that one if it has no material.
func (p *Program) InPlaceOf(standard string) string {
	for i := range vertices {
		if Variants[i].Standard == standard {
			return p.modules[i]
		}
	}
	return standard
}
