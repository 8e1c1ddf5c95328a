package viewer

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
)

// screenshot draws a frame without the viewer's panels, and saves it in the current folder.
func (v *Viewer) screenshot(elapsed time.Duration) {
	v.wantsScreenshot, v.overlay.stale = false, true
	v.accepted(v.renderer.SetUI())
	v.draw(elapsed)
	name := unusedName(".png", ".pq.png")
	saved, err := name+".png", playback.Save(v.renderer, engine.SDR, name+".png", 0)
	if v.renderer.Display().Signal == "HDR10" {
		saved, err = saved+" and "+name+".pq.png", cmp.Or(err, playback.Save(v.renderer, engine.HDR10, name+".pq.png", v.Config.Settings.PeakNits))
	}
	if err != nil {
		v.say("%v", err)
	} else {
		v.say("saved %s", saved)
	}
}

// unusedName returns one that no file in the current folder has, with any of some extensions.
func unusedName(extensions ...string) string {
	for i := 1; ; i++ {
		name := fmt.Sprintf("keel-%03d", i)
		if !slices.ContainsFunc(extensions, func(extension string) bool { _, err := os.Lstat(name + extension); return err == nil }) {
			return name
		}
	}
}
