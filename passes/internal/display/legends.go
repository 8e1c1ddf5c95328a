package display

import (
	"image"
	"math"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/hud"
	"github.com/keel/keel/settings"
)

// smallestLegend is the narrowest area that has room for any lettering.
const smallestLegend = 280

func (o *overlayPrimitives) splitLegend(area image.Rectangle) {
	x := int(o.Divider / o.Zoom)
	o.fill(box(x-1, 0, 2, area.Max.Y+margin), panelColor)
	o.fill(box(x, 0, 1, area.Max.Y+margin), textColor)
	if area.Dx() < smallestLegend {
		return
	}
	width := hud.TextWidth("HDR") + 2*padding
	sides := [...]image.Rectangle{box(x-margin-width, area.Min.Y, width, area.Dy()), box(x+margin, area.Min.Y, width, area.Dy())}
	for i, name := range [...]string{"LDR", "HDR"} {
		if r := o.panel(sides[i], hud.TextWidth(name), lineHeight); !r.Empty() {
			o.text(r.Min.X, r.Min.Y, name, textColor)
		}
	}
}

func (o *overlayPrimitives) sweepLegend(area image.Rectangle, whiteNits float32) {
	if r := o.panel(area, smallestLegend-2*padding, lineHeight); !r.Empty() {
		o.figure(middle(r), r.Min.Y, "HDR, with white at ", whiteNits, " nits", textColor)
	}
}

func (o *overlayPrimitives) falseColorLegend(area image.Rectangle, s *settings.Settings) {
	const rampHeight, overhang, spacing = 12, 32, 48
	r := o.panel(area, min(max(area.Dx(), smallestLegend), 440)-2*padding, rampHeight+4+lineHeight)
	if r.Empty() {
		return
	}
	ramp := box(r.Min.X+padding, r.Min.Y, r.Dx()-padding-overhang-padding, rampHeight)
	o.add(ramp, OverlayPrimitive{Kind: PrimitiveRamp})
	xOf := func(nits float32) int {
		return ramp.Min.X + int(math.Log(float64(nits))/math.Log(float64(s.PeakNits))*float64(ramp.Dx()-1))
	}
	tick := func(nits float32, unit string, color uint32) {
		o.fill(box(xOf(nits), ramp.Max.Y, 1, 4), color)
		o.figure(xOf(nits), ramp.Max.Y+4, "", nits, unit, color)
	}
	tick(s.PeakNits, " nits", textColor)
	white, lastFree := xOf(s.PaperWhiteNits), ramp.Max.X-overhang-spacing/3
	if white < lastFree {
		tick(s.PaperWhiteNits, "", whiteColor)
	}
	for _, nits := range [...]float32{1, 3, 10, 30, 100, 1000} {
		if x := xOf(nits); x < lastFree && max(x-white, white-x) > spacing*2/3 {
			tick(nits, "", textColor)
		}
	}
}

func (o *overlayPrimitives) warningsLegend(area image.Rectangle) {
	const swatch, gap = 12, 16
	names := [...]string{"LDR clips", "HDR peak", "out of gamut"}
	r := o.panel(area, hud.TextWidth(names[0])+hud.TextWidth(names[1])+hud.TextWidth(names[2])+3*(swatch+padding)+2*gap, lineHeight)
	if r.Empty() {
		return
	}
	x := r.Min.X
	for i, color := range [...]uint32{spirv.WarnClipped, spirv.WarnPeak, spirv.WarnGamut} {
		o.fill(box(x, r.Min.Y+2, swatch, swatch), 0xff000000|color)
		o.text(x+swatch+padding, r.Min.Y, names[i], textColor)
		x += swatch + padding + hud.TextWidth(names[i]) + gap
	}
}

// scopes draws the waveform and the histogram in the bottom corners of an area, and returns their
// top. Both have ST 2084's scale, with lines at paper white and at the peak.
func (o *overlayPrimitives) scopes(area image.Rectangle, s *settings.Settings) (top int) {
	size := image.Pt(min(area.Dx()/2-margin/2, 440), min(area.Dy()*2/5, 200))
	waveform := box(area.Min.X, area.Max.Y-size.Y, size.X, size.Y)
	histogram := waveform.Add(image.Pt(area.Dx()-size.X, 0))
	o.fill(waveform, panelColor)
	o.fill(histogram, panelColor)
	lettered := size.X >= smallestLegend && size.Y >= 6*lineHeight
	if lettered {
		waveform, histogram = waveform.Inset(2*padding), histogram.Inset(padding)
		waveform.Min.X += hud.TextWidth("10000") + padding
		histogram.Min.X, histogram.Max.X, histogram.Max.Y = histogram.Min.X+padding, histogram.Max.X-hud.TextWidth("100"), histogram.Max.Y-lineHeight
		o.text(histogram.Max.X-hud.TextWidth("nits")-padding, histogram.Min.Y, "nits", textColor)
	}
	rule := func(nits float32, color uint32) (x, y int) {
		share := hdr.EncodePQ(float64(nits))
		x, y = histogram.Min.X+int(share*float64(histogram.Dx()-1)), waveform.Max.Y-1-int(share*float64(waveform.Dy()-1))
		o.fill(box(x, histogram.Min.Y, 1, histogram.Dy()), color)
		o.fill(box(waveform.Min.X, y, waveform.Dx(), 1), color)
		return x, y
	}
	for _, nits := range [...]float32{1, 10, 100, 1000, 10000} {
		if x, y := rule(nits, gridColor); lettered {
			o.figure(x, histogram.Max.Y+2, "", nits, "", textColor)
			o.figure(waveform.Min.X-padding-hud.TextWidth("10000")/2, y-lineHeight/2, "", nits, "", textColor)
		}
	}
	o.add(waveform, OverlayPrimitive{Kind: PrimitiveWaveform, Color: traceColor})
	o.add(histogram, OverlayPrimitive{Kind: PrimitiveHistogram, Color: traceColor})
	rule(s.PaperWhiteNits, whiteColor)
	rule(s.PeakNits, 0xff000000|spirv.WarnPeak)
	return area.Max.Y - size.Y
}
