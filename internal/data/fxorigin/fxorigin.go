// Package fxorigin gives Keel the methods of an fx.Player that measure from a point of the world, which fx does not export.
// Each function takes a *fx.Player, and then what the method of its name does, with the origin first.
package fxorigin

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

var runTo, sprites, lights any

// Register is how package fx, which imports this one, gives it those methods.
func Register(runFrom, spritesFrom, lightsFrom any) {
	runTo, sprites, lights = runFrom, spritesFrom, lightsFrom
}

// RunTo has toWorld measured from the origin.
func RunTo[Player, Wind any](p Player, origin mgl64.Vec3, seconds float64, toWorld mgl32.Mat4, w Wind) {
	runTo.(func(Player, mgl64.Vec3, float64, mgl32.Mat4, Wind))(p, origin, seconds, toWorld, w)
}

// Sprites has their positions measured from the origin.
func Sprites[Player, Sprite any](p Player, origin mgl64.Vec3, to []Sprite, density float32) []Sprite {
	return sprites.(func(Player, mgl64.Vec3, []Sprite, float32) []Sprite)(p, origin, to, density)
}

// Lights does the same.
func Lights[Player, Light any](p Player, origin mgl64.Vec3, to []Light) []Light {
	return lights.(func(Player, mgl64.Vec3, []Light) []Light)(p, origin, to)
}
