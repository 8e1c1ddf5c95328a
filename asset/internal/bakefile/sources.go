package bakefile

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/scene"
)

// Sources is a [bakedlight.Sources] as a file holds it.
type Sources struct {
	Sky                                     lightmap.Sky
	SkyWeight, EmissiveShare, LightStrength float32
	// Lights has one for each of the file's.
	Lights []Source
}

// Source is how a stationary light shone.
type Source struct {
	Color  mgl32.Vec3
	Weight float32
}

// SkyOf takes an environment, and the settings that multiply and turn it.
func SkyOf(e scene.Environment, strength, degrees float32) lightmap.Sky {
	var coarse *lightmap.SkyMap
	if m := e.Panorama; m != nil {
		coarse = lightmap.NewSkyMap(m.Width, m.Height, m.Pix)
	}
	return lightmap.NewSky(coarse, e.Color, strength, degrees)
}

// Sum is the measure of a colour that a source's weight multiplies.
func Sum(c mgl32.Vec3) float32 { return c[0] + c[1] + c[2] }

func (s *Sources) parts() []any {
	return []any{&s.Sky, s.SkyWeight, s.EmissiveShare, s.LightStrength, uint32(len(s.Lights)), s.Lights}
}

func readSources(r *reader) *Sources {
	s := &Sources{Sky: one[lightmap.Sky](r, "sky")}
	s.SkyWeight, s.EmissiveShare, s.LightStrength = one[float32](r, "sources"), one[float32](r, "sources"), one[float32](r, "sources")
	s.Lights = list[Source](r, int(one[uint32](r, "sources")), "sources")
	return s
}

func (s *Sources) check(lights int) error {
	sound := func(numbers ...float32) bool {
		for _, x := range numbers {
			if !(x >= 0 && x <= math.MaxFloat32) {
				return false
			}
		}
		return true
	}
	ok := len(s.Lights) == lights && sound(s.SkyWeight, s.EmissiveShare, s.LightStrength)
	for _, light := range s.Lights {
		ok = ok && sound(light.Weight)
	}
	if !ok {
		return errors.New("its sources do not fit its lights")
	}
	return nil
}
