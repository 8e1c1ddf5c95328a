package scenes

import (
	"github.com/keel/keel/internal/app/scenes/figure"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/scene"
)

// showcase is a garrisoned cloister in late-afternoon sun, after rain.
func showcase() site {
	s := newSite()
	addCameras(s.Scene,
		scene.Camera{Name: "courtyard", Eye: vec{-4.3, 1.2, 5.9}, Target: vec{2.4, 2.7, -4}, FieldOfView: 54},
		scene.Camera{Name: "arcade", Eye: vec{9.1, 1.7, 6.2}, Target: vec{8.9, 2.2, -4}, FieldOfView: 50},
		scene.Camera{Name: "table", Eye: vec{5.3, 1.17, -0.2}, Target: vec{4.6, 0.94, -2.5}, FieldOfView: 17, FStop: 2},
		scene.Camera{Name: "sunward", Eye: vec{3.6, 1, -4.6}, Target: vec{-4, 2.1, 0.6}, FieldOfView: 55},
		scene.Camera{Name: "guard", Eye: vec{-3, 1.4, 6.2}, Target: vec{-0.85, 1.22, 2.7}, FieldOfView: 39},
		scene.Camera{Name: "rooftops", Eye: vec{-4.6, 5.4, 7}, Target: vec{2.5, 3.3, -2}, FieldOfView: 66},
	)
	s.afternoon()
	s.cloister()
	s.fountain()
	s.garden()
	s.stores()
	s.at(4.6, 0, -2.5).turned(0, 12, 0).table()
	s.lanterns()
	s.mist()
	s.flashlight()
	s.banners()
	s.bunting()
	s.side(east).at(1, 1.7, -1.2).motes(200, vec{4, 1.2, 1.2})
	s.weather()
	s.place(scene.Node{Name: "foliage", Mesh: s.foliage()})
	s.place(scene.Node{Name: "cloister", Mesh: s.mesh})
	s.decals()
	s.probes()

	guard := figure.Guard(s.metal)
	figure.Patrol(s.Scene, guard, 16, -0.03, scene.InsetShadow|scene.ContactShadow|scene.CapsuleShadow)
	figure.Post(s.Scene, guard, s.side(east).at(1.4, podium, -2.4).turned(0, 35, 0).frame, scene.CapsuleShadow)
	return s
}

func (s site) decals() {
	// The box is shallow, so that it takes in little but the surface.
	stamp := func(on site, material *scene.Material, width, height float32) {
		on.scaled(width, height, 0.08).place(scene.Node{Name: material.Name, Decal: material})
	}
	floor := func(x, z float32) site { return s.at(x, -0.01, z).turned(-90, s.jitter(180), 0) }
	puddle, cracks, streaks, emblem := paint.Puddle(), paint.Cracks(), paint.Streaks(), paint.Emblem()
	for _, at := range [...]vec{{-1.2, 3.6, 2.6}, {-3.4, 2.2, 1.9}, {2, 3.4, 2.8}, {1.2, 3.6, -2.8}, {-3, 3, -1.8}, {4.8, 2.6, -5}} {
		stamp(floor(at[0], at[2]), puddle, at[1], 0.8*at[1])
	}
	stamp(floor(-2.3, 1.2), cracks, 1.6, 1.6)
	stamp(floor(3.4, 0.6), cracks, 2, 2)
	wall := s.side(east).at(0, 0, -walk)
	stamp(wall.at(-0.9, 2, 0), cracks, 2, 2)
	stamp(wall.at(3.2, 2.1, 0), emblem, 1.7, 1.7)
	stamp(s.at(court-0.2, 7.2, -court-1.9).turned(0, east, 0), emblem, 2.2, 2.2)
	for _, yaw := range [...]float32{north, east} {
		for _, x := range [...]float32{-4.5, 4.5} {
			stamp(s.side(yaw).at(x, cornice-0.6, 0), streaks, 2, 1.2)
		}
	}
}

// probes give the court its warm bounced light, and keep the sky out of the two walks that the cameras see into.
func (s site) probes() {
	s.at(0, 4.3, 0).scaled(2*grounds+0.6, 8.8, 2*grounds+0.6).place(scene.Node{Name: "court", Probe: true})
	for _, yaw := range [...]float32{north, east} {
		s.side(yaw).at(walk/2, (podium+cornice)/2, -walk/2-0.25).scaled(2*court+walk+0.4, cornice, walk-0.1).place(scene.Node{Name: "walk", Probe: true})
	}
}
