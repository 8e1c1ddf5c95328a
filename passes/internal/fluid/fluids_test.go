package fluid

import (
	"testing"
	"unsafe"

	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/internal/data/spirv"
)

func TestShadersReadASnapshotAsItIs(t *testing.T) {
	var p fluid.Particle
	var shared Particle
	for what, pair := range map[string][2]uintptr{
		"size": {unsafe.Sizeof(p), unsafe.Sizeof(shared)}, "velocity": {unsafe.Offsetof(p.Velocity), unsafe.Offsetof(shared.Velocity)},
		"celsius": {unsafe.Offsetof(p.Celsius), unsafe.Offsetof(shared.Celsius)}, "kind": {unsafe.Offsetof(p.Kind), unsafe.Offsetof(shared.KindAndGrain)},
		"grain": {unsafe.Offsetof(p.Grain), unsafe.Offsetof(shared.KindAndGrain) + 1}, "trails": {fluid.TrailBits, TrailBits},
		"cell":  {unsafe.Sizeof(fluid.Cell(Cell{})), unsafe.Sizeof(Cell{})},
		"water": {uintptr(fluid.Water), spirv.FluidWater}, "lava": {uintptr(fluid.Lava), spirv.FluidLava}, "rock": {uintptr(fluid.Rock), spirv.FluidRock},
		"ice": {uintptr(fluid.Ice), spirv.FluidIce}, "steam": {uintptr(fluid.Steam), spirv.FluidSteam},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: package fluid has %d, and the shaders %d", what, pair[0], pair[1])
		}
	}
}
