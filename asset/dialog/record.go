package dialog

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/data/wav"
)

// sourceLine is a take whose files are still to be read.
type sourceLine struct {
	bankLine
	wav, face string
	pause     float64
}

// record reads lines, and brings them to one rate: the one asked for, or else the highest among them.
func record(ctx context.Context, job *cook.Job, lines []sourceLine, asked int) (takes []bankLine, rate int, err error) {
	if len(lines) == 0 {
		return nil, 0, errors.New("it has no line")
	}
	if asked != 0 && (asked < wav.MinRate || asked > wav.MaxRate) {
		return nil, 0, fmt.Errorf("rate is %d; it takes samples a second, such as 48000", asked)
	}
	sounds := make([]wav.Sound, len(lines))
	for i := range lines {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		if sounds[i], err = lines[i].read(job); err != nil {
			return nil, 0, fmt.Errorf("line %d: %w", i+1, err)
		}
		rate = max(rate, sounds[i].Rate)
	}
	rate = cmp.Or(asked, rate)
	for i, line := range lines {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		if int64(len(sounds[i].Samples))*int64(rate) > limits.SoundSamples*int64(sounds[i].Rate) {
			return nil, 0, fmt.Errorf("line %d: at %d Hz it has over %d samples; split it, or lower the rate", i+1, rate, limits.SoundSamples)
		}
		samples := sounds[i].Resample(rate).Samples
		line.Samples, line.Pause = len(samples), int(math.Round(line.pause*float64(rate)))
		line.pcm = make([]byte, 2*len(samples))
		for at, sample := range samples {
			level := min(max(math.Round(float64(sample)*fullScale), -fullScale), fullScale-1)
			binary.LittleEndian.PutUint16(line.pcm[2*at:], uint16(int16(level)))
		}
		takes = append(takes, line.bankLine)
	}
	return takes, rate, nil
}

const fullScale = 1 << 15

func (l *sourceLine) read(job *cook.Job) (wav.Sound, error) {
	if l.wav == "" {
		return wav.Sound{}, errors.New("it has no wav")
	}
	if l.face != "" {
		file, err := job.Read(l.face)
		if err != nil {
			return wav.Sound{}, err
		}
		if l.Face, err = parseFace(file); err != nil {
			return wav.Sound{}, fmt.Errorf("%s: %w", job.Path(l.face), err)
		}
	}
	file, err := job.Read(l.wav)
	if err != nil {
		return wav.Sound{}, err
	}
	sound, err := wav.Decode(file)
	if err == nil && len(sound.Samples) == 0 {
		err = errors.New("it has no samples")
	}
	return sound, inputfile.Named(job.Path(l.wav), err)
}
