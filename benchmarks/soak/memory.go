package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// footprint is the bytes in use, of each of kinds.
type footprint [len(kinds)]uint64

// The slack is for buffers that take turns, and for what malloc and the driver keep.
var kinds = [...]struct {
	name  string
	slack uint64
}{{"Go heap", 2 << 20}, {"C heap", 8 << 20}, {"RSS", 64 << 20}, {"Vulkan", 2 << 20}}

// measure takes a renderer to the same state every time: small, and with an empty scene.
func measure(r *engine.Renderer) (footprint, error) {
	if err := cmp.Or(r.Resize(16, 16), r.SetView("final"), r.SetSettings(settings.Classic())); err != nil {
		return footprint{}, err
	}
	last, err := unload(r)
	if err != nil {
		return footprint{}, err
	}
	runtime.GC() // A pool empties in two collections.
	debug.FreeOSMemory()
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	cHeap := trimCHeap()
	return footprint{heap.HeapAlloc, cHeap, residentBytes(), last.DeviceBytes}, nil
}

// unload draws an empty scene until what the last one had is freed.
func unload(r *engine.Renderer) (engine.Stats, error) {
	var last []engine.Stats
	empty := &scene.Scene{}
	for range 8 { // What was retired goes a few frames later.
		_, err := r.Render(empty, scene.Camera{}, step)
		if err == nil {
			last, err = r.Finish()
		}
		if err != nil {
			return engine.Stats{}, err
		}
	}
	return last[0], nil
}

// residentBytes is zero on a system that has no /proc.
func residentBytes() uint64 {
	var size, pages uint64
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(text), &size, &pages)
	}
	return pages * uint64(os.Getpagesize())
}

func mebibytes(bytes uint64) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }

func (f footprint) String() (text string) {
	for i, kind := range kinds {
		text += ", " + kind.name + " " + mebibytes(f[i])
	}
	return text[2:]
}

func (f footprint) growthSince(before footprint) (err error) {
	for i, kind := range kinds {
		if f[i] > before[i]+kind.slack {
			err = errors.Join(err, fmt.Errorf("%s memory grew from %s to %s in the second lap", kind.name, mebibytes(before[i]), mebibytes(f[i])))
		}
	}
	return err
}
