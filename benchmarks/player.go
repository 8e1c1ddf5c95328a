package benchmarks

import (
	"cmp"
	"context"
	"errors"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/internal/base/clock"
	"github.com/keel/keel/internal/base/progress"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

var errInterrupted = errors.New("interrupted")

// squallLoad is a game's rule of thumb for what a scripted storm does to the work for each pixel.
// It is not measured: a game knows that its storm is coming, but not what that costs.
const squallLoad = 2

// A player draws a workload or a sequence. After its first error, or an interrupt, its methods draw nothing and
// return zeros, so that a series of measurements needs only one check.
type player struct {
	ctx       context.Context
	config    engine.Config
	renderer  *engine.Renderer
	world     *scene.Scene
	director  *playback.Director
	workload  *workload.Workload     // Nil if a sequence is played.
	storm     func(strength float32) // Nil without a workload, or weather.
	nightfall func(progress float32)
	frames    int
	script    script

	base, keyed settings.Settings // What was asked for, and what the sequence made of it.
	late        []engine.Stats    // Of frames that had to be waited for, oldest first.
	updateMS    float64           // What the last frame's posing took.
	hasTrees    bool
	progress    progress.Bar
	err         error
}

// newPlayer takes nil loads to mean those that suit the device.
func newPlayer(ctx context.Context, world *scene.Scene, setup Setup, frames int, loads []workload.Load) (*player, error) {
	if world == nil {
		return nil, errors.New("the scene is nil")
	}
	p := &player{ctx: ctx, config: setup.Config, world: world, progress: progress.Bar{Out: setup.Progress}}
	p.config.Settings, p.config.View = setup.settings(), cmp.Or(p.config.View, "final")
	p.config.Outputs |= engine.SDR
	unsized := p.config.Width == 0 && p.config.Height == 0
	if unsized {
		p.config.Width, p.config.Height = 320, 180
	}
	if setup.Start != nil {
		setup.Sequence = nil
	}
	var err error
	if p.director, err = playback.NewDirector(&playback.Content{World: world, Sequence: setup.Sequence, Characters: setup.Characters, Follow: setup.Follow}); err != nil {
		return nil, err
	}
	p.base, p.keyed = p.config.Settings, p.config.Settings
	if p.renderer, err = engine.New(p.config); err != nil {
		return nil, err
	}
	p.fail(playback.AwaitShaders(p.renderer, world))
	load := workload.Load{Calm: 16, Peak: 256, Reach: workload.DefaultReach}
	if !p.onCPU() {
		load.Calm, load.Peak = 64, 2048
		if unsized {
			p.fail(p.resize([2]int{1920, 1080}))
		}
	}
	if loads == nil {
		loads = []workload.Load{load}
	}
	if setup.Sequence == nil {
		p.workload, p.storm, p.nightfall = workload.New(world, setup.Start, p.aspect(), frames, loads), setup.Storm, setup.Nightfall
	}
	p.setLength(frames)
	return p, nil
}

func (p *player) setLength(frames int) {
	if p.frames = frames; p.workload == nil {
		p.script = newSequenceScript(p.director.Sequence, frames)
	} else {
		p.workload.Frames, p.script = frames, p.workload
	}
}

func (p *player) aspect() float32 { return float32(p.config.Width) / float32(p.config.Height) }

func (p *player) close() error {
	p.progress.End()
	p.director.Close()
	if p.storm != nil {
		p.storm(0)
	}
	if p.nightfall != nil {
		p.nightfall(0)
	}
	if p.workload != nil {
		p.workload.Close()
	}
	return p.renderer.Close()
}

func (p *player) onCPU() bool { return p.renderer.Device().Kind == "cpu" }

func (p *player) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *player) ok() bool {
	if p.ctx.Err() != nil {
		p.fail(errInterrupted)
	}
	return p.err == nil
}

func (p *player) resize(size [2]int) error {
	err := p.renderer.Resize(size[0], size[1])
	if err == nil {
		p.config.Width, p.config.Height = size[0], size[1]
	}
	return err
}

// reopen starts again with a renderer whose controller has seen nothing.
func (p *player) reopen() {
	if !p.ok() {
		return
	}
	p.fail(p.renderer.Close())
	renderer, err := engine.New(p.config)
	p.renderer, p.hasTrees = cmp.Or(renderer, p.renderer), false
	if p.fail(err); p.ok() {
		p.fail(playback.AwaitShaders(renderer, p.director.World))
	}
}

func (p *player) use(s settings.Settings) {
	p.base, p.keyed = s, s
	p.fail(p.renderer.SetSettings(s))
}

func (p *player) fixScale(scale float32) {
	s := p.config.Settings
	s.Scale = scale
	p.use(s)
}

// draw submits a moment, and returns the figures of an earlier frame, as Render does.
func (p *player) draw(m workload.Moment) engine.Stats {
	if !p.ok() {
		return engine.Stats{}
	}
	start := clock.Now()
	if p.storm != nil {
		p.storm(m.Weather())
	}
	if p.nightfall != nil {
		p.nightfall(float32(m.Frame) / float32(p.frames))
	}
	f := p.director.Cue(playback.FrameTime(m.Frame, frameRate))
	if p.workload != nil {
		f.Camera = p.workload.Stage(m)
	} else {
		f.Camera = f.Camera.Fit(p.aspect())
	}
	f.Camera.Cut = m.Cut
	s := p.director.Settings(p.base)
	p.director.Renderer = p.renderer
	p.director.Focus(f.Camera, p.aspect(), &s)
	p.fail(p.director.Stage(p.renderer, f.Camera, &s))
	p.updateMS = clock.Since(start).Seconds() * 1000

	p.follow(s)
	if m.Announced {
		f.Load = squallLoad
	}
	if p.expectCut(m); f.Load != 1 {
		p.renderer.ExpectLoad(f.Load)
	}
	stats, err := p.renderer.Render(p.world, f.Camera, workload.Step)
	if p.fail(err); len(p.late) > 0 {
		if stats.Frame != 0 {
			p.late = append(p.late, stats.Clone())
		}
		stats, p.late = p.late[0], p.late[1:]
	}
	return stats
}

// expectCut looks as far ahead in a workload as a sequence does.
func (p *player) expectCut(m workload.Moment) {
	if p.workload == nil {
		p.director.ExpectCut(p.renderer, p.aspect())
	} else if first, frames := p.workload.Span(m.Shot); first+frames < p.frames && first+frames-m.Frame <= frameRate {
		p.renderer.ExpectCut(p.workload.Camera(p.workload.At(first + frames)))
	}
}

// follow applies keyed settings. A change that may reset the image's history would lose the figures
// of the frames in flight, so it waits for those.
func (p *player) follow(s settings.Settings) {
	if s == p.keyed {
		return
	}
	was := p.keyed
	was.Exposure, was.ExposureCompensation = s.Exposure, s.ExposureCompensation
	was.LightStrength, was.EnvironmentStrength, was.EnvironmentRotation = s.LightStrength, s.EnvironmentStrength, s.EnvironmentRotation
	if was != s {
		p.late = p.finish()
	}
	p.keyed = s
	p.fail(p.renderer.SetSettings(s))
}

func (p *player) finish() []engine.Stats {
	last, err := p.renderer.Finish()
	p.fail(err)
	last, p.late = append(p.late, last...), nil
	return last
}
