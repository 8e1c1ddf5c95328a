package passes

import (
	"cmp"
	"context"
	"math"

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
	// The lists that sort tiles by batch are the largest buffers: a little over 8 bytes a pixel.
	fits := 9*(width+spirv.TileSize)*(height+spirv.TileSize) <= device.MaxBufferBytes()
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

// raceGeometry names the rasteriser that fills the G-buffer sooner. The hardware's wins a near tie,
// since it needs less memory.
func raceGeometry(device *gpu.Device) (string, error) {
	own := device.Fork()
	raster, errRaster := timeGeometry(own, settings.RasterGeometry)
	compute, errCompute := timeGeometry(own, settings.ComputeGeometry)
	if err := cmp.Or(errRaster, errCompute, own.Close()); err != nil || compute > 0.8*raster {
		return "raster", err
	}
	return "compute", nil
}

// timeGeometry returns the milliseconds of the fastest of a few frames, of a scene with both large
// and small triangles.
func timeGeometry(device *gpu.Device, geometry settings.Geometry) (fastest float64, err error) {
	world, ball := &scene.Scene{}, meshgen.Mesh(nil, meshgen.Sphere(0.4, 24))
	world.Add(scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Floor(200))})
	for i := range 256 {
		world.Add(scene.Node{Mesh: ball, Transform: mgl32.Translate3D(float32(i%16)-7.5, 0.4, -float32(i/16))})
	}
	s := settings.Classic()
	s.Geometry, s.DetailError, s.Decals, s.TAA, s.AsyncCompute = geometry, 0, false, false, false
	config := frame.Config{Settings: s, ViewConfig: frame.ViewConfig{Width: 1280, Height: 720, Outputs: 1 << spirv.EncodeLinear, Shown: spirv.ViewDepth}}

	trial, err := New(device, nil)
	if err != nil {
		return 0, err
	}
	defer trial.Close()
	trial.Context.Configure(config)
	plan := trial.Declare(device, config, declare)
	if err := plan.Build(context.Background(), device); err != nil {
		return 0, err
	}
	trial.plan, fastest = plan, math.Inf(1)
	in := frame.Input{Source: world, SceneWidth: config.Width}
	in.Cameras[0].Camera = scene.Camera{Eye: mgl32.Vec3{0, 3, 3}, Target: mgl32.Vec3{0, 0, -3}}
	for range 6 {
		if _, err := trial.Draw(&in); err != nil {
			return 0, err
		}
		timings, err := trial.Runner().Timings(nil, 0)
		if err != nil {
			return 0, err
		}
		total, _ := graph.Busy(timings)
		fastest = min(fastest, total)
	}
	return fastest, nil
}
