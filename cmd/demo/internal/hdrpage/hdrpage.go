// Package hdrpage writes one self-contained page that shows a frame in HDR beside LDR.
package hdrpage

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"
	"io"
	"math"
	"slices"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
)

// Frame is one frame in each form that the page shows. Its pictures are all of one size.
type Frame struct {
	Scene, Device, ToneMap   string
	PaperWhiteNits, PeakNits float32
	// Grade is nil if there is none, and GradeName is what to call it.
	Grade     *hdr.LUT
	GradeName string

	SDR, FalseColor, Warnings *image.RGBA
	HDR10                     *image.RGBA64
}

//go:embed page.html page.css page.js signal.js scopes.js
var pageFiles embed.FS

var pageTemplate = template.Must(template.ParseFS(pageFiles, "page.html", "*.css", "*.js"))

type page struct {
	*Frame
	Width, Height   int
	MaxCLL, MaxFALL float64
	ClippedCode     uint8
	ClippedPercent  float64

	LDRSource, HDRSource, FalseColorSource, WarningsSource template.HTMLAttr
}

// Write writes the page. Its script reads the nits out of the ST 2084 PNG, which is thus in it once.
func (f *Frame) Write(w io.Writer) error {
	p := page{Frame: f, Width: f.SDR.Rect.Dx(), Height: f.SDR.Rect.Dy(), ClippedCode: clippedCode(f.Grade)}
	signal := tenBits(f.HDR10)
	p.MaxCLL, p.MaxFALL = hdr.LightLevels(signal)
	p.ClippedPercent = 100 * shareFrom(f.SDR, p.ClippedCode)

	var err error
	// Whole attributes, since the template would spell out each + of a URL in five bytes.
	embedded := func(kind string, encode func(io.Writer) error) template.HTMLAttr {
		var file bytes.Buffer
		err = cmp.Or(err, encode(&file))
		return template.HTMLAttr(`src="data:image/` + kind + ";base64," + base64.StdEncoding.EncodeToString(file.Bytes()) + `"`)
	}
	p.LDRSource = embedded("png", func(w io.Writer) error { return hdr.EncodeSRGBPNG(w, f.SDR) })
	p.HDRSource = embedded("png", func(w io.Writer) error { return hdr.EncodePQPNG(w, signal, float64(f.PeakNits)) })
	p.FalseColorSource = embedded("jpeg", func(w io.Writer) error { return jpeg.Encode(w, f.FalseColor, &jpeg.Options{Quality: 80}) })
	p.WarningsSource = embedded("jpeg", func(w io.Writer) error { return jpeg.Encode(w, f.Warnings, &jpeg.Options{Quality: 90}) })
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
func clippedCode(grade *hdr.LUT) uint8 {
	white := grade.Apply([3]float64{1, 1, 1})
	return uint8(math.Round(spirv.ClippedCode * min(max(white[0], white[1], white[2], 0), 1)))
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
