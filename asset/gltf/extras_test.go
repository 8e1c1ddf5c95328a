package gltf

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestExtrasGiveLightsASize(t *testing.T) {
	for json, want := range map[string]scene.Light{
		`"point","extras":{"keel":{"radius":2,"shadow":false}}`:                {Kind: scene.Sphere, Radius: 2, NoShadow: true},
		`"spot","extras":{"keel":{"radius":2}}`:                                {Kind: scene.Spot, Radius: 2, OuterAngle: 45},
		`"point","extras":{"keel":{"shape":"rectangle","width":2,"height":3}}`: {Kind: scene.Rectangle, Width: 2, Height: 3},
		`"spot","extras":{"keel":{"shape":"disc","radius":2}}`:                 {Kind: scene.Disc, Radius: 2, OuterAngle: 45},
		`"directional","extras":{"keel":{"angularDiameter":5}}`:                {Kind: scene.Directional, AngularDiameter: 5},
		`"point","extras":{"radius":2,"keel":null}`:                            {Kind: scene.Point},
		`"point","extras":"keel"`:                                              {Kind: scene.Point},
	} {
		want.Color, want.Intensity = mgl32.Vec3{1, 1, 1}, 1
		wantNear(t, json, nodes(lit(`{"type":` + json + `}`).load(t))[0].Light, want)
	}
}

func withLens(extras string) *file {
	return triangle().set("nodes", `[{"camera":0,"extras":{"keel":{"shadow":false,"layers":2}}}]`).
		set("cameras", `[{"type":"perspective","perspective":{"yfov":1},"extras":{"keel":%s}}]`, extras)
}

func TestExtrasGiveCamerasALensAndNodesAnAppearance(t *testing.T) {
	s := withLens(`{"fStop":2,"focusDistance":3,"shift":[0.1,0.2],"layers":1}`).point("/cameras/0/extras/keel/focusDistance", "SCALAR", 3, 5).load(t)
	s.SetTime(1)
	n := nodes(s)[0]
	wantNear(t, "the camera", *n.Camera, scene.Camera{FieldOfView: mgl32.RadToDeg(1), FStop: 2, FocusDistance: 4, Shift: mgl32.Vec2{0.1, 0.2}, Layers: 1})
	wantNear(t, "the node", n.Appearance, scene.Appearance{NoShadow: true, Layers: 2})
}

func TestWrongExtrasAreNamed(t *testing.T) {
	for want, f := range map[string]*file{
		"light 0: extras.keel is not an object":         lit(`{"type":"point","extras":{"keel":3}}`),
		"light 0: extras.keel.radius cannot be string":  lit(`{"type":"point","extras":{"keel":{"radius":"big"}}}`),
		"light 0: extras.keel has a negative size":      lit(`{"type":"point","extras":{"keel":{"width":-1}}}`),
		`light 0: extras.keel.shape is "star"`:          lit(`{"type":"point","extras":{"keel":{"shape":"star"}}}`),
		"light 0: its intensity is too large":           lit(`{"type":"point","intensity":1e300}`),
		"camera 0: extras.keel has a negative fStop":    withLens(`{"fStop":-1}`),
		"camera 0: extras.keel.layers cannot be number": withLens(`{"layers":256}`),
		"camera 0: extras.keel.shift cannot be":         withLens(`{"shift":[1]}`),
	} {
		if _, err := (Options{}).decode(t.Context(), "hall.glb", f.glb()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
