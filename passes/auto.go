package passes

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// chooseGeometry leaves a config with a rasteriser that the device has.
func chooseGeometry(device *gpu.Device, config *frame.Config) error {
	g := &config.Settings.Geometry
	var width, height int
	for view := range config.Others + 1 {
		if w, h := config.SceneSize(view); w*h > width*height {
			width, height = w, h
		}
	}
	fits := gpu.SizeOf[uint64](width*height) <= device.MaxBufferBytes()
	switch computes := *g == settings.ComputeGeometry || *g == settings.HybridGeometry; {
	case computes && !device.HasWideAtomics():
		return gpu.Unsupported("geometry=compute and hybrid need 64-bit atomics, which %s lacks; use auto or raster", device.Name)
	case computes && !fits:
		return gpu.Unsupported("geometry=compute or hybrid at %dx%d needs a larger buffer than %s allows; use auto or raster", width, height, device.Name)
	case *g != settings.AutoGeometry:
		return nil
	}
	if *g = settings.RasterGeometry; !device.HasWideAtomics() || !fits || !device.HasRasterHardware() {
		return nil
	}
	faster, err := device.Remember("geometry", []string{"raster", "compute"}, func() (string, error) { return raceGeometry(device) })
	if faster == "compute" {
		*g = settings.ComputeGeometry
	}
	return err
}

// raceGeometry names the rasteriser that fills the G-buffer sooner.
func raceGeometry(device *gpu.Device) (faster string, err error) {
	own := device.Fork()
	defer func() { err = cmp.Or(err, own.Close()) }()
	var timers [2]func() (float64, error)
	for i, geometry := range [...]settings.Geometry{settings.RasterGeometry, settings.ComputeGeometry} {
		trial, err := New(own, nil)
		if err != nil {
			return "", err
		}
		defer trial.Close()
		if timers[i], err = trial.timeGeometry(own, geometry); err != nil {
			return "", err
		}
	}
	return race(timers[0], timers[1])
}

// A GPU that has been idle runs slowly at first, and its memory and its cores speed up at different times. So the
// rasterisers take turns for raceMS of GPU time, and only the later half counts.
const raceMS, leastTurns, mostTurns = 300, 4, 1000

// race takes functions that time a frame. The hardware's rasteriser wins a near tie, since it needs less memory.
func race(raster, compute func() (ms float64, err error)) (string, error) {
	var ratios []float64
	for spent := 0.0; len(ratios) < leastTurns || spent < raceMS && len(ratios) < mostTurns; {
		rasterMS, errRaster := raster()
		computeMS, errCompute := compute()
		if err := cmp.Or(errRaster, errCompute); err != nil {
			return "", err
		}
		ratios, spent = append(ratios, (computeMS+1e-6)/(rasterMS+1e-6)), spent+rasterMS+computeMS
	}
	ratios = ratios[len(ratios)/2:]
	if slices.Sort(ratios); ratios[len(ratios)/2] < 0.8 {
		return "compute", nil
	}
	return "raster", nil
}

// timeGeometry returns a function that times a frame, of a scene with both large and small triangles.
func (r *Renderer) timeGeometry(device *gpu.Device, geometry settings.Geometry) (func() (float64, error), error) {
	world, ball := &scene.Scene{}, meshgen.Mesh(nil, meshgen.Sphere(0.4, 24))
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Floor(200))})
	for i := range 256 {
		world.Add(scene.Node{Mesh: ball, Transform: mgl32.Translate3D(float32(i%16)-7.5, 0.4, -float32(i/16))})
	}
	s := settings.Classic()
	s.Geometry, s.DetailError, s.Decals, s.TAA, s.AsyncCompute = geometry, 0, false, false, false
	config := frame.Config{Settings: s, ViewConfig: frame.ViewConfig{Width: 1280, Height: 720, Outputs: 1 << spirv.EncodeLinear, Shown: spirv.ViewDepth}}

	r.Context.Configure(config)
	plan := r.Declare(device, config, declare)
	if err := plan.Build(context.Background(), device); err != nil {
		return nil, err
	}
	r.plan = plan
	in := frame.Input{Source: world, SceneWidth: config.Width}
	in.Cameras[0].Camera = scene.Camera{Eye: mgl32.Vec3{0, 3, 3}, Target: mgl32.Vec3{0, 0, -3}}
	return func() (float64, error) {
		if _, err := r.Draw(&in); err != nil {
			return 0, err
		}
		timings, err := r.Runner().Timings(nil, 0)
		total, _ := graph.Busy(timings)
		return total, err
	}, nil
}
