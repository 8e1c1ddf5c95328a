package ui

import (
	"cmp"
	"fmt"
	"image"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/render/hud"
)

// List is the host's lists, checked and joined into one. Its texture coordinates run from 0 to 1.
type List struct {
	Vertices []hud.Vertex
	Indices  []uint32
	Draws    []Run
}

// Run is some of a list's indices.
type Run struct {
	// Clip is no larger than the triangles.
	Clip         image.Rectangle
	Texture      *image.NRGBA
	Nearest      bool
	First, Count int
}

// overlay is what is drawn over the outputs.
type overlay struct {
	List
	lines    []Line
	textures hostTextures
	// The samplers of those.
	bilinear, nearest gpu.Sampler

	// A hud.Vertex has the layout of this package's Vertex.
	hud               []hud.Vertex
	hudBounds, bounds image.Rectangle // The latter holds all but the lines.
}

func (o *overlay) Close(*gpu.Device) { o.textures.keepOnly(nil) }

// SwapLines takes the debug lines, and leaves the last in their place.
func SwapLines(c *frame.Context, lines *[]Line) {
	o := frame.PerScene[overlay](c)
	o.lines, *lines = *lines, o.lines
}

// Swap is SwapLines for the host's triangles. If it fails, the old ones stay.
func Swap(c *frame.Context, list *List) error {
	o := frame.PerScene[overlay](c)
	err := o.prepareFor(c, list)
	if err == nil {
		o.List, *list = *list, o.List
	}
	clear(list.Draws)
	o.textures.keepOnly(o.Draws)
	return cmp.Or(err, c.Device.Send())
}

// prepareFor makes all that a list needs, and leaves the current one able to be drawn.
func (o *overlay) prepareFor(c *frame.Context, list *List) (err error) {
	for _, d := range list.Draws {
		if !isText(d) {
			if err := o.textures.acquire(c.Scene, d.Texture); err != nil {
				return fmt.Errorf("a texture of the UI: %w", err)
			}
		}
	}
	sampler := gpu.SamplerDesc{WrapU: gpu.Clamp, WrapV: gpu.Clamp, NoMips: true}
	if o.bilinear, err = c.Device.Sampler(sampler); err != nil {
		return err
	}
	sampler.NearestMag, sampler.NearestMin = true, true
	o.nearest, err = c.Device.Sampler(sampler)
	return err
}

// isText reports whether a draw can use the HUD's copy of the font, and so needs no texture.
func isText(d Run) bool { return d.Texture == hud.Font() && d.Nearest }

// hostTextures holds the host's images on the device for as long as they are in use.
type hostTextures struct {
	held map[*image.NRGBA]*hostTexture
}

type hostTexture struct {
	*gpuscene.Picture
	kept bool
}

// acquire holds an image until keepOnly finds no run that has it. Nil needs no holding.
func (t *hostTextures) acquire(scene *gpuscene.Scene, m *image.NRGBA) error {
	if m == nil || t.held[m] != nil {
		return nil
	}
	uploaded, err := scene.AcquirePicture(m)
	if err != nil {
		return err
	}
	if t.held == nil {
		t.held = map[*image.NRGBA]*hostTexture{}
	}
	t.held[m] = &hostTexture{Picture: uploaded}
	return nil
}

// keepOnly lets go of the images that none of some runs has.
func (t *hostTextures) keepOnly(runs []Run) {
	for _, r := range runs {
		if held := t.held[r.Texture]; held != nil {
			held.kept = true
		}
	}
	for m, held := range t.held {
		if !held.kept {
			held.Release()
			delete(t.held, m)
		}
		held.kept = false
	}
}

// binding returns an image that is held, or white for nil.
func (t *hostTextures) binding(c *frame.Context, m *image.NRGBA) gpu.Binding {
	if m == nil {
		return c.White()
	}
	return t.held[m].Binding()
}
