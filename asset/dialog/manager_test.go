package dialog

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

func TestLinesDoNotRepeatUntilAllAreSaid(t *testing.T) {
	files, err := cooked(t, cast(1, 20, 3))
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		m := open(t, files)
		speakers, said := []*Speaker{speaker(t, m, "c0"), speaker(t, m, "c0")}, map[int]bool{}
		for i := range 20 {
			synctest.Wait()
			voice := speakers[i%2].Say("e0")
			line, _ := voice.Line()
			said[line.Number] = true
			voice.Stop()
		}
		if len(said) != 20 || m.Stats().Files != 2 {
			t.Errorf("said %v, with %+v", said, m.Stats())
		}
		if speakers[0].Say("unknown") != nil {
			t.Error("an event with no line was answered")
		}
	})
}

func TestMemoryIsAtMostAFifthOfAllLines(t *testing.T) {
	files, err := cooked(t, cast(10, slices.Repeat([]int{20}, 10)...))
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		m := open(t, &disk{MapFS: files, delay: 20 * time.Millisecond})
		chatter(t, m, 10, 3, 20*time.Second, func() {})
		if stats := m.Stats(); stats.PeakBytes > bankBytes(files)/5 || stats.Loads < 400 || stats.Bytes != 0 {
			t.Errorf("%+v, of %d bytes", stats, bankBytes(files))
		}
	})
}

// chatter has so many speakers of each character talk without a break, in frames of 20 ms.
func chatter(t testing.TB, m *Manager, characters, each int, length time.Duration, frame func()) {
	var speakers []*Speaker
	for i := range characters * each {
		speakers = append(speakers, speaker(t, m, fmt.Sprint("c", i%characters)))
	}
	voices, samples, random := make([]*Voice, len(speakers)), make([]float32, 1000), uint32(1)
	for range length / (20 * time.Millisecond) {
		for i, s := range speakers {
			if voices[i] == nil || !voices[i].Playing() {
				random = random*1664525 + 1013904223
				voices[i] = s.Say(fmt.Sprint("e", random>>16%10))
			}
			voices[i].Read(samples[:voices[i].Rate()/50])
		}
		time.Sleep(20 * time.Millisecond)
		frame()
	}
	for i, s := range speakers {
		s.Close()
		voices[i].Stop()
	}
	time.Sleep(time.Second)
}

// The clock moves only when every goroutine waits, so a request that takes no time waited for nothing.
// A goroutine that is left at the end fails the bubble.
func TestSpeakersWhateverHappens(t *testing.T) {
	files, err := cooked(t, cast(2, 7, 2, 1))
	must(t, err)
	rapid.Check(t, func(rt *rapid.T) {
		rapid.SyncTest(rt, func(rt *rapid.T) {
			d := &disk{MapFS: files}
			m := open(t, d)
			var speakers []*Speaker
			var voices []*Voice
			wasReady, lines := map[*Speaker]bool{}, map[*Voice]int{}
			defer time.Sleep(time.Minute)
			for range rapid.IntRange(1, 300).Draw(rt, "steps") {
				start, pick := time.Now(), rapid.IntRange(0, 99).Draw(rt, "pick")
				switch action := rapid.SampledFrom([]string{"say", "say", "say", "wait", "wait", "spawn", "mix", "close", "stop", "disk"}).Draw(rt, "action"); {
				case action == "spawn":
					s, _ := m.Speaker(fmt.Sprint("c", pick%2))
					speakers = append(speakers, s)
				case action == "close" && len(speakers) > 0:
					speakers[pick%len(speakers)].Close()
					speakers = slices.Delete(speakers, pick%len(speakers), pick%len(speakers)+1)
				case action == "say" && len(speakers) > 0:
					s, event := speakers[pick%len(speakers)], fmt.Sprint("e", rapid.IntRange(0, 2).Draw(rt, "event"))
					if ready, voice := s.Ready(), s.Say(event); voice != nil {
						line, _ := voice.Line()
						if line.Event != event || line.Speaker != s.character.name {
							rt.Fatalf("%s was answered with %+v", event, line)
						}
						voices, lines[voice] = append(voices, voice), line.Number
					} else if ready {
						rt.Fatalf("a ready speaker has no answer to %s", event)
					}
				case action == "mix":
					for _, voice := range voices {
						samples := make([]float32, pick)
						if n := voice.Read(samples); n > 0 && samples[n-1] != float32(lines[voice]+1)/fullScale {
							rt.Fatalf("line %d plays %v", lines[voice], samples)
						}
					}
				case action == "stop" && len(voices) > 0:
					voices[pick%len(voices)].Stop()
				case action == "disk":
					d.set(time.Duration(pick)*5*time.Millisecond, pick%3 == 0)
				case action == "wait":
					time.Sleep(time.Duration(pick) * 10 * time.Millisecond)
					start = time.Now()
				}
				synctest.Wait()
				for _, s := range speakers {
					if wasReady[s] && !s.Ready() {
						rt.Fatal("a speaker lost its bank")
					}
					wasReady[s] = s.Ready()
				}
				voices = slices.DeleteFunc(voices, func(v *Voice) bool { return !v.Playing() })
				for _, voice := range voices {
					if !inCache(m, voice) {
						rt.Fatal("a bank was freed while it played")
					}
				}
				if time.Since(start) != 0 || m.Stats().Files > 2*maxBanks {
					rt.Fatalf("a step took %v, and left %+v", time.Since(start), m.Stats())
				}
			}
			d.set(0, false)
			time.Sleep(time.Minute)
			for _, s := range speakers {
				if err := s.Wait(rt.Context()); err != nil {
					rt.Fatalf("on a sound disk: %v", err)
				}
				s.Close()
			}
			for _, voice := range voices {
				voice.Read(make([]float32, 1000))
			}
			if stats := m.Stats(); stats.Files != 0 || stats.Bytes != 0 {
				rt.Fatalf("leaked: %+v", stats)
			}
		})
	})
}

