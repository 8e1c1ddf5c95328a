package stage

import (
	"testing"
	"testing/fstest"
)

func TestAScaledModelsCamerasSeeWhatTheyDid(t *testing.T) {
	files := fstest.MapFS{
		"eye.gltf": {Data: []byte(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"camera": 0}],
			"cameras": [{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.5, "zfar": 8}}]}`)},
		"two.toml": {Data: []byte("[[model]]\nfile = 'eye.gltf'\nscale = 0.25\n[[model]]\nfile = 'eye.gltf'\n")},
	}
	world, err := Options{FS: files}.Load("two.toml")
	if err != nil {
		t.Fatal(err)
	}
	var got [][3]float32
	for _, c := range world.Cameras() {
		got = append(got, [3]float32{c.Near, c.Far, c.OrthoHeight})
	}
	wantNear(t, "near, far and height", got, [][3]float32{{0.125, 2, 0.5}, {0.5, 8, 2}})
}
