package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/drawing"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/settings"
)

// Config says what a Renderer draws, and on what.
type Config struct {
	// Width and Height are the size of the output, in pixels.
	Width, Height int
	// Settings are the effects, and the time budget. Zero means [settings.Campaign].
	Settings settings.Settings
	// Outputs are the images that each frame makes. Zero means SDR alone.
	Outputs Output
	// View is one of [Views]. Empty means "final".
	View string
	// Grade is the colour grade to start with; see [Renderer.SetGrade]. Nil means none.
	Grade *hdr.LUT
	// Window is where each frame is presented. Nil means nowhere. With a window, zero Outputs
	// means only the one that it shows.
	Window *Window

	// Device picks a device by a part of its name. Empty means the first of [Devices].
	Device string
	// Validate turns on Vulkan's validation, synchronisation included. Any message from it
	// becomes an error.
	Validate bool
	// CacheDir is where compiled shaders are kept between runs. Empty means a folder named keel
	// in the user's cache folder, and [os.DevNull] means nowhere.
	CacheDir string

	poison *float32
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
	spirv.ViewReflections: "reflections", spirv.ViewTiles: "tiles", spirv.ViewLights: "lights",
}

// Views lists what a renderer can show: the final image, and the things that go into it.
// The Linear output holds a view's values, and the others hold a picture of them.
func Views() []string { return slices.Clone(views[:]) }

var defaultSettings = settings.Campaign()

// resolved checks the config, and fills in its defaults.
func (c Config) resolved() (drawing.Config, error) {
	view := slices.Index(views[:], cmp.Or(c.View, "final"))
	d := drawing.Config{
		Width: c.Width, Height: c.Height, Settings: cmp.Or(c.Settings, defaultSettings),
		Outputs: uint8(cmp.Or(c.Outputs, SDR)), View: uint32(view), Poison: c.poison,
	}
	switch {
	case c.Width < 1 || c.Height < 1:
		return d, fmt.Errorf("the output is %dx%d, and must be at least 1x1", c.Width, c.Height)
	case c.Outputs&^(SDR|HDR10|Linear) != 0:
		return d, fmt.Errorf("outputs %#b are not all known", c.Outputs)
	case view < 0:
		return d, fmt.Errorf("there is no view %q; there are %s", c.View, strings.Join(views[:], ", "))
	}
	return d, d.Settings.Validate()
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
