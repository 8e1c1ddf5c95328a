package viewer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/keel/keel/benchmarks"
	"github.com/keel/keel/internal/app/settingcost"
	"github.com/keel/keel/internal/base/atomicfile"
)

// costs holds the measurements, and the one that may be under way.
type costs struct {
	known map[string]map[string]settingcost.Cost // By conditions, and then by setting.

	asked  []string // Measured once a frame has said so. Empty, but not nil, means all.
	cancel context.CancelFunc
	done   chan measured
}

type measured struct {
	conditions string
	costs      []settingcost.Cost
	err        error
}

// read starts empty if the file is absent or spoilt: it is only a cache.
func (c *costs) read(path string) {
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &c.known) != nil || c.known == nil {
		c.known = map[string]map[string]settingcost.Cost{}
	}
}

func (c *costs) write(path string) error {
	if path == "" {
		return nil
	}
	data, err := json.Marshal(c.known)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, data)
}

func (c *costs) measuring() bool { return c.done != nil }

func (c *costs) stop() {
	if c.measuring() {
		c.cancel()
		<-c.done
	}
}

// conditions names what a measurement is good for.
func (v *Viewer) conditions() string {
	d, source := v.renderer.Device(), v.World.Name
	if len(v.World.Files) > 0 {
		source, _ = filepath.Abs(v.World.Files[0])
	}
	return fmt.Sprintf("%s, %s, %dx%d, %s", d.Name, d.Driver, v.Config.Width, v.Config.Height, source)
}

// startMeasuring hands the device to a benchmark, which has a renderer and a copy of the scene
// to itself. The window draws nothing meanwhile, since that would be measured too.
func (v *Viewer) startMeasuring() {
	c := &v.costs
	if c.asked == nil {
		return
	}
	_, err := v.renderer.Finish()
	v.accepted(err)
	start := v.rig.Camera
	o := benchmarks.SettingsOptions{Setup: benchmarks.Setup{Config: v.Config, Start: &start, Progress: v.Log}, Only: c.asked, JSON: true}
	o.Config.Window, o.Config.View = nil, ""
	ctx, cancel := context.WithCancel(context.Background())
	done, load, files, result := make(chan measured, 1), v.Load, v.Files, measured{conditions: v.conditions()}
	c.asked, c.cancel, c.done = nil, cancel, done
	go func() {
		defer cancel()
		s, err := load(files)
		var out bytes.Buffer
		if err == nil {
			o.Characters = s.Characters
			err = benchmarks.MeasureSettings(ctx, s.World, &out, o)
		}
		if out.Len() > 0 { // If it was cancelled, these are the settings so far.
			err = cmp.Or(err, json.Unmarshal(out.Bytes(), &result.costs))
		}
		result.err = err
		done <- result
	}()
}

// awaitCosts reports whether a measurement is still under way.
func (v *Viewer) awaitCosts() bool {
	c := &v.costs
	select {
	case result := <-c.done:
		known := map[string]settingcost.Cost{}
		maps.Copy(known, c.known[result.conditions])
		for _, cost := range result.costs {
			known[cost.Name] = cost
		}
		c.known[result.conditions], c.done = known, nil
		if err := cmp.Or(result.err, c.write(v.CostFile)); err != nil {
			v.say("%v", err)
		} else if len(result.costs) == 1 {
			v.say("measured %s", result.costs[0].Name)
		} else {
			v.say("measured %d settings", len(result.costs))
		}
	default:
	}
	return c.measuring()
}
