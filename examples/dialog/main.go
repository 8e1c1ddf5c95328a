// Command dialog cooks a few spoken lines, and plays a script and then a guard's answers to
// events. It shows the subtitles as they come, and writes the mix to dialog.wav.
package main

import (
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/dialog"
)

//go:embed lines
var sources embed.FS

const frame = 20 * time.Millisecond

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, subtitles io.Writer) error {
	folder, err := os.MkdirTemp("", "dialog")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.CopyFS(folder, sources); err != nil {
		return err
	}
	cooked := filepath.Join(folder, "cooked")
	// A game does this once, offline: cook dialog lines --out cooked.
	if _, err := (cook.Options{Helpers: []cook.Helper{dialog.Helper()}}).Run(ctx, folder, cooked); err != nil {
		return err
	}

	audio := new(mixer)
	manager, err := dialog.Open(os.DirFS(cooked), dialog.Options{Mixer: audio})
	if err != nil {
		return err
	}
	guard, err := manager.Speaker("guard") // Its bank loads while the script plays.
	if err != nil {
		return err
	}
	defer guard.Close()
	script, err := manager.Script("gate")
	if err != nil {
		return err
	}
	defer script.Close()
	if err := script.Wait(ctx); err != nil {
		return err
	}

	voice, events, shown := script.Play(), []string{"alert", "alert", "alert", "calm"}, ""
	for clock := time.Tick(frame); len(audio.voices) > 0 || len(events) > 0; <-clock {
		if len(audio.voices) == 0 {
			if voice = guard.Say(events[0]); voice == nil {
				return fmt.Errorf("the guard has no bank: %w", guard.Err())
			}
			events = events[1:]
		}
		if line, ok := voice.Line(); ok && line.Subtitle != shown {
			shown = line.Subtitle
			fmt.Fprintf(subtitles, "%4.1f s  %s: %s\n", float64(len(audio.track))/rate, line.Speaker, shown)
		}
		audio.mix(int(rate * frame / time.Second))
	}
	if err := script.Err(); err != nil {
		return err
	}
	return audio.save("dialog.wav")
}
