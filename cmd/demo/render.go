package main

import (
	"cmp"
	"encoding/json"
	"image/png"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/atomicfile"
	"github.com/keel/keel/scene"
)

// frameStep is the time between the frames of a still picture.
const frameStep = time.Second / 60

type renderFlags struct {
	rendererFlags
	scene     sceneFlags
	outs      []string
	stats     string
	frames    int
	frameRate float64
	play      bool
}

func renderCommand() *cobra.Command {
	var f renderFlags
	c := &cobra.Command{
		Use:   "render [SCENE] --out FILE",
		Short: "Draw a scene without a window",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return f.render(args) },
	}
	f.register(c)
	f.scene.register(c)
	c.Flags().StringArrayVar(&f.outs, "out", nil, "write a `FILE`: .png is sRGB, .pq.png is HDR10, .exr is linear, .mp4 and .pq.mp4 are videos; may repeat")
	c.Flags().StringVar(&f.stats, "stats", "", "write the last frame's statistics to a JSON `FILE`")
	c.Flags().IntVar(&f.frames, "frames", 16, "frames drawn before the capture; or the length of a video, which is otherwise 10 seconds")
	c.Flags().Float64Var(&f.frameRate, "frame-rate", 30, "a video's frames a second")
	c.Flags().BoolVar(&f.play, "play", false, "advance animations by 1/60 s a frame, to reach --time on the last")
	c.MarkFlagsOneRequired("out", "stats")
	return c
}

func (f *renderFlags) render(args []string) (err error) {
	config, err := f.config(false)
	if err != nil {
		return err
	}
	var stills, videos []string
	for _, path := range f.outs {
		output := outputFor(path)
		if output == 0 {
			return wrongCallf("--out %s: want a name that ends in .png, .pq.png, .exr, .mp4 or .pq.mp4", path)
		}
		if config.Outputs |= output; isVideo(path) {
			videos = append(videos, path)
		} else {
			stills = append(stills, path)
		}
	}
	if f.frames < 1 {
		return wrongCallf("--frames %d: want at least 1", f.frames)
	}
	var movie *film
	if len(videos) > 0 {
		if movie, err = f.startFilm(config, videos); err != nil {
			return err
		}
		defer movie.close()
	}
	world, err := f.scene.load(args)
	if err != nil {
		return err
	}
	aspect := float32(config.Width) / float32(config.Height)
	camera, err := f.scene.pickCamera(world, aspect)
	if err != nil {
		return err
	}
	r, err := engine.New(config)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()

	if movie != nil {
		err = movie.shoot(r, world, f.scene.direction(movie, world, camera, aspect))
	} else {
		err = f.drawStill(r, world, camera, aspect)
	}
	if err != nil {
		return err
	}
	last, err := r.Finish()
	if err != nil {
		return err
	}
	for _, path := range stills {
		if err := capture(r, path, config.Settings.PeakNits); err != nil {
			return err
		}
	}
	if f.stats == "" {
		return nil
	}
	return atomicfile.Write(f.stats, func(w io.Writer) error { return writeJSON(w, last[len(last)-1]) })
}

func (f *renderFlags) drawStill(r *engine.Renderer, world *scene.Scene, camera scene.Camera, aspect float32) error {
	for frame := range f.frames {
		if f.play {
			world.SetTime(f.scene.seconds - float64(f.frames-1-frame)*frameStep.Seconds())
			if own, ok := f.scene.ownCamera(world, aspect); ok {
				camera = own
			}
		}
		if _, err := r.Render(world, camera, frameStep); err != nil {
			return err
		}
	}
	return nil
}

// outputFor returns the output that a file's name asks for, or 0.
func outputFor(path string) engine.Output {
	switch path = strings.ToLower(path); {
	case strings.HasSuffix(path, ".pq.png"), strings.HasSuffix(path, ".pq.mp4"):
		return engine.HDR10
	case strings.HasSuffix(path, ".png"), strings.HasSuffix(path, ".mp4"):
		return engine.SDR
	case strings.HasSuffix(path, ".exr"):
		return engine.Linear
	}
	return 0
}

func capture(r *engine.Renderer, path string, peakNits float32) error {
	switch outputFor(path) {
	case engine.HDR10:
		m, err := r.HDR10()
		if err != nil {
			return err
		}
		return atomicfile.Write(path, func(w io.Writer) error { return hdr.EncodePQPNG(w, m, float64(peakNits)) })
	case engine.Linear:
		m, err := r.Linear()
		if err != nil {
			return err
		}
		return atomicfile.Write(path, func(w io.Writer) error { return hdr.EncodeEXR(w, m) })
	default:
		m, err := r.SDR()
		if err != nil {
			return err
		}
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		return atomicfile.Write(path, func(w io.Writer) error { return encoder.Encode(w, m) })
	}
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
