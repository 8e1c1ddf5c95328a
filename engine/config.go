package engine

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/hostpass"
	"github.com/keel/keel/settings"
)

// Config says what a Renderer draws, and on what.
type Config struct {
	// Width and Height are the size of the output, in pixels.
	Width, Height int
	// Settings are the effects, and the time budget. Zero means [settings.Campaign]. Where nothing
	// presents the frames, with no Window or Host, it then has no budget, and so draws at full width.
	Settings settings.Settings
	// Outputs are the images that each frame makes. Zero means SDR alone.
	Outputs Output
	// View is one of [Views]. Empty means "final".
	View string
	// Reference draws with a path tracer, as ground truth for the usual picture. Each frame adds a
	// sample to every pixel, until the scene, the camera or the lighting changes. The first waits
	// while trees are built. View must be "final" or "nits", and it runs no custom passes.
	Reference bool
	// Grade is the grade's LUT to start with; see [Renderer.SetGrade]. Nil means none.
	Grade *hdr.LUT
	// Window is where each frame is presented. Nil means nowhere. With a window, zero Outputs
	// means only the one that it shows.
	Window *Window

	// Host is a Vulkan device of the program's own to draw on. Nil means that Keel makes one.
	// With it, Window, Device and Validate must be zero.
	Host *Host
	// Share is a renderer whose device to draw on, as for a second scene. Each keeps its own size,
	// settings and history, and they may be closed in any order. With it, Window, Host and Device
	// must be zero, and that renderer's DeviceMemoryMiB, Validate, CacheDir and Logger apply, as does its Trace if this has none.
	Share *Renderer

	// Device picks a device by a part of its name. Empty means the first of [Devices].
	Device string
	// DeviceMemoryMiB has the device act as one with only so much memory, for tests and benchmarks, or
	// to leave the rest to the host. Zero means all that the driver offers.
	DeviceMemoryMiB int
	// Validate turns on Vulkan's validation, synchronisation included. Any message from it
	// becomes an error.
	Validate bool
	// CacheDir is where compiled shaders are kept between runs. Empty means a folder named keel
	// in the user's cache folder, and [os.DevNull] means nowhere.
	CacheDir string
	// Logger hears of devices, swapchains and compiling, and of each new one of [Stats.Warnings], and
	// nothing in a steady frame. Nil means silence.
	Logger *slog.Logger
	// Trace records the renderer's work on the CPU and the GPU. Nil means no record.
	Trace *Trace

	sharesWindow bool // The renderer that it shares has a window.
	custom       *hostpass.Set
	viewports    frame.Viewports // Those of the last frame.
	debug        frame.Debug
	validateAll  bool // With Validate, even a CPU compiles the pipelines that no frame uses.
	apart        bool // With Share, it shares no meshes or images.
}

// Output is a set of the images that a frame can make.
type Output uint8

// The outputs. Each is read with the Renderer's method of the same name.
const (
	SDR    Output = 1 << spirv.EncodeSRGB
	HDR10  Output = 1 << spirv.EncodePQ
	Linear Output = 1 << spirv.EncodeLinear
)

var views = [...]string{
	spirv.ViewFinal: "final", spirv.ViewNits: "nits",
	spirv.ViewBaseColor: "base-color", spirv.ViewNormal: "normal", spirv.ViewRoughness: "roughness",
	spirv.ViewMetallic: "metallic", spirv.ViewSpecular: "specular", spirv.ViewShadingModel: "shading-model",
	spirv.ViewVelocity: "velocity", spirv.ViewDepth: "depth", spirv.ViewAO: "ao", spirv.ViewMaterialAO: "material-ao",
	spirv.ViewReflections: "reflections", spirv.ViewTiles: "tiles", spirv.ViewLights: "lights", spirv.ViewOccluded: "occluded",
}

// Views lists what a renderer can show: the final image, and the things that go into it.
// The Linear output holds a view's values, and the others hold a picture of them.
func Views() []string { return slices.Clone(views[:]) }

