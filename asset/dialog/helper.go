package dialog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/keel/keel/asset/cook"
)

const (
	recipeVersion       = "dialog 2"
	defaultBanks        = 32
	defaultBatchSeconds = 5
)

// Helper cooks each [[character]]'s lines into banks, and each [[script]] into batches.
// It strips the lines from a character, and leaves whatever else that holds to other helpers.
func Helper() cook.Helper {
	return cook.Helper{Kinds: []string{linesKind, "script"}, Loaded: strip, Cook: func(o *cook.Object) *cook.Recipe {
		switch o.Kind {
		case linesKind:
			return &cook.Recipe{Version: recipeVersion, Outputs: []string{charactersFolder + "/" + o.Name + contentsSuffix}, Run: cookCharacter}
		case "script":
			return &cook.Recipe{Version: recipeVersion, Outputs: []string{scriptsFolder + "/" + o.Name + contentsSuffix}, Run: cookScript}
		}
		return nil
	}}
}

func cookCharacter(ctx context.Context, job *cook.Job) error {
	var source struct {
		Rate, Banks int
		Line        []struct{ Event, WAV, Subtitle, Face string }
	}
	if err := job.Object.Decode(&source); err != nil {
		return err
	}
	if source.Banks < 0 {
		return fmt.Errorf("banks is %d; it takes a number from 1 up", source.Banks)
	}
	var lines []sourceLine
	for i, l := range source.Line {
		if l.Event == "" {
			return fmt.Errorf("line %d has no event", i+1)
		}
		lines = append(lines, sourceLine{wav: l.WAV, face: l.Face, bankLine: bankLine{Speaker: job.Object.Name, Event: l.Event, Subtitle: l.Subtitle}})
	}
	takes, rate, err := record(ctx, job, lines, source.Rate)
	if err != nil {
		return err
	}
	table, events, most := contents{Rate: rate, Events: map[string]int{}}, map[string][]bankLine{}, 0
	for _, t := range takes {
		t.Number = len(events[t.Event])
		events[t.Event] = append(events[t.Event], t)
		table.Events[t.Event]++
		most = max(most, t.Number+1)
	}
	banks := make([][]bankLine, min(most, cmp.Or(source.Banks, defaultBanks)))
	for _, event := range slices.Sorted(maps.Keys(events)) {
		distribute(events[event], banks)
	}
	return write(job, charactersFolder, table, banks)
}

// distribute hands an event's lines round the banks, and goes through them again until every bank has one.
func distribute(lines []bankLine, banks [][]bankLine) {
	for i := range max(len(lines), len(banks)) {
		line := i % len(lines)
		if line == 0 && i == len(banks)-1 && len(lines) > 2 && i > 0 {
			line = 1 // The first bank follows the last, and has line 0.
		}
		banks[i%len(banks)] = append(banks[i%len(banks)], lines[line])
	}
}

func cookScript(ctx context.Context, job *cook.Job) error {
	var source struct {
		Rate         int
		BatchSeconds float64 `toml:"batch_seconds"`
		Line         []struct {
			Speaker, WAV, Subtitle, Face string
			Pause                        float64
		}
	}
	if err := job.Object.Decode(&source); err != nil {
		return err
	}
	if !(source.BatchSeconds >= 0) {
		return fmt.Errorf("batch_seconds is %v; it takes a number above 0", source.BatchSeconds)
	}
	var lines []sourceLine
	for i, l := range source.Line {
		if !(l.Pause >= 0 && l.Pause <= 600) {
			return fmt.Errorf("line %d: pause is %v; it takes 0 to 600 seconds", i+1, l.Pause)
		}
		lines = append(lines, sourceLine{wav: l.WAV, face: l.Face, pause: l.Pause, bankLine: bankLine{Number: i, Speaker: l.Speaker, Subtitle: l.Subtitle}})
	}
	takes, rate, err := record(ctx, job, lines, source.Rate)
	if err != nil {
		return err
	}
	// Every batch but the last plays for at least batch_seconds, which is the time that the next has to load.
	var batches [][]bankLine
	first, samples := 0, 0
	for i, t := range takes {
		samples += t.Samples + t.Pause
		if float64(samples) >= cmp.Or(source.BatchSeconds, defaultBatchSeconds)*float64(rate) || i == len(takes)-1 {
			batches, first, samples = append(batches, takes[first:i+1]), i+1, 0
		}
	}
	return write(job, scriptsFolder, contents{Rate: rate}, batches)
}

// write names each bank by its contents, so that a table of contents never meets a bank of another cook.
func write(job *cook.Job, folder string, table contents, banks [][]bankLine) error {
	if strings.ContainsAny(job.Object.Name, `/\:*?"<>|`) {
		return errors.New(`its name becomes a file's, so it cannot hold any of /\:*?"<>|`)
	}
	stem := folder + "/" + job.Object.Name
	for i, takes := range banks {
		payload, err := encodeBank(takes)
		if err != nil {
			return err
		}
		sum := sha256.Sum256(payload)
		table.Banks = append(table.Banks, fmt.Sprintf("%s/%02d-%x.bank", stem, i, sum[:4]))
		if err := job.Write(table.Banks[i], bankFormat.Encode(payload)); err != nil {
			return err
		}
	}
	payload, err := json.Marshal(table)
	if err != nil {
		return err
	}
	return job.Write(stem+contentsSuffix, contentsFormat.Encode(payload))
}
