package studio

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"image/jpeg"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// The standard encoders use one core, and would take most of the time that a change has to reach the page.
// So a picture is encoded in strips, on all cores, and those are joined into one file.

const jpegQuality = 88

// inStrips calls a function for runs of rows at once, and returns its results in order. All but the last run have the same
// number of rows, which is a multiple of some.
func inStrips[T any](height, multiple int, strip func(top, bottom int) T) (results []T, rows int) {
	const mostRows = 512 // So that a JPEG can count the blocks of the widest strip.
	rows = min((height/runtime.GOMAXPROCS(0)/multiple+1)*multiple, mostRows)
	results = make([]T, (height+rows-1)/rows)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = strip(i*rows, min((i+1)*rows, height)) })
	}
	group.Wait()
	return results, rows
}

// shrink averages squares of pixels.
func shrink(m *image.RGBA, divisor int) *image.RGBA {
	if divisor == 1 {
		return m
	}
	small := image.NewRGBA(image.Rectangle{Max: m.Rect.Max.Div(divisor)})
	inStrips(small.Rect.Dy(), 1, func(top, bottom int) bool {
		for y := top; y < bottom; y++ {
			averageRow(small.Pix[y*small.Stride:][:small.Stride], 4, m.Pix[y*divisor*m.Stride:], m.Stride, 1, divisor)
		}
		return true
	})
	return small
}

// averageRow fills a row that has some bytes for each pixel with the means of squares of RGBA pixels. Of a sample, it takes the first byte.
func averageRow(row []byte, pixelBytes int, from []byte, stride, sampleBytes, divisor int) {
	if divisor == 1 {
		for ; len(row) > 0; row, from = row[pixelBytes:], from[4*sampleBytes:] {
			row[0], row[1], row[2] = from[0], from[sampleBytes], from[2*sampleBytes]
		}
		return
	}
	count := divisor * divisor
	for x := range len(row) / pixelBytes {
		r, g, b := count/2, count/2, count/2
		for dy := range divisor {
			for dx := range divisor {
				pixel := from[dy*stride+(x*divisor+dx)*4*sampleBytes:]
				r, g, b = r+int(pixel[0]), g+int(pixel[sampleBytes]), b+int(pixel[2*sampleBytes])
			}
		}
		row[x*pixelBytes], row[x*pixelBytes+1], row[x*pixelBytes+2] = byte(r/count), byte(g/count), byte(b/count)
	}
}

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

func encodeSRGB(m *image.RGBA) []byte {
	return encodePNG(m.Rect.Max, 1, appendChunk(nil, "sRGB", []byte{0}), func(y int, row []byte) { averageRow(row, 3, m.Pix[y*m.Stride:], m.Stride, 1, 1) })
}

func encodePQ(m *image.RGBA64, peakNits float32) []byte {
	return encodePNG(m.Rect.Max, 2, pqChunks(peakNits), func(y int, row []byte) {
		for x := range len(row) / 6 {
			copy(row[6*x:][:6], m.Pix[y*m.Stride+8*x:])
		}
	})
}

// encodeLightPQ has 8 bits, which a browser decodes quickly, and still shows in HDR.
func encodeLightPQ(m *image.RGBA64, divisor int, peakNits float32) []byte {
	return encodePNG(m.Rect.Max.Div(divisor), 1, pqChunks(peakNits), func(y int, row []byte) {
		averageRow(row, 3, m.Pix[y*divisor*m.Stride:], m.Stride, 2, divisor)
	})
}

// pqChunks give the peak as MaxCLL, so that a browser maps every picture to the display in the same way.
func pqChunks(peakNits float32) []byte {
	const primariesBT2020, transferPQ, matrixRGB, fullRange, unknown = 9, 16, 0, 1, 0
	levels, _ := binary.Append(nil, binary.BigEndian, []uint32{uint32(peakNits * 10000), unknown})
	return appendChunk(appendChunk(nil, "cICP", []byte{primariesBT2020, transferPQ, matrixRGB, fullRange}), "cLLI", levels)
}

// encodePNG writes RGB. Each strip is deflated alone, and all but the last are left unfinished, so that they make one stream.
func encodePNG(size image.Point, sampleBytes int, chunks []byte, fill func(y int, row []byte)) []byte {
	const filterSub, colorRGB = 1, 2
	pixelBytes := 3 * sampleBytes
	stride := 1 + size.X*pixelBytes
	type strip struct {
		chunk            []byte
		length, checksum uint32
	}
	strips, _ := inStrips(size.Y, 1, func(top, bottom int) strip {
		filtered := make([]byte, (bottom-top)*stride)
		for y := top; y < bottom; y++ {
			line := filtered[(y-top)*stride:][:stride]
			line[0] = filterSub
			fill(y, line[1:])
			for i := stride - 1; i > pixelBytes; i-- {
				line[i] -= line[i-pixelBytes]
			}
		}
		var deflated bytes.Buffer
		w, _ := flate.NewWriter(&deflated, flate.HuffmanOnly) // The level is valid, and a buffer takes all.
		if _, _ = w.Write(filtered); bottom < size.Y {
			_ = w.Flush()
		} else {
			_ = w.Close()
		}
		return strip{appendChunk(nil, "IDAT", deflated.Bytes()), uint32(len(filtered)), adler32.Checksum(filtered)}
	})
	header, _ := binary.Append(nil, binary.BigEndian, []uint32{uint32(size.X), uint32(size.Y)})
	start := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, byte(8*sampleBytes), colorRGB, 0, 0, 0))
	parts, checksum := [][]byte{start, chunks, appendChunk(nil, "IDAT", []byte{0x78, 0x01})}, adler32.Checksum(nil) // With zlib's header.
	for _, s := range strips {
		parts, checksum = append(parts, s.chunk), joinAdler32(checksum, s.checksum, s.length)
	}
	return bytes.Join(append(parts, appendChunk(nil, "IDAT", binary.BigEndian.AppendUint32(nil, checksum)), appendChunk(nil, "IEND", nil)), nil)
}

// joinAdler32 returns the checksum of two runs of bytes, from each one's and the length of the second.
func joinAdler32(first, second, length uint32) uint32 {
	const modulus = 65521
	carried := (first&0xffff + modulus - 1) % modulus
	return (first>>16+second>>16+length%modulus*carried%modulus)%modulus<<16 | (carried+second&0xffff)%modulus
}

func appendChunk(b []byte, kind string, data []byte) []byte {
	b = binary.BigEndian.AppendUint32(b, uint32(len(data)))
	start := len(b)
	b = append(append(b, kind...), data...)
	return binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b[start:]))
}
