// Package spirv holds the data that Go shares with the GLSL in shaders/, and the compiled form of the
// shaders there, which evaluate materials. A feature keeps what only it needs in its own folder.
//
// The files *_layout.go are the one source of those types: go generate turns them into
// shaders/layout.glsl, and refuses a struct that the two languages would lay out differently.
package spirv

//go:generate go -C ../../.. run ./tools/shadergen