var defaultSettings = settings.Campaign()

// resolved checks the config, and fills in its defaults.
func (c Config) resolved() (frame.Config, error) {
	view := slices.Index(views[:], cmp.Or(c.View, "final"))
	d := frame.Config{
		Settings: cmp.Or(c.Settings, defaultSettings), Debug: c.debug, Viewports: c.viewports,
		ViewConfig: frame.ViewConfig{Width: c.Width, Height: c.Height, Outputs: uint8(cmp.Or(c.Outputs, SDR)), Shown: uint32(view), Custom: c.custom, Reference: c.Reference},
	}
	if c.Settings == (settings.Settings{}) && c.Window == nil && c.Host == nil && !c.sharesWindow {
		d.Settings.BudgetMS = 0
	}
	switch {
	case c.Width < 1 || c.Height < 1:
		return d, fmt.Errorf("the output is %dx%d, and must be at least 1x1", c.Width, c.Height)
	case max(c.Width, c.Height) > limits.OutputSide:
		return d, gpu.Unsupported("the output is %dx%d, and no side may be over %d", c.Width, c.Height, limits.OutputSide)
	case c.DeviceMemoryMiB < 0 || c.DeviceMemoryMiB > 1<<30:
		return d, fmt.Errorf("the device's memory cannot be limited to %d MiB", c.DeviceMemoryMiB)
	case c.Outputs&^(SDR|HDR10|Linear) != 0:
		return d, fmt.Errorf("outputs %#b are not all known", c.Outputs)
	case view < 0:
		return d, fmt.Errorf("there is no view %q; there are %s", c.View, strings.Join(views[:], ", "))
	case c.Reference && !d.ShowsColor():
		return d, fmt.Errorf("the path tracer has no view %q; it has final and nits", c.View)
	case c.Reference && c.custom != nil:
		return d, errors.New("the path tracer has no G-buffer, so it runs no custom passes")
	}
	err := d.Settings.Validate()
	if c.Reference {
		d.Settings = forReference(d.Settings)
	}
	return d, err
}

// forReference turns off what stands in for tracing, or saves time at the picture's cost.
func forReference(s settings.Settings) settings.Settings {
	s.Scale, s.Supersample, s.Upscale, s.TAA, s.Sharpen = 1, 1, 1, false, 0
	s.Probes, s.BakedLighting, s.SpecularAA, s.Geometry = false, false, false, settings.RasterGeometry
	return s
}

// open returns a handle on the device that the config asks for.
func (c Config) open() (*gpu.Device, error) {
	switch {
	case c.Window != nil && c.Window.NewSurface == nil:
		return nil, errors.New("the window has no NewSurface")
	case c.Host != nil && (c.Window != nil || c.Device != "" || c.Validate):
		return nil, errors.New("with Config.Host, the device, its validation and its window are the host's; leave Window, Device and Validate zero")
	case c.Share != nil && (c.Window != nil || c.Host != nil || c.Device != ""):
		return nil, errors.New("with Config.Share, the device is already chosen; leave Window, Host and Device zero")
	case c.Share != nil && c.Share.passes == nil:
		return nil, fmt.Errorf("Config.Share: %w", errClosed)
	case c.Share != nil:
		return c.Share.device.Fork(), nil
	}
	return gpu.Open(gpu.Options{
		Name: c.Device, Validate: c.Validate, ValidateOnlyUsed: !c.validateAll, CacheDir: c.cacheDir(), Window: (*gpu.Window)(c.Window),
		Host: c.Host.lent(), Logger: c.Logger, Compiled: c.Trace.compiled, MemoryLimit: uint64(c.DeviceMemoryMiB) << 20,
		OtherRayPath: c.debug.OtherRayPath,
	})
}

func (c Config) cacheDir() string {
	if c.CacheDir == os.DevNull {
		return ""
	}
	if folder, err := os.UserCacheDir(); c.CacheDir == "" && err == nil {
		return filepath.Join(folder, "keel")
	}
	return c.CacheDir
}
