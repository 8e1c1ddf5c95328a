package hdr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, append([]string{"-v", "error"}, args...)...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s (from the ffmpeg package): %v: %s", program, err, &complaints)
	}
	return out
}

func ffmpegFloats(t *testing.T, path string, width, height int) *Image {
	t.Helper()
	planes := run(t, "ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", "gbrpf32le", "-")
	m := NewImage(width, height)
	if len(planes) != 4*len(m.Pix) {
		t.Fatalf("FFmpeg reads %d bytes, want %d", len(planes), 4*len(m.Pix))
	}
	for i := range m.Pix {
		plane := (i + 2) % 3
		m.Pix[i] = math.Float32frombits(binary.LittleEndian.Uint32(planes[4*(plane*width*height+i/3):]))
	}
	return m
}

func TestEncodeEXR(t *testing.T) {
	m := NewImage(5, 3)
	for i := range m.Pix {
		m.Pix[i] = float32(i) / 7
	}
	m.Set(4, 1, [3]float32{300000, 1e-9, -2})
	var file bytes.Buffer
	if err := EncodeEXR(&file, m); err != nil {
		t.Fatal(err)
	}
	if want := 355 + 3*(8+8+5*12); file.Len() != want {
		t.Errorf("the file has %d bytes, want %d", file.Len(), want)
	}
	if got := ffmpegFloats(t, saved(t, file.String()), 5, 3); !slices.Equal(got.Pix, m.Pix) {
		t.Errorf("FFmpeg reads %v, want %v", got.Pix, m.Pix)
	}
}

// pqPicture has levels of 1000, 100, 100 and 0 nits, and a border that is not part of it.
func pqPicture() *image.RGBA64 {
	code := func(nits float64) uint16 { return uint16(math.Round(65535 * EncodePQ(nits))) }
	m := image.NewRGBA64(image.Rect(0, 0, 4, 4))
	for i, nits := range [][3]float64{{1, 10, 1000}, {100, 100, 100}, {100, 0, 0}, {}} {
		m.SetRGBA64(1+i%2, 1+i/2, color.RGBA64{code(nits[0]), code(nits[1]), code(nits[2]), 0xffff})
	}
	return m.SubImage(image.Rect(1, 1, 3, 3)).(*image.RGBA64)
}

func pqFile(t *testing.T) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := EncodePQPNG(&file, pqPicture(), 1200); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestAnSDRPNGIsTaggedAsSRGB(t *testing.T) {
	want := &image.RGBA{Pix: []byte{10, 128, 250, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	var file bytes.Buffer
	if err := EncodeSRGBPNG(&file, want); err != nil {
		t.Fatal(err)
	}
	// Each chunk is as libpng writes it, with its length and CRC.
	const tags = "000000017352474200aece1ce9" + "0000000467414d410000b18f0bfc6105"
	if got := fmt.Sprintf("%x", file.Bytes()[33:]); !strings.HasPrefix(got, tags) {
		t.Errorf("after its header it has %s", got)
	}
	if got, err := png.Decode(&file); err != nil || got.At(0, 0) != want.At(0, 0) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnEXRNamesItsColourSpace(t *testing.T) {
	var file bytes.Buffer
	if err := EncodeEXR(&file, NewImage(1, 1)); err != nil || !strings.Contains(file.String(), "colorInteropID\x00string\x00\x10\x00\x00\x00lin_rec709_scene") {
		t.Errorf("got %q, %v", &file, err)
	}
}

func TestPQPNGChunks(t *testing.T) {
	file := pqFile(t)
	if _, err := png.Decode(bytes.NewReader(file)); err != nil { // This checks every CRC.
		t.Fatal(err)
	}
	var order []string
	chunks := map[string][]byte{}
	for rest := file[8:]; len(rest) > 0; {
		size, kind := binary.BigEndian.Uint32(rest), string(rest[4:8])
		order, chunks[kind], rest = append(order, kind), rest[8:12+size], rest[12+size:]
	}
	if got, want := strings.Join(order, " "), "IHDR cICP mDCV cLLI IDAT IEND"; got != want {
		t.Fatalf("the chunks are %s, want %s", got, want)
	}
	for kind, want := range map[string]string{
		"cICP": "09100001" + "4d2323fe",
		"mDCV": fmt.Sprintf("%04x%04x%04x%04x%04x%04x%04x%04x%08x%08x", 35400, 14600, 8500, 39850, 6550, 2300, 15635, 16450, 12000000, 1),
	} {
		if got := fmt.Sprintf("%x", chunks[kind]); !strings.HasPrefix(got, want) {
			t.Errorf("%s is %s, want %s", kind, got, want)
		}
	}
	for i, want := range []float64{1000, 300} {
		if got := float64(binary.BigEndian.Uint32(chunks["cLLI"][4*i:])) / 10000; math.Abs(got-want) > 0.1 {
			t.Errorf("cLLI holds %g nits, want %g", got, want)
		}
	}
}

func TestFFmpegReadsPQPNG(t *testing.T) {
	path, m := saved(t, string(pqFile(t))), pqPicture()
	var want []byte
	for i := range 4 {
		want = append(want, m.Pix[m.PixOffset(1+i%2, 1+i/2):][:6]...)
	}
	if got := run(t, "ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb48be", "-"); !bytes.Equal(got, want) {
		t.Errorf("FFmpeg reads %x, want %x", got, want)
	}

	report := string(run(t, "ffprobe", "-show_frames", path))
	tags := []string{"pix_fmt=rgb48be", "color_range=pc"}
	var version int
	if _, err := fmt.Sscanf(string(run(t, "ffprobe", "-version")), "ffprobe version %d", &version); err == nil && version < 6 {
		t.Logf("FFmpeg %d predates cICP, so the colour tags are left to TestPQPNGChunks", version)
	} else {
		tags = append(tags, "color_primaries=bt2020", "color_transfer=smpte2084")
	}
	for _, tag := range tags {
		if !strings.Contains(report, tag) {
			t.Errorf("ffprobe does not report %s:\n%s", tag, report)
		}
	}
}

func TestEncodersRefuseBadInput(t *testing.T) {
	var file bytes.Buffer
	for name, err := range map[string]error{
		"nil EXR":     EncodeEXR(&file, nil),
		"empty EXR":   EncodeEXR(&file, NewImage(0, 3)),
		"short EXR":   EncodeEXR(&file, &Image{Width: 2, Height: 2, Pix: make([]float32, 11)}),
		"nil PNG":     EncodePQPNG(&file, nil, 1000),
		"empty PNG":   EncodePQPNG(&file, &image.RGBA64{}, 1000),
		"transparent": EncodePQPNG(&file, image.NewRGBA64(image.Rect(0, 0, 1, 1)), 1000),
		"no peak":     EncodePQPNG(&file, pqPicture(), 0),
		"NaN peak":    EncodePQPNG(&file, pqPicture(), math.NaN()),
		"high peak":   EncodePQPNG(&file, pqPicture(), 10001),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if file.Len() > 0 {
		t.Errorf("%d bytes were written", file.Len())
	}
}

func TestEncodersReportWriteErrors(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	for _, err := range []error{EncodeEXR(w, NewImage(1, 1)), EncodePQPNG(w, pqPicture(), 1000)} {
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v, want the writer's error", err)
		}
	}
}
