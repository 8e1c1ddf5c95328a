package studio

import (
	"image"
	"runtime"
	"sync"
)

// The standard encoders use one core, and would take most of the time that a change has to reach the page.
// So a picture is encoded in strips, on all cores, and those are joined into one file.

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