// inCache reports whether the very memory that a voice reads is in a bank that the cache holds.
func inCache(m *Manager, v *Voice) (found bool) {
	for name := range v.speaker.character.playing {
		handle := m.cache.Acquire(name)
		if b, err := handle.Get(); err == nil {
			found = found || slices.ContainsFunc(b.lines, func(t bankLine) bool { return &t.pcm[0] == &v.takes[0].pcm[0] })
		}
		handle.Release()
	}
	return found
}

// perform plays the script in real time, in buffers of 10 ms, and calls each before every one.
func perform(t *testing.T, d *disk, each func(played int)) (script *Script, heard []float32) {
	m := open(t, d)
	script, err := m.Script("intro")
	must(t, err)
	must(t, script.Wait(t.Context()))
	for voice, buffer := script.Play(), make([]float32, 10); voice.Playing(); time.Sleep(10 * time.Millisecond) {
		each(len(heard))
		heard = append(heard, buffer[:voice.Read(buffer)]...)
		if m.Stats().Files > 2 {
			t.Fatalf("%+v", m.Stats())
		}
	}
	if m.Stats().Files != 0 {
		t.Errorf("leaked: %+v", m.Stats())
	}
	return script, heard
}

func TestScriptedPlayback(t *testing.T) {
	files, err := cooked(t, cast(0))
	must(t, err)
	var want []float32
	for n := range 20 {
		want = append(want, slices.Repeat([]float32{float32(n+1) / fullScale}, 100+10*n)...)
	}
	synctest.Test(t, func(t *testing.T) {
		script, heard := perform(t, &disk{MapFS: files, delay: 200 * time.Millisecond}, func(int) {})
		if !slices.Equal(heard, want) || script.Gap() != 0 || len(script.Banks) < 10 {
			t.Errorf("with reads of 200 ms: %d samples of %d, a gap of %v, %d batches", len(heard), len(want), script.Gap(), len(script.Banks))
		}

		d := &disk{MapFS: files}
		script, heard = perform(t, d, func(played int) { d.set(400*time.Millisecond, played > 1000 && played < 1500) })
		silence := len(heard) - len(want)
		if heard = slices.DeleteFunc(heard, func(s float32) bool { return s == 0 }); !slices.Equal(heard, want) || silence == 0 || script.Gap() != duration(silence, testRate) {
			t.Errorf("on a bad disk: %d samples of %d, and a gap of %v for %d", len(heard), len(want), script.Gap(), silence)
		}

		d = &disk{MapFS: files}
		script, heard = perform(t, d, func(played int) { d.set(0, played > 1000) })
		if !errors.Is(script.Err(), errDisk) || len(heard) >= len(want) {
			t.Errorf("on a dead disk: %v after %d samples", script.Err(), len(heard))
		}
	})
}
