package main

import (
	"encoding/binary"
	"os"
	"slices"

	"github.com/keel/keel/asset/dialog"
)

// rate is that of the lines. A character or a script can set its own, to match a mixer's.
const rate = 8000

// mixer stands in for a game's audio. It keeps what it mixes.
type mixer struct {
	voices []*dialog.Voice
	track  []float32
}

func (m *mixer) Play(v *dialog.Voice) { m.voices = append(m.voices, v) }

// mix is what an audio callback does.
func (m *mixer) mix(samples int) {
	sum, one := make([]float32, samples), make([]float32, samples)
	m.voices = slices.DeleteFunc(m.voices, func(v *dialog.Voice) bool {
		n := v.Read(one)
		for i := range n {
			sum[i] += one[i]
		}
		return n < samples
	})
	m.track = append(m.track, sum...)
}

// save writes the track as a WAV file of 16 bits.
func (m *mixer) save(path string) error {
	le, size := binary.LittleEndian, uint32(2*len(m.track))
	file := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	for _, word := range []uint32{16, 1<<16 | 1, rate, 2 * rate, 16<<16 | 2} { // One channel of PCM.
		file = le.AppendUint32(file, word)
	}
	file = le.AppendUint32(append(file, "data"...), size)
	for _, sample := range m.track {
		file = le.AppendUint16(file, uint16(int16(min(max(sample*32768, -32768), 32767))))
	}
	return os.WriteFile(path, file, 0o666)
}
