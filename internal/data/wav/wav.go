// Package wav reads WAV files as editors save them, into one channel.
package wav

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Sound is one channel of samples, with full scale at ±1.
type Sound struct {
	Rate    int // Samples a second.
	Samples []float32
}

// The rates that a sound may have.
const (
	MinRate = 1000
	MaxRate = 768000
)

const (
	tagPCM        = 1
	tagFloat      = 3
	tagExtensible = 0xfffe
	// unknownSize and up is what a program writes to a pipe, where it cannot go back to fix the header.
	unknownSize = 0x7fff0000
)

var (
	le          = binary.LittleEndian
	errCutShort = errors.New("the file is cut short")
)

// Decode reads integer samples of 8 to 32 bits, or floats. Channels are averaged.
func Decode(file []byte) (Sound, error) {
	if len(file) < 12 || string(file[8:12]) != "WAVE" || string(file[:4]) != "RIFF" && string(file[:4]) != "RF64" {
		return Sound{}, errors.New("it is not a WAV file")
	}
	var format, data []byte
	longSize := uint64(unknownSize)
	for rest := file[12:]; format == nil || data == nil; {
		if len(rest) < 8 {
			return Sound{}, fmt.Errorf("%w: it lacks its format or its samples", errCutShort)
		}
		id, size := string(rest[:4]), uint64(le.Uint32(rest[4:]))
		rest = rest[8:]
		if id == "data" && size >= unknownSize && size > uint64(len(rest)) {
			if size = longSize; size == unknownSize || size == 0 {
				size = uint64(len(rest))
			}
		}
		if size > uint64(len(rest)) {
			return Sound{}, fmt.Errorf("%w: its %q chunk has %d of %d bytes", errCutShort, id, len(rest), size)
		}
		switch chunk := rest[:size]; {
		case id == "fmt ":
			format = chunk
		case id == "data":
			data = chunk
		case id == "ds64" && size >= 16:
			longSize = le.Uint64(chunk[8:])
		}
		// A chunk of odd size is padded with a zero, which some programs forget.
		if rest = rest[size:]; size%2 == 1 && len(rest) > 0 && rest[0] == 0 {
			rest = rest[1:]
		}
	}
	return decodeSamples(format, data)
}

func decodeSamples(format, data []byte) (Sound, error) {
	if len(format) < 16 || le.Uint16(format) == tagExtensible && len(format) < 26 {
		return Sound{}, errors.New("its format chunk is too short")
	}
	tag, channels, rate, frameBytes := le.Uint16(format), int(le.Uint16(format[2:])), int(le.Uint32(format[4:])), int(le.Uint16(format[12:]))
	if tag == tagExtensible {
		tag = le.Uint16(format[24:]) // The start of a GUID.
	}
	if tag != tagPCM && tag != tagFloat {
		return Sound{}, fmt.Errorf("it is compressed (format %#x); save it as PCM or float", tag)
	}
	if channels == 0 || frameBytes == 0 || frameBytes%channels != 0 || rate < MinRate || rate > MaxRate {
		return Sound{}, fmt.Errorf("its header is wrong: %d channels in %d bytes, at %d Hz", channels, frameBytes, rate)
	}
	width := frameBytes / channels // Fewer bits than this holds are at its top, so they need no care.
	sample := reader(tag, width)
	if sample == nil {
		return Sound{}, fmt.Errorf("it has samples of %d bits; save it with 8, 16, 24 or 32, or as float", 8*width)
	}
	sound := Sound{rate, make([]float32, len(data)/frameBytes)}
	for i := range sound.Samples {
		sum := 0.0
		for channel := range channels {
			sum += sample(data[i*frameBytes+channel*width:])
		}
		if !(math.Abs(sum) <= math.MaxFloat32) {
			return Sound{}, fmt.Errorf("sample %d is not a finite number", i)
		}
		sound.Samples[i] = float32(sum / float64(channels))
	}
	return sound, nil
}

func reader(tag uint16, width int) func([]byte) float64 {
	switch [2]int{int(tag), width} {
	case [2]int{tagPCM, 1}:
		return func(b []byte) float64 { return (float64(b[0]) - 128) / 128 }
	case [2]int{tagPCM, 2}:
		return func(b []byte) float64 { return float64(int16(le.Uint16(b))) / (1 << 15) }
	case [2]int{tagPCM, 3}:
		return func(b []byte) float64 { return float64(int32(b[0])|int32(b[1])<<8|int32(int8(b[2]))<<16) / (1 << 23) }
	case [2]int{tagPCM, 4}:
		return func(b []byte) float64 { return float64(int32(le.Uint32(b))) / (1 << 31) }
	case [2]int{tagFloat, 4}:
		return func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }
	case [2]int{tagFloat, 8}:
		return func(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) }
	}
	return nil
}
