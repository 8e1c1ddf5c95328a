package engine

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// errand is a renderer's life, as steps that may each be tried again.
type errand struct {
	shot
	r       *Renderer
	picture *hdr.Image
}

func newErrand() *errand {
	s := yard()
	s.world.Add(scene.Node{Decal: matte(vec3{0, 1, 0}), Transform: onFloor(0, 0.8)})
	s.world.Add(skinned(meshgen.Box(0.3, 1.2, 0.3), s.world.Add(scene.Node{})))
	emit(s.world, puff(10, 0.3, grey(1), 0.3), 0, 1.2, 1)
	s.camera.Cut = true
	return &errand{shot: s}
}

func (e *errand) steps(t *testing.T) []func() error {
	model := &scene.Scene{}
	place(model, screenOf(checkerboard(16, 2)), meshgen.Sphere(1, 4), 0, 0, 0)
	render := func() error { _, err := e.r.Render(e.world, e.camera, 0); return err }
	return []func() error{
		func() (err error) {
			e.r, err = New(Config{Width: 12, Height: 9, Settings: plain(), Outputs: Linear, Share: shared, apart: true})
			return err
		},
		render, render,
		func() error { return e.r.Resize(24, 14) },
		func() error { return e.r.Prepare(t.Context(), plain("decals=off")) },
		func() error {
			held, err := e.r.Preload(t.Context(), model, PreloadOptions{})
			held.Release()
			return err
		},
		func() error { return e.r.SetGrade(nil) },
		render,
		func() error { _, err := e.r.Linear(); return err },
		func() error {
			c, err := e.r.Capture()
			if err == nil {
				defer c.Close()
				e.picture, err = c.Linear()
			}
			return err
		},
	}
}

// run goes as far as it can, and closes the renderer.
func (e *errand) run(t *testing.T) (err error) {
	for _, step := range e.steps(t) {
		if err = step(); err != nil {
			break
		}
	}
	if e.r != nil {
		err = cmp.Or(err, e.r.Close())
	}
	return err
}

// saboteur fails one command in each attempt: the first that it has not failed before.
type saboteur struct {
	commands *regexp.Regexp
	// repeats is how many calls from one place it fails, each in its turn. A place is so many frames of the stack.
	repeats, depth int

	sync.Mutex
	failed, calls map[[24]uintptr]int // By stack.
	struck        string
}

func (s *saboteur) attempt(hook func(command string) error, do func() error) (struck string, err error) {
	if s.calls, s.struck = map[[24]uintptr]int{}, ""; s.failed == nil {
		s.failed = map[[24]uintptr]int{}
	}
	defer gpu.Inject(hook)()
	err = do()
	s.Lock()
	defer s.Unlock()
	return s.struck, err
}

func (s *saboteur) strikes(command string) bool {
	s.Lock()
	defer s.Unlock()
	if s.struck != "" || !s.commands.MatchString(command) {
		return false
	}
	var stack [24]uintptr
	runtime.Callers(0, stack[:s.depth])
	if s.calls[stack]++; s.calls[stack] > s.failed[stack] && s.failed[stack] < s.repeats {
		s.failed[stack]++
		s.struck = command
	}
	return s.struck != ""
}

// noteLeaks returns a function that fails if the device holds more than it did. Validation reports
// any object that is left when TestMain closes it, provided that no handle is.
func noteLeaks(t *testing.T) func(after string) {
	check(t, shared.device.WaitIdle())
	held := func() [2]int {
		shared.device.Settle()
		return [2]int{int(shared.device.UsedBytes()), shared.device.Handles()}
	}
	before := held()
	return func(after string) {
		t.Helper()
		if now := held(); now != before {
			t.Fatalf("after %s failed, the device's bytes and handles went from %d to %d", after, before, now)
		}
		check(t, shared.device.ValidationErrors())
	}
}

func TestEachAllocationMayFailAndBeTriedAgain(t *testing.T) {
	slow.Test(t)
	e := newErrand()
	check(t, e.run(t))
	want, checkLeaks, failures := e.picture, noteLeaks(t), map[string]int{}
	s := saboteur{commands: regexp.MustCompile(`^(Create|Allocate|Bind|Map)`), repeats: math.MaxInt, depth: 24}
	hook := func(command string) error {
		if s.strikes(command) {
			return ErrOutOfMemory
		}
		return nil
	}
	for i, step := range e.steps(t) {
		for {
			struck, err := s.attempt(hook, step)
			if struck == "" {
				check(t, err)
				break
			}
			if failures[struck]++; !errors.Is(err, ErrOutOfMemory) || errors.Is(err, ErrDeviceLost) {
				t.Fatalf("in step %d, %s failed, and that gave %v", i, struck, err)
			}
			if i == 0 {
				checkLeaks(struck)
			}
		}
	}
	if t.Log(failures); failures["CreateImage"] == 0 || failures["CreateBuffer"] == 0 || failures["CreateCommandPool"] == 0 {
		t.Error("too little was tried")
	}
	if !slices.Equal(e.picture.Pix, want.Pix) {
		t.Error("the failures left their mark on the picture")
	}
	check(t, e.r.Close())
	checkLeaks("each allocation")
}

// With textures that stream, a cut first draws a survey, which has targets of its own.
func TestACutSurvivesASurveyWithNoMemory(t *testing.T) {
	slow.Test(t)
	g := newGallery()
	want := g.of(opaqueWall, tightBudget).draw(t)
	g.of(tiledWall, tightBudget).play(t)
	cut := facing(opaqueWall)
	cut.Cut = true
	s := saboteur{commands: regexp.MustCompile(`^CreateCommandPool$`), repeats: 1, depth: 24}
	struck, err := s.attempt(func(command string) error {
		if s.strikes(command) {
			return ErrOutOfMemory
		}
		return nil
	}, func() error { _, err := shared.Render(g.world, cut, step); return err })
	if shared.device.Settle(); struck == "" || err != nil && !errors.Is(err, ErrOutOfMemory) {
		t.Fatalf("%q failed, and that gave %v", struck, err)
	}
	if got := newGallery().of(opaqueWall, tightBudget).draw(t); psnr(got, want) < 60 {
		t.Errorf("the next picture is at %.1f dB", psnr(got, want))
	}
}

func TestALostDeviceIsReportedAndTheSceneSurvives(t *testing.T) {
	slow.Test(t)
	e := newErrand()
	check(t, e.run(t))
	want, checkLeaks := e.picture, noteLeaks(t)
	s, losses := saboteur{commands: regexp.MustCompile(`^(QueueSubmit2|WaitSemaphores|GetQueryPoolResults)$`), repeats: effort(1, 8), depth: effort(10, 24)}, map[string]int{}
	for {
		struck, err := s.attempt(shared.device.Lose(s.strikes), func() error { return e.run(t) })
		if struck == "" {
			check(t, err)
			break
		}
		if losses[struck]++; !errors.Is(err, ErrDeviceLost) {
			t.Fatalf("the device was lost in %s, and that gave %v", struck, err)
		}
		checkLeaks(struck)
	}
	if t.Log(losses); len(losses) < 2 || !slices.Equal(e.picture.Pix, want.Pix) {
		t.Error("too little was tried, or a new renderer draws the scene differently")
	}
}
