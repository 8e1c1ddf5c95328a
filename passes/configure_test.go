package passes

import (
	"context"
	"errors"
	"testing"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/passes/internal/probe"
	"github.com/keel/keel/settings"
)

func TestWithAColdCacheAllIsCompiledAhead(t *testing.T) {
	slow.Test(t)
	succeed := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	device, err := gpu.Open(gpu.Options{Validate: true})
	succeed(err)
	defer func() { succeed(device.Close()) }()
	r, err := New(device, nil)
	succeed(err)
	defer r.Close()

	config := frame.Config{Settings: settings.Classic(), ViewConfig: frame.ViewConfig{Width: 8, Height: 8, Outputs: 1 << spirv.EncodeSRGB}}
	_, err = r.Configure(config)
	succeed(err)
	before := device.Compilations()
	config.Settings = settings.Campaign()
	config.Settings.ShadowSize, config.Settings.GI = 256, false // With GI, probes take no pictures.
	if err := r.Prepare(cancelled, config); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled Prepare: %v", err)
	}
	succeed(r.Prepare(t.Context(), config))
	after := device.Compilations()

	prepared, err := r.Configure(config)
	succeed(err)
	forProbes := r.Fork().Declare(device, probe.Config(&r.Settings), declare) // As a frame does, with its rasteriser chosen.
	succeed(forProbes.Build(t.Context(), device))
	forProbes.Free()
	if late := device.Compilations() - after; !prepared || after == before || late != 0 {
		t.Errorf("prepared is %v; Prepare compiled %d pipelines, and left %d", prepared, after-before, late)
	}
}
