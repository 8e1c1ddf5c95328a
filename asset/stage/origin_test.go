package stage

import (
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/scene"
)

func TestFarPositionsKeepTheirDigits(t *testing.T) {
	files := fstest.MapFS{"far.gltf": {Data: []byte(`{"asset": {"version": "2.0"}, "nodes": [
		{"name": "translation", "translation": [500000.123, 1, 4000000.456]},
		{"name": "matrix", "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 500000.123,1,4000000.456,1]}]}`)}}
	l := Options{FS: files}.newLoader("my.toml")
	if err := l.load(`
[[model]]
file = "far.gltf"
[[light]]
name = "lamp"
type = "spot"
candela = 1
position = [500000.123, 1, 4000000.456]
target = [500000.123, 1, 4000000.4]
[[camera]]
eye = [500000.123, 1, 4000000.456]
target = [500000.123, 1, 4000000.4]`); err != nil {
		t.Fatal(err)
	}
	got := map[string]mgl64.Vec3{"camera": l.scene.Cameras()[0].Position()}
	for _, name := range []string{"translation", "matrix", "lamp"} {
		id, _ := l.scene.Find(scene.NodeID{}, name)
		got[name] = l.scene.Position(id)
	}
	for name, at := range got {
		if at.Sub(mgl64.Vec3{500000.123, 1, 4000000.456}).Len() > 1e-4 {
			t.Errorf("the %s is at %v", name, at)
		}
	}
}
