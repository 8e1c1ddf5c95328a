package dialog

import (
	"encoding/binary"
	"time"
)

// Voice is a line or a script as it plays: one channel of samples. It keeps its bank in memory
// until it has been read to its end, or stopped.
type Voice struct {
	manager *Manager
	speaker *Speaker
	script  *Script
	rate    int

	takes    []bankLine // What is left of the batch.
	position int        // In the first of them, in samples.
	done     func()     // Nil once it has ended.
}

// Line is what a voice is saying.
type Line struct {
	// Speaker is the character, or whoever a script names. Event is empty in a script.
	Speaker, Event string
	// Number counts from 0 among the lines of the event, or of the script.
	Number   int
	Subtitle string
	// Position is how much of the line's Duration has been read.
	Position, Duration time.Duration

	face *face
}

// Weight returns how far the line's facial animation has moved a morph target at Position.
// It is 0 for a target that it does not name, and for a line that has no animation.
func (l Line) Weight(target string) float32 {
	if l.face == nil {
		return 0
	}
	return l.face.weight(target, float32(l.Position.Seconds()))
}

// Rate is the voice's samples a second.
func (v *Voice) Rate() int { return v.rate }

// Speaker returns who started the voice, so that a mixer can place it. It is nil for a script.
func (v *Voice) Speaker() *Speaker { return v.speaker }

// Read fills samples, with full scale at ±1, and returns how many it wrote.
// That is fewer than were asked for only once the voice has ended.
func (v *Voice) Read(samples []float32) (n int) {
	v.manager.mutex.Lock()
	defer v.manager.mutex.Unlock()
	if v.script != nil {
		v.script.poll()
	}
	for v.done != nil {
		if len(v.takes) == 0 {
			ended := v.script == nil
			if !ended {
				v.takes, ended = v.script.advance()
			}
			if ended {
				v.stop()
				break
			}
			if len(v.takes) == 0 {
				clear(samples[n:])
				v.script.starvedSamples += len(samples) - n
				return len(samples)
			}
		}
		if n == len(samples) {
			break
		}
		n += v.readTake(samples[n:])
	}
	return n
}

func (v *Voice) readTake(samples []float32) int {
	t := &v.takes[0]
	samples = samples[:min(len(samples), t.Samples+t.Pause-v.position)]
	clear(samples)
	for i := range min(len(samples), t.Samples-v.position) {
		samples[i] = float32(int16(binary.LittleEndian.Uint16(t.pcm[2*(v.position+i):]))) / fullScale
	}
	if v.position += len(samples); v.position == t.Samples+t.Pause {
		v.takes, v.position = v.takes[1:], 0
	}
	return len(samples)
}

// Line returns what is being said, as far as the mixer has read. It is false in a pause, and at the end.
func (v *Voice) Line() (Line, bool) {
	v.manager.mutex.Lock()
	defer v.manager.mutex.Unlock()
	if len(v.takes) == 0 || v.position >= v.takes[0].Samples {
		return Line{}, false
	}
	t := &v.takes[0]
	return Line{
		Speaker: t.Speaker, Event: t.Event, Number: t.Number, Subtitle: t.Subtitle,
		Position: duration(v.position, v.rate), Duration: duration(t.Samples, v.rate), face: t.Face,
	}, true
}

// Playing reports whether the voice has more to be read.
func (v *Voice) Playing() bool {
	v.manager.mutex.Lock()
	defer v.manager.mutex.Unlock()
	return v.done != nil
}

// Stop ends the voice early. It does nothing on one that has ended, or on nil.
func (v *Voice) Stop() {
	if v != nil {
		v.manager.mutex.Lock()
		defer v.manager.mutex.Unlock()
		v.stop()
	}
}

func (v *Voice) stop() {
	if v.done != nil {
		v.done()
		v.done, v.takes = nil, nil
	}
}

func duration(samples, rate int) time.Duration {
	return time.Duration(samples) * time.Second / time.Duration(rate)
}
