package stage

import (
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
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

func TestAScaledModelsCameraTracksAreScaledToo(t *testing.T) {
	model := &scene.Scene{}
	model.Animations = []scene.Animation{{Properties: []scene.PropertyTrack{{
		Node: model.Add(scene.Node{Camera: &scene.Camera{}}), Property: "Camera.Near", Curve: scene.Curve{Seconds: []float32{0, 2}, Values: []float32{2, 6}},
	}}}}
	world := &scene.Scene{}
	restore := scaleCameras(model, mgl32.Scale3D(0.25, 0.25, 0.25))
	world.Insert(model, scene.Node{})
	restore()
	world.Insert(model, scene.Node{})
	world.SetTime(1)
	wantNear(t, "near", []float32{world.Cameras()[0].Near, world.Cameras()[1].Near}, []float32{1, 4})
}
