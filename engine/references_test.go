package engine_test

import (
	"strings"
	"testing"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

var references = []struct {
	name, scene, camera string
	seconds             float64
	changes             string
}{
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

func TestTheReferenceImages(t *testing.T) {
	slow.Test(t)
	worlds, limit := map[string]*scene.Scene{}, referenceLimit(t)
	for _, r := range references {
		if worlds[r.scene] == nil && r.scene != "" {
			var err error
			worlds[r.scene], err = scenes.Load(r.scene)
			rendertest.Check(t, err)
			scenes.ShrinkLamps(worlds[r.scene]) // Sizes have tests of their own.
		}
		for _, geometry := range []string{"compute", "raster"} {
			t.Run(r.name+"/"+geometry, func(t *testing.T) {
				world, camera := worlds[r.scene], scene.Camera{}
				if world != nil {
					world.SetTime(r.seconds)
					for _, c := range world.Cameras() {
						if c.Name == r.camera {
							camera = c
						}
					}
				}
				got := engine.DrawReference(t, world, camera, max(4, longer[r.name]), strings.TrimSpace("geometry="+geometry+" "+r.changes))
				rendertest.MatchReference(t, "testdata/references/"+r.name+".png", got, limit)
			})
		}
	}
}
