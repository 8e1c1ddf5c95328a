package imagefile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

const (
	pngSignatureBytes = 8
	chunkFrameBytes   = 12 // Its length and type before it, and its checksum after.
)

// pngChunks returns a PNG without the ancillary chunks that say nothing of its pixels. The format
// has a decoder pass over damage in those, and refuse a critical chunk that it does not know;
// package png does neither.
func pngChunks(file []byte) (io.Reader, error) {
	var kept []io.Reader
	start := 0
	for at := pngSignatureBytes; at+chunkFrameBytes <= len(file); {
		size, kind := int64(binary.BigEndian.Uint32(file[at:])), string(file[at+4:at+8])
		if kind == "IEND" || size > int64(len(file)-at-chunkFrameBytes) {
			break // The decoder reports a file that is cut off.
		}
		end := at + chunkFrameBytes + int(size)
		const ancillary = 0x20
		switch {
		case kind == "IHDR" || kind == "PLTE" || kind == "tRNS" || kind == "IDAT":
		case kind[0]&ancillary == 0:
			return nil, fmt.Errorf("it has a critical chunk %q, which is not standard; save it again as a plain PNG", kind)
		default:
			if at > start {
				kept = append(kept, bytes.NewReader(file[start:at]))
			}
			start = end
		}
		at = end
	}
	return io.MultiReader(append(kept, bytes.NewReader(file[start:]))...), nil
}

// pngDensity is the most texels that a byte of a PNG can hold, at deflate's best of 1032 to 1.
func pngDensity(file []byte) int {
	const depthAt, colorTypeAt = 24, 25
	samples := map[byte]int{2: 3, 4: 2, 6: 4}[file[colorTypeAt]]
	return 1 + 8*1032/max(max(samples, 1)*int(file[depthAt]), 1)
}
