package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// A benchCase is Sponza with some lights, or else a grid of cubes.
type benchCase struct {
	name          string
	lights, cubes int
	geometry      settings.Geometry
	// These cases are Keel's alone. Moving lamps come with traced shadows, and gi with all of Keel's default effects.
	moving, gi bool
	shadows    bool // Those of the lamps.
}

var cases = []benchCase{
	{name: "sponza"},
	{name: "sponza-256", lights: 256},
	{name: "cubes-10k", cubes: 10_000},
	{name: "cubes-100k", cubes: 100_000},
	{name: "sponza-raster", geometry: settings.RasterGeometry},
	{name: "sponza-4096", lights: 4096},
	{name: "sponza-gi", gi: true},
	{name: "sponza-gi-256-shadows", gi: true, lights: 256, shadows: true},
	{name: "moving-256", lights: 256, moving: true},
	{name: "moving-256-shadows", lights: 256, moving: true, shadows: true},
	{name: "moving-1000", lights: 1000, moving: true},
	{name: "moving-1000-shadows", lights: 1000, moving: true, shadows: true},
}

func caseNames() (names []string) {
	for _, c := range cases {
		names = append(names, c.name)
	}
	return names
}

// work is a benchCase, ready to be drawn.
type work struct {
	benchCase
	world    *scene.Scene
	camera   scene.Camera
	settings settings.Settings
}

// The light is Filament's, times its camera's exposure at f/16, 1/125 s and ISO 100.
const (
	exposure    = 1 / (1.2 * 16 * 16 * 125)
	sunLux      = 110_000 * exposure
	skyStrength = 30_000 * exposure
	lampCandela = 300_000 / (4 * math.Pi) * exposure
)

var sunDirection = mgl32.Vec3{-0.3, -1, -0.1}

// defaults are Keel's own, with every triangle at its finest and every cascade drawn in every frame.
// A case without GI has the effects that the rivals had, and no others.
func (t benchCase) defaults() settings.Settings {
	s := settings.Campaign()
	s.Geometry, s.Scale, s.BudgetMS, s.DetailError, s.ShadowCache = t.geometry, 1, 0, 0, false
	if s.EnvironmentStrength = skyStrength; t.gi {
		return s
	}
	s.GI, s.TracedShadows, s.ShadowDistance, s.AutoExposure = false, t.moving, 100, false
	s.SSR, s.Refraction, s.Decals, s.ContactShadows, s.CapsuleShadows = false, false, false, false, false
	s.MotionBlur, s.LensFlare, s.DepthOfField = 0, 0, false
	return s
}

func (o *options) prepare(t benchCase) (w work, err error) {
	w = work{benchCase: t, settings: t.defaults()}
	for _, change := range o.settings {
		name, value, _ := strings.Cut(change, "=")
		if err := w.settings.Set(name, value); err != nil {
			return w, err
		}
	}
	switch {
	case t.cubes > 0:
		w.world, w.camera = cubes(t.cubes), scene.Camera{Eye: mgl32.Vec3{0, 25, 32}}
	case o.sponza == "":
		return w, fmt.Errorf("the case %s needs --sponza", t.name)
	default:
		w.camera = scene.Camera{Eye: mgl32.Vec3{9, 1.7, -0.3}, Target: mgl32.Vec3{-9, 3, -0.3}}
		if w.world, err = gltf.Load(o.sponza); err != nil {
			return w, err
		}
	}
	w.camera.FieldOfView, w.camera.Near = 60, 0.1
	sun := scene.Sun(sunDirection, sunLux)
	sun.Light.Color = mgl32.Vec3{1, 0.95, 0.85}
	w.world.Add(sun)
	if w.world.Environment.Color = (mgl32.Vec3{1, 1, 1}); o.env != "" {
		if w.world.Environment.Panorama, err = hdr.Load(o.env); err != nil {
			return w, err
		}
	}
	return w, addLamps(w.world, o.lights, t.lights, t.shadows)
}

// moveLamps takes each one step round a circle of 0.5 m, at about 1 m/s.
func (w *work) moveLamps(frame int) error {
	for id := range w.world.Nodes() {
		if w.world.Light(id).Kind == scene.Point {
			sin, cos := math.Sincos(float64(frame)/30 + float64(id.Index()))
			if err := w.world.Move(id, mgl32.Translate3D(float32(cos)/60, 0, float32(sin)/60).Mul4(w.world.World(id))); err != nil {
				return err
			}
		}
	}
	return nil
}

// cubes is a square grid 40 m across, of one mesh at five heights.
func cubes(count int) *scene.Scene {
	m := scene.NewMaterial()
	m.BaseColor, m.Metallic, m.Roughness = mgl32.Vec4{0.7, 0.4, 0.2, 1}, 0, 0.6
	side := int(math.Ceil(math.Sqrt(float64(count))))
	cell := 40 / float32(side)
	world, cube := &scene.Scene{}, meshgen.Mesh(m, meshgen.Box(0.6*cell, 0.6*cell, 0.6*cell))
	for i := range count {
		x, y, z := float32(i%side)+0.5, 0.3*float32(i*7%5), float32(i/side)+0.5
		world.Add(scene.Node{Mesh: cube, Transform: mgl32.Translate3D(x*cell-20, y*cell, z*cell-20)})
	}
	return world
}

type lamp struct {
	position, color mgl32.Vec3
	radius          float32
}

// addLamps adds the file's lights. If it has too few, the rest are as wide and fill the same space.
func addLamps(world *scene.Scene, path string, count int, shadows bool) error {
	if count == 0 {
		return nil
	}
	lamps, err := readLamps(path)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		l := lamps[i%len(lamps)]
		for axis := 0; axis < 3 && i >= len(lamps); axis++ {
			l.position[axis] = lamps[random.IntN(len(lamps))].position[axis]
		}
		world.Add(scene.Node{Transform: mgl32.Translate3D(l.position.Elem()), Light: scene.Light{
			Kind: scene.Point, Color: l.color, Intensity: lampCandela * min(256/float32(count), 1), Range: l.radius, NoShadow: !shadows,
		}})
	}
	return nil
}

func readLamps(path string) (lamps []lamp, err error) {
	if path == "" {
		return nil, errors.New("the cases with lights need --lights")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for lines, number := bufio.NewScanner(bytes.NewReader(text)), 1; lines.Scan(); number++ {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		var l lamp
		if _, err := fmt.Sscan(lines.Text(), &l.position[0], &l.position[1], &l.position[2], &l.color[0], &l.color[1], &l.color[2], &l.radius); err != nil {
			return nil, fmt.Errorf("%s:%d: a light is seven numbers: %w", path, number, err)
		}
		lamps = append(lamps, l)
	}
	if len(lamps) == 0 {
		return nil, fmt.Errorf("%s has no lights", path)
	}
	return lamps, nil
}
