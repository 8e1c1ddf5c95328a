package engine_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

type reference struct {
	name, scene, camera string
	seconds             float64
	changes             string
}

var references = []reference{
	{"courtyard", "showcase", "courtyard", 0, ""},
	{"arcade", "showcase", "arcade", 0, ""},
	{"table", "showcase", "table", 0, ""},
	{"sunward", "showcase", "sunward", 0, ""},
	{"guard", "showcase", "guard", 1, ""},
	{"narrow", "showcase", "rooftops", 0, "scale=0.5"},
	{"storm", "showcase:100", "courtyard", 2, ""},
	{"hair", "hair", "portrait", 0, ""},
	{"fluids", "fluids", "cave", 2, ""},
	{"baked", "room", "door", 0, ""},
	{"gi", "room", "door", 0, "baked-lighting=off gi=on traced-shadows=on"},
	{"city", "city:2000:20", "skyline", 1, ""},
	{"everything", "", "", 0, "exposure=0"}, // TAA magnifies the least change of exposure at its tiny emitter.
}

// longer has the frames of the pictures in which one sample of a lantern, a glint or the sky between leaves outweighs several others.
var longer = map[string]int{"arcade": 12, "sunward": 24}

// referenceLimit leaves room for what differs between rasterisers and drivers: a few pixels on
// edges, and a bin of the exposure's histogram.
// The references were drawn on a CPU. Each GPU has an anisotropic filter of its own, which at this
// size accounts for up to 7.4 codes on an H200.
func referenceLimit(t *testing.T) rendertest.Difference {
	devices, err := engine.Devices()
	if rendertest.Check(t, err); devices[0].Kind != "cpu" {
		return rendertest.Difference{RMS: 9, Largest: 200}
	}
	return rendertest.Difference{RMS: 3, Largest: 200}
}

// A change of rasteriser draws the sky's maps again, so each takes all of a scene's pictures in turn.
func TestTheReferenceImages(t *testing.T) {
	slow.Frames(t)
	byScene, limit := map[string][]reference{}, referenceLimit(t)
	for _, r := range references {
		byScene[r.scene] = append(byScene[r.scene], r)
	}
	for _, name := range slices.Sorted(maps.Keys(byScene)) {
		var world *scene.Scene
		for _, geometry := range []string{"compute", "raster"} {
			for _, r := range byScene[name] {
				t.Run(r.name+"/"+geometry, func(t *testing.T) {
					if world == nil && name != "" {
						var err error
						world, err = scenes.Load(name)
						rendertest.Check(t, err)
						scenes.ShrinkLamps(world) // Sizes have tests of their own.
					}
					got := r.draw(t, world, geometry)
					rendertest.MatchReference(t, "testdata/references/"+r.name+".png", got, limit)
				})
			}
		}
	}
}

func (r reference) draw(t *testing.T, world *scene.Scene, geometry string) *hdr.Image {
	var camera scene.Camera
	if world != nil {
		world.SetTime(r.seconds)
		for _, c := range world.Cameras() {
			if c.Name == r.camera {
				camera = c
			}
		}
	}
	return engine.DrawReference(t, world, camera, max(4, longer[r.name]), strings.TrimSpace("geometry="+geometry+" "+r.changes))
}
