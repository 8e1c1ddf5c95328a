package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/passes"
)

// UIList is a list of triangles, in the form that immediate-mode UI libraries produce. Fill in
// its fields from such a library, or let its methods do so. The zero UIList is empty.
//
// For Dear ImGui, a list is an ImDrawList: Vertices is VtxBuffer, the indices are IdxBuffer, and a command's
// FirstIndex, IndexCount and BaseVertex are IdxOffset, ElemCount and VtxOffset. For Nuklear, have nk_convert write
// positions and UVs as floats, and colours as NK_FORMAT_R8G8B8A8.
//
// Colours have straight alpha, and blend in sRGB. A texture is known by its pointer, has no mips, and is clamped at
// its edges. After changing its texels, call [Renderer.UpdateImage]. When an atlas grows, give a new pointer.
type UIList struct {
	Vertices []UIVertex
	// Indices or Indices16, but not both, holds three for each triangle, wound either way.
	Indices   []uint32
	Indices16 []uint16
	// Commands are drawn in order.
	Commands []UICommand
}

// UIVertex is a corner of a triangle. It has the layout of Dear ImGui's ImDrawVert.
type UIVertex struct {
	// X and Y are in output pixels, from the top left.
	X, Y float32
	// U and V run from 0 to 1 across the texture, from its top left, and are clamped.
	U, V float32
	// Color is sRGB, and multiplies the texture. In HDR, white is as bright as the setting UINits.
	Color color.NRGBA
}

// UICommand draws a run of a list's triangles.
type UICommand struct {
	// Clip holds the pixels that may be drawn. If it is empty, none are.
	Clip image.Rectangle
	// Texture is sRGB. Nil means white. It is uploaded when a UI first uses it, and stays on
	// the device for as long as the current UI does.
	Texture *image.NRGBA
	// Nearest reads the nearest texel, as for pixel art, and does not filter bilinearly.
	Nearest bool
	// FirstIndex and IndexCount pick the indices, and BaseVertex is added to each.
	FirstIndex, IndexCount, BaseVertex int
}

// SetUI copies lists to be drawn in order over the image and the HUD, at the output's size, in
// every frame until the next call. With none, it removes the UI. If it fails, the old UI stays.
//
// It allocates only for a new texture, or for more triangles than ever before. The Linear output
// never has a UI.
func (r *Renderer) SetUI(lists ...UIList) error {
	if r.passes == nil {
		return errClosed
	}
	ui := &r.spareUI
	ui.Vertices, ui.Indices, ui.Draws = ui.Vertices[:0], ui.Indices[:0], ui.Draws[:0]
	for i := range lists {
		if err := lists[i].appendTo(ui); err != nil {
			return fmt.Errorf("UI list %d: %w", i, err)
		}
	}
	return cmp.Or(r.passes.SwapUI(ui), r.device.ValidationErrors())
}

func (l *UIList) appendTo(ui *passes.UI) (err error) {
	if len(l.Indices) > 0 && len(l.Indices16) > 0 {
		return errors.New("it has both Indices and Indices16; fill in only one")
	}
	for i := range l.Commands {
		if len(l.Indices16) > 0 {
			err = appendCommand(ui, &l.Commands[i], l.Indices16, l.Vertices)
		} else {
			err = appendCommand(ui, &l.Commands[i], l.Indices, l.Vertices)
		}
		if err != nil {
			return fmt.Errorf("command %d: %w", i, err)
		}
	}
	for _, v := range l.Vertices {
		ui.Vertices = append(ui.Vertices, hud.Vertex(v))
	}
	return nil
}

// appendCommand checks a command whose vertices are about to follow those of ui.
func appendCommand[Index uint16 | uint32](ui *passes.UI, c *UICommand, indices []Index, vertices []UIVertex) error {
	switch {
	case c.FirstIndex < 0 || c.IndexCount < 0 || c.IndexCount > len(indices)-c.FirstIndex:
		return fmt.Errorf("it takes %d indices from %d on, and the list has %d", c.IndexCount, c.FirstIndex, len(indices))
	case c.IndexCount%3 != 0:
		return fmt.Errorf("%d indices are not a whole number of triangles", c.IndexCount)
	}
	draw := passes.UIRun{Texture: c.Texture, Nearest: c.Nearest, First: len(ui.Indices), Count: c.IndexCount}
	var left, top, right, bottom float32 = farthestPixel, farthestPixel, 0, 0
	for _, index := range indices[c.FirstIndex:][:c.IndexCount] {
		at := int(index) + c.BaseVertex
		if at < 0 || at >= len(vertices) {
			return fmt.Errorf("index %d, with a base vertex of %d, is outside the list's %d vertices", index, c.BaseVertex, len(vertices))
		}
		v := &vertices[at]
		if !vecmath.Finite(v.X + v.Y + v.U + v.V) {
			return fmt.Errorf("vertex %d is not finite", at)
		}
		left, top, right, bottom = min(left, v.X), min(top, v.Y), max(right, v.X), max(bottom, v.Y)
		ui.Indices = append(ui.Indices, uint32(len(ui.Vertices)+at))
	}
	touched := image.Rectangle{image.Pt(int(max(left, 0)), int(max(top, 0))), image.Pt(int(min(right, farthestPixel))+1, int(min(bottom, farthestPixel))+1)}
	draw.Clip = c.Clip.Intersect(touched)
	ui.Draws = append(ui.Draws, draw)
	return nil
}

// farthestPixel is past the edge of any output.
const farthestPixel = 1 << 20
