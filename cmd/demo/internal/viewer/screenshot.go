package viewer

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
)

// screenshot draws a frame without the viewer's panels, and saves it in the current folder.
func (v *Viewer) screenshot(elapsed time.Duration) {
	v.wantsScreenshot, v.overlay.stale = false, true
	v.accepted(v.renderer.SetUI())
	v.draw(elapsed)
	name := unusedName()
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

func unusedName() string {
	for i := 1; ; i++ {
		name := fmt.Sprintf("keel-%03d", i)
		_, errSDR := os.Lstat(name + ".png")
		if _, errHDR10 := os.Lstat(name + ".pq.png"); errSDR != nil && errHDR10 != nil {
			return name
		}
	}
}
