package main

import (
	"image"

	"github.com/keel/keel/scene"
)

// picture is one entry of the gallery: a pair around center, or with no center one whole frame.
type picture struct {
	title, note   string
	scene, camera string
	center        image.Point
	zoom          float32 // Divides the camera's field of view. Zero means 1.
	seconds       float64
	moving        bool
	off, both     string // Settings for the left picture, and for both.
	without       func(*scene.Material)
}

var pictures = []picture{
	{title: "Showcase", scene: "showcase", camera: "courtyard"},
	{title: "Night", scene: "showcase:0:60", camera: "courtyard", seconds: 22, note: "The sun has set, and every lantern casts shadows."},
	{title: "Valley", scene: "valley", camera: "river", seconds: 24, note: "It is generated as it opens, and [streams](guide/large-worlds.md#texture-streaming)."},
	{title: "Global illumination", scene: "showcase", camera: "arcade", center: image.Pt(640, 360), off: "gi=off", note: "The scene's probes then stand in."},
	{
		title: "Hair", scene: "hair", camera: "strands", center: image.Pt(860, 260), note: "Left: the same cards, shaded as any other surface.",
		without: func(m *scene.Material) { m.Hair = nil },
	},
	{title: "Skin", scene: "hair", camera: "portrait", center: image.Pt(630, 220), zoom: 1.5, seconds: 1.2, off: "subsurface=off"},
	{title: "Foliage", scene: "showcase", camera: "sunward", center: image.Pt(1000, 200), off: "subsurface=off"},
	{
		title: "Clear coat", scene: "showcase", camera: "table", center: image.Pt(880, 380), note: "Left: no coat.",
		without: func(m *scene.Material) { m.ClearCoat = 0 },
	},
	{title: "Refraction", scene: "showcase", camera: "table", center: image.Pt(440, 380), off: "refraction=off", both: "depth-of-field=off"},
	{title: "Specular anti-aliasing", scene: "showcase", camera: "sunward", center: image.Pt(860, 540), off: "specular-aa=off", both: "taa=off"},
	{title: "Traced shadows", scene: "showcase:0:60", camera: "arcade", seconds: 22, center: image.Pt(640, 360), zoom: 0.5, off: "traced-shadows=off"},
	{title: "Shadow maps", scene: "showcase", camera: "courtyard", center: image.Pt(400, 400), off: "shadows=off", both: "traced-shadows=off"},
	{title: "Inset shadows", scene: "showcase", camera: "guard", center: image.Pt(800, 540), off: "inset-shadows=0", both: "traced-shadows=off capsule-shadows=off contact-shadows=off"},
	{
		title: "Contact shadows", scene: "showcase", camera: "guard", center: image.Pt(660, 440), zoom: 1.6,
		off: "contact-shadows=off", both: "traced-shadows=off inset-shadows=0 capsule-shadows=off shadow-size=128",
	},
	{title: "Capsule shadows", scene: "showcase", camera: "guard", center: image.Pt(800, 540), off: "capsule-shadows=off", both: "traced-shadows=off inset-shadows=0"},
	{title: "Ambient occlusion", scene: "showcase", camera: "sunward", center: image.Pt(440, 480), off: "ssao=off", both: "gi=off"},
	{title: "Screen-space reflections", scene: "showcase", camera: "courtyard", center: image.Pt(560, 540), off: "ssr=off", both: "gi=off"},
	{title: "Probes", scene: "showcase", camera: "guard", center: image.Pt(960, 260), off: "probes=off", both: "gi=off"},
	{title: "Baked lighting", scene: "room", camera: "door", center: image.Pt(640, 360), zoom: 0.73, off: "baked-lighting=off", both: "gi=off"},
	{title: "Decals", scene: "showcase", camera: "arcade", center: image.Pt(1040, 260), off: "decals=off"},
	{title: "Depth of field", scene: "showcase", camera: "table", center: image.Pt(900, 330), off: "depth-of-field=off"},
	{
		title: "Motion blur", scene: "showcase", camera: "guard", center: image.Pt(660, 500), seconds: 0.3, moving: true,
		off: "motion-blur=0", both: "motion-blur=1", note: "At 30 fps.",
	},
	{title: "Bloom and lens flares", scene: "showcase", camera: "arcade", center: image.Pt(660, 400), off: "bloom=off lens-flare=0", both: "lens-flare=1"},
	{title: "Temporal anti-aliasing", scene: "showcase", camera: "courtyard", center: image.Pt(700, 190), off: "taa=off", both: "scale=0.5"},
	{title: "Fog", scene: "showcase", camera: "courtyard", center: image.Pt(380, 380), off: "fog=off"},
	{title: "Flashlight bounce", scene: "showcase", camera: "courtyard", center: image.Pt(420, 400), off: "flashlight-gi=off", both: "fog=off gi=off"},
	{title: "Storm", scene: "showcase:100", camera: "courtyard", seconds: 9, note: "200,000 drops of rain."},
	{title: "Particles", scene: "showcase:100", camera: "courtyard", center: image.Pt(300, 440), seconds: 9, off: "particles=off"},
	{title: "Wind", scene: "showcase:100", camera: "sunward", center: image.Pt(1040, 240), seconds: 9, off: "wind=off", both: "particles=off"},
	{
		title: "Geometry caches", scene: "showcase:100", camera: "wall", center: image.Pt(620, 390), seconds: 2.45, zoom: 0.8,
		off: "geometry-caches=off", both: "particles=off",
	},
	{title: "Fluids", scene: "fluids", camera: "cave", seconds: 8, moving: true},
	{title: "Lighting", scene: "showcase", camera: "guard", center: image.Pt(600, 400), off: "lighting=off", note: "The `classic` preset has lighting off."},
}
