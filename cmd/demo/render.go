package main

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/cli"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/internal/base/outputfile"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// frameStep is the time between the frames of a still picture.
const frameStep = time.Second / 60

const referenceSamples = 256

type renderFlags struct {
	rendererFlags
	scene     sceneFlags
	outs      []string
	stats     string
	frames    int
	frameRate float64
	play      bool
	reference bool
	part      string
	leadIn    int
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
	f.registerTrace(c)
	f.scene.register(c)
	c.Flags().StringArrayVar(&f.outs, "out", nil, "write a `FILE`: .png is sRGB, .pq.png is HDR10, .jpg is both, with a gain map, .exr is linear, .mp4 and .pq.mp4 are videos; may repeat")
	c.Flags().StringVar(&f.stats, "stats", "", "write the last frame's statistics to a JSON `FILE`")
	c.Flags().IntVar(&f.frames, "frames", 16, "frames drawn before the capture; without it, a still goes on until it has settled. Or the length of a video, which is otherwise that of the sequence, or 10 seconds")
	c.Flags().Float64Var(&f.frameRate, "frame-rate", 30, "a video's frames a second")
	c.Flags().BoolVar(&f.play, "play", false, "advance animations by 1/60 s a frame, to reach --time on the last")
	c.Flags().BoolVar(&f.reference, "reference", false, "draw a still with the path tracer; --frames is then the samples for each pixel, by default 256")
	c.Flags().StringVar(&f.part, "range", "", "draw only a video's frames `A:B`, without B; #### in a picture's name then stands for the frame")
	c.Flags().IntVar(&f.leadIn, "lead-in", 0, "draw at most `N` frames before a --range (default: all since the last cut, so that parts join exactly)")
	c.MarkFlagsOneRequired("out", "stats")
	c.MarkFlagsMutuallyExclusive("reference", "play")
	c.MarkFlagsMutuallyExclusive("reference", "range")
	return c
}

func (f *renderFlags) render(args []string) (err error) {
	config, err := f.config(false)
	if err != nil {
		return err
	}
	var stills, videos, pictures []string
	for _, path := range f.outs {
		output := outputFor(path)
		if output == 0 {
			return cli.Usagef("--out %s: want a name that ends in .png, .pq.png, .jpg, .exr, .mp4 or .pq.mp4", path)
		}
		if config.Outputs |= output; isVideo(path) {
			videos = append(videos, path)
		} else if f.given("range") && isNumbered(path) {
			pictures = append(pictures, path)
		} else {
			stills = append(stills, path)
		}
	}
	if err := f.checkFrames(); err != nil {
		return err
	}
	config.Reference = f.reference
	switch {
	case f.reference && len(videos) > 0:
		return cli.Usagef("--reference draws stills, and %s is a video", videos[0])
	case f.reference && f.view != "final" && f.view != "nits":
		return cli.Usagef("--view %s: the path tracer has final and nits", f.view)
	case f.reference && !f.given("frames"):
		f.frames = referenceSamples
	case !f.given("frames") && !f.play && !f.given("range") && len(videos) == 0:
		f.frames, config.Outputs = 0, config.Outputs|engine.SDR
	}
	outputs := append(captures(slices.Concat(stills, videos)...), outputfile.Output{Path: f.stats, Kind: outputfile.Stats})
	if err := f.checkOutputs(outputs); err != nil {
		return err
	}
	var out *footage
	if len(videos) > 0 || f.given("range") {
		if out, err = f.startFootage(config, videos, pictures); err != nil {
			return err
		}
		defer out.close()
	}
	renderer := startRenderer(config)
	defer renderer.abandon()
	loaded, err := f.scene.load(args)
	if err != nil {
		return err
	}
	director, err := playback.NewDirector(loaded)
	if err != nil {
		return err
	}
	director.EveryPose = true
	aspect := float32(config.Width) / float32(config.Height)
	camera, err := f.scene.pickCamera(loaded, aspect)
	if err != nil {
		return err
	}
	var movie *film
	if out != nil {
		if movie, err = f.planFilm(config, director, camera); err != nil {
			return err
		}
		for _, pattern := range pictures {
			outputs = append(outputs, captures(framesAtRisk(pattern, movie.first, movie.end, outputs)...)...)
		}
	}
	if err := f.checkOutputs(outputs, loaded.World.Files...); err != nil {
		return err
	}
	r, err := renderer.wait()
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, r.Close()) }()
	if err := playback.AwaitShaders(r, director.World); err != nil {
		return err
	}

	if movie != nil {
		err = movie.shoot(r, out)
	} else {
		err = f.drawStill(r, director, camera, config)
	}
	if err != nil {
		return err
	}
	last, err := r.Finish()
	if err != nil {
		return err
	}
	for _, path := range stills {
		if err := savePicture(r, path, &config.Settings); err != nil {
			return err
		}
	}
	if f.stats == "" {
		return nil
	}
	return atomicfile.Write(f.stats, func(w io.Writer) error { return writeJSON(w, last[len(last)-1]) })
}

func (f *renderFlags) checkFrames() (err error) {
	switch {
	case f.frames < 1:
		return cli.Usagef("--frames %d: want at least 1", f.frames)
	case f.given("lead-in") && (f.leadIn < 0 || !f.given("range")):
		return cli.Usagef("--lead-in %d: want 0 or more frames, and a --range", f.leadIn)
	case f.given("range"):
		_, _, err = parseRange(f.part)
	}
	return err
}

func (f *renderFlags) drawStill(r *engine.Renderer, director *playback.Director, picked scene.Camera, config engine.Config) error {
	aspect := float32(config.Width) / float32(config.Height)
	return playback.Still(r, f.frames, func(frame int) error {
		at := f.scene.start()
		if f.play {
			if at -= playback.FrameTime(f.frames-1-frame, 60); director.Sequence != nil {
				at = max(at, min(f.scene.start(), 0)) // Before its start, a loop shows its end.
			}
		}
		cued := director.Cue(at)
		cued.Camera = f.scene.frameCamera(director.Content, cued.Camera, picked, aspect)
		if err := director.Prepare(r, &cued, aspect, config.Settings); err != nil {
			return err
		}
		_, err := r.Render(director.World, cued.Camera, frameStep)
		return err
	})
}

const jpegOutputs = engine.SDR | engine.HDR10

func savePicture(r *engine.Renderer, path string, s *settings.Settings) error {
	if output := outputFor(path); output != jpegOutputs {
		return playback.Save(r, output, path, s.PeakNits)
	}
	return playback.SaveJPEG(r, path, s.PaperWhiteNits)
}

// outputFor returns the outputs that a file's name asks for, or 0.
func outputFor(path string) engine.Output {
	switch path = strings.ToLower(path); {
	case strings.HasSuffix(path, ".pq.png"), strings.HasSuffix(path, ".pq.mp4"):
		return engine.HDR10
	case strings.HasSuffix(path, ".png"), strings.HasSuffix(path, ".mp4"):
		return engine.SDR
	case strings.HasSuffix(path, ".jpg"), strings.HasSuffix(path, ".jpeg"):
		return jpegOutputs
	case strings.HasSuffix(path, ".exr"):
		return engine.Linear
	}
	return 0
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
