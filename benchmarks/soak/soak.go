package main

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes"
	"github.com/keel/keel/internal/scenekit/lights"
)

// soak is a run in progress. A round visits each scene once, and a visit is a series of episodes.
type soak struct {
	*options
	out      io.Writer
	start    time.Time
	scenes   []*playback.Director
	renderer *engine.Renderer

	drawn, checked, episodes, cuts, visits, refused int
	coverage                                        coverage
}

// coverage counts the frames that had each of the features which are left to chance.
type coverage struct{ gi, tracedShadows, severalViews, textureBudget, pathTraced int }

func (c *coverage) add(e *episode, viewports, frames int) {
	for count, has := range map[*int]bool{
		&c.gi: e.settings.GI && !e.traced, &c.tracedShadows: e.settings.TracedShadows && !e.traced,
		&c.severalViews: viewports > 1, &c.textureBudget: e.textureMiB > 0, &c.pathTraced: e.traced,
	} {
		if has {
			*count += frames
		}
	}
}

func (c coverage) String() string {
	return fmt.Sprintf("%d with GI, %d with traced shadows, %d with several viewports, %d under a small texture budget and %d path traced",
		c.gi, c.tracedShadows, c.severalViews, c.textureBudget, c.pathTraced)
}

func (s *soak) openScenes() error {
	var contents []*playback.Content
	for _, name := range s.builtins {
		opened, err := scenes.Open(name)
		if err != nil {
			return err
		}
		contents = append(contents, opened)
	}
	for _, path := range s.models {
		world, err := gltf.Load(path)
		if err != nil {
			return err
		}
		lights.AddDaylight(world)
		contents = append(contents, &playback.Content{World: world})
	}
	for _, each := range contents {
		d, err := playback.NewDirector(each)
		if err != nil {
			return err
		}
		s.scenes = append(s.scenes, d)
	}
	return nil
}

func (s *soak) validatedRound(frames int) error { return s.round(0, frames) }

// twoLaps plays the same rounds twice. Pipelines, and buffers that only ever grow, have then reached
// their most in the first lap, so that whatever the second adds is a leak.
func (s *soak) twoLaps(frames int) error {
	var ends [2]footprint
	for i := range 2 * s.rounds {
		if err := s.round(1+i%s.rounds, share(frames, i, 2*s.rounds)); err != nil {
			return err
		}
		now, err := measure(s.renderer)
		if err != nil {
			return err
		}
		ends[i/s.rounds] = now
		fmt.Fprintf(s.out, "lap %d, frame %d, %.0f s: %v\n", 1+i/s.rounds, s.drawn, time.Since(s.start).Seconds(), now)
	}
	return ends[1].growthSince(ends[0])
}

// round makes the same choices whenever it has the same number.
func (s *soak) round(number, frames int) error {
	random := rand.New(rand.NewPCG(s.seed, uint64(number)))
	for i, place := range random.Perm(len(s.scenes)) {
		if err := s.visit(s.scenes[place], random, share(frames, i, len(s.scenes))); err != nil {
			return err
		}
	}
	return nil
}

func (s *soak) visit(d *playback.Director, random *rand.Rand, frames int) error {
	s.visits++
	defer d.Close()
	e := episode{Director: d, size: randomSize(random, s.largest), textureSize: 64 << random.IntN(6), textureMiB: pick[float32](random, 0, 0, 2, 8)}
	for i := range s.changes {
		e.change(random, s.largest)
		start, count := time.Now(), share(frames, i, s.changes)
		if count == 0 {
			continue
		}
		if err := s.play(&e, count); s.memoryMiB > 0 && errors.Is(err, engine.ErrOutOfMemory) && !errors.Is(err, engine.ErrDeviceLost) {
			if s.refused++; s.verbose {
				fmt.Fprintf(s.out, "%v: %v\n", err, &e)
			}
			if _, err := unload(s.renderer); err != nil {
				return fmt.Errorf("frame %d, unloading after %v: %w", s.drawn, &e, err)
			}
			continue
		} else if err != nil {
			return fmt.Errorf("frame %d, %v: %w", s.drawn, &e, err)
		}
		if s.episodes++; s.verbose {
			fmt.Fprintf(s.out, "%d frames in %.2f s: %v\n", count, time.Since(start).Seconds(), &e)
		}
	}
	return nil
}

// share returns one of so many nearly equal parts of a total.
func share(total, part, parts int) int { return total*(part+1)/parts - total*part/parts }
