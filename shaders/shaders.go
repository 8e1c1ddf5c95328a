// Package shaders offers the GLSL that a host's own shaders may include.
//
// The files under include/ are a promise, like the Go API: every name in them starts with keel,
// Keel or KEEL_, and keeps its meaning. The other files in this folder are Keel's own, and change
// freely.
//
// The command keelglsl runs glslc with the includes of the version of Keel in go.mod:
//
//	go run github.com/keel/keel/cmd/keelglsl -O outline.comp -o outline.comp.spv
package shaders

import (
	"embed"
	"io/fs"
)

//go:embed include *.glsl *.comp *.frag
var files embed.FS

// Includes returns the files by the paths under which a shader includes them, such as
// keel/frame.glsl. [os.CopyFS] makes a folder of them for a compiler's -I.
func Includes() fs.FS {
	includes, _ := fs.Sub(files, "include") // The path is well formed.
	return includes
}

// Sources returns Keel's own GLSL, with the includes in a folder named include. Package
// asset/shader compiles custom materials with it. Nothing outside that folder is a promise.
func Sources() fs.FS { return files }
