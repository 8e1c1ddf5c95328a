package main

import "github.com/keel/keel/asset/shader"

func init() {
	kinds = append(kinds, kind{
		name: "shader", short: "Compile custom materials' GLSL for Keel's passes",
		takes: "GLSL that defines keelSurface", helper: shader.Helper, noModels: true,
	})
}
