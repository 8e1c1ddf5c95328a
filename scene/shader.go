package scene

import "github.com/keel/keel/internal/data/materialshader"

// Shader is a host's own GLSL for a surface and its vertices, compiled for Keel's passes. Package
// asset/shader loads one. It never changes, so any number of materials, scenes and renderers may share it.
type Shader materialshader.Program
