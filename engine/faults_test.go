package engine

import (
	"cmp"
	"errors"
	"image"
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

// lifecycle is a renderer's life, as steps that may each be tried again.
type lifecycle struct {
	shot
	name    string
	r       *Renderer
	picture *hdr.Image
}

// lifecycles has the plainest first.
func lifecycles(t *testing.T) []*lifecycle {
	basic := yard().using(plain())
	basic.world.Add(scene.Node{Decal: matte(vec3{0, 1, 0}), Transform: onFloor(0, 0.8)})
	basic.world.Add(skinned(meshgen.Box(0.3, 1.2, 0.3), basic.world.Add(scene.Node{})))
	emit(basic.world, puff(10, 0.3, grey(1), 0.3), 0, 1.2, 1)
	rays, _ := terrace(t)
	rays.settings.WorldTextureSize = 64 // They then have nothing to give up.
	rays.world.Add(lamp(vec3{0, 2, 1}, 3))
	paths := rays
	paths.reference = true
	return []*lifecycle{
		{name: "plain", shot: basic}, {name: "rays", shot: rays}, {name: "path tracer", shot: paths},
		{name: "viewports", shot: withEveryKindOfViewport(yard().using(plain()))}, {name: "streaming", shot: newGallery().of(tiledWall, tightBudget)},
	}
}

func withEveryKindOfViewport(s shot) shot {
	screen := glowing(grey(1))
	screen.EmissiveMap.Image = checkerboard(5, 2)
	place(s.world, screen, card(1, 1), -1, 1, 1)
	mirror := place(s.world, material(grey(1), 1, 0), card(1, 1), 1, 1, 1)
	s.others = []Viewport{{Mirror: mirror}, {Camera: fromAbove, Texture: screen.EmissiveMap.Image}, {Camera: fromAbove, Area: image.Rect(0, 0, 1, 1)}}
	return s
}

func (l *lifecycle) steps(t *testing.T) []func() error {
	model := &scene.Scene{}
	place(model, screenOf(checkerboard(16, 2)), meshgen.Sphere(1, 4), 0, 0, 0)
	viewports, other := append([]Viewport{{Camera: l.camera}}, l.others...), l.settings
	for i := range viewports {
		viewports[i].Camera.Cut = true
	}
	other.Decals = false
	render := func() error { _, err := l.r.RenderViews(l.world, 0, viewports...); return err }
	return []func() error{
		func() (err error) {
			l.r, err = New(Config{Width: 12, Height: 9, Settings: l.settings, Reference: l.reference, Outputs: Linear, Share: shared, apart: true})
			return err
		},
		render, render,
		func() error { return l.r.Resize(24, 14) },
		func() error { return l.r.Prepare(t.Context(), other) },
		func() error {
			held, err := l.r.Preload(t.Context(), model, PreloadOptions{})
			held.Release()
			return err
		},
		func() error { return l.r.SetGrade(nil) },
		render,
		func() error { _, err := l.r.Linear(); return err },
		func() error {
			c, err := l.r.Capture()
			if err == nil {
				defer c.Close()
				l.picture, err = c.Linear()
			}
			return err
		},
	}
}

// run goes as far as it can, and closes the renderer.
func (l *lifecycle) run(t *testing.T) (err error) {
	for _, step := range l.steps(t) {
		if err = step(); err != nil {
			break
		}
	}
	if l.r != nil {
		err = cmp.Or(err, l.r.Close())
	}
	return err
}

// injector fails one command in each attempt: the first that it has not failed before.
type injector struct {
	commands *regexp.Regexp
	// repeats is how many calls from one place it fails, each in its turn. A place is so many frames of the stack.
	repeats, depth int

	sync.Mutex
	failed, calls map[[24]uintptr]int // By stack.
	struck        string
}

func (in *injector) attempt(hook func(command string) error, do func() error) (struck string, err error) {
	if in.calls, in.struck = map[[24]uintptr]int{}, ""; in.failed == nil {
		in.failed = map[[24]uintptr]int{}
	}
	defer gpu.Inject(hook)()
	err = do()
	in.Lock()
	defer in.Unlock()
	return in.struck, err
}

func (in *injector) strikes(command string) bool {
	in.Lock()
	defer in.Unlock()
	if in.struck != "" || !in.commands.MatchString(command) {
		return false
	}
	var stack [24]uintptr
	runtime.Callers(0, stack[:in.depth])
	if in.calls[stack]++; in.calls[stack] > in.failed[stack] && in.failed[stack] < in.repeats {
		in.failed[stack]++
		in.struck = command
	}
	return in.struck != ""
}

// refuse holds to its refusal of memory, which is asked for again once unused blocks are freed.
func (in *injector) refuse(command string) error {
	in.Lock()
	again := command == "AllocateMemory" && in.struck == command
	in.Unlock()
	if again || in.strikes(command) {
		return ErrOutOfMemory
	}
	return nil
}

// sweep gives the injector each lifecycle, once that has run with no fault. With the least effort, those
// after the first fail only once, and only in places that are new.
func (in *injector) sweep(t *testing.T, try func(t *testing.T, l *lifecycle, checkLeaks func(after string))) {
	for _, l := range lifecycles(t) {
		t.Run(l.name, func(t *testing.T) {
			check(t, l.run(t))
			want := l.picture
			if try(t, l, noteLeaks(t)); !slices.Equal(l.picture.Pix, want.Pix) || mean(want) == 0 {
				t.Errorf("after the failures the picture is at %.1f dB, and its mean is %v", psnr(l.picture, want), mean(l.picture))
			}
		})
		if in.repeats = effort(1, in.repeats); in.repeats > 1 {
			in.failed = nil
		}
	}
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
	in := injector{commands: regexp.MustCompile(`^(Create|Allocate|Bind|Map)`), repeats: math.MaxInt, depth: 24}
	failures := map[string]int{}
	in.sweep(t, func(t *testing.T, l *lifecycle, checkLeaks func(string)) {
		// Textures that stream may absorb a failure, which ends the step early and leaves them blurred for a while.
		for absorbed := true; absorbed; {
			absorbed = false
			for i, step := range l.steps(t) {
				for {
					struck, err := in.attempt(in.refuse, step)
					if struck == "" {
						check(t, err)
						break
					}
					if failures[struck]++; err == nil && l.settings.TextureMemoryMiB > 0 {
						absorbed = true
						break
					} else if !errors.Is(err, ErrOutOfMemory) || errors.Is(err, ErrDeviceLost) {
						t.Fatalf("in step %d, %s failed, and that gave %v", i, struck, err)
					}
					if i == 0 {
						checkLeaks(struck)
					}
				}
			}
			check(t, l.r.Close())
			checkLeaks("each allocation")
		}
		t.Log(failures)
	})
	if failures["CreateImage"] == 0 || failures["CreateBuffer"] == 0 || failures["CreateCommandPool"] == 0 {
		t.Error("too little was tried")
	}
}

func TestALostDeviceIsReportedAndTheSceneSurvives(t *testing.T) {
	slow.Test(t)
	in := injector{commands: regexp.MustCompile(`^(QueueSubmit2|WaitSemaphores|GetQueryPoolResults)$`), repeats: effort(1, 8), depth: effort(10, 24)}
	losses := map[string]int{}
	in.sweep(t, func(t *testing.T, l *lifecycle, checkLeaks func(string)) {
		for {
			struck, err := in.attempt(shared.device.Lose(in.strikes), func() error { return l.run(t) })
			if struck == "" {
				check(t, err)
				t.Log(losses)
				return
			}
			if losses[struck]++; !errors.Is(err, ErrDeviceLost) {
				t.Fatalf("the device was lost in %s, and that gave %v", struck, err)
			}
			checkLeaks(struck)
		}
	})
	if len(losses) < 2 {
		t.Error("too little was tried")
	}
}
