package ibl

import "math"

// vec is a direction or a colour. It is a struct because Go keeps the fields of one in
// registers, but not the elements of an array such as mgl32.Vec3.
type vec struct{ x, y, z float32 }

func (a vec) plus(b vec) vec           { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) minus(b vec) vec          { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(k float32) vec      { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float32        { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) sum() float32             { return a.x + a.y + a.z }
func (a vec) length() float32          { return sqrt(a.dot(a)) }
func (a vec) unit() vec                { return a.times(1 / a.length()) }
func (a vec) mix(b vec, t float32) vec { return a.plus(b.minus(a).times(t)) }

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }
