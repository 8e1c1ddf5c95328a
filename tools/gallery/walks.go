package main

import (
	"cmp"
	"image"
	"image/draw"
	"path/filepath"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// walk is frames from a camera that moves through a model, each beside the path tracer's.
type walk struct {
	title, file, credit string
	sky, sun            mgl32.Vec3 // The sun's direction is zero if the model has one.
	exposure            float32
	from, to            scene.Camera
}

var walks = []walk{
	{
		title: "A walk through Sponza", file: "Sponza.gltf", credit: "Crytek Sponza is by Frank Meinl, after Marko Dabrovic, corrected by Morgan McGuire (CC BY 3.0).",
		sky: mgl32.Vec3{0.5, 0.6, 0.8}, sun: mgl32.Vec3{-0.3, -1, -0.1}, exposure: 3,
		from: scene.Camera{Eye: mgl32.Vec3{11, 1.7, -0.3}, Target: mgl32.Vec3{2, 3, -2}}, to: scene.Camera{Eye: mgl32.Vec3{2, 1.7, 0}, Target: mgl32.Vec3{-3, 2.5, 4}},
	},
	{
		title: "A walk through a classroom", file: "classroom.glb", credit: `"Japanese Classroom" is by NovaZeeke (CC BY 3.0), from Benedikt Bitterli's rendering resources.`,
		sky: mgl32.Vec3{1.5, 1.8, 2.4}, exposure: -0.5,
		from: scene.Camera{Eye: mgl32.Vec3{-1.7, 1.4, 5.9}, Target: mgl32.Vec3{-2, 1.2, 1}}, to: scene.Camera{Eye: mgl32.Vec3{-1.4, 1.5, 1.5}, Target: mgl32.Vec3{2, 1, -1}},
	},
}

const (
	walkFrames, walkPictures = 270, 3
	walkWidth, walkHeight    = 640, 360
	referenceSamples         = 1024
)

func (w *walk) caption() string {
	return "Left: three frames of a walk of 4.5 s at 60 fps, with the `neutral` preset. Right: [the path tracer](guide/lighting.md#the-path-tracer), which draws each with 1,024 samples. " + w.credit
}

func (w *walk) draw(models string) (_ image.Image, err error) {
	world, err := gltf.Load(filepath.Join(models, w.file))
	if err != nil {
		return nil, err
	}
	if world.Environment.Color = w.sky; w.sun != (mgl32.Vec3{}) {
		world.Add(scene.Sun(w.sun, 10))
	}
	sheet := image.NewRGBA(image.Rect(0, 0, 2*walkWidth, walkPictures*walkHeight))
	return sheet, cmp.Or(w.drawColumn(sheet, world, 0), w.drawColumn(sheet, world, 1))
}

func (w *walk) drawColumn(sheet *image.RGBA, world *scene.Scene, column int) (err error) {
	config := engine.Config{Width: walkWidth, Height: walkHeight, Settings: settings.Neutral(), Reference: column == 1}
	config.Settings.Exposure = w.exposure
	r, err := engine.New(config)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()
	const between = walkFrames / walkPictures
	for frame := 1; frame <= walkFrames; frame++ {
		share, shown, repeats := float32(frame)/walkFrames, frame%between == 0, 1
		if config.Reference && !shown {
			continue
		} else if config.Reference {
			repeats = referenceSamples
		}
		camera := scene.Camera{Eye: vecmath.Lerp3(w.from.Eye, w.to.Eye, share), Target: vecmath.Lerp3(w.from.Target, w.to.Target, share)}
		for range repeats {
			if _, err := r.Render(world, camera, time.Second/60); err != nil {
				return err
			}
		}
		if shown {
			m, err := r.SDR()
			if err != nil {
				return err
			}
			draw.Draw(sheet, m.Rect.Add(image.Pt(column*walkWidth, (frame/between-1)*walkHeight)), m, image.Point{}, draw.Src)
		}
	}
	return nil
}
