// Package fx simulates wind and particles. It needs neither cgo nor a device.
//
// A [Wind] is a field that game code may sample. An [Effect] is plain data, written in Go or read
// from TOML by package stage, and a [Player] runs one. A scene runs its players by its own clock,
// and a renderer draws them. docs/effects.md is the manual.
package fx
