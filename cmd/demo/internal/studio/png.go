package studio

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"

	"github.com/klauspost/compress/flate"
)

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
