// Package spirv holds Keel's shaders in compiled form, and the data that Go shares with them.
package spirv

//go:generate go run ./gen
