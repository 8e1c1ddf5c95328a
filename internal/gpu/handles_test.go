package gpu

import (
	"bytes"
	"cmp"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

// hold stops the graphics queue until release is called, and returns the value that its timeline then reaches.
func hold(t *testing.T, d *Device) (done uint64, release func()) {
	a := d.scratch()
	gate := must(create(d.vk.CreateSemaphore, d.device, vk.New(a, vk.SemaphoreCreateInfo{
		PNext: vk.Next(a, vk.SemaphoreTypeCreateInfo{SemaphoreType: vk.SemaphoreTypeTimeline}),
	}), "gate"))(t)
	r := must(d.NewRecorder(0))(t)
	done = must(r.submit(must(r.restart(Graphics))(t), semaphoreAt(gate, 1), vk.SemaphoreSubmitInfo{}))(t)
	release = sync.OnceFunc(func() {
		succeed(t, check(d.vk.SignalSemaphore(d.device, vk.New(d.scratch(), vk.SemaphoreSignalInfo{Semaphore: gate, Value: 1})), "opening the gate"))
		succeed(t, r.Wait())
		r.Close()
		d.vk.DestroySemaphore(d.device, gate)
	})
	t.Cleanup(release)
	return done, release
}

// roundTrip sends data to the device, and fails unless the same comes back.
func roundTrip(d *Device, data []byte) error {
	b, err := d.NewBuffer(BufferDesc{Name: "back", Bytes: len(data), Usage: CopyTarget, Location: Readback}, Memory{})
	if err != nil {
		return err
	}
	defer d.Retire(b)
	if err = cmp.Or(d.Write(b, 0, data), d.Flush()); err == nil && !bytes.Equal(b.Mapped, data) {
		return errors.New("what came back differs")
	}
	return err
}

func TestForksWorkAtOnceAndOutliveTheFirstHandle(t *testing.T) {
	first := must(Open(Options{Validate: true}))(t)
	forks := []*Device{first.Fork(), first.Fork(), first.Fork()}
	succeed(t, first.Close())
	var group sync.WaitGroup
	for i, d := range forks {
		group.Go(func() {
			for round := range 20 {
				if err := roundTrip(d, noise(4*(1000*i+round+1))); err != nil {
					t.Errorf("fork %d, round %d: %v", i, round, err)
				}
			}
		})
	}
	group.Wait()
	for _, d := range forks {
		succeed(t, d.Close())
	}
	if used := first.UsedBytes(); used != 0 {
		t.Errorf("%d bytes outlived the last handle", used)
	}
}

type closer func()

func (c closer) Close() { c() }

func TestRetiredThingsLastUntilTheDeviceHasFinishedWithThem(t *testing.T) {
	d := openDevice(t)
	var closed atomic.Int32
	count := func() { closed.Add(1) }
	want := func(when string, n int32) {
		t.Helper()
		succeed(t, d.Send())
		if d.background.Wait(); closed.Load() != n {
			t.Errorf("%s, %d things are closed; want %d", when, closed.Load(), n)
		}
	}
	d.Retire(closer(count))
	want("with the device idle", 1)

	fork := d.Fork()
	t.Cleanup(func() { succeed(t, fork.Close()) })
	done, release := hold(t, fork)
	d.Retire(closer(count))
	d.Discard(count)
	want("with another handle's work in flight", 1)
	if d.Reached(done) {
		t.Error("work that is held has been reached")
	}
	release()
	_, release = hold(t, fork)
	d.Retire(closer(count))
	want("with only later work in flight", 3)
	if !d.Reached(done) {
		t.Error("work that is over has not been reached")
	}
	release()
	succeed(t, d.WaitIdle())
	want("in the end", 4)
}

func TestRangesAgreeWithATableOfUnits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var r Ranges
		var taken []byte // 1 for each unit that is.
		var held [][2]int
		mark := func(first, count int, as byte) { copy(taken[first:], bytes.Repeat([]byte{as}, count)) }
		t.Repeat(map[string]func(*rapid.T){
			"resize": func(t *rapid.T) {
				taken = append(taken[:bytes.LastIndexByte(taken, 1)+1], make([]byte, rapid.IntRange(0, 20).Draw(t, "spare"))...)
				r.Resize(len(taken))
			},
			"take": func(t *rapid.T) {
				count := rapid.IntRange(0, 12).Draw(t, "count")
				first, ok := r.Take(count)
				if want := bytes.Index(taken, make([]byte, count)); ok != (want >= 0) || ok && first != want {
					t.Fatalf("took %d at %d (%v) from %v", count, first, ok, taken)
				}
				if ok {
					mark(first, count, 1)
					held = append(held, [2]int{first, count})
				}
			},
			"give": func(t *rapid.T) {
				if len(held) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(held)-1).Draw(t, "which")
				r.Give(held[i][0], held[i][1])
				mark(held[i][0], held[i][1], 0)
				held = append(held[:i], held[i+1:]...)
			},
			"": func(t *rapid.T) {
				if r.Size() != len(taken) || r.End() != bytes.LastIndexByte(taken, 1)+1 {
					t.Fatalf("size %d and end %d, for %v", r.Size(), r.End(), taken)
				}
			},
		})
	})
}

func TestEachFailureIsOfOneKind(t *testing.T) {
	for result, kind := range map[vk.Result]error{
		vk.ErrorOutOfDeviceMemory: ErrOutOfMemory, vk.ErrorOutOfHostMemory: ErrOutOfMemory,
		vk.ErrorFeatureNotPresent: ErrUnsupported, vk.ErrorDeviceLost: ErrDeviceLost, vk.ErrorUnknown: nil,
	} {
		for _, other := range []error{ErrNoDevice, ErrUnsupported, ErrOutOfMemory, ErrDeviceLost} {
			if err := check(result, "working"); err == nil || errors.Is(err, other) != errors.Is(kind, other) {
				t.Errorf("%v gives %v, whose kind should be %v", result, err, kind)
			}
		}
	}
}

func TestTheClockKeepsWorkBetweenItsSubmissionAndItsEnd(t *testing.T) {
	var c clock
	origin := time.Now()
	for _, step := range []struct {
		why                    string
		tick                   uint64
		earliest, latest, want time.Duration
	}{
		{"the first reading", 1000, 50, 900, 50},
		{"within its bounds", 1100, 100, 900, 250},
		{"too early", 1200, 500, 900, 500},
		{"following that", 1300, 0, 900, 700},
		{"too late", 1400, 0, 800, 800},
		{"much later", 31400, 0, time.Second, 60800},
		{"later still", 61400, 0, time.Second, 120800},
		{"past the wrap", 71400 - 1<<16, 0, time.Second, 140800},
	} {
		if got := c.place(step.tick, origin.Add(step.earliest), origin.Add(step.latest), 16, 2).Sub(origin); got != step.want {
			t.Errorf("%s: placed at %v, want %v", step.why, got, step.want)
		}
	}
}
