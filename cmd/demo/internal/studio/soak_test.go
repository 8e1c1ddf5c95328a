package studio

import (
	"cmp"
	"errors"
	"flag"
	"image"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/settings"
)

var (
	soakCommands = flag.Int("soak", 0, "run TestSoak for so many commands, with every feature and with validation")
	soakSeed     = flag.Uint64("seed", 1, "picks its commands")
)

// drawingDesk is a studio whose loop the test turns.
type drawingDesk struct {
	desk
	loop *loop
}

const invertingLUT = "LUT_3D_SIZE 2\n1 1 1\n0 1 1\n1 0 1\n0 0 1\n1 1 0\n0 1 0\n1 0 0\n0 0 0\n"

// newDrawingDesk has flat colours and no validation unless it is for a long soak, since a CPU then compiles far less.
func newDrawingDesk(t *testing.T) drawingDesk {
	d := drawingDesk{desk: newFolder(t, "invert.cube", invertingLUT)}
	d.desk = d.openWith(Options{
		Scene: filepath.Join(d.folder, "room.gltf"), LUT: filepath.Join(d.folder, "invert.cube"),
		Config: engine.Config{Width: 32, Height: 18, Validate: *soakCommands > 0}, Log: io.Discard,
		Settings: func(s *settings.Settings) error {
			if *soakCommands == 0 {
				*s = settings.Classic()
			}
			return nil
		},
	})
	d.loop = &loop{Studio: d.Studio, full: canvas{Renderer: d.renderer}}
	t.Cleanup(func() { want(t, "closing", cmp.Or(d.loop.draft.close(), d.loop.tracer.close()), nil) })
	return d
}

// turn does the loop's next job, as if the user had rested.
func (d drawingDesk) turn() error {
	d.revisions.at = time.Time{}
	job, _ := d.loop.next()
	if job == nil {
		return nil
	}
	err := job(d.t.Context())
	d.loop.report(err)
	return err
}

// settled returns the finished picture.
func (d drawingDesk) settled() *image.RGBA {
	d.t.Helper()
	for d.view.playing = false; d.loop.final != d.revisions.Picture; {
		if err := d.turn(); err != nil {
			d.t.Fatal(err)
		}
	}
	return d.pictures["main"].latest.sdr
}

var allocates = regexp.MustCompile(`^(Create|Allocate|Bind|Map)`)

// turnWithFault fails one allocation after so many, and reports whether there were that many.
func (d drawingDesk) turnWithFault(after int) (struck bool) {
	var calls atomic.Int64
	undo := gpu.Inject(func(command string) error {
		if allocates.MatchString(command) && calls.Add(1) == int64(after)+1 {
			return engine.ErrOutOfMemory
		}
		return nil
	})
	err := d.turn()
	undo()
	if struck = calls.Load() > int64(after); err != nil && (!struck || !errors.Is(err, engine.ErrOutOfMemory) || d.state().Problem == "") {
		d.t.Fatalf("with allocation %d of %d failing, it gave %v, and the page shows %q", after+1, calls.Load(), err, d.state().Problem)
	}
	return struck
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (d drawingDesk) randomCommand(random *rand.Rand) command {
	place := mgl64.Vec2{random.Float64(), random.Float64()}
	item := pick(random, "grade", "material/0/Paint", "node/0/Key")
	other, lamp := keptLook, "point"
	if *soakCommands > 0 { // These have shaders of their own to compile.
		item, other, lamp = pick(random, append(d.items(), "settings", "settings")...), pick(random, keptLook, pathTracer), pick(random, lampKinds...)
	}
	edit := undo
	if fields := slices.DeleteFunc(d.fields(item), func(f field) bool { return trial(f) == nil || f.ID == "size" }); len(fields) > 0 {
		f := pick(random, fields...)
		edit = set(item, f.ID, trial(f))
	}
	return pick(random, edit, edit, edit, edit, undo, redo, save, command{Do: "select", Item: item},
		command{Do: "click", Place: place, Value: pick(random, "select", "turn", "aim")}, command{Do: "drag", Item: d.item, Place: place},
		command{Do: "move", Motion: motion{Orbit: mgl32.Vec2{0.2, 0.02}}}, command{Do: pick(random, "keep", "swap", "frame", "bookmark")},
		command{Do: "compare", Value: pick(random, "", other, other)}, command{Do: "add-light", Value: lamp},
	)
}

// TestSoak sends commands at random, at odd sizes and while allocations fail.
func TestSoak(t *testing.T) {
	slow.Test(t)
	d := newDrawingDesk(t)
	d.settled()
	opened, commands := d.document.values, cmp.Or(*soakCommands, 16)
	var used [2][2]uint64 // Of the device and of Go, after each lap of the same commands.
	for lap := range used {
		random := rand.New(rand.NewPCG(*soakSeed, 0))
		for range commands / len(used) {
			if d.try(d.randomCommand(random)); random.IntN(8) == 0 {
				d.resize(pick(random, image.Pt(1, 1), image.Pt(1, 37), image.Pt(500, 1), image.Pt(33, 17)))
			}
			d.turnWithFault(random.IntN(1 << random.IntN(12)))
			for range random.IntN(3) {
				want(t, "the next turn", d.turn(), nil)
			}
		}
		want(t, "going back", d.replace("going back", opened), nil)
		d.must(command{Do: "compare"})
		d.resize(image.Pt(32, 18))
		d.settled()
		used[lap] = d.memory()
	}
	if t.Logf("the device's and Go's bytes after each lap: %v", used); used[1][0] > used[0][0]+2<<20 || used[1][1] > used[0][1]+8<<20 {
		t.Error("memory grows")
	}

	d.must(set("grade", "contrast", 1.25))
	defer gpu.Inject(func(command string) error { return map[string]error{"QueueSubmit2": engine.ErrDeviceLost}[command] })()
	want(t, "a lost device is reported", errors.Is(d.turn(), engine.ErrDeviceLost) && strings.Contains(d.state().Problem, "save"), true)
	d.must(save)
	want(t, "the work is saved", strings.Contains(d.read("room.studio.toml"), "contrast = 1.25"), true)
}

func (d drawingDesk) resize(size image.Point) {
	d.size = size
	d.redraw(reframed)
}

// memory leaves out the other renderers, which keep whatever size they last had.
func (d drawingDesk) memory() [2]uint64 {
	want(d.t, "closing", cmp.Or(d.loop.draft.close(), d.loop.tracer.close()), nil)
	d.loop.draft, d.loop.tracer = canvas{}, canvas{}
	var stats engine.Stats
	for range 8 { // What was retired goes a few frames later.
		var err error
		stats, err = d.renderer.Render(d.live.World, d.view.last, 0)
		want(d.t, "a frame", err, nil)
	}
	var heap runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&heap)
	return [2]uint64{stats.DeviceBytes, heap.HeapAlloc}
}

func TestALUTThatFindsNoMemoryIsTriedAgain(t *testing.T) {
	slow.Test(t)
	d := newDrawingDesk(t)
	graded := d.settled()
	d.must(set("grade", "lut", nil))
	want(t, "the LUT shows", slices.Equal(d.settled().Pix, graded.Pix), false)
	d.must(undo)
	want(t, "it fails", d.turnWithFault(0), true)
	want(t, "it shows after all", d.settled().RGBAAt(16, 9), graded.RGBAAt(16, 9))
}
