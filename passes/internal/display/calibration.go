package display

import (
	"image"

	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/settings"
)

// calibration draws two rows of patches, each ending in one at the present setting. They are small
// and on black, since a display dims as more of it is lit.
//
// A display clips at its peak. So a centre that is at least that bright melts into a frame of
// 10,000 nits.
func (o *overlayPrimitives) calibration(area image.Rectangle, s *settings.Settings) {
	const columns = 8
	pitch := area.Dx() / columns
	side, lettered := min(pitch/2, area.Dy()/6), pitch >= hud.TextWidth("now 10000")
	for i, row := range [...]struct {
		advice string
		framed bool
		nits   [columns]float32
	}{
		{"peak-nits: the first square with no darker centre, on an HDR display", true, [...]float32{300, 400, 600, 1000, 1500, 2000, 4000, s.PeakNits}},
		{"paper-white-nits: the square that looks like paper in this room", false, [...]float32{80, 100, 150, 203, 250, 300, 400, s.PaperWhiteNits}},
	} {
		top := area.Min.Y + (1+i)*area.Dy()/3 - side/2 + (2*i-1)*area.Dy()/24
		if lettered {
			o.text(middle(area)-hud.TextWidth(row.advice)/2, top-2*lineHeight, row.advice, textColor)
		}
		for column, nits := range row.nits {
			patch := box(area.Min.X+column*pitch+(pitch-side)/2, top, side, side)
			if lettered && column == columns-1 {
				o.figure(middle(patch), patch.Max.Y+padding, "now ", nits, "", whiteColor)
			} else if lettered {
				o.figure(middle(patch), patch.Max.Y+padding, "", nits, "", textColor)
			}
			if row.framed {
				o.add(patch, OverlayPrimitive{Kind: PrimitivePatch, Nits: 10000})
				patch = patch.Inset(side / 4)
			}
			o.add(patch, OverlayPrimitive{Kind: PrimitivePatch, Nits: nits})
		}
	}
}
