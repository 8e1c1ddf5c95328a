package builtin

import (
	"github.com/keel/keel/internal/ibl"
	"github.com/keel/keel/scene"
)

// showcase is a cloister in late-afternoon sun, after rain.
func showcase() *scene.Scene {
	s := newSite()
	s.addCameras(
		scene.Camera{Name: "courtyard", Eye: vec{-4.6, 1.35, 5.9}, Target: vec{2.2, 2.75, -4.5}, FieldOfView: 52},
		scene.Camera{Name: "arcade", Eye: vec{9.5, 1.8, 6.6}, Target: vec{7.4, 1.9, -4}, FieldOfView: 55},
		scene.Camera{Name: "sunward", Eye: vec{5.6, 1.1, -3.6}, Target: vec{-3, 2.3, 1.6}, FieldOfView: 55},
		scene.Camera{Name: "rooftops", Eye: vec{-7, 8, 7}, Target: vec{1.5, 1.8, -1.5}, FieldOfView: 50},
	)
	s.afternoon()
	s.cloister()
	s.fountain()
	s.weather()
	s.place(scene.Node{Name: "cloister", Mesh: s.mesh})
	return s.Scene
}

func (s site) addCameras(cameras ...scene.Camera) {
	for _, c := range cameras {
		s.Add(scene.Node{Name: c.Name, Camera: &c})
	}
}

func (s site) afternoon() {
	toSun := vec{-0.8, 0.52, 0.3}
	sun := scene.Sun(toSun.Mul(-1), 9)
	sun.Light.Color = vec{1, 0.8, 0.56}
	s.Add(sun)
	// The sky is painted for a lower sun, which warms its horizon and clouds.
	s.Environment.Panorama = ibl.Sky(toSun.Sub(vec{0, 0.22, 0}))
}
