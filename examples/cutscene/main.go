// Cutscene plays a video full screen while the next scene loads behind it, and then cuts to
// that scene. It reports whether the video dropped a frame.
//
//	go run ./examples/cutscene intro.mp4 hall.glb
//	go run ./examples/cutscene -out hall.png intro.mp4 hall.glb    # no window
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"log"
	"os"
	"os/signal"
	"time"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/video"
)

type options struct {
	config               engine.Config
	videoPath, scenePath string
	ffmpeg, out          string
	stay                 time.Duration
}

func main() {
	log.SetFlags(0)
	o := options{config: engine.Config{Settings: settings.Multiplayer()}}
	flag.IntVar(&o.config.Width, "width", 1920, "the picture's width, without a window")
	flag.IntVar(&o.config.Height, "height", 1080, "the picture's height, without a window")
	flag.StringVar(&o.ffmpeg, "ffmpeg", "", "the `program` that decodes (default: ffmpeg on PATH)")
	flag.StringVar(&o.out, "out", "", "play without a window, at 60 Hz, and write the last frame to this PNG `file`")
	flag.DurationVar(&o.stay, "stay", 3*time.Second, "how long the scene is shown after the video")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: cutscene [flags] VIDEO SCENE")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() != 2 {
		flag.Usage()
		os.Exit(2)
	}
	o.videoPath, o.scenePath = flag.Arg(0), flag.Arg(1)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

// A screen waits until the next frame is due, and returns its size.
type screen func() image.Point

// withoutWindow stands in for a display of 60 Hz.
func withoutWindow(size image.Point) screen {
	ticks := time.Tick(time.Second / 60)
	return func() image.Point {
		<-ticks
		return size
	}
}

func run(ctx context.Context, o options, report io.Writer) (err error) {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	film, err := video.Open(ctx, o.videoPath, video.Options{FFmpeg: o.ffmpeg})
	if err != nil {
		return err
	}
	defer film.Close()

	wait := withoutWindow(image.Pt(o.config.Width, o.config.Height))
	if o.out == "" {
		var closeWindow func()
		if wait, closeWindow, err = openWindow(&o.config, quit); err != nil {
			return err
		}
		defer closeWindow()
	}
	r, err := engine.New(o.config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	t := theatre{renderer: r, wait: wait, report: report}
	next, err := t.playVideo(ctx, film, o.scenePath)
	defer next.onDevice.Release()
	if err == nil {
		err = t.playScene(ctx, next, o.config.Settings, o.stay)
	}
	switch {
	case errors.Is(err, context.Canceled):
		return nil // The user has left.
	case err != nil || o.out == "":
		return err
	}
	return savePicture(r, o.out)
}

func savePicture(r *engine.Renderer, path string) error {
	picture, err := r.SDR()
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := hdr.EncodeSRGBPNG(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
