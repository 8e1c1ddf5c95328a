// Package control times fixed work on the device and on the CPU. None of it is the renderer's, so
// where its time differs between two runs, the machine does: by its clocks, or by other programs.
package control

import (
	"errors"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/keel/keel/benchmarks/internal/report"
	"github.com/keel/keel/internal/base/clock"
	"github.com/keel/keel/internal/gpu"
)

// Version rises with any change to the work.
const Version = 1

const (
	// The device's work is a chain of passes that wait for each other, as a frame is.
	passes                 = 32
	gpuThreads, cpuThreads = 1 << 19, 1 << 11
	sourceWords            = 1 << 22
	tries                  = 5
)

// Timer has a device of its own, so that it leaves the renderer's memory and plan alone.
type Timer struct {
	device         *gpu.Device
	recorder       *gpu.Recorder
	pipeline       *gpu.Pipeline
	source, result *gpu.Buffer
	threads        int
}

// Open takes the name of a device.
func Open(name string) (*Timer, error) {
	device, err := gpu.Open(gpu.Options{Name: name})
	if err != nil {
		return nil, err
	}
	t := &Timer{device: device, threads: gpuThreads}
	if device.Kind == "cpu" {
		t.threads = cpuThreads
	}
	var errs [4]error
	t.recorder, errs[0] = device.NewRecorder(2)
	t.pipeline, errs[1] = device.Pipeline(gpu.PipelineDesc{Name: "control", Compute: workCode})
	t.source, errs[2] = device.NewBuffer(gpu.BufferDesc{Name: "the control's source", Bytes: 4 * sourceWords, Usage: gpu.StorageRead | gpu.CopyTarget}, gpu.Memory{})
	t.result, errs[3] = device.NewBuffer(gpu.BufferDesc{Name: "the control's result", Bytes: 4 * t.threads, Usage: gpu.StorageWrite}, gpu.Memory{})
	if err = errors.Join(errs[:]...); err == nil {
		_, err = t.recorder.Time(func(c *gpu.Commands) {
			c.Fill(t.source, math.Float32bits(0.3))
			t.record(c) // A driver may compile at the first use.
		})
	}
	if err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// Close frees the device.
func (t *Timer) Close() error {
	if t.recorder != nil {
		t.recorder.Close()
	}
	t.source.Close()
	t.result.Close()
	return t.device.Close()
}

// Time returns the medians of a few tries. The renderer should have no frame in flight.
func (t *Timer) Time() (gpuMS, cpuMS float64, err error) {
	var device, host [tries]float64
	for i := range tries {
		times, err := t.recorder.Time(t.record)
		if err != nil {
			return 0, 0, err
		}
		start := clock.Now()
		sortOnEveryCore()
		device[i], host[i] = times[1]-times[0], float64(clock.Since(start))/float64(time.Millisecond)
	}
	return report.Median(device[:]), report.Median(host[:]), nil
}

func (t *Timer) record(c *gpu.Commands) {
	c.Fence()
	c.Timestamp()
	c.Use(t.pipeline)
	c.Bind(0, gpu.Binding{Buffer: t.source}, gpu.Binding{Buffer: t.result})
	for range passes {
		c.Dispatch(t.threads, 1)
		c.Fence()
	}
	c.Timestamp()
}

// sortOnEveryCore takes longer if any is busy, as the frames of a large scene do.
func sortOnEveryCore() {
	var all sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		all.Go(sortKeys)
	}
	all.Wait()
}

// sortKeys is a Shell sort of fixed numbers. The library's sort may change with Go's version.
func sortKeys() {
	keys, state := make([]uint32, 1<<14), uint32(1)
	for i := range keys {
		state = state*1664525 + 1013904223
		keys[i] = state
	}
	for gap := len(keys) / 3; gap > 0; gap = (gap + 1) / 3 {
		for i := gap; i < len(keys); i++ {
			for j := i; j >= gap && keys[j-gap] > keys[j]; j -= gap {
				keys[j-gap], keys[j] = keys[j], keys[j-gap]
			}
		}
	}
}
