package viewer

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/atomicfile"
)

// screenshot draws a frame without the viewer's panels, and saves it in the current folder.
func (v *Viewer) screenshot(elapsed time.Duration) {
	v.wantsScreenshot, v.overlay.stale = false, true
	v.accepted(v.renderer.SetUI())
	v.draw(elapsed)
	name := unusedName()
	saved, err := name+".png", v.saveSDR(name+".png")
	if v.renderer.Display().Signal == "HDR10" {
		saved, err = saved+" and "+name+".pq.png", cmp.Or(err, v.saveHDR10(name+".pq.png"))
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

func (v *Viewer) saveSDR(path string) error {
	m, err := v.renderer.SDR()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return hdr.EncodeSRGBPNG(w, m) })
}

func (v *Viewer) saveHDR10(path string) error {
	m, err := v.renderer.HDR10()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return hdr.EncodePQPNG(w, m, float64(v.Config.Settings.PeakNits)) })
}
