// Package fx simulates wind and particles. It needs neither cgo nor a device.
//
// A [Wind] is a field that game code may sample. An [Effect] is plain data, written in Go or read
// from TOML by package stage, and a [Player] runs one. A scene runs its players by its own clock,
// and a renderer draws them. docs/guide/effects.md is the manual.
//
// Particles are drawn where they are between two steps, so the result is the same at any frame rate. Each feels the
// wind anew in every eighth step. An effect is simulated around the place where it started, and is replayed around
// a new one once its emitter is 16 km from there.
//
// [Compile] writes AVX2 assembly beside its Go because Go does not vectorise. On amd64, both give the generic
// player's particles bit for bit, unless GOAMD64=v3 lets Go fuse multiplications with additions.
package fx
