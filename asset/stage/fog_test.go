package stage

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

func TestFog(t *testing.T) {
	s, err := openWeather(t, "[fog]\ndensity = 0.5\nheight = 1\nfalloff = 2\nanisotropy = 0.25\ncolor = [1, 0.5, 0]\n"+
		"[[fog-volume]]\nname = 'soot'\nposition = [1, 2, 3]\nsize = [4, 5, 6]\ndensity = 2\nround = true\ncolor = [0, 0, 0]")
	if err != nil {
		t.Fatal(err)
	}
	if want := (scene.Fog{Density: 0.5, Height: 1, Falloff: 2, Anisotropy: 0.25, Color: mgl32.Vec3{1, 0.5, 0}}); s.World.Fog != want {
		t.Errorf("the fog is %+v", s.World.Fog)
	}
	id, _ := s.World.Find(scene.NodeID{}, "soot")
	n, _ := s.World.Node(id)
	if v := n.Fog; v.Density != 2 || !v.Round || v.Color == (mgl32.Vec3{}) || v.Color.Len() > 1e-9 || n.Transform != mgl32.Translate3D(1, 2, 3).Mul4(mgl32.Scale3D(4, 5, 6)) {
		t.Errorf("the volume is %+v", n)
	}
}

func TestFogErrors(t *testing.T) {
	for text, want := range map[string]string{
		"[fog]\ndensity = -1":                            "2: fog: density is -1; it takes a number from 0 to 1000",
		"[fog]\nanisotropy = 1":                          "2: fog: anisotropy is 1",
		"[fog]\ndensity = 1\nheight = 2":                 "3: fog: height needs falloff",
		"[fog]\nfalloff = 2":                             "2: fog: falloff needs density",
		"[[fog-volume]]\nposition = [0, 0, 0]\nsize = 1": "1: fog-volume: density is missing",
	} {
		if _, err := openWeather(t, text); err == nil || !strings.HasPrefix(err.Error(), "stage.toml:"+want) {
			t.Errorf("%q gives %v; want %s", text, err, want)
		}
	}
}
