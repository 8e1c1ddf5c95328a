package studio

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"slices"
)

const jpegQuality = 88

// encodeJPEG joins its strips with restart markers. They all have the same tables, and each starts as after such a marker.
func encodeJPEG(m *image.RGBA) []byte {
	const (
		block                       = 16
		frame, restartInterval      = 0xc0, 0xdd
		scan, firstRestart, theLast = 0xda, 0xd0, 0xd9
	)
	width, height := m.Rect.Dx(), m.Rect.Dy()
	strips, rows := inStrips(height, block, func(top, bottom int) []byte {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, m.SubImage(image.Rect(0, top, width, bottom)), &jpeg.Options{Quality: jpegQuality}) // A buffer takes all.
		return file.Bytes()
	})
	blocks := rows / block * ((width + block - 1) / block)
	// segment returns where one starts in the first strip, and where it ends. That is alike in all.
	segment := func(kind byte) (start, end int) {
		for end = 2; strips[0][start+1] != kind; {
			start, end = end, end+2+int(binary.BigEndian.Uint16(strips[0][end+2:]))
		}
		return start, end
	}
	frameStart, _ := segment(frame)
	scanStart, dataStart := segment(scan)
	file := slices.Concat(strips[0][:scanStart], []byte{0xff, restartInterval, 0, 4, byte(blocks >> 8), byte(blocks)}, strips[0][scanStart:dataStart])
	binary.BigEndian.PutUint16(file[frameStart+5:], uint16(height))
	for i, strip := range strips {
		file = append(append(file, strip[dataStart:len(strip)-1]...), firstRestart+byte(i%8))
	}
	file[len(file)-1] = theLast
	return file
}
