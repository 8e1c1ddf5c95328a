package hdr

import (
	"bytes"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"math"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/data/colorspace"
)

// application returns what follows a name in the first of a JPEG's APP segments to start with it, and where that is.
func application(t *testing.T, file []byte, name string) (data []byte, at int) {
	t.Helper()
	for at = 2; file[at] == 0xff && file[at+1]>>4 == 0xe; {
		end := at + 2 + int(binary.BigEndian.Uint16(file[at+2:]))
		if data, found := bytes.CutPrefix(file[at+4:end], []byte(name+"\x00")); found {
			return data, end - len(data)
		}
		at = end
	}
	t.Fatalf("no segment is named %s", name)
	return nil, 0
}

// xmpNumbers returns the attributes of a JPEG's XMP, by their names.
func xmpNumbers(t *testing.T, file []byte) map[string]float64 {
	text, _ := application(t, file, "http://ns.adobe.com/xap/1.0/")
	numbers := map[string]float64{}
	for decoder := xml.NewDecoder(bytes.NewReader(text)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return numbers
		} else if err != nil {
			t.Fatal(err)
		}
		element, _ := token.(xml.StartElement)
		for _, a := range element.Attr {
			numbers[a.Name.Local], _ = strconv.ParseFloat(a.Value, 64)
		}
	}
}

func TestAGainMapJPEGHoldsBothPictures(t *testing.T) {
	// Each patch is SDR and HDR in linear BT.709: equal, darker, white at 4 times, and a highlight that keeps its colour.
	patches := [][2]mgl64.Vec3{{}, {{0.2, 0.1, 0.05}, {0.2, 0.1, 0.05}}, {{0.5, 0.5, 0.5}, {0.25, 0.25, 0.25}}, {{1, 1, 1}, {4, 4, 4}}, {{1, 0.9, 0.8}, {3.5, 1.5, 0.6}}}
	bounds := image.Rect(3, 5, 3+16*len(patches), 5+16)
	sdr, pq := image.NewRGBA(bounds), image.NewRGBA64(bounds)
	for i := range bounds.Dx() * bounds.Dy() {
		x, y := i%bounds.Dx(), i/bounds.Dx()
		dim, bright := patches[x/16][0], colorspace.BT709.To(colorspace.BT2020).Mul3x1(patches[x/16][1])
		low := func(c int) uint8 { return uint8(math.Round(255 * EncodeSRGB(dim[c]))) }
		high := func(c int) uint16 { return uint16(math.Round(65535 * EncodePQ(250*bright[c]))) }
		sdr.SetRGBA(3+x, 5+y, color.RGBA{low(0), low(1), low(2), 255})
		pq.SetRGBA64(3+x, 5+y, color.RGBA64{high(0), high(1), high(2), 65535})
	}
	var written bytes.Buffer
	if err := EncodeGainMapJPEG(&written, sdr, pq, 250); err != nil {
		t.Fatal(err)
	}
	file, word := written.Bytes(), func(data []byte) int { return int(int32(binary.BigEndian.Uint32(data))) }

	index, origin := application(t, file, "MPF")
	entries := index[word(index[8+2+2*12+8:]):]
	second := file[origin+word(entries[16+8:]):]
	if word(entries[4:]) != len(file)-len(second) || word(entries[16+4:]) != len(second) || xmpNumbers(t, file)["Length"] != float64(len(second)) {
		t.Errorf("the index %x and the XMP disagree with a gain map of %d bytes in %d", entries, len(second), len(file))
	}
	if profile, _ := application(t, file, "ICC_PROFILE"); word(profile[2:]) != len(profile)-2 || string(profile[2+36:][:4]) != "acsp" {
		t.Errorf("the profile is %q", profile)
	}
	const isoName = "urn:iso:std:iso:ts:21496:-1"
	application(t, file, isoName)
	iso, _ := application(t, second, isoName)
	xmp := xmpNumbers(t, second)
	for i, name := range []string{"HDRCapacityMin", "HDRCapacityMax", "GainMapMin", "GainMapMax", "Gamma", "OffsetSDR", "OffsetHDR"} {
		want := []float64{0, 2, math.Log2(17.0 / 33), math.Log2(257.0 / 65), 1, 1.0 / 64, 1.0 / 64}[i]
		if got := float64(word(iso[5+8*i:])) / float64(word(iso[9+8*i:])); math.Abs(got-want) > 0.01 || math.Abs(got-xmp[name]) > 1e-4 {
			t.Errorf("%s is %v for ISO and %v in XMP, want %v", name, got, xmp[name], want)
		}
	}

	base, errBase := jpeg.Decode(bytes.NewReader(file))
	gains, errGains := jpeg.Decode(bytes.NewReader(second))
	if errBase != nil || errGains != nil {
		t.Fatal(errBase, errGains)
	}
	channels := func(m image.Image, x int) [3]float64 {
		r, g, b, _ := m.At(x, 8).RGBA()
		return [3]float64{float64(r) / 65535, float64(g) / 65535, float64(b) / 65535}
	}
	for i, want := range patches {
		for c, code := range channels(base, 16*i+8) {
			stops := xmp["GainMapMin"] + (xmp["GainMapMax"]-xmp["GainMapMin"])*channels(gains, 16*i+8)[c]
			got := [2]float64{DecodeSRGB(code), (DecodeSRGB(code)+xmp["OffsetSDR"])*math.Exp2(stops) - xmp["OffsetHDR"]}
			for k := range got {
				if math.Abs(got[k]-want[k][c]) > 0.03*want[k][c]+0.001 { // JPEG's Y'CbCr alone may be off by a code and a half.
					t.Errorf("patch %d, channel %d is %v, want %v and %v", i, c, got, want[0][c], want[1][c])
				}
			}
		}
	}

	for _, err := range []error{
		EncodeGainMapJPEG(io.Discard, nil, pq, 203), EncodeGainMapJPEG(io.Discard, sdr, image.NewRGBA64(bounds.Inset(1)), 203), EncodeGainMapJPEG(io.Discard, sdr, pq, math.NaN()),
	} {
		if err == nil {
			t.Error("a bad call passed")
		}
	}
}
