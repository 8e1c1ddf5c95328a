package studio

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"net"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestTheGuardAdmitsOnlyTheStudiosPage(t *testing.T) {
	d := newDesk(t, "my.toml", "my.toml", handWritten)
	g := newGuard(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8123})
	server, address := g.around(d.routes()), g.address(g.token)
	const edit = `{"do": "set", "item": "sky", "field": "lux", "value": 1}`
	for _, c := range []struct {
		method, url, origin, body string
		status                    int
	}{
		{"GET", address, "", "", 200},
		{"GET", address + "studio/page/main.js", "", "", 200},
		{"GET", strings.TrimSuffix(address, "/"), "", "", 302},
		{"GET", g.address(g.ticket), "", "", 302},
		{"GET", g.address(g.ticket), "", "", 403},
		{"GET", "http://localhost:9000/" + g.token + "/state", "http://localhost:9000", "", 200},
		{"GET", "http://127.0.0.1:8123/", "", "", 403},
		{"POST", "http://127.0.0.1:8123/" + g.token[1:] + "/command", "", edit, 403},
		{"POST", "http://studio.example:8123/" + g.token + "/command", "http://studio.example:8123", edit, 403},
		{"POST", address + "command", "http://127.0.0.1:8124", edit, 403},
		{"POST", address + "command", "null", edit, 403},
		{"GET", address + "command", "", edit, 405},
		{"GET", address + "triangle.gltf", "", "", 404},
		{"POST", address + "command", "", `{"value": "` + strings.Repeat("a", commandBytes), 413},
		{"POST", address + "command", "", `{"place": "here"}`, 400},
		{"POST", address + "file/lut?name=a.toml", "", "", 400},
	} {
		r, w := httptest.NewRequest(c.method, c.url, strings.NewReader(c.body)), httptest.NewRecorder()
		r.Header.Set("Origin", c.origin)
		if server.ServeHTTP(w, r); w.Code != c.status || w.Header().Get("Content-Security-Policy") != policy {
			t.Errorf("%s %s from %q: got %d, want %d", c.method, c.url, c.origin, w.Code, c.status)
		}
	}
	for _, c := range []command{
		{Do: "dance"}, set("sky", "lux", "bright"), set("sky", "lux", -1.0), set("light/7", "candela", 1.0), set("grade", "lut", "/a.cube"),
		set("sky", "panorama", "a.hdr"), set("sky", "color", []any{nil, 1.0, 1.0}), set("grade", "peak-nits", 100.0), {Do: "add-light", Value: "sun"},
	} {
		if d.try(c).Error == "" {
			t.Errorf("%+v is accepted", c)
		}
	}
	want(t, "unsaved", d.state().Unsaved, false)
}

func TestAPickedFileGoesBesideTheStageAndReplacesNone(t *testing.T) {
	const dim = "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n"
	d := newDesk(t, "room.gltf", "a.cube", "mine")
	for _, upload := range [][2]string{{"..%2F..%5Ca.cube", dim}, {"a.cube", dim}, {"broken.cube", "no table"}} {
		d.routes().ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("POST", "/file/lut?name="+upload[0], strings.NewReader(upload[1])))
	}
	files, _ := os.ReadDir(d.folder)
	want(t, "the files", []any{len(files), d.read("a.cube"), d.read("a-2.cube"), d.value("grade", "lut")}, []any{4, "mine", dim, "a-2.cube"})
	d.must(set("grade", "lut", nil))
	want(t, "without it", d.live.lut == nil && !d.state().Unsaved, true)
}

func TestPicturesInStripsDecodeAsWholeOnes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(12))
	bounds, random := image.Rect(0, 0, 37, 181), rand.New(rand.NewPCG(1, 2))
	sdr, pq := image.NewRGBA(bounds), image.NewRGBA64(bounds)
	for i := range bounds.Dx() * bounds.Dy() {
		c := color.RGBA64{uint16(random.Uint32()), uint16(i), uint16(random.Uint32()), 0xffff}
		sdr.Set(i%bounds.Dx(), i/bounds.Dx(), c)
		pq.Set(i%bounds.Dx(), i/bounds.Dx(), c)
	}
	decode := func(file []byte) image.Image {
		m, _, err := image.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	var whole, small bytes.Buffer
	if jpeg.Encode(&whole, sdr, &jpeg.Options{Quality: jpegQuality}) != nil || png.Encode(&small, opaque(shrink(sdr, 2))) != nil {
		t.Fatal("cannot encode")
	}
	want(t, "JPEG", decode(encodeJPEG(sdr)), decode(whole.Bytes()))
	want[image.Image](t, "sRGB", decode(encodeSRGB(sdr)), sdr)
	want[image.Image](t, "PQ", decode(encodePQ(pq, 1000)), pq)
	want(t, "light PQ", decode(encodeLightPQ(pq, 2, 1000)), decode(small.Bytes()))
	want(t, "a mean", shrink(sdr, 2).Pix[0], uint8((int(sdr.Pix[0])+int(sdr.Pix[4])+int(sdr.Pix[sdr.Stride])+int(sdr.Pix[sdr.Stride+4])+2)/4))
}

func opaque(m *image.RGBA) *image.RGBA {
	for i := 3; i < len(m.Pix); i += 4 {
		m.Pix[i] = 0xff
	}
	return m
}
