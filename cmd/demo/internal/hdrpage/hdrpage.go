// Package hdrpage writes one self-contained page that shows a frame in HDR beside LDR.
package hdrpage

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/base64"
	"html/template"
	"image"
	"io"
	"math"
	"slices"

	"github.com/keel/keel/cmd/demo/internal/web"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/grading"
	"github.com/keel/keel/settings"
)

// Frame is one frame in one or more looks. Its pictures are all of one size.
type Frame struct {
	Scene, Device string
	Looks         []Look
}

// Look is a frame as some settings and a grade draw it.
type Look struct {
	Name     string
	Settings settings.Settings
	// Grade is nil if there is none, and GradeName is what to call it.
	Grade     *hdr.LUT
	GradeName string

	SDR   *image.RGBA
	HDR10 *image.RGBA64
}

//go:embed page.html page.css page.js
var pageFiles embed.FS

var pageTemplate = template.Must(template.Must(template.ParseFS(pageFiles, "page.html", "page.css")).ParseFS(web.Files, "web.css"))

type page struct {
	Scene, Device string
	Width, Height int
	Looks         []measuredLook
	Modules       template.HTML
}

type measuredLook struct {
	Look
	MaxCLL, MaxFALL  float64
	ClippedCode      uint8
	ClippedPercent   float64
	LDRLink, HDRLink template.HTMLAttr
}

// Write writes the page. Its script reads the pictures out of the links that save them, so each is in it once.
func (f *Frame) Write(w io.Writer) (err error) {
	p := page{Scene: f.Scene, Device: f.Device, Width: f.Looks[0].SDR.Rect.Dx(), Height: f.Looks[0].SDR.Rect.Dy()}
	p.Modules, err = web.ImportMap(pageFiles)
	// Whole attributes, since the template would spell out each + of a URL in five bytes.
	link := func(encode func(io.Writer) error) template.HTMLAttr {
		var file bytes.Buffer
		err = cmp.Or(err, encode(&file))
		return template.HTMLAttr(`href="data:image/png;base64,` + base64.StdEncoding.EncodeToString(file.Bytes()) + `"`)
	}
	for _, look := range f.Looks {
		m, signal := measuredLook{Look: look, ClippedCode: clippedCode(look.Grade, &look.Settings)}, tenBits(look.HDR10)
		m.MaxCLL, m.MaxFALL = hdr.LightLevels(signal)
		m.ClippedPercent = 100 * shareFrom(look.SDR, m.ClippedCode)
		m.LDRLink = link(func(w io.Writer) error { return hdr.EncodeSRGBPNG(w, look.SDR) })
		m.HDRLink = link(func(w io.Writer) error { return hdr.EncodePQPNG(w, signal, float64(look.Settings.PeakNits)) })
		p.Looks = append(p.Looks, m)
	}
	if err != nil {
		return err
	}
	return pageTemplate.Execute(w, p)
}

// tenBits returns a copy with no more precision than HDR10 has, which compresses far better.
func tenBits(m *image.RGBA64) *image.RGBA64 {
	coarse := &image.RGBA64{Pix: slices.Clone(m.Pix), Stride: m.Stride, Rect: m.Rect}
	for sample := range slices.Chunk(coarse.Pix, 2) {
		code := (uint32(sample[0])<<8 | uint32(sample[1])) * 1023
		code = (code + math.MaxUint16/2) / math.MaxUint16
		sample[0], sample[1] = byte(code>>2), byte(code<<6|code>>4)
	}
	return coarse
}

// clippedCode is the 8-bit code from which LDR counts as clipped, as in the warnings preview.
func clippedCode(grade *hdr.LUT, s *settings.Settings) uint8 {
	return uint8(math.Round(spirv.ClippedCode * grading.Summarize(grade).White(s)))
}

// shareFrom returns the share of pixels that have a channel at or above a code.
func shareFrom(m *image.RGBA, code uint8) float64 {
	count := 0
	for pixel := range slices.Chunk(m.Pix, 4) {
		if max(pixel[0], pixel[1], pixel[2]) >= code {
			count++
		}
	}
	return float64(count) / float64(len(m.Pix)/4)
}
